"""The user's robot.toml in; PDDL to add to the home's domain, and a few facts, out."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from hearth.shared.home.battery import noted
from hearth.shared.home.beliefs import HANDS, Fact
from hearth.shared.home.files import BUILT_IN, Mistake, MistakesError, Source, raise_mistakes
from hearth.shared.home.kinds import class_name, graph
from hearth.shared.planning.model.domains import DID, LACKS, Domain, Schema
from hearth.shared.planning.model.formulas import AGENT, ALWAYS, Term, is_variable
from hearth.shared.planning.model.models import Text
from hearth.shared.text import listed

ROBOT_FILE = "robot.toml"
HOLDS = "holds"
LIMITS = "cannot_lift", "cannot_reach", "keeps_out_of"  # each lists kinds

Cost = Annotated[int, Meta(ge=1, le=1000)]
Amount = Annotated[float, Meta(ge=0, le=10**6)]
Kinds = list[str]


class Skill(Struct, forbid_unknown_fields=True):
    """The parts of a PDDL action."""

    words: str
    things: str = ""
    needs: str = "(and)"
    gives: str = "(and)"
    cost: Cost = 1


class Battery(Struct, forbid_unknown_fields=True):
    charger: str  # a kind
    capacity: Amount = 100
    reserve: Amount = 10  # that is kept for the way to the charger
    step: Amount = 1  # what one use of a skill takes
    uses: dict[str, Amount] = {}  # the same, for skills that differ


class RobotFile(Struct, forbid_unknown_fields=True):
    grippers: Annotated[int, Meta(ge=0, le=2)] = 2
    skills: list[str] | None = None  # which of the world's actions it has; by default all
    costs: dict[str, Cost] = {}
    lifts: Kinds | None = None
    cannot_lift: Kinds = []
    cannot_reach: Kinds = []
    keeps_out_of: Kinds = []
    own: dict[str, Skill] = {}
    battery: Battery | None = None


class Robot(NamedTuple):
    texts: tuple[Text, ...] = ()
    facts: tuple[Fact, ...] = ()
    skills: tuple[str, ...] = ()  # those that its file lists
    rooms: tuple[str, ...] = ()  # that it keeps out of, and that are no kinds but a home's own


def read_robot(path: Path, verbs: Collection[str], known: Collection[str]) -> Robot:
    """`verbs` are the world's actions, and `known` those of every world that the file may name.

    Each part of the PDDL is put on the line number of its TOML, so that errors name that line.
    """
    source = Source(path)
    raise_mistakes([source])
    try:
        robot = msgspec.convert(source.table, RobotFile)
    except msgspec.ValidationError as error:
        fields = re.findall(r"(?:unknown field `|`\$\.)(\w+)", str(error))
        raise MistakesError(source.mistake(str(error), "".join(fields[:1]))) from None
    robot.keeps_out_of = [*map(_as_a_kind, robot.keeps_out_of)]
    if mistakes := list(_mistakes(robot, source, known)):
        raise MistakesError(*mistakes)
    lines: defaultdict[int, list[str]] = defaultdict(list)
    for key, section in _sections(robot, verbs):
        one_line = " ".join(re.sub(r";.*", "", section).split())
        at = source.mistake("", key).line
        # What a skill draws on the battery is added to it, so it must come after all else.
        lines[max([at, *lines]) if key == "battery" else at].append(one_line)
    content = "\n".join(" ".join(lines[at]) for at in range(1, max(lines, default=0) + 1))
    lacking = set() if robot.skills is None else set(verbs) - {*robot.skills, *robot.own}
    facts: list[Fact] = [(LACKS, verb) for verb in sorted(lacking)]
    if robot.grippers < 2:
        facts.append(("one-armed",))
    if robot.grippers < 1:
        facts.append((LACKS, "grab"))
    if robot.battery:
        facts.append(noted(robot.battery.capacity))
    own_rooms = tuple(x for x in robot.keeps_out_of if room_class(x) not in graph().kinds)
    return Robot((Text(str(path), content),), tuple(facts), tuple(robot.skills or ()), own_rooms)


def _as_a_kind(room: str) -> str:
    """A room may be named as in a home's description: "Anna's room", "living room"."""
    name = class_name(room)
    return next((x for x in (name.replace("_", ""), name) if x in graph().kinds), room)


