// What opens over the page: the chores, what Hearth knows, its processes, and a rule's source.
import { call } from "./api.js";
import { button, byId, count, el, fill, reported, sentence } from "./dom.js";

function open(title, ...body) {
  fill("sheet-title", title);
  fill("sheet-body", ...body);
  if (!byId("sheet").open) byId("sheet").showModal();
}

/** An action that leaves the sheet for the conversation. */
const leaving = (action) => () => {
  byId("sheet").close();
  return action();
};

/** A box that hides the items of the sheet that lack its words. */
function filter(label) {
  const oninput = ({ target }) => {
    for (const item of byId("sheet-body").querySelectorAll("li")) {
      item.hidden = !item.firstChild.textContent.toLowerCase().includes(target.value.trim().toLowerCase());
    }
  };
  return el("input.filter", { type: "search", ariaLabel: label, placeholder: label, oninput });
}

export async function showChores(ask) {
  const chores = (await call("chores")).chores.toSorted((a, b) => b.possible - a.possible);
  open("Chores", filter("Find a chore"), el("ul.items", {}, chores.map(({ name, means, possible, missing }) =>
    el("li", {},
      el("span.grow", {}, el("b", {}, sentence(name)), el("span.aside", {}, sentence(means))),
      possible
        ? [button("Preview", leaving(() => ask({ text: name, dry_run: true }))), button("Do it", leaving(() => ask({ text: name })))]
        : el("span.aside", {}, `This home lacks: ${missing.join(", ")}`)))));
}

export async function showKnowledge(ask) {
  const topics = Map.groupBy(await call("knows"), (part) => part.topic);
  const words = el("input.grow", { ariaLabel: "A rule, in words", placeholder: "Never put knives in the dishwasher", required: true });
  const item = ({ name, words }) => {
    const remove = button("Remove", async () => {
      await call("forget", { name });
      row.remove();
      byId("sheet-body").focus();
    });
    remove.ariaLabel = `Remove: ${words}`;
    const row = el("li", {}, el("span.grow", {}, sentence(words)), remove);
    return row;
  };
  open("What it knows",
    el("form.row", { onsubmit: reported(leaving(() => ask({ text: words.value, may: "tell" }))) }, words, el("button.primary", {}, "Add the rule")),
    topics.size ? filter("Find") : el("p.aside", {}, "Nothing yet. Rules, what you tell Hearth and what it learns will be listed here."),
    ...[...topics].map(([topic, parts]) => [el("h3", {}, topic), el("ul.items", {}, parts.map(item))]));
}

export async function showSource(source) {
  const { first, cited, lines } = await call("source", { name: source });
  open("The rule", el("p.aside", {}, source),
    el("pre", {}, lines.map((line, index) => el(first + index === cited ? "mark" : "span", {}, `${String(first + index).padStart(4)}  ${line}\n`))));
}

export const processList = el("ul.items", { id: "health" });
export const showProcesses = () => open("Processes", processList);

/** With no `health`, the bus is away; and unless the console `answers`, so is that. */
export function drawHealth(processes, health, answers) {
  const state = health?.ready ? "ready" : health ? "waiting" : answers ? "no bus" : "not running";
  fill("ready", state);
  byId("ready").className = `status ${health?.ready ? "done" : "failed"}`;
  processList.replaceChildren(...processes.map((name) => {
    const replicas = health?.stages.filter((stage) => stage.name === name) ?? [];
    const isUp = replicas.length > 0 || (name === "console" && answers);
    const handled = replicas.reduce((sum, stage) => sum + (stage.handled ?? 0), 0);
    const queued = health?.queued?.[name];
    return el("li", { title: replicas.map((stage) => `pid ${stage.pid} on ${stage.host}`).join("\n") },
      el("span.grow", {}, name, replicas.length > 1 && ` ×${replicas.length}`),
      el("span.aside", {}, [handled && count(handled, "message"), queued && `${queued} queued`].filter(Boolean).join(", ")),
      el(`span.status.${isUp ? "done" : "failed"}`, {}, isUp ? "up" : health ? "down" : "no answer"));
  }));
}

byId("close-sheet").onclick = () => byId("sheet").close();
