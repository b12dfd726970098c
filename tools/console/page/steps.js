// A task's steps, taken and still planned at one moment. Each that was taken opens its reasons.
import { call } from "./api.js";
import { button, el, Kept, sentence } from "./dom.js";
import { showSource } from "./sheets.js";

export const stepList = el("ol", { id: "steps" });
const rows = new Kept();
let shown = null;
let explained = null;

export function drawSteps(story, cursor) {
  if (shown?.key !== story?.key) explained = null;
  shown = story;
  rows.arrange(stepList, story ? list(story, cursor).map(([key, make]) => [`${story.key} ${key}`, make]) : []);
}

function list({ moments, result }, cursor) {
  const made = [];
  let taken = 0;
  const past = moments.slice(0, cursor + 1);
  past.forEach(({ step, plan, gains = [], losses = [] }, at) => {
    if (step?.refusal) made.push([`refused ${at}`, () => el("li.note.refused", {}, `${sentence(step.words)}: ${step.refusal}`)]);
    else if (step) made.push(row((taken = step.number), step.words, true));
    const changes = [gains.length && `Now ${gains.join(" ")}`, losses.length && `No longer ${losses.join(" ")}`].filter(Boolean);
    if (changes.length) made.push([`changes ${at}`, () => el("li.changes.aside", {}, changes.join(". "))]);
    const notes = [plan?.cause && `New plan: ${plan.cause}`, plan?.assumption && `Assuming that ${plan.assumption}`];
    const note = notes.filter(Boolean).join(". ");
    if (note) made.push([`note ${at} ${note}`, () => el("li.note", {}, note)]);
  });
  const plan = past.findLast((moment) => moment.plan)?.plan;
  const ended = result && cursor >= moments.length - 1;
  const ahead = ended && !result.dry_run ? [] : (plan?.words.slice(Math.max(0, taken - plan.done)) ?? []);
  made.push(...ahead.map((words, index) => row(taken + index + 1, words, false, result?.dry_run)));
  if (ended && result.status === "impossible") {
    made.push(["why not", () => el("li.step", {}, disclosure("What stands in the way", (why) => why.refusal))]);
  }
  return made;
}

function row(number, words, taken, explicable = taken) {
  const label = () => [el("span.number", {}, String(number)), el("span", {}, sentence(words))];
  return [`${taken} ${explicable} ${number} ${words}`, () =>
    el(`li.step.${taken ? "taken" : ""}`, {},
      explicable ? disclosure(label(), (why) => why.steps[number - 1]) : el("div.ahead", {}, label()))];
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
      node.assumed && el("span.state", {}, "assumed"),
      sentence(node.text), " ",
      node.source && button("rule", () => showSource(node.source), "link"),
      node.children?.length && branches(node.children))));
}
