"""A world's name in, and its description out: kb/worlds, with the user's actions and robot."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import PEOPLE, Beliefs, Fact
from hearth.shared.home.files import (
    BUILT_IN,
    Mistake,
    MistakesError,
    Watched,
    has_user_folder,
    user_folder,
    watched,
)
from hearth.shared.home.goals import AGENT, Goal
from hearth.shared.home.kinds import Graph, graph
from hearth.shared.home.phrases import literal_in_words
from hearth.shared.home.robot import ROBOT_FILE, Robot, read_robot, with_own_skills_fitted
from hearth.shared.planning.model.actors import actor_name
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.model.plans import Action
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.planning.pddl.expressions import PddlError, read_text
from hearth.shared.text import listed

HOME, VIRTUALHOME = "home", "virtualhome"
HOUSEHOLDS = HOME, VIRTUALHOME  # a user's actions and rules may be written for either
_LIFT = re.compile(r'\(\s*:lift\s+"([^"]*)"\s*\)', re.IGNORECASE)


class WorldDescription(Struct, frozen=True, forbid_unknown_fields=True):
    """The description of a kind of world: its TOML file in kb/worlds, and its PDDL.

    A stage reads the property that bears on its job, and never asks which world it has.
    """

    # Its actions, and how a step is written.
    thing: str  # the format of a thing in a step
    script: str = ""  # the format of a step; without one, an action's words are the command
    quirks: dict[str, dict[str, str]] = {}  # other words for actions, once a quirk is observed
    words_for: dict[str, dict[str, str]] = {}  # other words, by how its first thing's name ends
    folders: list[str] = []  # of its PDDL; an action in a later one replaces an earlier one's
    only: list[str] = []  # the actions that it has, if not all
    step_limit: int = 10_000
    waits: str = ""  # the action in which appliances do their work, if that is not instant

    # How it behaves.
    observations: Literal["graph", "text", "facts"] = "graph"  # the form that they take
    has_kinds: bool = True  # its things have kinds and places, and goals are given in those terms
    has_supports: bool = False  # each thing has one support, and there are substances and people
    has_robot: bool = False  # the user's robot.toml and own PDDL files apply to it
    has_clock: bool = True  # its steps and appliances take the times in kb/times
    exact_rules: bool = False  # its actions are fully known, so no rule is learned from a refusal
    judges_goal: bool = False  # it says itself when the task is done
    typed_commands: bool = False  # every command counts as a step, even one that it refuses
    lists_furniture: bool = False  # the first observation names every place that there is
    lists_contents: bool = False  # a look at a place names all that is there, seen before or not
    free_to_explore: bool = False  # steps cost nobody anything, so a learning agent looks round

    # Its vocabulary.
    attributes: list[str] = []  # that its things may have
    portable: str = ""  # the attribute of what can be carried
    roomy: list[str] = []  # the attributes of closed things that may hide others, the best first
    solid: list[str] = []  # the kinds and attributes of things that open, but hide nothing
    seats: list[str] = []  # the attributes of what one can sit or lie on
    sociable: list[str] = []  # the types whose neighbours bear on what is within reach
    notes: list[str] = []  # states that it doesn't show, so that the agent must keep track of them
    by_room: list[str] = []  # classes that are named with their room: `the kitchen floor`
    unless: dict[str, str] = {}  # states that a thing is in unless it shows the other one
    approaches: list[str] = []  # actions that go to a thing, and don't yet commit the plan to it
    travels: list[str] = []  # actions that go to their last thing, by a route through the rooms
    done_to_both: list[str] = []  # actions that `did` counts as done to their second thing too
    bodily: dict[str, str] = {}  # see bodily_goals.py
    facts: list[Fact] = []  # that are always true in it
    relations: dict[str, str] = {}  # the predicate that a relation means in a goal or a rule
    goal_relations: dict[str, str] = {}  # the same, in a goal only
    suits: dict[str, str] = {}  # for a goal's word, the attribute or kind that makes a good choice

    # For a team.
    grip: str = ""  # the predicate of holding: nobody may take a thing from another's hand
    personal: tuple[str, ...] = ()  # predicates of which each member has its own copy
    walks: tuple[str, ...] = ()  # actions that two members may do to one thing at once
    when_stopped: tuple[str, ...] = ()  # actions that a member who has broken down can still do

    # Read from its PDDL.
    domain: tuple[Text, ...] = ()
    verbs: dict[str, str] = {}  # each action's words
    arities: dict[str, int] = {}

    def arity(self, verb: str) -> int:
        return self.arities[verb]

    def words(self, action: Action, names: Mapping[int, str]) -> str:
        things = [names[x] for x in action.things]
        for ending, words in self.words_for.get(action.verb, {}).items():
            if things[0].endswith(ending):
                return words.format(*things)
        if action.verb in self.verbs:
            return self.verbs[action.verb].format(*things)
        return " ".join([action.verb, *things])

    def line(self, action: Action, beliefs: Beliefs) -> str:
        """An action in the world's own script."""
        labels = ((x, beliefs.things[x].label or beliefs.things[x].type) for x in action.things)
        things = [self.thing.format(label=label, id=x) for x, label in labels]
        if self.script:
            verb = action.verb
            return self.script.format(verb=verb, VERB=verb.upper(), things="".join(things))
        verbs = self.verbs.copy()
        for quirk in beliefs.quirks:
            verbs |= self.quirks.get(quirk, {})
        return verbs[action.verb].format(*things)


