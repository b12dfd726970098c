"""What kb/worlds says of each world, apart from its action rules."""

import tomllib
from functools import cache

import msgspec
from msgspec import Struct

from hearth.shared.errors import BadInputError
from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.knowledge.kinds import Graph, graph
from hearth.shared.knowledge.phrases import listed, literal_in_words
from hearth.shared.model.beliefs import Beliefs
from hearth.shared.model.goals import AGENT, Goal
from hearth.shared.model.plans import Action


class World(Struct, frozen=True, forbid_unknown_fields=True):
    rules: str
    verbs: dict[str, str]
    thing: str
    script: str = ""  # without one, the verbs are the commands
    only: list[str] = []
    game: bool = False  # it says itself when it is won, and its things are as their kinds say
    step_limit: int = 10_000
    portable: str = ""
    roomy: list[str] = []
    shelves: list[str] = []
    seats: list[str] = []
    resting: list[str] = []
    carried: str = ""
    doors: str = ""
    notes: list[str] = []
    requires: dict[str, list[str]] = {}
    implies: dict[str, dict[str, str]] = {}
    suits: dict[str, str] = {}
    habits: dict[str, list[str]] = {}
    purposes: dict[str, str] = {}
    quirks: dict[str, dict[str, str]] = {}

    def arity(self, verb: str) -> int:
        return self.verbs[verb].count("{")

    def words(self, action: Action, names: dict[int, str]) -> str:
        return self.verbs[action.verb].format(*(names[x] for x in action.things))

    def line(self, action: Action, beliefs: Beliefs) -> str:
        """An action in the world's own script."""
        labels = ((x, beliefs.things[x].label or beliefs.things[x].type) for x in action.things)
        things = [self.thing.format(label=label, id=x) for x, label in labels]
        if self.script:
            return self.script.format(VERB=action.verb.upper(), things="".join(things))
        verbs = self.verbs.copy()
        for quirk in beliefs.quirks:
            verbs |= self.quirks.get(quirk, {})
        return verbs[action.verb].format(*things)


@cache
def world(name: str) -> World:
    tables = {p.stem: tomllib.loads(p.read_text("utf-8")) for p in BUILT_IN.glob("worlds/*.toml")}
    if name not in tables:
        raise BadInputError(f"there are no rules for a world called {name!r}")
    table = tables[name]
    return msgspec.convert(tables.get(table.pop("like", ""), {}) | table, World)


def name_of(x: int, beliefs: Beliefs, kinds: Graph) -> str:
    """A thing in words: `the kitchen table`."""
    if x == beliefs.agent:
        return "the agent"
    thing = beliefs.things[x]
    return thing.label if thing.label[-1:].isdigit() else f"the {kinds.called(thing.type)}"


def goal_in_words(goal: Goal, beliefs: Beliefs) -> str:
    """An explicit goal in English."""
    kinds = graph()

    def name(choice: int | str) -> str:
        if isinstance(choice, int) and choice in beliefs.things:
            return name_of(choice, beliefs, kinds)
        kind = beliefs.unseen.get(choice, f"thing {choice}") if isinstance(choice, int) else choice
        return "the agent" if kind == AGENT else f"the {kinds.called(kind)}"

    verbs = world(beliefs.world).verbs
    return listed(
        [
            literal_in_words(each, [*map(name, each.subject)], [*map(name, each.object)], verbs)
            for each in goal.literals()
        ]
    )
