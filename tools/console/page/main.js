// Draws the whole page from the state, whenever that changes.
//
//   the agent -> sync.js ----> state.js -> views/ -> dom.js
//   the user  -> actions.js -^
import { keepPlaying } from "./actions.js";
import { byId, el, render } from "./dom.js";
import { gliding, keepingFocus, restoreScrolling, stickingToTheEnd } from "./motion.js";
import { onUpdate, state, update } from "./state.js";
import { startSyncing } from "./sync.js";
import { conversationView } from "./views/conversation.js";
import { headerView, noticeView } from "./views/header.js";
import { homeView } from "./views/home.js";
import { sheetView } from "./views/sheets.js";
import { timelineView } from "./views/timeline.js";

function draw() {
  document.documentElement.style.colorScheme = state.dark ? "dark" : "light";
  const page = [headerView(), noticeView(), el("main", {}, conversationView(), homeView(), timelineView()), sheetView()];
  stickingToTheEnd(() => gliding(() => keepingFocus(() => render(document.body, page))));
  const sheet = byId("sheet");
  if (state.sheet && !sheet.open) sheet.showModal();
  if (!state.sheet && sheet.open) sheet.close();
}

/** The second click of a double click does nothing, whatever has come under the pointer meanwhile. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button, summary")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A key that is held down presses a button once. */
function ignoreHeldKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function goToRequestBox(event) {
  if (event.key !== "/" || event.target.matches("input, select") || state.sheet) return;
  event.preventDefault();
  byId("text").focus();
}

function showFailedAction(event) {
  event.preventDefault();
  update({ notice: event.reason.message, sheet: null });
}

addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", ignoreHeldKey);
addEventListener("keydown", goToRequestBox);
addEventListener("unhandledrejection", showFailedAction);

onUpdate(draw);
draw();
byId("text").focus();
new ResizeObserver(() => stickingToTheEnd(() => {})).observe(byId("log"));
await startSyncing();
restoreScrolling();
keepPlaying();
