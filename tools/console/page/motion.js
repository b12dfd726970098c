// What a description of the page can't say: where it is scrolled to, and how things move on it.
// Most of these take a function that redraws the page, and look at the page before and after it.
import { byId } from "./dom.js";

const SCROLLED = ["log", "map"];
const prefersCalm = matchMedia("(prefers-reduced-motion: reduce)");

let sticks = true; // the reader has left the conversation at its end
let stuckAt = 0;

/** The conversation stays at its end, unless the reader has scrolled away from there. */
export function stickingToTheEnd(redraw) {
  const log = byId("log");
  if (!log) return redraw();
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  sticks = isAtEnd || (sticks && log.scrollTop >= stuckAt);
  const isReading = Boolean(log.querySelector("details[open]")); // reasons must not run away
  redraw();
  if (sticks && !isReading) log.scrollTop = log.scrollHeight;
  stuckAt = log.scrollTop;
}

/** A thing that moves on the map gets a new button, and the focus goes with it. */
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  const wasOnMap = byId("map")?.contains(focused);
  redraw();
  if (document.activeElement !== document.body) return;
  const successor = wasOnMap ? byId("map").querySelector(`button[value="${focused.value}"]`) : focused;
  successor?.focus({ preventScroll: true });
}

function moverPositions() {
  const movers = [...document.querySelectorAll("[data-mover]")];
  const origin = document.querySelector(".plan")?.getBoundingClientRect();
  return new Map(movers.map((mover) => {
    const { x, y } = mover.getBoundingClientRect();
    return [mover.dataset.mover, { mover, x: x - origin.x, y: y - origin.y }];
  }));
}

/** Slides each moving thing from where it was. What is carried moves with its carrier. */
export function gliding(redraw) {
  if (prefersCalm.matches) return redraw();
  const before = moverPositions();
  redraw();
  const shifts = new Map();
  for (const [id, now] of moverPositions()) {
    const from = before.get(id) ?? now;
    const [x, y] = [from.x - now.x, from.y - now.y];
    const [carriedX, carriedY] = shifts.get(now.mover.parentElement.closest("[data-mover]")) ?? [0, 0];
    shifts.set(now.mover, [x, y]);
    const translate = [`${x - carriedX}px ${y - carriedY}px`, "0 0"];
    if (Math.hypot(x, y) > 1) now.mover.animate({ translate }, { duration: 320, easing: "ease-in-out" });
  }
}

export function restoreScrolling() {
  const saved = JSON.parse(sessionStorage.getItem("scrolling"));
  if (!saved) return;
  scrollTo(0, saved.page);
  for (const id of SCROLLED) byId(id).scrollTop = saved[id];
}

addEventListener("pagehide", () => {
  const positions = SCROLLED.map((id) => [id, byId(id).scrollTop]);
  sessionStorage.setItem("scrolling", JSON.stringify({ page: scrollY, ...Object.fromEntries(positions) }));
});
