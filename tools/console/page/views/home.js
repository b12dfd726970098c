// The panel of the home: its search box, the map, the picked thing's card and the legend.
import { backToTheHome, openSheet, pickWhatIsFound, resetHome, search } from "../actions.js";
import { button, el } from "../dom.js";
import { chosenTurn, foundThings, pickedThing, picture, showsTask, speaker, state } from "../state.js";
import { sentence, timeOfDay, title } from "../words.js";
import { cardView } from "./card.js";
import { mapView } from "./map.js";

const DUE_SHOWN = 3;

export function homeView() {
  return el("section", { id: "home", "aria-labelledby": "home-title" },
    el("div.bar", {},
      el("h2", { id: "home-title" }, heading()),
      showsTask() && button("Back to the home as it is", backToTheHome, "", { id: "live" }),
      searchBox(),
      button("Reset home", resetHome, "quiet", { id: "reset" })),
    routeView(),
    mapView(picture(), foundThings(), pickedThing()?.id, showsTask() ? undefined : speaker()?.id),
    agendaView(),
    cardView(),
    LEGEND);
}

function heading() {
  if (!showsTask()) return "The home";
  return chosenTurn().elsewhere ? `Not the home: ${title(chosenTurn())}` : "The home, as Hearth saw it then";
}

function searchBox() {
  const { size } = foundThings();
  const isAnswered = state.found?.search === state.search;
  return [
    el("input", {
      id: "search", type: "search", "aria-label": "Find a thing", placeholder: "Find a thing", autocomplete: "off",
      value: state.search,
      oninput: ({ target }) => search(target.value),
      onkeydown: ({ key }) => key === "Enter" && pickWhatIsFound(),
    }),
    el("output.aside", { id: "found" }, state.search.trim() && (size ? `${size} found` : isAnswered && "None found")),
  ];
}

/** The rooms that the chosen task has taken the robot to, and those that its plan still will. */
function routeView() {
  const { story, cursor } = state;
  if (!story?.moments.length || story.world !== picture()?.world) return null;
  const past = story.moments.slice(0, cursor + 1);
  const visited = past.map(({ things }) => things[story.agent]?.room).filter((room) => room !== undefined);
  const planAt = past.findLastIndex((moment) => moment.plan);
  const isOver = story.result && !story.result.dry_run && cursor >= story.moments.length - 1;
  const taken = past.slice(planAt + 1).filter(({ step }) => step && !step.refusal).length;
  const ahead = isOver ? [] : (past[planAt]?.route ?? []).slice(taken);
  const stops = [...visited.map((room) => ({ room })), ...ahead.map((room) => ({ room, isAhead: true }))]
    .filter(({ room }, at, all) => room !== null && room !== all[at - 1]?.room);
  return stops.length > 1 && el("div.row.strip", { id: "route" }, el("span.aside", {}, "Route"),
    el("ol.row", {}, stops.map(({ room, isAhead }) =>
      el(`li.${isAhead ? "planned" : "passed"}`, { title: isAhead ? "Still to come" : "" }, picture().things.get(room)?.name))));
}

/** What goes on in the home by itself: appliances that are running, and timers that are due. */
function agendaView() {
  if (!state.home || picture().world !== state.home.world) return null;
  const { running, due, things } = state.home;
  const lines = [
    ...Object.entries(running).map(([id, until]) => ["Running", `${things[id]?.name}, until ${timeOfDay(until)}`]),
    ...due.slice(0, DUE_SHOWN).map((words) => ["Due", words]),
  ];
  return lines.length && el("ul.row.strip", { id: "agenda", "aria-label": "Running and due" },
    lines.map(([label, words]) => el("li", {}, el("span.state", {}, label), " ", sentence(words))),
    due.length > DUE_SHOWN && el("li", {}, button(`${due.length - DUE_SHOWN} more`, () => openSheet("knowledge"), "link")));
}

const LEGEND = el("ul.legend", { "aria-label": "Legend" },
  el("li", {}, el("span.thing.person", {}, "a person")),
  el("li", {}, el("span.thing.matters", {}, "in the task")),
  el("li", {}, el("span.thing.believed", {}, "out of sight")),
  el("li", {}, el("span.thing.guess", {}, "assumed?")),
  el("li", {}, el("span.thing", {}, "shut ", el("span.shut", {}, "3")), " holds that many"));
