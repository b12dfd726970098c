// The picked thing: where and how it is, what it holds, and in the home, what can be done with it.
import { ask, closeCard, disturb, pick } from "../actions.js";
import { button, el } from "../dom.js";
import { pickedThing, picture, state, update } from "../state.js";
import { dateAndTime, joined, sentence, stateInWords, timeOfDay } from "../words.js";

export function cardView() {
  const thing = pickedThing();
  if (!thing) return null;
  const shown = picture();
  const load = shown.loadOf(thing.id);
  const isOfHome = shown.world === state.home?.world && thing.id !== shown.agent;
  const card = isOfHome && state.card?.thing === thing.id && state.card.world === shown.world && state.card;
  const onkeydown = ({ key }) => key === "Escape" && closeCard();
  return el("aside", { id: "card", tabIndex: -1, "aria-label": "The picked thing", onkeydown },
    el("div.row", {},
      el("h3", {}, sentence(thing.name)),
      el("span.grow", {}, joined(facts(shown, thing)), card && el("span.aside", {}, ` · ${lastSeen(card)}`)),
      button("Close", closeCard, "quiet")),
    load.length && line("Holds", load.map((each) => button(each.name, () => pick(each.id), "", { key: each.id }))),
    isOfHome && line("Ask Hearth", card && offers(card)),
    isOfHome && !thing.is_room && line("Do it yourself", changesByHand(shown, thing)));
}

function facts(shown, thing) {
  const list = (lead, words) => words?.length && `${lead}${words.join(", ")}`;
  return [
    shown.whereabouts(thing),
    list("", [...(thing.looks ?? []), ...(thing.states ?? []).map(stateInWords)]),
    list("contains ", thing.contains),
    list("covered with ", thing.covered),
    list("allergic to ", thing.allergic),
    shown.running[thing.id] && `running until ${timeOfDay(shown.running[thing.id])}`,
    thing.believed && "out of sight",
    thing.sure !== undefined && `${thing.sure}% sure that it is there`,
  ];
}

const line = (label, controls) => el("div.row", { key: label }, el("span.label.aside", {}, label), controls);

const lastSeen = ({ seen_at }) => (seen_at ? `Hearth last saw it ${dateAndTime(seen_at)}` : "Hearth has not seen it yet");

function offers({ offers, world }) {
  return Object.entries(offers).map(([words, goal]) => button(words, () => ask({ goal: [goal], world }), "", { key: words }));
}

function changesByHand(shown, thing) {
  const move = () => disturb({ change: "move", thing: thing.id, place: Number(state.destination) });
  return [
    thing.states?.includes("open") && button("Shut it", () => disturb({ change: "shut", thing: thing.id }), "", { key: "shut" }),
    destinations(shown, thing),
    button("Move it", move, "", { key: "move", disabled: !state.destination }),
  ];
}

function destinations(shown, thing) {
  const places = [...shown.things.values()].filter((each) => each.roomy && !each.small && !shown.chain(each).includes(thing));
  const byRoom = Map.groupBy(places, (each) => shown.roomOf(each));
  const option = ({ id, name }) => el("option", { key: id, value: String(id) }, name);
  const choose = ({ target }) => update({ destination: target.value });
  return el("select", { "aria-label": "Where to move it", value: state.destination, oninput: choose },
    el("option", { value: "" }, "Move it to…"),
    shown.rooms.filter((room) => room.is_room).map((room) =>
      el("optgroup", { key: room.id, label: room.name }, (byRoom.get(room.id) ?? []).map(option), option(room))));
}
