// A panel that somebody has asked for. Fouls and questions never use one.

import { attempt, button, el, iconButton } from "./dom.js";

/**
 * Open a sheet. `build(act, run)` returns `{body, footer}`. `act(label, action, look)` makes a button
 * that runs `action` and closes the sheet, which stays open to show the reason if it is refused.
 * `run(action)` does the same for a control of your own.
 */
export function openSheet(title, build) {
  const problem = el("p.problem", { role: "alert" });
  const sheet = el("dialog.sheet", { "aria-label": title });
  const close = () => {
    sheet.close();
    sheet.remove();
  };
  const run = (action) =>
    attempt(
      async () => {
        await action();
        close();
      },
      (sentence) => (problem.textContent = sentence),
    );
  const act = (label, action, look) => button(label, () => run(action), look);
  const { body, footer } = build(act, run);
  sheet.append(
    el("header", el("h2", title), iconButton("close", "Close", close, "quiet")),
    el(".stack", body),
    el("footer", problem, footer),
  );
  sheet.addEventListener("close", close);
  sheet.addEventListener("click", (event) => event.target === sheet && close());
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

/** A sheet of choices, each `[label, action]`. Falsy ones are left out. */
export function openMenu(title, choices, intro) {
  return openSheet(title, (act) => ({
    body: [
      intro,
      el(
        ".menu",
        choices.filter(Boolean).map(([label, action]) => act(label, action)),
      ),
    ],
  }));
}
