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

export const button = (label, action, classes = "") =>
  el(`button.${classes}`, { type: "button", onclick: reported(action) }, label);

/** Elements that outlive a redraw, so that what is open, in focus or scrolled to stays so. */
export class Kept {
  #elements = new Map();

  /** `made` lists a key and a maker for each child. Only a child with a new key is made. */
  arrange(parent, made) {
    const wanted = new Map(made.map(([key, make]) => [key, this.#elements.get(key) ?? make()]));
    const staying = new Set(wanted.values());
    for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
    let next = parent.firstChild;
    for (const child of staying) {
      if (child === next) next = next.nextSibling;
      else parent.insertBefore(child, next);
    }
    this.#elements = wanted;
  }
}

export function notify(text) {
  fill("notice", sentence(text));
  byId("notice").hidden = !text;
}

/** A handler whose failure is shown to the user. */
export function reported(action) {
  return async (event) => {
    event?.preventDefault();
    notify("");
    try {
      await action(event);
    } catch (error) {
      byId("sheet").close();
      notify(error.message);
    }
  };
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(ms < 10000 ? 2 : 0)} s`;
  return `${ms.toFixed(ms > 0 && ms < 10 ? 1 : 0)} ms`;
}
