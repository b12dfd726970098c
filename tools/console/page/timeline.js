// A task's messages: a lane for each stage, with a bar from what it took in to what it sent.
import { byId, count, duration, el, fill } from "./dom.js";

export function drawTimeline(story, ring, listed) {
  const hops = story.hops.map(([ms, took, sender, topic, size]) => ({ ms, took, sender, topic, size }));
  const span = hops.at(-1)?.ms || 1;
  fill("traffic", `${count(hops.length, "message")} in ${duration(span)}`);
  fill("timeline", listed ? table(hops) : lanes(hops, ring, span));
}

export function markTime(story, cursor) {
  const ms = story.moments[cursor]?.ms ?? 0;
  byId("timeline").style.setProperty("--now", ms / (story.hops.at(-1)?.[0] || 1));
}

function lanes(hops, ring, span) {
  const bySender = Map.groupBy(hops, (hop) => hop.sender);
  const rows = ring.flatMap((stage) => {
    const sent = bySender.get(stage) ?? [];
    // Messages sent together answer the same one, and share its time.
    const works = Map.groupBy(sent, (hop) => (hop.ms - hop.took).toFixed(1));
    const busy = [...works.values()].reduce((sum, work) => sum + work.at(-1).took, 0);
    const bars = [...works.values()].map((work) => {
      const { ms, took } = work.at(-1);
      const topics = work.map((hop) => hop.topic).join(", ");
      const bar = el("i", { title: `${topics} at ${duration(ms)}, after ${duration(took)}` });
      Object.assign(bar.style, { left: `${(100 * (ms - took)) / span}%`, width: `${(100 * took) / span}%` });
      return bar;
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