def with_own_skills_fitted(robot: Robot, domain: Domain, built_in: Domain) -> Robot:
    """Add what goes without saying of the robot's own skills. `domain` has its PDDL already.

    A thing that is handed over leaves the gripper. And a skill of its own is preferred to a
    built-in one with the same effect and the same cost.
    """
    added = []
    own = [x for x in domain.schemas.values() if x.name not in built_in.schemas and not x.event]
    for skill in own:
        grips = ((x.atom, x.adds) for x in skill.effects if x.atom[0] == HOLDS and not x.variables)
        for x in {atom[2] for atom, adds in grips if (atom[1] == AGENT) != adds}:
            let_go = " ".join(f"(not ({grip} agent {x}))" for grip in (HOLDS, *HANDS))
            added.append(f"(:action {skill.name} :like {skill.name} :effect (and {let_go}))")
        for rival in built_in.schemas.values():
            is_same = _gains(rival) and _gains(rival) <= _gains(skill)
            if is_same and not rival.event and _cost(domain.schemas[rival.name]) == _cost(skill):
                added.append(f"(:action {rival.name} :like {rival.name} :cost {_cost(skill) + 1})")
    texts = (replace(each, content=" ".join([each.content, *added])) for each in robot.texts)
    return robot._replace(texts=tuple(texts))


def _cost(action: Schema) -> float:
    return sum(part for part in action.costs if isinstance(part, int | float))


def _gains(action: Schema) -> set[tuple[Term, ...]]:
    """The facts that it always makes true, without the names of their variables."""
    sure = (x.atom for x in action.effects if x.adds and x.condition == ALWAYS and x.atom[0] != DID)
    return {tuple("?" if is_variable(term) else term for term in atom) for atom in sure}


def _mistakes(robot: RobotFile, source: Source, verbs: Collection[str]) -> Iterator[Mistake]:
    for key, names in ("skills", robot.skills or ()), ("costs", robot.costs):
        for name in names:
            if name not in verbs and (key == "costs" or name not in robot.own):
                known = ", ".join(sorted(verbs))
                yield source.mistake(f"{name!r} is not one of the skills {known}", key, name)
    for name in robot.battery.uses if robot.battery else ():
        if name not in verbs and name not in robot.own:
            yield source.mistake(f"{name!r} is not one of the robot's skills", "uses", name)
    if robot.battery and robot.battery.reserve >= robot.battery.capacity:
        yield source.mistake("the reserve must be less than the capacity", "battery")
    kinds = {key: getattr(robot, key) or [] for key in ("lifts", *LIMITS)}
    kinds["charger"] = [robot.battery.charger] if robot.battery else []
    for key, listed_kinds in kinds.items():
        for name in listed_kinds:
            if name not in graph().kinds and not (key == "keeps_out_of" and _may_be_a_room(name)):
                advice = "if it is a class of your home, give it a line in a file under kinds/"
                yield source.mistake(f"{name!r} is no known kind; {advice}", key, name)
    for name in robot.own:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            yield source.mistake(f"{name!r} should be one word in lower case", name)


def _may_be_a_room(name: str) -> bool:
    """Whether a word may be a room's name. Any may, unless it is a typo such as "bathrom"."""
    kinds, word = graph(), room_class(name)
    rooms = [kind for kind in kinds.kinds if "room" in kinds.lineage(kind)]
    is_slip = word.isalpha() and word not in rooms and get_close_matches(word, rooms, cutoff=0.85)
    return bool(word) and not is_slip


def room_class(name: str) -> str:
    """The class of a room that has this name, as "Anna's room" has `anna_s_room`."""
    spaced = "_".join(re.findall(r"[^\W_]+", name.lower()))
    joined = spaced.replace("_", "")
    return joined if joined in graph().kinds and spaced not in graph().kinds else spaced


def _sections(robot: RobotFile, verbs: Collection[str]) -> Iterator[tuple[str, str]]:
    called = graph().called
    rules = tomllib.loads((BUILT_IN / "robots.toml").read_text("utf-8"))
    if robot.lifts is not None:
        kinds = " ".join(f"(is ?x {kind})" for kind in robot.lifts)
        words = listed([called(kind) for kind in robot.lifts]) or "nothing"
        yield "lifts", rules["lifts"].format(kind=f"(or {kinds})", called=words.replace('"', "'"))
    for key in LIMITS:
        for name in getattr(robot, key):
            kind = room_class(name) if key == "keeps_out_of" else name
            words = re.sub(r'[";\\]', "'", called(kind) if kind in graph().kinds else name)
            yield key, rules[key].format(kind=kind, called=words)
    for verb, cost in robot.costs.items():
        if verb in verbs:
            yield verb, f"(:action {verb} :like {verb} :cost {cost})"
    for verb, skill in robot.own.items():
        words = skill.words.replace('"', "'").replace(";", ",")
        parts = (
            f":parameters ({skill.things}\n) :precondition {skill.needs}\n :effect {skill.gives}\n"
        )
        yield verb, f'(:action {verb} :words "{words}" {parts} :cost {skill.cost})'
    if battery := robot.battery:
        figures = msgspec.structs.asdict(battery)
        yield "battery", rules["battery"].format(**figures)
        for verb in dict.fromkeys([*verbs, *robot.own]):
            on_the_way = rules["on_the_way"].get(verb, "(or)").format(**figures)
            if use := battery.uses.get(verb, battery.step):
                own = {"verb": verb, "use": use, "on_the_way": on_the_way}
                yield "battery", rules["drains"].format(**figures, **own)
