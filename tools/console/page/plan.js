// The steps taken and still planned at one moment, each of which opens its why.
import { call } from "./api.js";
import { byId, count, duration, el, fill, keepInView, sentence, taskName } from "./dom.js";

// Rows outlive a redraw, so that what is open and in focus stays so.
let rows = new Map();
let shown = null;
let explained = null;

export function drawPlan(story, cursor) {
  if (shown?.key !== story.key) [rows, explained] = [new Map(), null];
  shown = story;
  const { moments, result } = story;
  const ended = result && cursor >= moments.length - 1;
  const status = ended ? result.status : result ? "replay" : "running";
  fill("title", taskName(story.text));
  fill("status", status);
  byId("status").className = `status ${status}`;

  const plan = moments.slice(0, cursor + 1).findLast((moment) => moment.plan)?.plan;
  const understood = plan?.understood || result?.understood;
  const figures = result && [
    count(result.steps.length, "step"),
    result.plan_ms !== null && `planned in ${duration(result.plan_ms)}`,
    result.dry_run && "a dry run",
  ];
  fill("summary",
    understood && el("p", {}, sentence(understood)),
    figures && el("p.aside", {}, figures.filter(Boolean).join(" · ")));
  arrange(byId("plan"), steps(story, cursor, plan));
  arrange(byId("outcome"), ended ? outcome(result) : []);
  if (!byId("task").querySelector("[open]")) keepInView(byId("plan").querySelector(".step:not(.taken)") ?? byId("outcome"));
}

function steps({ moments }, cursor, plan) {
  const list = [];
  let taken = 0;
  moments.slice(0, cursor + 1).forEach(({ step, plan: made }, at) => {
    if (step?.refusal) list.push(row(`refused ${at}`, () => el("li.note.refused", {}, `${sentence(step.words)}: ${step.refusal}`)));
    else if (step) list.push(stepRow((taken = step.number), step.words, true));
    const note = made && [made.cause && `New plan: ${made.cause}`, made.assumption && `Assuming that ${made.assumption}`].filter(Boolean).map(sentence).join(". ");
    if (note) list.push(row(`note ${at} ${note}`, () => el("li.note", {}, note)));
  });
  const ahead = plan?.words.slice(Math.max(0, taken - plan.done)) ?? [];
  return [...list, ...ahead.map((words, index) => stepRow(taken + index + 1, words, false))];
}

function stepRow(number, words, taken) {
  const label = () => [el("span.number", {}, String(number)), el("span", {}, sentence(words))];
  return row(`${taken} ${number} ${words}`, () =>
    taken
      ? el("li.step.taken", {}, disclosure(label(), (why) => why.steps[number - 1]))
      : el("li.step", {}, el("div.ahead", {}, label())));
}

function outcome({ status, reason, caveat }) {
  return [
    reason && row("reason", () => el(`p.reason.${status}`, {}, sentence(reason))),
    caveat && row("caveat", () => el("p.reason", {}, sentence(caveat))),
    status === "impossible" && row("why not", () => el("div.step", {}, disclosure("What stands in the way", (why) => why.refusal))),
  ].filter(Boolean);
}

function disclosure(label, pick) {
  const body = el("div.why");
  const details = el("details", {}, el("summary", {}, label), body);
  details.addEventListener("toggle", async () => {
    if (!details.open || body.querySelector("ul")) return;
    body.replaceChildren(el("p.aside", {}, "Working it out…"));
    try {
      if (explained?.hops !== shown.hops.length) {
        explained = { hops: shown.hops.length, why: call("why", { key: shown.key }) };
      }
      const node = pick(await explained.why);
      body.replaceChildren(node ? tree(node) : el("p.aside", {}, "No justification was recorded."));
    } catch (error) {
      explained = null;
      body.replaceChildren(el("p.reason.failed", {}, sentence(error.message)));
    }
  });
  return details;
}

/** The root only repeats the row that was opened. */
const tree = (root) => branches(root.children?.length ? root.children : [root]);

function branches(nodes) {
  return el("ul", {}, nodes.map((node) =>
    el("li", {},
      node.assumed && el("span.state.assumed", {}, "assumed"),
      sentence(node.text),
      node.source && el("code", {}, node.source),
      node.children?.length && branches(node.children))));
}

function row(key, make) {
  if (!rows.has(key)) rows.set(key, make());
  return rows.get(key);
}

/** Like `replaceChildren`, but a row that stays is not moved, which would cost it its focus. */
function arrange(list, wanted) {
  for (const child of [...list.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, index) => list.children[index] === child || list.insertBefore(child, list.children[index] ?? null));
}
