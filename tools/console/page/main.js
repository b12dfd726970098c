// Keeps the page in step with the agent, and plays each task at a pace that eyes can follow.
import { call } from "./api.js";
import { drawCard } from "./card.js";
import { drawTurns, isOver, steadily, title } from "./conversation.js";
import { button, byId, fill, notify, reported, sentence } from "./dom.js";
import { drawMap, focusThing, showFound } from "./map.js";
import { Picture } from "./picture.js";
import { drawHealth, showChores, showKnowledge, showProcesses } from "./sheets.js";
import { drawSteps, stepList } from "./steps.js";
import { drawTimeline, markTime } from "./timeline.js";

const STEP_MS = 550;
const LONGEST_PLAY_MS = 12000;
const SAME_REQUEST_MS = 1500; // within which a request sent again is a slip
const SUGGESTED = 4;
const SCROLLED = ["log", "map"];

const saved = JSON.parse(sessionStorage.getItem("view")) ?? {};
const view = {
  key: null, // of the chosen task
  cursor: 0, // its moment on show
  playing: false,
  following: true, // a new task in the home takes its place
  picked: null, // a thing
  ...saved.view,
};
let overview = { turns: [], processes: [], ring: [] };
let home = null;
let story = null;
let sent = {}; // the last request from this page

const chosen = () => overview.turns.find((turn) => turn.key === view.key);
const lastMoment = () => Math.max(0, (story?.moments.length ?? 0) - 1);
const atTheEnd = () => !story || view.cursor >= lastMoment();

/** The map shows the home as it is, unless a task's own view of its world is on show. */
function showsTask() {
  const turn = chosen();
  if (!story?.moments.length || !turn || turn.dry_run) return false;
  return Boolean(turn.elsewhere) || !atTheEnd() || !view.following || (turn.observe === "partial" && !isOver(turn));
}

function draw() {
  const turn = chosen();
  const own = showsTask();
  const live = home && new Picture(home.agent, [home.things], turn?.elsewhere ? {} : { matters: story?.matters, spot: story?.moments.at(-1)?.spot });
  const picture = own ? Picture.ofStory(story, view.cursor) : live;
  if (picture) drawMap(picture, view.picked);
  drawCard(picture, view.picked, !(own && turn.elsewhere), actions).catch((error) => notify(error.message));
  fill("home-title", !own ? "The home" : turn.elsewhere ? `Not the home: ${title(turn)}` : "The home, as Hearth saw it then");
  byId("live").hidden = !own;
  steadily(() => {
    drawSteps(story, view.cursor);
    drawTurns(overview.turns, view.key, stepList, actions);
  });
  drawPlayer();
}

function drawPlayer() {
  const step = story?.moments[view.cursor]?.step;
  const position = step ? `${step.refusal ? "Refused" : `Step ${step.number}`}: ${step.words}` : story ? "At the start" : "";
  fill("position", position);
  Object.assign(byId("scrub"), { max: lastMoment(), disabled: !lastMoment(), ariaValueText: position }).value = view.cursor;
  fill("play", view.playing ? "Pause" : atTheEnd() ? "Replay" : "Play");
  byId("play").disabled = !lastMoment();
  if (story) markTime(story, view.cursor);
}

function seek(cursor, playing = false) {
  Object.assign(view, { cursor: Math.min(cursor, lastMoment()), playing, following: playing });
  draw();
}

async function choose(key, play) {
  story = null;
  Object.assign(view, { key, cursor: play ? 0 : Number.MAX_SAFE_INTEGER, playing: play });
  drawTimeline(story);
  await refreshStory();
  draw();
}

async function refreshStory() {
  if (!view.key || story?.result) return;
  const fresh = await call("story", { key: view.key, known: story?.hops.length ?? -1 });
  if (fresh?.key !== view.key || fresh.hops.length <= (story?.hops.length ?? 0)) return;
  story = fresh;
  view.cursor = Math.min(view.cursor, lastMoment());
  drawTimeline(story, overview.ring, seek);
  if (story.result) await Promise.all([refreshHome(), refreshOverview()]);
  draw();
}

async function refreshHome() {
  const fresh = await call("home", { known: home?.version ?? -1 });
  if (!fresh) return;
  const names = (each) => String(Object.values(each?.things ?? {}).map((thing) => thing.name));
  if (names(fresh) !== names(home)) suggest().catch((error) => notify(error.message));
  home = fresh;
  draw();
}

async function refreshOverview() {
  const before = overview;
  try {
    overview = await call("overview");
  } catch (error) {
    drawHealth(overview.processes, null, false);
    throw error;
  }
  drawHealth(overview.processes, overview.health, true);
  if (!overview.recording) throw new Error("the conversation is shown from the recording, which the settings have switched off");
  if (JSON.stringify(before.turns) !== JSON.stringify(overview.turns)) draw();
  offerWordsBack();
  const inHome = overview.turns.filter((turn) => !turn.elsewhere && turn.status !== "waiting");
  const newest = inHome.at(-1);
  if (view.following && newest && newest.key !== view.key && atTheEnd()) await choose(newest.key, before.ring.length > 0);
}

