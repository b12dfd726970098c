"""The chores that the page lists and suggests, for the home that is loaded."""

import tomllib
from functools import lru_cache
from itertools import islice
from threading import Semaphore
from typing import Any

from hearth.in_process import plan
from hearth.services.simulator.lasting_home import current
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import BUILT_IN
from hearth.tools.activity_listing import listing
from hearth.tools.standing_orders import rules_binding

SUGGESTED = 4
MOST_TRIED = 12
PLANNING_SECONDS = 5.0  # for each


def chores() -> list[dict[str, Any]]:
    return listing(current())


def suggestions(home: Beliefs, lock: Semaphore) -> list[str]:
    """A few chores that have a plan here. They are planned again when things or rules change.

    The lock is taken for one plan at a time, so that the user's own calls get a turn.
    """
    with lock:
        rules = [rule.text for rule in rules_binding(home)]
    return _plannable((home.numbering, *sorted(home.things), *rules), lock)


@lru_cache(maxsize=8)
def _plannable(_circumstances: tuple[object, ...], lock: Semaphore) -> list[str]:
    def has_plan(chore: str) -> bool:
        with lock:
            result = plan(text=chore, deadline=PLANNING_SECONDS)
        return result.status == "done" and bool(result.steps)

    with lock:
        equipped = [chore["name"] for chore in chores() if chore["possible"]]
    favourites = tomllib.loads((BUILT_IN / "console/suggestions.toml").read_text("utf-8"))["chores"]
    candidates = dict.fromkeys([*(name for name in favourites if name in equipped), *equipped])
    return list(islice(filter(has_plan, islice(candidates, MOST_TRIED)), SUGGESTED))
