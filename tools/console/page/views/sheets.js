// What opens over the page: the chores, what Hearth knows, its processes, or a rule.
import { ask, closeSheet, editSheet, remove } from "../actions.js";
import { button, el } from "../dom.js";
import { state } from "../state.js";
import { count, joined, sentence } from "../words.js";
import { consoleAnswers } from "./header.js";

const SHEETS = {
  chores: ["Chores", choresView],
  knowledge: ["What it knows", knowledgeView],
  processes: ["Processes", processesView],
  rule: ["The rule", ruleView],
};

export function sheetView() {
  const [title, body] = SHEETS[state.sheet?.name] ?? [];
  return el("dialog", { id: "sheet", "aria-labelledby": "sheet-title", oncancel: closeSheet },
    el("div.bar", {}, el("h2", { id: "sheet-title" }, title), button("Close", closeSheet)),
    el("div.scroll", { id: "sheet-body", tabIndex: 0, role: "group", "aria-labelledby": "sheet-title" }, body?.(state.sheet)));
}

/** A box whose text is the sheet's `field`. */
function textBox(selector, field, label, properties) {
  const oninput = ({ target }) => editSheet({ [field]: target.value });
  return el(selector, { "aria-label": label, placeholder: label, value: state.sheet[field], oninput, ...properties });
}

const filterBox = (label) => textBox("input.filter", "filter", label, { type: "search" });

const passesFilter = (text) => state.sheet.filter.toLowerCase().split(" ").every((word) => text.toLowerCase().includes(word));

function choresView({ items }) {
  const chores = (items ?? []).filter(({ name, means }) => passesFilter(`${name} ${means}`));
  const row = ({ name, means, possible, missing }) =>
    el("li", { key: name },
      el("span.grow", {}, el("b", {}, sentence(name)), el("span.aside", {}, sentence(means))),
      possible
        ? [button("Preview", () => ask({ text: name, dry_run: true })), button("Do it", () => ask({ text: name }))]
        : el("span.aside", {}, `This home lacks: ${missing.join(", ")}`));
  return [filterBox("Find a chore"), el("ul.items", {}, chores.toSorted((a, b) => b.possible - a.possible).map(row))];
}

function knowledgeView({ items, removed, rule }) {
  const parts = [...(items ?? [])];
  for (const { part, index } of removed.toSorted((a, b) => a.index - b.index)) {
    if (!parts.some(({ name }) => name === part.name)) parts.splice(index, 0, part);
  }
  const row = (part) => {
    const isRemoved = removed.some((each) => each.part.name === part.name);
    const label = isRemoved ? "Removed" : "Remove";
    return el(`li.${isRemoved ? "removed" : ""}`, { key: part.name },
      el("span.grow", {}, sentence(part.words)),
      button(label, () => remove(part, parts.indexOf(part)), "", { "aria-label": `${label}: ${part.words}`, "aria-disabled": isRemoved }));
  };
  const topics = Map.groupBy(parts.filter((part) => passesFilter(part.words)), (part) => part.topic);
  const onsubmit = (event) => {
    event.preventDefault();
    return ask({ text: rule, may: "tell" });
  };
  return [
    el("form.row", { onsubmit },
      textBox("input.grow", "rule", "A rule, in words", { placeholder: "Never put knives in the dishwasher", required: true }),
      el("button.primary", {}, "Add the rule")),
    parts.length ? filterBox("Find") : items && el("p.aside", {}, "Nothing yet. Rules, what you tell Hearth and what it learns will be listed here."),
    [...topics].map(([topic, parts]) => el("section", { key: topic }, el("h3", {}, topic), el("ul.items", {}, parts.map(row)))),
  ];
}

function ruleView({ words, excerpt: { origin, first, cited, lines } }) {
  const line = (text, index) => el(first + index === cited ? "mark" : "span", {}, `${String(first + index).padStart(4)}  ${text}\n`);
  return [el("p", {}, sentence(words)), el("p.aside", {}, origin), lines.length && el("pre", {}, lines.map(line))];
}

function processesView() {
  const health = consoleAnswers() ? state.overview?.health : null;
  const row = (name) => {
    const replicas = health?.stages.filter((stage) => stage.name === name) ?? [];
    const isUp = replicas.length > 0 || (name === "console" && consoleAnswers());
    const handled = replicas.reduce((sum, stage) => sum + (stage.handled ?? 0), 0);
    const queued = health?.queued?.[name];
    return el("li", { key: name, title: replicas.map((stage) => `pid ${stage.pid} on ${stage.host}`).join("\n") },
      el("span.grow", {}, name, replicas.length > 1 && ` ×${replicas.length}`),
      el("span.aside", {}, joined([handled && count(handled, "message"), queued && `${queued} queued`], ", ")),
      el(`span.status.${isUp ? "done" : "failed"}`, {}, isUp ? "up" : health ? "down" : "no answer"));
  };
  return el("ul.items", { id: "health" }, state.overview?.processes.map(row));
}