/** Words that came to nothing go back in the box, to be mended. */
function offerWordsBack() {
  const turn = overview.turns.find((each) => each.key === sent.key);
  if (!turn || !isOver(turn) || !sent.typed) return;
  sent.typed = false;
  if (["done", "cancelled"].includes(turn.status) || byId("text").value) return;
  byId("text").value = turn.text;
  byId("text").select();
}

async function suggest() {
  const { chores, favourites } = await call("chores");
  const possible = chores.filter((chore) => chore.possible).map((chore) => chore.name);
  const names = new Set([...favourites.filter((name) => possible.includes(name)), ...possible]);
  fill("suggestions", [...names].slice(0, SUGGESTED).map((name) => button(sentence(name), () => ask({ text: name }))));
}

async function ask(request, typed = false) {
  const likeness = JSON.stringify(request);
  if (sent.likeness === likeness && Date.now() - sent.at < SAME_REQUEST_MS) return;
  const key = crypto.randomUUID().replaceAll("-", "");
  sent = { likeness, key, typed, at: Date.now() };
  await call("submit", { key, observe: byId("partial").checked ? "partial" : "full", ...request });
  view.following = true;
  if (!chosen() || isOver(chosen())) await choose(key, true);
  await refreshOverview();
  byId("log").scrollTop = byId("log").scrollHeight;
  steadily();
  byId("talk").scrollIntoView({ block: "nearest" });
}

const actions = {
  ask,
  redraw: draw,
  cancel: (key) => call("cancel", { key }).then(refreshOverview),
  disturb: (change) => call("disturb", change).then(refreshHome),
  choose(key) {
    view.following = key === overview.turns.at(-1).key && !overview.turns.at(-1).elsewhere;
    return choose(key, false);
  },
  pick(id) {
    const before = view.picked;
    view.picked = id;
    draw();
    if (id === null) focusThing(before);
    else byId("card").focus();
  },
};

function advance() {
  if (view.playing && story && !atTheEnd()) {
    view.cursor += 1;
    draw();
  } else if (view.playing && story?.result) {
    view.playing = false;
    drawPlayer();
  }
  setTimeout(advance, Math.min(STEP_MS, LONGEST_PLAY_MS / (story?.moments.length || 1)));
}

/** Refresh for as long as the page is in view. A failure is shown until it has passed. */
async function repeat(refresh, period, failing = false) {
  let trouble = "";
  if (!document.hidden) await refresh().catch((error) => (trouble = error.message));
  if (trouble || failing) notify(trouble);
  setTimeout(repeat, period, refresh, period, Boolean(trouble));
}

function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  fill("theme", dark ? "Light" : "Dark");
}

byId("ask").onsubmit = reported(async ({ submitter }) => {
  const text = byId("text").value.trim();
  if (!text) return;
  byId("text").value = "";
  await ask({ text, dry_run: submitter?.value === "preview" }, true).catch((error) => {
    byId("text").value = text;
    throw error;
  });
});
byId("map").onclick = ({ target }) => target.closest("button") && actions.pick(+target.closest("button").value);
byId("card").onkeydown = ({ key }) => key === "Escape" && actions.pick(null);
byId("search").oninput = () => {
  draw();
  showFound();
};
byId("search").onkeydown = ({ key }) => key === "Enter" && showFound()?.click();
byId("live").onclick = reported(() => {
  view.following = true;
  return choose(overview.turns.findLast((turn) => !turn.elsewhere)?.key ?? null, false);
});
byId("reset").onclick = reported(() => confirm("Put everything back as the home was built?") && actions.disturb({ change: "reset" }));
byId("scrub").oninput = ({ target }) => seek(target.valueAsNumber);
byId("play").onclick = () => seek(!view.playing && atTheEnd() ? 0 : view.cursor, !view.playing);
byId("lanes").onchange = () => {
  drawTimeline(story, overview.ring, seek);
  drawPlayer();
};
byId("open-chores").onclick = reported(() => showChores(ask));
byId("open-knows").onclick = reported(() => showKnowledge(ask));
byId("ready").onclick = showProcesses;
byId("theme").onclick = () => {
  const dark = document.documentElement.style.colorScheme !== "dark";
  localStorage.setItem("theme", dark ? "dark" : "light");
  setTheme(dark);
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target.matches("input") || byId("sheet").open) return;
  event.preventDefault();
  byId("text").focus();
};
addEventListener("pagehide", () => {
  const scrolls = [scrollY, ...SCROLLED.map((id) => byId(id).scrollTop)];
  sessionStorage.setItem("view", JSON.stringify({ view, scrolls, text: byId("text").value, partial: byId("partial").checked }));
});

const chosenTheme = localStorage.getItem("theme");
setTheme(chosenTheme ? chosenTheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
byId("text").value ||= saved.text ?? "";
byId("partial").checked = Boolean(saved.partial);
drawTimeline(story);
await repeat(refreshOverview, 1000);
await Promise.all([repeat(refreshHome, 1000), repeat(refreshStory, 200)]);
if (saved.scrolls) {
  scrollTo(0, saved.scrolls[0]);
  SCROLLED.forEach((id, index) => (byId(id).scrollTop = saved.scrolls[index + 1]));
}
advance();
