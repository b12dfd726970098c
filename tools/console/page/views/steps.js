// The chosen task's steps at one moment: those taken, and those still planned. Each opens its reasons.
import { setOpen, showRule } from "../actions.js";
import { button, el } from "../dom.js";
import { atTheEnd, state } from "../state.js";
import { joined, sentence } from "../words.js";

export function stepsView() {
  if (!state.story) return null;
  const { moments, result } = state.story;
  const past = moments.slice(0, state.cursor + 1);
  const hasEnded = result && atTheEnd();
  return el("ol", { id: "steps" },
    past.map(momentRows),
    (!hasEnded || result.dry_run) && plannedRows(past, result?.dry_run),
    hasEnded && result.status === "impossible"
      && el("li.step", { key: "refusal" }, withReasons("refusal", "What stands in the way", (why) => why.refusal)));
}

function momentRows({ step, plan, gains = [], losses = [] }, index) {
  const changes = joined([gains.length && `Now ${gains.join(" ")}`, losses.length && `No longer ${losses.join(" ")}`], ". ");
  const note = joined([plan?.cause && `New plan: ${plan.cause}`, plan?.assumption && `Assuming that ${plan.assumption}`], ". ");
  return [
    step?.refusal && el("li.note.refused", { key: `refused ${index}` }, `${sentence(step.words)}: ${step.refusal}`),
    step && !step.refusal && stepRow(step.number, step.words, { isTaken: true, hasReasons: true }),
    changes && el("li.changes.aside", { key: `changes ${index}` }, changes),
    note && el("li.note", { key: `note ${index}` }, note),
  ];
}

function plannedRows(past, hasReasons) {
  const taken = past.findLast(({ step }) => step && !step.refusal)?.step.number ?? 0;
  const plan = past.findLast((moment) => moment.plan)?.plan;
  const ahead = plan?.words.slice(Math.max(0, taken - plan.done)) ?? [];
  return ahead.map((words, index) => stepRow(taken + index + 1, words, { hasReasons }));
}

function stepRow(number, words, { isTaken, hasReasons }) {
  const label = [el("span.number", {}, number), el("span", {}, sentence(words))];
  return el(`li.step.${isTaken ? "taken" : ""}`, { key: number },
    hasReasons ? withReasons(`step ${number}`, label, (why) => why.steps[number - 1]) : el("div.ahead", {}, label));
}

/** A part that opens and closes. `body` is called only while it is open. */
function disclosure(selector, name, label, body) {
  const open = state.opened.includes(name);
  const onclick = (event) => {
    event.preventDefault();
    return setOpen(name, !open);
  };
  return el(selector, { open }, el("summary", { onclick }, label), open && body());
}

/** `select` takes the task's reasons, and gives the node that belongs here. */
function withReasons(name, label, select) {
  return disclosure("details.reasons", name, label, () => {
    const { why, error, story } = state.reasons ?? {};
    const node = why && select(why);
    if (node) return el("div.why", {}, explanation(name, node));
    if (error) return el("p.reason.failed", {}, sentence(error));
    return el("p.why.aside", {}, story === state.story ? "No reasons were kept for this." : "Working it out…");
  });
}

/** First one sentence, and then the proof for whoever opens it. */
function explanation(name, { summary, children = [] }) {
  if (!summary || name === "refusal") return tree(children);
  return [el("p.summary", {}, summary), children.length && disclosure("details.proof", `proof of ${name}`, "The proof", () => tree(children))];
}

function tree(nodes) {
  return el("ul", {}, nodes.map(({ text, source, assumed, children }) =>
    el("li", {},
      assumed && el("span.state", {}, "assumed"),
      sentence(text), " ",
      source && button("rule", () => showRule(source, text), "link"),
      children?.length && tree(children))));
}
