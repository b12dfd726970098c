// Draws a picture as rooms, their furniture and what lies on it. Each thing is a button.
import { byId, count, el, fill, Kept } from "./dom.js";
import { stateInWords } from "./picture.js";

const NOTABLE = ["on", "open", "dirty", "sitting", "lying", "plugged_out"];
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const plan = el("div.plan");
const rooms = new Kept();

const buttons = () => [...plan.querySelectorAll("button")];
const buttonOf = (id) => plan.querySelector(`button[value="${id}"]`);

export function drawMap(picture, picked) {
  if (!plan.isConnected) fill("map", plan);
  const sought = byId("search").value.trim().toLowerCase();
  const found = [...picture.things.values()].filter((thing) => sought && thing.name.toLowerCase().includes(sought));
  fill("found", sought && (found.length ? `${found.length} found` : "None found"));
  const layout = new Layout(picture, new Set(found.map((thing) => thing.id)), picked);
  const focused = plan.contains(document.activeElement) && document.activeElement.value;
  const before = positions();
  rooms.arrange(plan, picture.rooms.map(({ id, name }) => [`${id} ${name}`, () => newRoom(name)]));
  picture.rooms.forEach((room, index) => drawRoom(plan.children[index], layout.room(room)));
  if (!plan.querySelector('[tabindex="0"]')) rove(buttonOf(focused) ?? buttons()[0]);
  if (focused) buttonOf(focused)?.focus({ preventScroll: true });
  if (!calm.matches) glide(before);
}

export function showFound() {
  const first = plan.querySelector(".found > button");
  first?.scrollIntoView({ block: "nearest" });
  return first;
}

export const focusThing = (id) => buttonOf(id)?.focus();

/** What is to be drawn, as plain data. */
class Layout {
  constructor(picture, found, picked) {
    Object.assign(this, { picture, found, picked });
    const notable = [...picture.matters, ...found, picked, picture.guess?.place, picture.standsAt];
    this.notable = new Set(notable.flatMap((id) => picture.chain(picture.things.get(id))).map((thing) => thing.id));
  }

  room({ id }) {
    const here = this.picture.roomOf(this.picture.things.get(this.picture.agent)) === id;
    const agent = this.picture.standsAt === id ? this.agent() : [];
    return { here, load: [...agent, ...this.load(id, this.picture.loads.get(id) ?? [])] };
  }

  agent() {
    const me = this.picture.things.get(this.picture.agent);
    return me ? [{ ...this.thing(me, 1), marks: ["agent"], moves: true }] : [];
  }

  /** Like things that play no part are drawn as one, with their number. */
  load(id, things) {
    const { picture } = this;
    const plain = (thing) => !picture.loads.has(thing.id) && (this.found.has(thing.id) || !this.notable.has(thing.id));
    const likeness = (thing) => (plain(thing) ? JSON.stringify([thing.name, thing.states, thing.believed]) : thing.id);
    const drawn = [...Map.groupBy(things, likeness).values()].flatMap((alike) => [
      this.thing(alike[0], alike.length),
      ...(picture.standsAt === alike[0].id ? this.agent() : []),
    ]);
    if (picture.guess?.place === id) drawn.push({ name: `${picture.guess.name || "something"}?`, marks: ["guess"] });
    return drawn;
  }

  /** What is shut in a thing is only counted, unless it plays a part or the thing is picked. */
  thing({ id, name, states = [], believed, small }, number) {
    const all = this.picture.loads.get(id) ?? [];
    const isShut = states.includes("closed") && id !== this.picked;
    const shown = all.filter((thing) => !(isShut && thing.inside) || this.notable.has(thing.id));
    const matters = this.picture.matters.has(id);
    const marks = Object.entries({ matters, believed, small, found: this.found.has(id), picked: id === this.picked });
    return {
      id, name, number,
      states: states.filter((state) => NOTABLE.includes(state)),
      marks: marks.filter(([, on]) => on).map(([mark]) => mark),
      moves: matters && small,
      shut: all.length - shown.length,
      load: this.load(id, shown),
    };
  }
}

function newRoom(name) {
  return el("div.room", { things: new Kept() }, el("h3", {}, name), el("div.load"));
}

/** Only a thing that has changed is drawn anew, which keeps a large home smooth. */
function drawRoom(room, { here, load }) {
  room.classList.toggle("here", here);
  const things = load.map((thing) => [JSON.stringify(thing), () => drawThing(thing)]);
  room.things.arrange(room.lastChild, things.length ? things : [["", () => el("span.aside", {}, "Nothing seen here")]]);
}

function drawThing({ id, name, number, states, marks, moves, shut, load }) {
  if (id === undefined) return el("span.thing.guess", {}, name);
  const drawn = el(`div.thing.${marks.join(".")}`, {},
    el("button.name", { type: "button", value: id, tabIndex: -1 }, name,
      number > 1 && el("span.aside", {}, ` ×${number}`),
      states.map((state) => el("span.state", {}, ` ${stateInWords(state)}`)),
      shut && el("span.shut", { title: `${count(shut, "thing")} shut away` }, ` ${shut}`)),
    load.length && el("div.load", {}, load.map(drawThing)));
  if (moves) drawn.dataset.mover = id;
  return drawn;
}

/** The map is one stop for Tab, and the arrow keys move within it. */
function rove(to) {
  for (const stop of plan.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
  if (to) to.tabIndex = 0;
}

plan.addEventListener("focusin", (event) => rove(event.target));
plan.addEventListener("keydown", (event) => {
  const all = buttons();
  const at = all.indexOf(event.target);
  const room = event.target.closest(".room");
  const next = {
    ArrowRight: all[at + 1], ArrowLeft: all[at - 1], Home: all[0], End: all.at(-1),
    ArrowDown: all.slice(at).find((each) => !room.contains(each)),
    ArrowUp: all.slice(0, at).findLast((each) => !room.contains(each))?.closest(".room").querySelector("button"),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
});

function positions() {
  const movers = [...plan.querySelectorAll("[data-mover]")];
  return new Map(movers.map((mover) => [mover.dataset.mover, { mover, box: mover.getBoundingClientRect() }]));
}

/** Slide each mover from where it was. What is carried moves with its carrier. */
function glide(before) {
  const shifts = new Map();
  for (const [id, { mover, box }] of positions()) {
    const from = before.get(id)?.box ?? box;
    const [x, y] = [from.x - box.x, from.y - box.y];
    const [carriedX, carriedY] = shifts.get(mover.parentElement.closest("[data-mover]")) ?? [0, 0];
    shifts.set(mover, [x, y]);
    const translate = [`${x - carriedX}px ${y - carriedY}px`, "0 0"];
    if (x || y) mover.animate({ translate }, { duration: 320, easing: "ease-in-out" });
  }
}
