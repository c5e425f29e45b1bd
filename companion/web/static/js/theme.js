// Light or dark. A plain script, so that it runs before the page is first painted.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.theme = localStorage.getItem("theme") ?? usual();
  };
  apply();
  system.addEventListener("change", apply);
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme")?.addEventListener("click", () => {
      const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      // Switching back to the device's own setting goes back to following it.
      if (other === usual()) localStorage.removeItem("theme");
      else localStorage.setItem("theme", other);
      apply();
    });
  });
})();
