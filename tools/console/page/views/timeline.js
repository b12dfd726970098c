// The chosen task over time: a player, and lanes for its things, its clock or the stages of the ring.
import { playOrPause, seek } from "../actions.js";
import { button, el, memo } from "../dom.js";
import { atTheEnd, lastMoment, state, update } from "../state.js";
import { duration, joined, minutes, sentence } from "../words.js";

const LASTING_STATES = ["on", "open"]; // drawn for as long as they last
const LANES = {
  things: ["Who did what", thingLanes],
  clock: ["By the clock", clockLanes],
  stages: ["Stages", stageLanes],
  messages: ["Messages", messageTable],
};

export function timelineView() {
  const position = positionInWords();
  const disabled = !lastMoment();
  return el("section", { id: "time", "aria-labelledby": "time-title" },
    el("div.bar", {},
      el("h2", { id: "time-title" }, "Timeline"),
      button(state.playing && !disabled ? "Pause" : atTheEnd() ? "Replay" : "Play", playOrPause, "", { id: "play", disabled }),
      el("input", {
        id: "scrub", type: "range", "aria-label": "Step", "aria-valuetext": position, disabled, min: 0, max: lastMoment(),
        value: String(Math.min(state.cursor, lastMoment())), oninput: ({ target }) => seek(target.valueAsNumber),
      }),
      el("span", { id: "position" }, position),
      el("select", { id: "lanes", "aria-label": "What the timeline shows", value: state.lanes, oninput: ({ target }) => update({ lanes: target.value }) },
        Object.entries(LANES).map(([value, [label]]) => el("option", { value }, label)))),
    el("div.scroll", { id: "timeline", tabIndex: 0, role: "group", "aria-label": "Lanes", style: { "--now": shareOfTimeGone() } },
      lanesView(state.story, state.lanes)));
}

const lanesView = memo((story, lanes) => {
  if (!story?.moments.length) return el("p.aside", {}, "A task's steps are laid out here, with what was on or open meanwhile.");
  return LANES[lanes][1](story);
});

function positionInWords() {
  const step = state.story?.moments[state.cursor]?.step;
  if (!step) return state.story ? "At the start" : "";
  return `${step.refusal ? "Refused" : `Step ${step.number}`}: ${step.words}`;
}

/** Where the cursor is drawn across the lanes, from 0 to 1. */
function shareOfTimeGone() {
  if (!state.story) return 0;
  const { cursor, story: { moments, hops, result } } = state;
  if (state.lanes === "things") return Math.min(1, cursor / (lastMoment() || 1));
  if (state.lanes !== "clock") return (moments[cursor]?.ms ?? 0) / (hops.at(-1)?.ms || 1);
  const taken = moments.slice(1, cursor + 1).filter(({ step }) => !step.refusal).length;
  const reached = result?.timeline?.findLast(({ kind, after = 0 }) => kind === "step" && after < taken);
  return (reached?.end ?? 0) / (result?.seconds || 1);
}

function bar(selector, { from, to, span, title, label }) {
  return el(selector, { title, style: { left: `${(100 * from) / span}%`, width: `${(100 * (to - from)) / span}%` } }, label);
}

const axis = (span, inWords) => [el("span"), el("div.axis.aside", {}, [0, 1, 2, 3, 4].map((n) => el("span", {}, inWords((n * span) / 4))))];

/** A lane for the robot's steps, and one for each thing that was opened or switched. */
function thingLanes({ moments, agent }) {
  const span = moments.length - 1 || 1;
  const steps = moments.slice(1).map(({ step }, at) =>
    bar(`i.${step.refusal ? "refused" : ""}`, { from: at, to: at + 1, span, title: step.words, label: span <= 30 && step.words }));
  const lanes = [[moments[0].things[agent]?.name ?? "Hearth", steps]];
  const changes = moments.flatMap(({ things }, at) => Object.entries(things).map(([id, thing]) => ({ id, at, ...thing })));
  const lastingState = ({ states = [] }) => LASTING_STATES.find((each) => states.includes(each));
  for (const history of Map.groupBy(changes, (change) => change.id).values()) {
    const switches = history.filter((change, index) => change.name && (!index || lastingState(change) !== lastingState(history[index - 1])));
    const bars = switches.map((change, index) => {
      const label = lastingState(change);
      const until = switches[index + 1]?.at ?? span + 0.5;
      return label && bar("i.lasting", { from: Math.max(change.at - 0.5, 0), to: until - 0.5, span, title: label, label });
    });
    if (switches.length > 1) lanes.push([switches[0].name, bars]);
  }
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.ceil((span * (clientX - left)) / width));
  };
  return el("div.lanes.things", {}, lanes.map(([name, bars]) => [el("span", { title: name }, name), el("div.lane", { onclick }, bars)]));
}

/** On the home's clock. An appliance may run on past the task's end. */
function clockLanes({ result }) {
  if (!result?.timeline?.length) return el("p.aside", {}, "When a task in a home has ended, the time of each step and appliance is shown here.");
  const span = result.seconds || 1;
  const rows = [...Map.groupBy(result.timeline, ({ actor }) => actor || "waiting")].map(([actor, spans]) => {
    const bars = spans.map(({ kind, words, start, end, why }) => {
      const title = joined([`${words}, ${minutes(start)} to ${minutes(end)}`, why], ": ");
      return bar(kind === "step" ? "i" : "i.lasting", { from: start, to: Math.min(end, span), span, title, label: kind !== "step" && words });
    });
    return [el("span", { title: actor }, sentence(actor)), el("div.lane", {}, bars)];
  });
  return el("div.lanes.things", {}, rows, axis(span, minutes));
}

function stageLanes({ hops }) {
  const span = hops.at(-1).ms || 1;
  const bySender = Map.groupBy(hops, (hop) => hop.sender);
  const rows = state.overview.ring.map((stage) => {
    // Messages that were sent together answer the same one, and share its time.
    const batches = [...Map.groupBy(bySender.get(stage) ?? [], (hop) => (hop.ms - hop.took).toFixed(1)).values()];
    const busy = batches.reduce((sum, batch) => sum + batch.at(-1).took, 0);
    const bars = batches.map((batch) => {
      const { ms, took } = batch.at(-1);
      const title = `${batch.map((hop) => hop.topic).join(", ")} at ${duration(ms)}, after ${duration(took)}`;
      return bar("i", { from: ms - took, to: ms, span, title });
    });
    return [el("span", {}, stage), el("div.lane", {}, bars), el("span.aside.figure", {}, batches.length && duration(busy))];
  });
  return el("div.lanes", {}, rows, axis(span, duration));
}

function messageTable({ hops }) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  return el("table", {},
    row("th", ["From", "Topic", "At", "Took", "Bytes"]),
    hops.map((hop) => row("td", [hop.sender, hop.topic, duration(hop.ms), duration(hop.took), hop.size.toLocaleString("en")])));
}