def world(name: str) -> WorldDescription:
    described = _described(name)
    if not described.has_robot:
        return _with_domain(name, (), Robot())
    body = robot(name)
    return _with_domain(name, additions(name)(), body if isinstance(body, Robot) else Robot())


def read_worlds() -> None:
    """Read every world's files ahead of its first task, which is told of any mistake in them."""
    for path in BUILT_IN.glob("worlds/*.toml"):
        with suppress(BadInputError):  # a user's file may not suit every world
            world(path.stem)


def brought_files(beliefs: Beliefs) -> tuple[Text, ...]:
    """The domain and the problem that a task brought, if any. An activity is a problem alone."""
    return tuple(Text(*each) for each in beliefs.pddl)


def domain_of(beliefs: Beliefs) -> tuple[Text, ...]:
    """The PDDL of a task's actions: its world's, or the domain that it brought, or `home`'s."""
    return world(beliefs.world).domain or brought_files(beliefs)[:-1] or built_in_domain(HOME)


def built_in_domain(name: str) -> tuple[Text, ...]:
    """A world's own PDDL, without the user's."""
    return _described(name).domain


def is_built_in(verb: str, name: str) -> bool:
    """Whether a simulator plays an action by its own rules, and not by a user's account of it.

    A user's `fold` or `water` may mean something else than that of `home`. An action that
    VirtualHome has too, such as `open`, means the same, and the user's account may be wrong.
    """
    own = read_domain(_described(name).domain).schemas.get(verb)
    used = read_domain(world(name).domain).schemas.get(verb)
    if not (own and used) or len(own.parameters) != len(used.parameters):
        return False
    common = (read_domain(_described(each).domain).schemas for each in HOUSEHOLDS)
    return name != HOME or own.effects == used.effects or all(verb in each for each in common)


def robot(name: str = HOME) -> Robot | tuple[Mistake, ...]:
    """The user's robot in a world, or the mistakes in robot.toml. The file is watched."""
    if not has_user_folder():
        return Robot()
    try:
        status = (path := user_folder() / ROBOT_FILE).stat()
    except (FileNotFoundError, NotADirectoryError):
        return Robot()
    stamp = status.st_mtime_ns, status.st_size, graph(), *(additions(x)() for x in HOUSEHOLDS)
    return _read_robot(path, name, stamp)


@lru_cache(maxsize=4)
def _read_robot(path: Path, name: str, _stamp: object) -> Robot | tuple[Mistake, ...]:
    bare, *others = (_with_domain(x, additions(x)(), Robot()) for x in (name, *HOUSEHOLDS))
    skills = [verb for verb in bare.verbs if verb != bare.waits]  # any robot can wait
    try:
        body = read_robot(path, skills, {verb for each in others for verb in each.verbs})
        domain = read_domain(bare.domain + body.texts)
        body = with_own_skills_fitted(body, domain, read_domain(bare.domain))
    except PddlError as error:
        return (Mistake(Path(error.file), error.line, error.fault),)
    except MistakesError as error:
        return error.mistakes
    return body


@cache
def _described(name: str) -> WorldDescription:
    tables = {p.stem: tomllib.loads(p.read_text("utf-8")) for p in BUILT_IN.glob("worlds/*.toml")}
    if name not in tables:
        raise BadInputError(f"there are no rules for a world called {name!r}")
    table = tables[name]
    described = msgspec.convert(tables.get(table.pop("like", ""), {}) | table, WorldDescription)
    folders = (BUILT_IN / "worlds" / folder for folder in described.folders)
    paths = (path for folder in folders for path in sorted(folder.glob("*.pddl")))
    return replace(described, domain=tuple(map(_text, paths)))


