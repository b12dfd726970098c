// Views describe elements with `el`, and `render` makes the page match the description.
// Elements are changed in place, so focus, selection and scrolling survive each update.
// Text only ever becomes a text node, and is never parsed as HTML.

export const byId = (id) => document.getElementById(id);

/**
 * Describes an element, as in `el("span.a.b", { title }, child, ...)`.
 * Children that are false, null, zero or empty are left out. Items of a list need a `key`.
 */
export function el(selector, { key, ...properties } = {}, ...children) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  return {
    tag,
    name: `${tag} ${key ?? properties.id ?? classes[0] ?? ""}`,
    properties: { className: classes.join(" "), ...properties },
    children,
  };
}

export const button = (label, onclick, classes = "", properties = {}) =>
  el(`button.${classes}`, { type: "button", onclick, ...properties }, label);

/** Gives the last result again while the arguments are the same, and `render` then skips it. */
export function memo(compute) {
  let last = null;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, result: compute(...inputs) };
    return last.result;
  };
}

const drawn = new WeakMap(); // for each element, the description that it matches

export function render(parent, children) {
  const reusable = Map.groupBy(parent.childNodes, (node) => drawn.get(node)?.name ?? node.nodeName);
  const wanted = children.flat(Infinity).filter(Boolean).map((child) => {
    if (!child.tag) return withText(reusable.get("#text")?.shift() ?? new Text(), String(child));
    return patched(reusable.get(child.name)?.shift() ?? document.createElement(child.tag), child);
  });
  for (const unused of [...reusable.values()].flat()) unused.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function withText(node, text) {
  if (node.data !== text) node.data = text;
  return node;
}

function patched(element, description) {
  if (drawn.get(element) === description) return element;
  const before = drawn.get(element)?.properties ?? {};
  drawn.set(element, description);
  render(element, description.children); // first, for a select's value needs its options
  for (const name of Object.keys({ ...before, ...description.properties })) {
    const value = description.properties[name];
    const isEditable = name === "value" || name === "checked";
    if (value !== (isEditable ? element[name] : before[name])) set(element, name, value);
  }
  return element;
}

function set(element, name, value) {
  if (name.startsWith("on")) {
    // The handler's result is dropped, because a `false` would cancel the key press or the click.
    element[name] = value && ((event) => void value(event));
  } else if (name === "style") {
    for (const entry of Object.entries(value ?? {})) element.style.setProperty(...entry);
  } else if (!name.includes("-")) {
    element[name] = value ?? "";
  } else if (value === undefined) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}
