// A task over time: a lane for each character and appliance, or for each stage of the ring.
import { byId, duration, el, fill, sentence } from "./dom.js";

const LASTING = ["on", "open"]; // states that are drawn for as long as they last

export function drawTimeline(story, ring, seek) {
  if (!story?.moments.length) return fill("timeline", el("p.aside", {}, "A task's steps are laid out here, with what was on or open meanwhile."));
  const hops = story.hops.map(([ms, took, sender, topic, size]) => ({ ms, took, sender, topic, size }));
  const views = {
    things: () => thingLanes(story, seek),
    clock: () => clockLanes(story.result),
    stages: () => stageLanes(hops, ring, hops.at(-1).ms || 1),
    messages: () => table(hops),
  };
  return fill("timeline", views[byId("lanes").value]());
}

export function markTime({ moments, hops, result }, cursor) {
  const taken = moments.slice(1, cursor + 1).filter(({ step }) => !step.refusal).length;
  const reached = result?.timeline?.findLast(({ kind, after = 0 }) => kind === "step" && after < taken);
  const now = {
    things: cursor / (moments.length - 1 || 1),
    clock: (reached?.end ?? 0) / (result?.seconds || 1),
  }[byId("lanes").value] ?? (moments[cursor]?.ms ?? 0) / (hops.at(-1)?.[0] || 1);
  byId("timeline").style.setProperty("--now", now);
}

function bar(selector, from, to, span, title, label) {
  const drawn = el(selector, { title }, label);
  Object.assign(drawn.style, { left: `${(100 * from) / span}%`, width: `${(100 * (to - from)) / span}%` });
  return drawn;
}

function thingLanes({ moments, agent }, seek) {
  const span = moments.length - 1 || 1;
  const steps = moments.slice(1).map(({ step }, at) =>
    bar(`i.${step.refusal ? "refused" : ""}`, at, at + 1, span, step.words, span <= 30 && step.words));
  const lanes = [[moments[0].things[agent]?.name ?? "Hearth", steps]];
  const changes = moments.flatMap(({ things }, at) => Object.entries(things).map(([id, thing]) => ({ id, at, ...thing })));
  for (const history of Map.groupBy(changes, (change) => change.id).values()) {
    const stateAt = ({ states = [] }) => LASTING.find((state) => states.includes(state));
    const turns = history.filter((change, index) => change.name && (!index || stateAt(change) !== stateAt(history[index - 1])));
    if (turns.length < 2) continue;
    const bars = turns.map((change, index) => {
      const state = stateAt(change);
      return state && bar("i.lasting", Math.max(change.at - 0.5, 0), (turns[index + 1]?.at ?? span + 0.5) - 0.5, span, state, state);
    });
    lanes.push([turns[0].name, bars]);
  }
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    seek(Math.ceil((span * (clientX - left)) / width));
  };
  return el("div.lanes.things", {}, lanes.flatMap(([name, bars]) => [el("span", { title: name }, name), el("div.lane", { onclick }, bars)]));
}

/** On the simulator's clock. An appliance may run on past the task's end. */
function clockLanes(result) {
  if (!result?.timeline?.length) return el("p.aside", {}, "When a task in a home has ended, the time of each step and appliance is shown here.");
  const span = result.seconds || 1;
  const minutes = (seconds) => `${Math.floor(Math.round(seconds) / 60)}:${String(Math.round(seconds) % 60).padStart(2, "0")}`;
  const rows = [...Map.groupBy(result.timeline, ({ actor }) => actor || "waiting")].flatMap(([actor, spans]) => {
    const bars = spans.map(({ kind, words, start, end, why }) =>
      bar(kind === "step" ? "i" : "i.lasting", start, Math.min(end, span), span,
        [`${words}, ${minutes(start)} to ${minutes(end)}`, why].filter(Boolean).join(": "), kind !== "step" && words));
    return [el("span", { title: actor }, sentence(actor)), el("div.lane", {}, bars)];
  });
  const axis = el("div.axis.aside", {}, [0, 1, 2, 3, 4].map((n) => el("span", {}, minutes((n * span) / 4))));
  return el("div.lanes.things", {}, rows, el("span"), axis);
}

function stageLanes(hops, ring, span) {
  const bySender = Map.groupBy(hops, (hop) => hop.sender);
  const rows = ring.flatMap((stage) => {
    const sent = bySender.get(stage) ?? [];
    // Messages sent together answer the same one, and share its time.
    const works = Map.groupBy(sent, (hop) => (hop.ms - hop.took).toFixed(1));
    const busy = [...works.values()].reduce((sum, work) => sum + work.at(-1).took, 0);
    const bars = [...works.values()].map((work) => {
      const { ms, took } = work.at(-1);
      const topics = work.map((hop) => hop.topic).join(", ");
      return bar("i", ms - took, ms, span, `${topics} at ${duration(ms)}, after ${duration(took)}`);
    });
    return [el("span", {}, stage), el("div.lane", {}, bars), el("span.aside.figure", {}, sent.length ? duration(busy) : "")];
  });
  const axis = el("div.axis.aside", {}, [0, 1, 2, 3, 4].map((n) => el("span", {}, duration((n * span) / 4))));
  return el("div.lanes", {}, rows, el("span"), axis);
}

function table(hops) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  return el("table", {},
    row("th", ["From", "Topic", "At", "Took", "Bytes"]),
    hops.map((hop) => row("td", [hop.sender, hop.topic, duration(hop.ms), duration(hop.took), hop.size.toLocaleString("en")])));
}
