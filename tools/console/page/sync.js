// Keeps the state in step with the agent. Each function asks for one part, if the page needs it.
import { call } from "./api.js";
import { atTheEnd, isOver, pickedThing, picture, showsTask, state, turns, update } from "./state.js";

const THE_END = Number.MAX_SAFE_INTEGER;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export async function refreshOverview() {
  const before = state.overview;
  const overview = await call("overview");
  if (overview.at < state.overview?.at) return; // a later answer has overtaken this one
  update({ overview });
  offerWordsBack();
  const newest = turns().findLast((turn) => !turn.elsewhere && turn.status !== "waiting");
  if (state.following && newest && newest.key !== state.task && atTheEnd()) await showTask(newest.key, Boolean(before));
  if (!overview.recording) throw new Error("the conversation is shown from the recording, which the settings have switched off");
}

/** Words that came to nothing go back in the box to be mended, unless Hearth waits for a reply. */
function offerWordsBack() {
  const turn = turns().find((each) => each.key === state.sent?.key);
  if (!turn || !isOver(turn) || !state.sent.typed) return;
  const cameToNothing = !["done", "cancelled"].includes(turn.status) && !turn.question;
  update({ sent: { ...state.sent, typed: false } });
  if (!cameToNothing || state.text) return;
  update({ text: turn.text });
  if (document.activeElement.id === "text") document.activeElement.select();
}

/** Shows a task's steps, played from the start or all at once. */
export function showTask(task, playing) {
  update({ task, playing, cursor: playing ? 0 : THE_END, story: null, reasons: null, opened: [] });
  return refreshStory();
}

export async function refreshStory() {
  if (!state.task || state.story?.result) return;
  const story = await call("story", { key: state.task, known: state.story?.hops.length ?? 0 });
  if (story?.key !== state.task || story.hops.length <= state.story?.hops.length) return;
  update({ story, cursor: Math.min(state.cursor, Math.max(0, story.moments.length - 1)) });
  if (story.result) await Promise.all([refreshHome(), refreshOverview()]);
}

export async function refreshReasons() {
  const { story } = state;
  const areShown = state.opened.length || story?.result?.status === "impossible";
  if (!story || !areShown || state.reasons?.story === story) return;
  const answer = await call("why", { key: story.key }).then((why) => ({ why }), ({ message }) => ({ error: message }));
  if (answer.why?.status === "impossible") update({ refusals: { ...state.refusals, [story.key]: answer.why } });
  if (story.key === state.task) update({ reasons: { story, ...answer } });
}

export async function refreshHome() {
  const home = await call("home", { known: state.home?.version ?? -1 });
  if (!home) return;
  const isAnother = state.home && home.world !== state.home.world;
  update(isAnother ? { home, picked: null, following: true, cursor: THE_END, playing: false } : { home });
}

export async function refreshCard() {
  const thing = pickedThing();
  if (!thing || picture().world !== state.home?.world) return;
  const card = await call("card", { thing: thing.id, world: state.home.world });
  if (!same(card, state.card)) update({ card });
}

export async function refreshFound() {
  const { search } = state;
  const shown = picture();
  if (!search.trim() || !shown || (state.found?.search === search && state.found.shown === shown)) return;
  const things = await call("find", { words: search, key: showsTask() ? state.task : "" });
  if (search === state.search) update({ found: { search, shown, world: shown.world, things } });
}

/** Each suggestion is planned before it is made, so they are renewed only when the agent is idle. */
export async function refreshSuggestions() {
  if (!state.home || !turns().every(isOver)) return;
  const { world, version } = state.home;
  const occasion = `${version} ${turns().findLast((turn) => !turn.dry_run && !turn.elsewhere)?.key}`;
  if (state.suggestions?.occasion === occasion) return;
  update({ suggestions: { world, occasion, chores: await call("suggestions") } });
}

/** The chores, or what Hearth knows, while that list is open. */
export async function refreshSheet() {
  const name = state.sheet?.name;
  if (name !== "chores" && name !== "knowledge") return;
  const items = await call(name);
  if (state.sheet?.name === name && !same(items, state.sheet.items)) update({ sheet: { ...state.sheet, items } });
}

/** Runs a refresh for as long as the page is open. A failure is shown until it has passed. */
async function repeat(refresh, period) {
  const began = performance.now();
  const trouble = document.hidden ? "" : await refresh().then(() => "", (error) => error.message);
  if (trouble !== (state.troubles[refresh.name] ?? "")) update({ troubles: { ...state.troubles, [refresh.name]: trouble } });
  // A slow call is made less often, to leave the processor to the agent.
  setTimeout(repeat, Math.max(period, Math.min(performance.now() - began, 5000)), refresh, period);
}

/** Resolves when there is something to show. */
export async function startSyncing() {
  await repeat(refreshOverview, 1000);
  await Promise.all([repeat(refreshHome, 1000), repeat(refreshStory, 200)]);
  for (const refresh of [refreshReasons, refreshCard, refreshFound, refreshSuggestions, refreshSheet]) repeat(refresh, 1000);
}
