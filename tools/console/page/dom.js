// All that the page shows is built here, as elements and text nodes, and never parsed as HTML.

export const byId = (id) => document.getElementById(id);

/** `el("span.a.b", {title}, child, ...)`. Children that are false, null or empty are left out. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const fill = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));

/** Scroll its panel to an element. `scrollIntoView` would move the whole page too. */
export function keepInView(element) {
  const panel = element.closest(".scroll, #map");
  const offset = element.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  if (offset < 0 || offset > panel.clientHeight - 40) panel.scrollTop += offset - panel.clientHeight / 2;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Literals stay as they were written. Only a game needs neither words nor literals. */
export const taskName = (text) => (text.includes("(") ? text : sentence(text) || "A game");

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10000 ? 2 : 0)} s`;
  return `${ms.toFixed(ms > 0 && ms < 10 ? 1 : 0)} ms`;
}
