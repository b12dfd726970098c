// The bar at the top, and the notice of what has gone wrong.
import { openSheet, switchTheme } from "../actions.js";
import { button, el } from "../dom.js";
import { state } from "../state.js";
import { sentence } from "../words.js";

export function headerView() {
  const readiness = readinessInWords();
  return el("header", {},
    el("h1", {}, el("img", { src: "icon.svg", alt: "" }), "Hearth"),
    button("Chores", () => openSheet("chores"), "quiet"),
    button("What it knows", () => openSheet("knowledge"), "quiet"),
    button(state.dark ? "Light" : "Dark", switchTheme, "quiet"),
    button(readiness, () => openSheet("processes"), `status.${readiness === "ready" ? "done" : "failed"}`,
      { id: "ready", title: "Show each process" }));
}

/** Whether the console's own server still answers. */
export const consoleAnswers = () => !state.troubles.refreshOverview || state.overview?.recording === false;

function readinessInWords() {
  if (!consoleAnswers()) return "not running";
  if (!state.overview) return "starting";
  const { health } = state.overview;
  return health?.ready ? "ready" : health ? "waiting" : "no bus";
}

export function noticeView() {
  const text = state.notice || Object.values(state.troubles).find(Boolean);
  return el("p", { id: "notice", role: "alert", hidden: !text }, sentence(text));
}
