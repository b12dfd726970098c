// The home as the agent believes it to be at one moment: rooms, furniture and what lies on it.
import { byId, el, fill, keepInView } from "./dom.js";

const NOTABLE = ["on", "open", "dirty", "sitting", "lying", "plugged_out"];
const NOWHERE = "nowhere"; // stands for the room of what is in none
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function drawHome(story, cursor, everything) {
  const before = positions();
  fill("map", new Picture(story, cursor, everything).rooms());
  const map = byId("map");
  const agent = map.querySelector(".agent");
  if (agent) keepInView(agent);
  if (map.dataset.task === story.key && !calm.matches) glide(before);
  map.dataset.task = story.key;
}

class Picture {
  constructor(story, cursor, everything) {
    this.agent = story.agent;
    this.things = new Map();
    for (const moment of story.moments.slice(0, cursor + 1)) {
      for (const [id, thing] of Object.entries(moment.things)) {
        if (thing) this.things.set(+id, { id: +id, ...thing });
        else this.things.delete(+id);
      }
      if (moment.plan) this.guess = moment.guess;
    }
    this.matters = new Set(story.moments.flatMap((moment) => moment.plan?.things ?? []));
    const all = [...this.things.values()].filter((thing) => !thing.is_room && thing.id !== this.agent);
    const wanted = (thing) =>
      everything || this.matters.has(thing.id) || thing.holder === this.agent || thing.id === this.guess?.place;
    const needed = new Set(all.filter(wanted).flatMap((thing) => this.chain(thing)));
    const shown = all.filter((thing) => needed.has(thing) || !(thing.small || this.parent(thing)));
    this.left = Map.groupBy(new Set(all).difference(new Set(shown)), (thing) => this.roomOf(thing));
    this.loads = Map.groupBy(shown, (thing) => this.parent(thing)?.id ?? this.roomOf(thing));
    const me = this.things.get(this.agent);
    const spot = this.things.get(me?.holder ?? story.moments[cursor].spot);
    const piece = spot && this.chain(spot).at(-1);
    const beside = shown.includes(piece) && this.roomOf(piece) === this.roomOf(me);
    this.standsAt = beside ? piece.id : this.roomOf(me);
    this.seated = beside && me.holder !== undefined;
  }

  /** A thing, its holder and so on outwards. Things that hold each other are drawn side by side. */
  chain(thing) {
    const chain = [];
    for (let next = thing; next; next = this.things.get(next.holder)) {
      if (next.id === this.agent) return [...chain, next];
      if (chain.includes(next)) return chain.slice(0, chain.indexOf(next) + 1);
      chain.push(next);
    }
    return chain;
  }

  parent(thing) {
    return this.chain(thing)[1];
  }

  roomOf(thing) {
    return (thing && this.chain(thing).findLast((each) => each.room !== undefined)?.room) ?? NOWHERE;
  }

  rooms() {
    const rooms = [...this.things.values()].filter((thing) => thing.is_room);
    if (!rooms.length) rooms.push({ id: NOWHERE, name: "room" });
    else if (this.loads.has(NOWHERE)) rooms.push({ id: NOWHERE, name: "in no room" });
    const here = this.roomOf(this.things.get(this.agent));
    const drawn = rooms.map((room) => {
      const contents = this.contents(room.id);
      const left = this.left.get(room.id)?.length;
      return el(`section.room.${room.id === here ? "here" : ""}`, {},
        el("h3", {}, room.name, left && el("span.aside", {}, `${left} more`)),
        el("div.load", {}, contents.length ? contents : el("span.aside", {}, "Nothing seen here")));
    });
    return el("div.plan", {}, drawn);
  }

  /** Like things that play no part are drawn as one, with their number. */
  contents(id) {
    const plain = (thing) =>
      !this.matters.has(thing.id) && !this.loads.has(thing.id) && ![this.standsAt, this.guess?.place].includes(thing.id);
    const likeness = (thing) => (plain(thing) ? JSON.stringify([thing.name, thing.states, thing.believed]) : thing.id);
    const groups = [...Map.groupBy(this.loads.get(id) ?? [], likeness).values()];
    const rank = ([thing]) => (this.matters.has(thing.id) ? 0 : 1);
    const drawn = groups.sort((a, b) => rank(a) - rank(b)).map((alike) => this.thing(alike[0], alike.length));
    if (this.guess?.place === id) drawn.push(el("span.thing.guess", {}, `${this.guess.name}?`));
    const isPiece = this.things.has(id) && !this.things.get(id).is_room;
    if (this.standsAt === id && (this.seated || !isPiece)) drawn.unshift(this.figure());
    return drawn;
  }

  thing(thing, number) {
    const contents = this.contents(thing.id);
    const matters = this.matters.has(thing.id);
    const marks = [matters && "matters", thing.believed && "believed", contents.length && "bears"];
    const where = thing.holder !== undefined && `${thing.inside ? "in" : "on"} ${this.things.get(thing.holder)?.name}`;
    const title = [`${thing.name} (${thing.id})`, where, ...(thing.states ?? []), thing.believed && "out of sight"];
    const drawn = el(`div.thing.${marks.filter(Boolean).join(".")}`, { title: title.filter(Boolean).join(", ") },
      el("span.name", {}, thing.name, number > 1 && el("span.aside", {}, `×${number}`), this.states(thing)),
      contents.length && el("div.load", {}, contents));
    if (matters && thing.small) drawn.dataset.mover = thing.id;
    return this.standsAt === thing.id && !this.seated ? el("div.beside", {}, drawn, this.figure()) : drawn;
  }

  figure() {
    const me = this.things.get(this.agent) ?? {};
    const figure = el("div.agent", {}, el("span.name", {}, "agent", this.states(me)), this.contents(this.agent));
    figure.dataset.mover = "agent";
    return figure;
  }

  states({ states = [] }) {
    const notable = states.filter((state) => NOTABLE.includes(state));
    return notable.map((state) => el(`span.state.${state}`, {}, state.replace("plugged_out", "unplugged")));
  }
}

function positions() {
  const movers = [...byId("map").querySelectorAll("[data-mover]")];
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
    mover.animate({ translate }, { duration: 320, easing: "ease-in-out" });
  }
}
