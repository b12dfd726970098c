// All of the page's state, and what follows from it. Views read it, and only `update` changes it.
import { memo } from "./dom.js";
import { Picture } from "./picture.js";

/** What the user has typed or chosen. It survives a reload. */
const choices = {
  text: "", // in the request box
  partial: false, // Hearth is to use only what is in sight
  speaker: null, // who is to be taken as asking, unless it is the home's own speaker: { id, world }
  task: null, // the key of the task whose steps are shown
  cursor: 0, // which of that task's moments is shown
  playing: false,
  following: true, // the page moves on to each new task in the home
  opened: [], // the names of the task's reasons that are open
  lanes: "things", // what the timeline shows
  search: "",
  picked: null, // the thing whose card is open: { id, world }
  destination: "", // the id of the place that is chosen in the card
};

export const state = {
  ...choices,
  ...JSON.parse(sessionStorage.getItem("choices")),
  dark: (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark",
  sheet: null, // which is open over the page: { name, filter, rule, ... }
  notice: "", // why the user's last action failed
  sent: null, // the last request from this page

  // What the agent has said. Each is named after the call that gives it, and sync.js keeps it fresh.
  overview: null,
  home: null,
  story: null,
  reasons: null,
  refusals: {}, // by task: the reasons of each refusal that has been shown, which stay in the conversation
  card: null,
  found: null,
  suggestions: null,
  troubles: {}, // why any of those can't be had just now
};

let redraw = () => {};

export function onUpdate(listener) {
  redraw = listener;
}

export function update(changes) {
  Object.assign(state, changes);
  redraw();
}

addEventListener("pagehide", () => {
  const kept = Object.keys(choices).map((name) => [name, state[name]]);
  sessionStorage.setItem("choices", JSON.stringify(Object.fromEntries(kept)));
});

export const turns = () => state.overview?.turns ?? [];
export const chosenTurn = () => turns().find((turn) => turn.key === state.task);
export const isOver = (turn) => !["waiting", "running"].includes(turn.status);
export const lastMoment = () => Math.max(0, (state.story?.moments.length ?? 0) - 1);
export const atTheEnd = () => state.cursor >= lastMoment();

/** Whether the map shows a task's own view of its world, in place of the home as it is now. */
export function showsTask() {
  const turn = chosenTurn();
  if (!state.story?.moments.length || !turn || turn.dry_run) return false;
  const isSearching = turn.observe === "partial" && !isOver(turn);
  return Boolean(turn.elsewhere) || !atTheEnd() || !state.following || isSearching;
}

const pictureOfTask = memo(Picture.ofStory);
const pictureOfHome = memo(Picture.ofHome);

/** What the map shows. */
export function picture() {
  if (showsTask()) return pictureOfTask(state.story, state.cursor);
  return state.home && pictureOfHome(state.home, state.story);
}

/** An id means a thing only in the world that it was picked in. */
export function pickedThing() {
  const shown = picture();
  return shown && state.picked?.world === shown.world ? shown.things.get(state.picked.id) : undefined;
}

export const people = () =>
  state.home ? [...pictureOfHome(state.home, state.story).things.values()].filter((thing) => thing.is_person) : [];

/** The person whom the page's requests come from, if the home has people. */
export function speaker() {
  const isChosen = ({ id }) => state.speaker?.id === id && state.speaker.world === state.home.world;
  return people().find(isChosen) ?? people().find((person) => person.is_speaker);
}

const matches = memo((shown, search, found) => {
  const words = search.trim().toLowerCase();
  if (!shown || !words) return new Set();
  const meant = found?.world === shown.world && found.search === search ? found.things : [];
  const spelt = [...shown.things.values()].filter((thing) => thing.name.toLowerCase().includes(words));
  return new Set([...meant.filter((id) => shown.things.has(id)), ...spelt.map((thing) => thing.id)]);
});

/** The ids of the things that the search means, and then of those whose names have its letters. */
export const foundThings = () => matches(picture(), state.search, state.found);
