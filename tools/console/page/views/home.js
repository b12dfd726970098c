// The panel of the home: its search box, the map, the picked thing's card and the legend.
import { backToTheHome, pickWhatIsFound, resetHome, search } from "../actions.js";
import { button, el } from "../dom.js";
import { chosenTurn, foundThings, pickedThing, picture, showsTask, state } from "../state.js";
import { title } from "../words.js";
import { cardView } from "./card.js";
import { mapView } from "./map.js";

export function homeView() {
  return el("section", { id: "home", "aria-labelledby": "home-title" },
    el("div.bar", {},
      el("h2", { id: "home-title" }, heading()),
      showsTask() && button("Back to the home as it is", backToTheHome, "", { id: "live" }),
      searchBox(),
      button("Reset home", resetHome, "quiet", { id: "reset" })),
    mapView(picture(), foundThings(), pickedThing()?.id),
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

const LEGEND = el("ul.legend", { "aria-label": "Legend" },
  el("li", {}, el("span.thing", {}, "seen")),
  el("li", {}, el("span.thing.matters", {}, "in the task")),
  el("li", {}, el("span.thing.believed", {}, "out of sight")),
  el("li", {}, el("span.thing.guess", {}, "assumed?")),
  el("li", {}, el("span.thing", {}, "shut ", el("span.shut", {}, "3")), " holds that many"));
