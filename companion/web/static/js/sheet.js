// A panel that somebody has asked for. Fouls and questions never use one.

import { attempt, button, el, iconButton } from "./dom.js";

/**
 * Open a sheet. `build(act, run)` returns `{body, footer}`. `act(label, action, look)` makes a button
 * that runs `action` and closes the sheet, which stays open to show the reason if it is refused.
 * `run(action)` does the same for a control of your own.
 * @param {string} title
 * @param {(act: Act, run: (action: Action) => unknown) => {body: Child, footer?: Child}} build
 */
export function openSheet(title, build) {
  const problem = el("p.problem", { role: "alert" });
  const sheet = el("dialog.sheet", { "aria-label": title });
  const close = () => {
    sheet.close();
    sheet.remove();
  };
  /** @param {Action} action */
  const run = (action) =>
    attempt(
      async () => {
        await action();
        close();
      },
      (sentence) => (problem.textContent = sentence),
    );
  /** @param {Child} label @param {Action} action @param {string} [look] */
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

/**
 * A sheet of choices. Any that are false are left out.
 * @param {string} title
 * @param {(MenuItem | false)[]} choices
 * @param {Child} [intro]
 */
export function openMenu(title, choices, intro) {
  return openSheet(title, (act) => ({
    body: [
      intro,
      el(
        ".menu",
        choices.map((item) => item && act(...item)),
      ),
    ],
  }));
}
