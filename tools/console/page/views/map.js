// A picture drawn as rooms, their furniture and what lies on it. Each thing is a button.
import { pick } from "../actions.js";
import { el, memo } from "../dom.js";
import { count, stateInWords, timeOfDay } from "../words.js";

const NOTABLE_STATES = ["on", "open", "dirty", "hot", "cooked", "frozen", "wet", "on_fire", "sitting", "lying", "plugged_out"];

/** `found` are the ids that the search has found, `picked` has its card open, and `speaking` asks. */
export const mapView = memo((picture, found, picked, speaking) =>
  el("div", { id: "map", role: "group", "aria-label": "Rooms and things; the arrow keys move among them", onkeydown: moveFocus },
    picture && new Plan(picture, found, picked, speaking).view()));

class Plan {
  constructor(picture, found, picked, speaking) {
    Object.assign(this, { picture, found, picked, speaking, hasTabStop: false });
    const ids = [...picture.matters, ...found, picked, picture.guess?.place, picture.standsAt];
    /** The things that are always drawn, each by itself: those of interest, and what holds them. */
    this.notable = new Set(ids.flatMap((id) => picture.chain(picture.things.get(id))).map((thing) => thing.id));
  }

  view() {
    return el("div.plan", {}, this.picture.rooms.map((room) => this.room(room)));
  }

  room({ id, name }) {
    const { picture } = this;
    const isHere = picture.roomOf(picture.things.get(picture.agent)) === id;
    const load = [this.robotAt(id), this.load(id, picture.loadOf(id))].flat().filter(Boolean);
    return el(`div.room.${isHere ? "here" : ""}`, { key: id },
      el("h3", {}, name),
      el("div.load", {}, load.length ? load : el("span.aside", {}, "Nothing seen here")));
  }

  robotAt(id) {
    const robot = this.picture.things.get(this.picture.agent);
    return robot && this.picture.standsAt === id && this.thing(robot, 1);
  }

  /** What lies on or in a thing. Like things that play no part are drawn as one, with their number. */
  load(id, things) {
    const { loads, guess } = this.picture;
    const isPlain = (thing) => !loads.has(thing.id) && !this.notable.has(thing.id);
    const likeness = (thing) => (isPlain(thing) ? JSON.stringify({ ...thing, id: 0 }) : thing.id);
    const groups = [...Map.groupBy(things, likeness).values()];
    return [
      ...groups.flatMap((alike) => [this.thing(alike[0], alike.length), this.robotAt(alike[0].id)]),
      guess?.place === id && el("span.thing.guess", {}, `${guess.name || "something"}?`),
    ].filter(Boolean);
  }

  /** What is shut in a thing is only counted, unless it plays a part or the thing is picked. */
  thing(thing, number) {
    const { id, states = [], believed, small } = thing;
    const isShut = states.includes("closed") && id !== this.picked;
    const all = this.picture.loadOf(id);
    const shown = all.filter((each) => !(isShut && each.inside) || this.notable.has(each.id));
    const agent = id === this.picture.agent;
    const matters = !agent && this.picture.matters.has(id);
    const marks = { agent, person: thing.is_person, matters, believed, small, found: this.found.has(id), picked: id === this.picked };
    const classes = Object.keys(marks).filter((mark) => marks[mark]);
    const label = this.label(thing, number, all.length - shown.length);
    const load = this.load(id, shown);
    return el(`div.thing.${classes.join(".")}`, { key: id, "data-mover": agent || thing.is_person || (matters && small) ? id : undefined },
      label, load.length && el("div.load", {}, load));
  }

  label(thing, number, shutAway) {
    const { id, name } = thing;
    const tabIndex = this.hasTabStop ? -1 : 0; // the map is one stop for Tab
    this.hasTabStop = true;
    return el("button.name", { type: "button", value: String(id), tabIndex, onclick: () => pick(id) },
      name,
      number > 1 && el("span.aside", {}, ` ×${number}`),
      this.badges(thing),
      shutAway && el("span.shut", { title: `${count(shutAway, "thing")} shut away` }, ` ${shutAway}`));
  }

  badges({ id, states = [], contains = [], covered = [], is_packet, is_speaker, small, is_person, sure }) {
    const until = this.picture.running[id];
    const isSaidOtherwise = (state) => (state === "dirty" && covered.length) || (state === "on" && until);
    const notable = states.filter((state) => NOTABLE_STATES.includes(state) && !isSaidOtherwise(state));
    return [
      (this.speaking === undefined ? is_speaker : this.speaking === id) && el("span.state.speaking", {}, " speaking"),
      notable.map((state) => el(`span.state.${state === "hot" || state === "on_fire" ? "hot" : ""}`, {}, ` ${stateInWords(state)}`)),
      until && el("span.state", {}, ` running until ${timeOfDay(until)}`),
      !is_packet && contains.length && el("span.state.contents", { title: "What is in it" }, ` ${contains.join(", ")}`),
      covered.length && el("span.state", {}, ` ${covered.join(", ")} on it`),
      sure !== undefined && (small || is_person) && el("span.aside", { title: "How sure Hearth is that it is there" }, ` ${sure}%`),
    ];
  }
}

/** Left and Right move by thing, and Up and Down by room. */
function moveFocus(event) {
  const all = [...event.currentTarget.querySelectorAll("button")];
  const at = all.indexOf(event.target);
  const isElsewhere = (each) => each.closest(".room") !== event.target.closest(".room");
  const next = {
    ArrowRight: all[at + 1],
    ArrowLeft: all[at - 1],
    ArrowDown: all.slice(at).find(isElsewhere),
    ArrowUp: all.slice(0, at).findLast(isElsewhere)?.closest(".room").querySelector("button"),
    Home: all[0],
    End: all.at(-1),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
