// Keeps the page in step with the agent, and plays each task at a pace that eyes can follow.
import { call } from "./api.js";
import { byId, count, el, fill, sentence, taskName } from "./dom.js";
import { drawHome } from "./map.js";
import { drawPlan } from "./plan.js";
import { drawTimeline, markTime } from "./timeline.js";

const EXAMPLES = ["Feed me", "Wash dirty dishes", "Read", "Go to sleep"];
const STEP_MS = 550;
const LONGEST_PLAY_MS = 12000;

let key = null; // of the task that is shown
let following = true; // whether a new task takes its place
let story = null;
let cursor = 0;
let playing = false;
let ring = [];
let listing = "";

const lastMoment = () => Math.max(0, story.moments.length - 1);

function select(chosen, play) {
  [key, story, cursor, playing] = [chosen, null, play ? 0 : Infinity, play];
  markSelected();
  return refreshStory();
}

async function refreshStory() {
  if (!key || story?.result) return;
  const fresh = await call("story", { key, known: story?.hops.length ?? -1 });
  if (fresh?.key !== key || fresh.hops.length <= (story?.hops.length ?? 0)) return;
  story = fresh;
  if (cursor === Infinity) playing = !story.result;
  drawTimeline(story, ring, byId("listed").checked);
  show(cursor);
}

function show(moment) {
  cursor = Math.min(moment, lastMoment());
  if (story.result && cursor === lastMoment()) playing = false;
  if (story.moments.length) drawHome(story, cursor, byId("everything").checked);
  else fill("map", el("div.empty", {}, el("p", {}, "Nothing was observed for this task.")));
  drawPlan(story, cursor);
  markTime(story, cursor);
  const step = story.moments[cursor]?.step;
  const position = step ? `${step.refusal ? "Refused" : `Step ${step.number}`}: ${step.words}` : "At the start";
  fill("position", position);
  Object.assign(byId("scrub"), { max: lastMoment(), disabled: !lastMoment(), ariaValueText: position }).value = cursor;
  fill("play", playing ? "Pause" : cursor < lastMoment() || !story.result ? "Play" : "Replay");
  byId("play").disabled = !lastMoment();
  byId("cancel").disabled = Boolean(story.result);
}

function advance() {
  if (story && playing && cursor < lastMoment()) show(cursor + 1);
  setTimeout(advance, Math.min(STEP_MS, LONGEST_PLAY_MS / (story?.moments.length || 1)));
}

async function refreshOverview() {
  const overview = await call("overview");
  ring = overview.ring;
  drawHealth(overview.health);
  if (!overview.recording) throw new Error("tasks are shown from the recording, which the settings have switched off");
  const newest = overview.tasks[0]?.key;
  const busy = key && (!story || playing);
  if (following && newest && newest !== key && !busy) await select(newest, listing !== "");
  if (listing !== (listing = JSON.stringify(overview.tasks))) drawTasks(overview.tasks);
}

function drawHealth(health) {
  const state = health?.ready ? "ready" : health ? "waiting" : "no bus";
  fill("ready", state);
  byId("ready").className = `status ${health?.ready ? "done" : "failed"}`;
  fill("health", ["bus", ...ring].map((name) => {
    const replicas = health?.stages.filter((stage) => stage.name === name) ?? [];
    const handled = replicas.reduce((sum, stage) => sum + (stage.handled ?? 0), 0);
    const queued = health?.queued?.[name];
    const note = !replicas.length ? "down" : queued ? `${queued} queued` : name === "bus" ? "up" : count(handled, "msg");
    return el("li", { title: replicas.map((stage) => `pid ${stage.pid} on ${stage.host}`).join("\n") },
      el(`span.dot.${replicas.length ? "done" : "failed"}`),
      el("span.grow", {}, name, replicas.length > 1 && ` ×${replicas.length}`),
      el("span.aside.figure", {}, note));
  }));
}

function drawTasks(tasks) {
  const focused = document.activeElement.closest("#tasks button")?.value;
  const buttons = tasks.map((task) => {
    const time = new Date(1000 * task.at).toLocaleTimeString([], { timeStyle: "short" });
    const onclick = reported(() => {
      following = task === tasks[0];
      return select(task.key, false);
    });
    return el("button", { type: "button", value: task.key, title: task.text, onclick },
      el(`span.dot.${task.status || "running"}`),
      el("span.grow", {}, taskName(task.text),
        el("span.aside", {}, [task.status || "running", time, task.id].filter(Boolean).join(" · "))));
  });
  fill("tasks", tasks.length ? buttons.map((button) => el("li", {}, button)) : el("li.aside.none", {}, "None yet"));
  buttons.find((button) => button.value === focused)?.focus();
  markSelected();
}

function markSelected() {
  for (const button of byId("tasks").querySelectorAll("button")) button.ariaCurrent = String(button.value === key);
}

function notify(text) {
  fill("notice", sentence(text));
  byId("notice").hidden = !text;
}

/** A handler whose failure is shown to the user. */
function reported(action) {
  return async (event) => {
    event.preventDefault();
    notify("");
    await action(event).catch((error) => notify(error.message));
  };
}

async function submit(text) {
  const submitted = await call("submit", { text, observe: byId("partial").checked ? "partial" : "full" });
  byId("text").value = "";
  following = true;
  await select(submitted, true);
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

byId("ask").onsubmit = reported(() => submit(byId("text").value));
byId("cancel").onclick = reported(() => call("cancel", { key }));
byId("reset").onclick = reported(async () => {
  await call("reset");
  notify("the next task will find the home as it was built");
});
byId("scrub").oninput = (event) => {
  playing = following = false;
  show(event.target.valueAsNumber);
};
byId("play").onclick = () => {
  playing = !playing;
  show(playing && story.result && cursor === lastMoment() ? 0 : cursor);
};
byId("everything").onchange = () => story && show(cursor);
byId("listed").onchange = (event) => story && drawTimeline(story, ring, event.target.checked);
byId("theme").onclick = () => {
  const dark = document.documentElement.style.colorScheme !== "dark";
  localStorage.setItem("theme", dark ? "dark" : "light");
  setTheme(dark);
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target === byId("text")) return;
  event.preventDefault();
  byId("text").focus();
};

const chosenTheme = localStorage.getItem("theme");
setTheme(chosenTheme ? chosenTheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
fill("map", el("div.empty", {},
  el("p", {}, "Give the agent a task, and its home appears here as it sees it."),
  el("div.load", {}, EXAMPLES.map((text) => el("button", { type: "button", onclick: reported(() => submit(text)) }, text)))));
fill("summary", el("p.aside", {}, "Each step appears here, and opens to show why it was taken."));
repeat(refreshOverview, 1000);
repeat(refreshStory, 200);
advance();
