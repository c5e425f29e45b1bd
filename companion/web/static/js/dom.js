// Building elements. Strings only ever become text nodes, so what people type stays text.

const SVG = "http://www.w3.org/2000/svg";
const TOAST_MS = 6000;

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (typeof value === "boolean" && !name.startsWith("aria-"))
      element.toggleAttribute(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** `el("p.soft", {id: "x", onclick}, "text", child, [more])`. The attributes are optional. */
export const el = (selector, ...rest) =>
  build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);

/** Replace an element's children. Null, undefined and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
  return element;
}

export const icon = (name) =>
  svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));
export const button = (label, onclick, look = "") =>
  el(`button.${look}`, { type: "button", onclick }, label);
export const link = (label, href, look = "") => el(`a.button.${look}`, { href }, label);

export const iconButton = (name, label, onclick, look = "") =>
  el(
    `button.round.${look}`,
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
  );

/** A player's colour, shape and initial. */
export const badge = (player) =>
  el(
    `span.badge.${player.marker}`,
    { "aria-hidden": "true" },
    /^Player (\d)$/.exec(player.name)?.[1] ?? [...player.name][0] ?? "",
  );
export const named = (player) => [player.marker && badge(player), el("bdi", player.name)];

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const span = ([least, most]) => (least === most ? `${least}` : `${least}–${most}`);

export const gain = (range) => (range[0] === range[1] ? `+${range[0]}` : span(range));

let toastTimer;

export function toast(sentence) {
  const box = document.getElementById("toast");
  box.textContent = sentence;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MS);
}

/** Run something that may be refused, and show the reason if it is. */
export async function attempt(action, show = toast) {
  try {
    await action();
  } catch (error) {
    show(error.message);
  }
}
