// The picked thing: where and how it is, what it holds, and in the home, what can be done with it.
import { call } from "./api.js";
import { button, byId, el, fill, sentence } from "./dom.js";
import { stateInWords } from "./picture.js";

let drawn = "";

/** `act` has `pick`, `ask` and `disturb`. Only a thing of the home has offers. */
export async function drawCard(picture, id, inHome, act) {
  const thing = picture?.things.get(id);
  const load = picture?.loads.get(id) ?? [];
  const likeness = JSON.stringify([thing, load, inHome]);
  if (likeness === drawn) return;
  drawn = likeness;
  byId("card").hidden = !thing;
  if (!thing) return;
  const more = inHome && (await call("card", { thing: id }));
  if (likeness !== drawn) return;
  const hadFocus = byId("card").contains(document.activeElement);
  const seen = more?.seen_at && new Date(1000 * more.seen_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [picture.whereabouts(thing), (thing.states ?? []).map(stateInWords).join(", "), thing.believed && "out of sight"];
  fill("card",
    el("div.row", {},
      el("h3", {}, sentence(thing.name)),
      el("span.grow", {}, facts.filter(Boolean).join(" · "),
        more && id !== picture.agent && el("span.aside", {}, seen ? ` · Hearth last saw it ${seen}` : " · Hearth has not seen it yet")),
      button("Close", () => act.pick(null), "quiet")),
    load.length && line("It holds", load.map((each) => button(each.name, () => act.pick(each.id)))),
    more && id !== picture.agent && [
      line("Ask Hearth", Object.entries(more.offers).map(([words, goal]) => button(words, () => act.ask({ goal: [goal] })))),
      line("Do it yourself", meddling(picture, thing, act)),
    ]);
  if (hadFocus) byId("card").focus();
}

const line = (label, controls) => el("div.row", {}, el("span.label.aside", {}, label), controls);

function meddling(picture, thing, { disturb }) {
  const others = [...picture.things.values()].filter((each) => each.roomy && !each.small && !picture.chain(each).includes(thing));
  const byRoom = Map.groupBy(others, (each) => picture.roomOf(each));
  const option = ({ id, name }) => el("option", { value: id }, name);
  const places = el("select", { ariaLabel: "Where to move it" },
    picture.rooms.filter((room) => room.is_room).map((room) =>
      el("optgroup", { label: room.name }, (byRoom.get(room.id) ?? []).map(option), option(room))));
  return [
    thing.states?.includes("open") && button("Shut it", () => disturb({ change: "shut", thing: thing.id })),
    button("Move it to", () => disturb({ change: "move", thing: thing.id, place: +places.value })),
    places,
  ];
}