@lru_cache(maxsize=8)
def _with_domain(name: str, added: tuple[Text, ...], body: Robot) -> WorldDescription:
    texts, facts = (
        _described(name).domain + added + body.texts,
        [*_described(name).facts, *body.facts],
    )
    schemas = [each for each in read_domain(texts).schemas.values() if not each.event]
    arities = {each.name: len(each.parameters) for each in schemas}
    plainly = {name: " ".join([name, *["{}"] * count]) for name, count in arities.items()}
    verbs = {each.name: each.words or plainly[each.name] for each in schemas}
    return replace(_described(name), facts=facts, domain=texts, verbs=verbs, arities=arities)


def _text(path: Path) -> Text:
    text = read_text(path)
    own = path.is_relative_to(BUILT_IN)
    return replace(text, name=path.relative_to(BUILT_IN.parent).as_posix()) if own else text


@cache
def additions(name: str) -> Watched[tuple[Text, ...]]:
    """Hearth's rules against harm and the user's PDDL, as far as they can be read in a world."""
    return watched("*/*.pddl", partial(_read_additions, name))


def _read_additions(name: str, paths: list[Path]) -> tuple[Text, ...]:
    def kept(lift: re.Match[str]) -> str:
        """A `:lift` as it is, or blanked if it names a rule or habit of another world only."""
        is_foreign = lift[1] not in _rule_names(name)
        is_foreign = is_foreign and any(lift[1] in _rule_names(each) for each in HOUSEHOLDS)
        return "\n" * lift[0].count("\n") if is_foreign else lift[0]

    try:
        texts = tuple(replace(x, content=_LIFT.sub(kept, x.content)) for x in map(_text, paths))
        read_domain(_described(name).domain + texts)
    except PddlError as error:
        raise MistakesError(Mistake(Path(error.file), error.line, error.fault)) from None
    except OSError as error:
        raise MistakesError(Mistake(Path(error.filename), 1, str(error))) from None
    return texts


@cache
def _rule_names(name: str) -> frozenset[str]:
    """The names of the rules and habits that Hearth has in a world."""
    shared = tuple(map(_text, sorted(BUILT_IN.glob("*/*.pddl"))))
    domain = read_domain(_described(name).domain + shared)
    return frozenset(each.rule.text for each in (*domain.rules, *domain.habits))


class Names(Mapping[int, str]):
    """Maps the id of each thing that the agent knows of to its name in words."""

    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs, self._kinds = beliefs, graph()

    def __getitem__(self, x: int) -> str:
        if x in self._beliefs.unseen and x not in self._beliefs.things:
            return f"the {self._kinds.called(self._beliefs.unseen[x])}"
        return name_of(x, self._beliefs, self._kinds)

    def __iter__(self) -> Iterator[int]:
        return iter(self._beliefs.things)

    def __len__(self) -> int:
        return len(self._beliefs.things)


def all_names(beliefs: Beliefs) -> dict[int, str]:
    """Every thing in words. Most go by their class, which is put into words once."""
    things, kinds, team = beliefs.things, graph(), beliefs.members()
    by_room = _described(beliefs.world).by_room
    plain = {
        x: each.type
        for x, each in things.items()
        if not (each.name or each.label or x in team or each.type in by_room)
    }
    examples = {kind: x for x, kind in plain.items()}
    words = {kind: name_of(x, beliefs, kinds) for kind, x in examples.items()}
    return {x: words[plain[x]] if x in plain else name_of(x, beliefs, kinds) for x in things}


def name_of(x: int, beliefs: Beliefs, kinds: Graph) -> str:
    """A thing in words: `the kitchen table`."""
    if x == beliefs.agent:
        return "the agent"
    if x in beliefs.team:
        return actor_name(beliefs.team.index(x))
    thing = beliefs.things[x]
    if thing.name and thing.category == PEOPLE:
        return thing.name
    rules = _described(beliefs.world)
    if thing.label[-1:].isdigit() or not rules.has_kinds:
        return thing.label
    if thing.type in rules.by_room and (room := beliefs.room_of(x)) is not None and room != x:
        return f"{name_of(room, beliefs, kinds)} {kinds.called(thing.type)}"
    return f"the {kinds.called(thing.type)}"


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
