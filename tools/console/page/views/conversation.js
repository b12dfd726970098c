// Requests and their replies, the suggestions, and the box for a new request.
import { answer, ask, askWhatIsTyped, cancel, chooseTask, goAhead, speakAs } from "../actions.js";
import { button, el } from "../dom.js";
import { isOver, people, speaker, state, turns, update } from "../state.js";
import { count, joined, sentence, timeOfDay, title } from "../words.js";
import { stepsView } from "./steps.js";

const WELCOME = `Ask for a chore, ask where something is, or tell Hearth a rule of the house.
  Pick a thing on the map to see what can be done with it.`;

export function conversationView() {
  return el("section", { id: "talk", "aria-labelledby": "talk-title" },
    el("div.bar", {}, el("h2", { id: "talk-title" }, "Conversation")),
    el("div.scroll", { id: "log", tabIndex: 0, role: "log", "aria-label": "Requests and replies" },
      !turns().length && el("p", { id: "welcome" }, WELCOME),
      el("ol", { id: "turns" }, turns().map(turnView))),
    suggestionsView(),
    requestForm());
}

function turnView(turn) {
  const isChosen = turn.key === state.task;
  const why = state.refusals[turn.key];
  const status = statusInWords(turn);
  const place = turn.elsewhere ? `in a ${turn.elsewhere} of its own, not in the home` : turn.dry_run && "not done in the home";
  return el("li.turn", { key: turn.key },
    button(title(turn), () => chooseTask(turn), "request", { value: turn.key, "aria-expanded": isChosen }),
    el("div.reply", {},
      turn.text && turn.understood && el("p.understood", {}, sentence(turn.understood)),
      isChosen && stepsView(),
      el("p.row", {},
        el(`span.status.${status}`, {}, status),
        el("span.aside", {}, joined([askedBy(turn), place, turn.steps && count(turn.steps, "step"), timeOfDay(turn.at)]))),
      turn.answer && el("p.answer", {}, turn.answer),
      (turn.reason || turn.question) && el(`p.reason.${turn.status}`, {}, why?.refusal?.summary ?? reasonAndQuestion(turn)),
      turn.caveat && el("p.aside", {}, sentence(turn.caveat)),
      el("div.row", {}, controls(turn), isChosen && why?.instead.map((text) => button(sentence(text), () => ask({ text }), "", { key: text })))));
}

function askedBy({ speaker, elsewhere }) {
  const person = !elsewhere && people().find(({ id, name }) => [String(id), name.toLowerCase()].includes(speaker?.toLowerCase()));
  return person && `asked by ${person.name}`;
}

function statusInWords({ status, awaits_approval, answer, steps }) {
  if (status !== "done") return status;
  return awaits_approval ? "preview" : answer && !steps ? "answered" : "done";
}

function reasonAndQuestion({ reason = "", question = "" }) {
  const repeats = reason.toLowerCase().includes(question.toLowerCase().replace("?", ""));
  return sentence(!question ? reason.replace(/[^.?!]$/, "$&.") : repeats || !reason ? question : `${reason}. ${question}`);
}

function controls(turn) {
  if (!isOver(turn)) return button("Cancel", () => cancel(turn), "", { key: "cancel" });
  if (turn.awaits_approval) return [button("Go ahead", () => goAhead(turn), "primary"), button("Drop it", () => cancel(turn))];
  return (turn.awaits_reply ? (turn.options ?? []) : []).map((option) => button(option, () => answer(turn, option), "", { key: option }));
}

function suggestionsView() {
  const chores = state.suggestions && state.suggestions.world === state.home?.world ? state.suggestions.chores : [];
  return el("div.row", { id: "suggestions", role: "group", "aria-label": "Suggestions" },
    chores.map((text) => button(sentence(text), () => ask({ text }), "", { key: text })));
}

function speakerChoice() {
  const chosen = speaker();
  return people().length && el("label.option", { key: "speaker" }, "Speaking",
    el("select", { value: String(chosen?.id ?? ""), oninput: ({ target }) => speakAs(Number(target.value)) },
      !chosen && el("option", { value: "" }, "Nobody"),
      people().map(({ id, name }) => el("option", { key: id, value: String(id) }, sentence(name)))));
}

function requestForm() {
  const onsubmit = (event) => {
    event.preventDefault();
    return askWhatIsTyped(event.submitter?.value === "preview");
  };
  return el("form", { id: "ask", onsubmit },
    el("input", {
      id: "text", "aria-label": "Request", placeholder: "What should be done?", autocomplete: "off",
      value: state.text, oninput: ({ target }) => update({ text: target.value }),
    }),
    speakerChoice(),
    el("label.option", {},
      el("input", { type: "checkbox", checked: state.partial, onclick: ({ target }) => update({ partial: target.checked }) }),
      "Only what is in sight"),
    el("div.row", {}, el("button.primary", { value: "do" }, "Do it"), el("button", { value: "preview" }, "Preview")));
}
