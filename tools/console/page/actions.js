// What the user can do. Each action changes the state or calls the agent, and none draws anything.
import { call } from "./api.js";
import { byId } from "./dom.js";
import { atTheEnd, chosenTurn, foundThings, isOver, lastMoment, picture, speaker, state, turns, update } from "./state.js";
import { refreshCard, refreshFound, refreshHome, refreshOverview, refreshReasons, refreshSheet, showTask } from "./sync.js";

const SAME_REQUEST_MS = 1500; // a request that is sent again within this time is a slip
const STEP_MS = 550;
const LONGEST_PLAY_MS = 12000;

// Requests

/** `request` has fields of api.py's `submit`. The page makes the key, so a repeat is one task. */
export async function ask(request, typed = false) {
  const likeness = JSON.stringify(request);
  if (state.sent?.likeness === likeness && Date.now() - state.sent.at < SAME_REQUEST_MS) return;
  const key = crypto.randomUUID().replaceAll("-", "");
  update({ sent: { likeness, key, typed, at: Date.now() }, notice: "", sheet: null });
  await call("submit", { key, ...(request.approves ? {} : circumstances()), ...request });
  update({ following: true });
  if (!chosenTurn() || isOver(chosenTurn())) await showTask(key, true);
  await refreshOverview();
  byId("log").scrollTop = byId("log").scrollHeight;
  byId("talk").scrollIntoView({ block: "nearest" });
}

function circumstances() {
  const person = speaker();
  return { observe: state.partial ? "partial" : "full", speaker: person && !person.is_speaker ? String(person.id) : "" };
}

export async function askWhatIsTyped(isPreview) {
  const text = state.text.trim();
  if (!text) return;
  update({ text: "" });
  try {
    await ask({ text, dry_run: isPreview }, true);
  } catch (error) {
    update({ text: state.text || text });
    throw error;
  }
}

export const answer = (turn, text) => ask({ text, after: turn.key, observe: turn.observe, dry_run: turn.dry_run });

export const speakAs = (id) => update({ speaker: { id, world: state.home.world } });

export const goAhead = (preview) => ask({ approves: preview.key });

/** Stops a task that is waiting or running, or drops a preview. */
export async function cancel(turn) {
  await call("cancel", { key: turn.key });
  await refreshOverview();
  byId("log").focus({ preventScroll: true }); // the button has gone
}

// A task's steps

export function chooseTask(turn) {
  update({ following: turn === turns().at(-1) && !turn.elsewhere });
  return showTask(turn.key, false);
}

export function backToTheHome() {
  update({ following: true });
  return showTask(turns().findLast((turn) => !turn.elsewhere)?.key ?? null, false);
}

export function setOpen(name, isOpen) {
  const others = state.opened.filter((each) => each !== name);
  update({ opened: isOpen ? [...others, name] : others });
  return refreshReasons();
}

export function seek(cursor, playing = false) {
  update({ cursor: Math.min(cursor, lastMoment()), playing, following: playing });
}

export const playOrPause = () => seek(!state.playing && atTheEnd() ? 0 : state.cursor, !state.playing);

/** Most tasks end in a fraction of a second, so their steps are played at a pace that eyes can follow. */
export function keepPlaying() {
  if (state.playing && !atTheEnd()) update({ cursor: state.cursor + 1 });
  else if (state.playing && state.story?.result) update({ playing: false });
  setTimeout(keepPlaying, Math.min(STEP_MS, LONGEST_PLAY_MS / (lastMoment() + 1)));
}

// Things

export function pick(id) {
  update({ picked: { id, world: picture().world }, destination: "", notice: "" });
  byId("card").focus();
  return refreshCard();
}

export function closeCard() {
  const { id } = state.picked;
  update({ picked: null });
  byId("map").querySelector(`button[value="${id}"]`)?.focus();
}

export async function search(words) {
  update({ search: words });
  await refreshFound();
  byId("map").querySelector(".found")?.scrollIntoView({ block: "nearest" });
}

export async function pickWhatIsFound() {
  await refreshFound();
  const [first] = foundThings();
  if (first !== undefined) await pick(first);
}

/** Changes the home by hand, behind Hearth's back. */
export async function disturb(change) {
  update({ notice: "" });
  await call("disturb", { world: state.home.world, ...change });
  await refreshHome();
  await refreshCard();
}

export async function resetHome() {
  if (confirm("Put everything back as the home was built?")) await disturb({ change: "reset" });
}

// Sheets

export function openSheet(name, contents = {}) {
  update({ sheet: { name, filter: "", rule: "", removed: [], ...contents }, notice: "" });
  return refreshSheet();
}

export const editSheet = (changes) => update({ sheet: state.sheet && { ...state.sheet, ...changes } });

export const closeSheet = () => update({ sheet: null });

export async function showRule(source, words) {
  await openSheet("rule", { words, excerpt: await call("rule", { source, key: state.task }) });
}

/** The row stays where it is, marked as removed, so that no other slides under the pointer. */
export async function remove(part, index) {
  const { removed } = state.sheet;
  if (removed.some((each) => each.part.name === part.name)) return;
  editSheet({ removed: [...removed, { part, index }] });
  await call("forget", { name: part.name });
}

export function switchTheme() {
  localStorage.setItem("theme", state.dark ? "light" : "dark");
  update({ dark: !state.dark });
}
