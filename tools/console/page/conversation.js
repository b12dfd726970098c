// Requests and their replies. The chosen one is open, and holds its steps.
import { button, byId, count, el, Kept, sentence } from "./dom.js";

const dropped = new Set(JSON.parse(localStorage.getItem("dropped")));
const turns = new Kept();
const atEnd = (log) => log.scrollHeight - log.scrollTop - log.clientHeight < 30;

export const isOver = (turn) => !["waiting", "running"].includes(turn.status);

export function title({ text, understood, goal, elsewhere }) {
  return text || sentence(understood ?? "") || goal?.join(", ") || (elsewhere ? `The ${elsewhere}'s own task` : "A request with no words");
}

let following = true; // the reader left the log at its end
let stuckAt = 0;

/** Make a change to the log, which stays at its end unless the reader has scrolled from there. */
export function steadily(change = () => {}) {
  const log = byId("log");
  following = atEnd(log) || (following && log.scrollTop >= stuckAt);
  change();
  if (following) log.scrollTop = log.scrollHeight;
  stuckAt = log.scrollTop;
}

new ResizeObserver(() => steadily()).observe(byId("log"));

/** `act` has `choose`, `ask`, `cancel` and `redraw`. */
export function drawTurns(all, chosen, steps, act) {
  const shown = all.filter((turn) => !dropped.has(turn.key));
  const focused = document.activeElement.closest(".request")?.value;
  byId("welcome").hidden = shown.length > 0;
  turns.arrange(byId("turns"), shown.map((turn) => {
    const isLast = turn === shown.at(-1);
    return [JSON.stringify([turn, isLast && Boolean(turn.options)]), () => drawTurn(turn, isLast, act)];
  }));
  for (const request of byId("turns").querySelectorAll(".request")) {
    const reply = request.nextElementSibling;
    request.ariaExpanded = String(request.value === chosen);
    if (request.value === chosen && steps.parentElement !== reply) reply.firstChild.after(steps);
    if (request.value === focused) request.focus({ preventScroll: true });
  }
  if (!shown.some((turn) => turn.key === chosen)) steps.remove();
}

function drawTurn(turn, isLast, act) {
  const isPreview = turn.dry_run && turn.status === "done";
  const elsewhere = turn.elsewhere ? `in a ${turn.elsewhere} of its own, not in the home` : turn.dry_run && "not done in the home";
  const time = new Date(1000 * turn.at).toLocaleTimeString([], { timeStyle: "short" });
  const status = isPreview ? "preview" : turn.answer && turn.status === "done" ? "answered" : turn.status;
  const request = button(title(turn), () => act.choose(turn.key), "request");
  request.value = turn.key;
  return el("li.turn", {}, request,
    el("div.reply", {},
      el("p", {}, turn.text && !turn.answer && sentence(turn.understood ?? "")),
      el("p.row", {}, el(`span.status.${status}`, {}, status),
        el("span.aside", {}, [elsewhere, turn.steps && count(turn.steps, "step"), time].filter(Boolean).join(" · "))),
      turn.answer && el("p.answer", {}, turn.answer),
      (turn.reason || turn.question) && el(`p.reason.${turn.status}`, {}, reasonAndQuestion(turn)),
      turn.caveat && el("p.aside", {}, sentence(turn.caveat)),
      el("div.row", {}, controls(turn, isLast, act))));
}

function reasonAndQuestion({ reason = "", question = "" }) {
  const repeats = reason.toLowerCase().includes(question.toLowerCase().replace("?", ""));
  return sentence(!question ? reason : repeats || !reason ? question : `${reason}. ${question}`);
}

function controls(turn, isLast, { ask, cancel, redraw }) {
  if (!isOver(turn)) return button("Cancel", () => cancel(turn.key));
  if (turn.elsewhere) return [];
  const { text, goal, observe } = turn;
  const drop = () => {
    localStorage.setItem("dropped", JSON.stringify([...dropped.add(turn.key)].slice(-100)));
    redraw();
    byId("text").focus();
  };
  if (turn.dry_run && turn.status === "done") {
    return [button("Go ahead", () => ask({ text, goal, observe }).then(drop), "primary"), button("Drop it", drop)];
  }
  const options = isLast ? (turn.options ?? []) : [];
  return options.map((option) => button(option, () => ask({ text: option, observe, after: turn.key, dry_run: turn.dry_run })));
}
