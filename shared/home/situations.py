"""Turns beliefs into a situation: a model for the planner, with facts and rules but no goal."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from hearth.shared.errors import BadInputError
from hearth.shared.home import household
from hearth.shared.home.battery import BATTERY, level
from hearth.shared.home.beliefs import HANDS, Beliefs, Fact, Thing
from hearth.shared.home.case import Case
from hearth.shared.home.floor_plan import with_floor_plan
from hearth.shared.home.goals import AGENT
from hearth.shared.home.kinds import Graph, graph, traits
from hearth.shared.home.pddl_problems import read_problem
from hearth.shared.home.recipients import recipient_facts
from hearth.shared.home.rules import RulesInForce, rules_in_force
from hearth.shared.home.worlds import WorldDescription, additions, brought_files, world
from hearth.shared.planning.model.domains import LACKS, Constraint, Domain
from hearth.shared.planning.model.formulas import IS, Atom, Term
from hearth.shared.planning.model.models import VALUE, Model, Stage, Text, by_predicate
from hearth.shared.planning.model.teams import Team, for_each
from hearth.shared.planning.pddl.domains import read_domain


def situation(
    beliefs: Beliefs,
    notes: Collection[Fact] = (),
    told: Sequence[Constraint] = (),
    named: Collection[int] = (),
    with_rules: bool = True,
) -> Model:
    """The model of some beliefs, with no goal. `told` are the goal's rules.

    Most `close` and `facing` links bear on no action and are left out, except those of the `named`
    things.
    """
    rules, kinds = world(beliefs.world), graph()
    if not rules.has_kinds:  # the task has brought its whole model
        return read_problem(*brought_files(beliefs)).with_facts(beliefs.facts)
    domain = read_domain(rules.domain)
    rooms = beliefs.rooms()
    in_force = rules_in_force(beliefs, told) if with_rules else RulesInForce([], {}, frozenset())
    here = rooms[beliefs.agent]
    numbers: dict[tuple[str, ...], int] = {(): 0}
    things: dict[Term, int] = {AGENT: 0}
    for x in sorted(rooms, key=lambda x: rooms[x] != here):
        if x != beliefs.agent:
            types = _types(beliefs.things[x], kinds, domain, in_force.words, rules.has_supports)
            things[x] = numbers.setdefault(types, len(numbers))
    types_of = list(numbers)
    is_sociable = [not set(types).isdisjoint(rules.sociable) for types in types_of]
    sociable = {x for x, at in things.items() if is_sociable[at]}
    sociable.update(named, beliefs.members())
    if rules.has_supports:
        facts = household.facts(beliefs, kinds, sociable)
    else:
        facts = _facts(beliefs, rooms, sociable)
    lacking = [*_lacks(rules, domain), *((LACKS, verb) for verb in beliefs.lacks)]
    for name, rows in by_predicate([*notes, *lacking, *rules.facts]).items():
        facts[name] = list(dict.fromkeys([*facts.get(name, ()), *rows]))
    model = Model(rules.domain, types_of, things, facts, [Stage(())], costed=True)
    if facts.pop(VALUE, None) and BATTERY in domain.functions:
        if beliefs.team:
            raise BadInputError("a robot with a battery can't yet be one of several agents")
        model.numbers = {(BATTERY,): level([*rules.facts, *notes], beliefs) or 0.0}
    model.rules = in_force.constraints[len(domain.rules) :]  # the domain has its own already
    facts |= {name: [*facts.get(name, ()), *rows] for name, rows in in_force.facts.items()}
    if beliefs.team:
        model.team = _team(beliefs, rules)
        model.rules = for_each(model.rules, domain, model.team)
    return with_floor_plan(model, beliefs) if with_rules else model


def _team(beliefs: Beliefs, rules: WorldDescription) -> Team:
    members: tuple[Term, ...] = (AGENT, *beliefs.team[1:])
    stopped = tuple(beliefs.stopped())
    return Team(members, rules.grip, rules.personal, rules.walks, rules.when_stopped, stopped)


def situation_of(case: Case, beliefs: Beliefs, named: Collection[int] = ()) -> Model:
    """The situation with a task's own notes, and the rules that bind it."""
    notes = [*case.progress.notes, *recipient_facts(case.goal, beliefs)]
    if case.request.text:
        notes.append(("in-words",))
    model = situation(beliefs, notes, case.goal.rules, named)
    if case.strategy.overriding:
        return with_floor_plan(_without_owners_rules(model, beliefs.world), beliefs)
    return model


def state_about(things: Collection[int], beliefs: Beliefs, notes: Collection[Fact]) -> Model:
    """A small model with no rules: of some things, the team, and all that those are in or hold."""
    kept = dict.fromkeys([*beliefs.members(), *things])
    waiting = list(kept)
    ties = [sources for name, sources in beliefs.links.items() if name not in ("close", "facing")]
    for x in waiting:
        new = [y for sources in ties for y in sources.get(x, ()) if y not in kept]
        kept |= dict.fromkeys(new)
        waiting += new
    links = {
        name: {x: [y for y in sources[x] if y in kept] for x in kept if x in sources}
        for name, sources in beliefs.links.items()
    }
    part = replace(beliefs, things={x: beliefs.things[x] for x in kept}, links=links)
    return situation(part, notes, named=things, with_rules=False)


def _without_owners_rules(model: Model, name: str) -> Model:
    """Only Hearth's rules against harm are left, and the robot's limits."""
    files = {text.name for text in model.domain} - {text.name for text in additions(name)()}
    added = (each.rule for each in read_domain(model.domain).rules if each.rule.file not in files)
    lifted = " ".join(dict.fromkeys(f'(:lift "{rule.text}")' for rule in added))
    domain = (*model.domain, Text("", lifted)) if lifted else model.domain
    return replace(model, domain=domain, rules=[x for x in model.rules if x.rule.file in files])


@lru_cache(maxsize=8192)
def _types(
    thing: Thing, kinds: Graph, domain: Domain, more: frozenset[Term], with_vocabulary: bool
) -> tuple[str, ...]:
    """The traits that the domain speaks of, and any of `more`."""
    known = traits(thing, kinds) | (household.types(thing, kinds) if with_vocabulary else set())
    return tuple(sorted(known & (domain.words[IS, 2] | more)))


def _facts(
    beliefs: Beliefs, rooms: dict[int, int | None], sociable: set[Term]
) -> dict[str, list[Atom]]:
    agent, team, links, held = beliefs.agent, beliefs.members(), beliefs.links, beliefs.carried()
    symbol: dict[int, Term] = {x: x for x in beliefs.things} | {agent: AGENT}

    def pairs(relation: str) -> list[tuple[int, int]]:
        return [(x, y) for x, targets in links.get(relation, {}).items() for y in targets]

    def stated(name: str, pairs: Iterable[tuple[int, int]]) -> list[Atom]:
        return [(name, symbol[x], symbol[y]) for x, y in pairs if x in symbol and y in symbol]

    inside = [(x, y) for x, y in pairs("inside") if rooms.get(y) != y]
    # Of the thousands of things that are close to others, only a few bear on any action.
    near, facing = links.get("close", {}), links.get("facing", {}).items()
    close = {(x, y) for x in near.keys() & sociable for y in near[x]}
    others = [*inside, *(pair for pair in close if pair[0] not in team)]
    close |= {(y, x) for x, y in others if y in near and x in near[y]}
    placed = [(x, room) for x, room in rooms.items() if room not in (None, x) and x not in held]
    doors = links.get("between", {})
    grips = {hand: [pair for pair in pairs(hand) if pair[0] in team] for hand in HANDS}
    return {
        "on": stated("on", pairs("on")),
        "inside": stated("inside", inside),
        "room": stated("room", placed),
        "close": stated("close", sorted([pair for pair in close if pair[1] not in team])),
        "facing": stated("facing", [(x, y) for x, ys in facing if x in sociable for y in ys]),
        "between": stated("between", (pair for pair in pairs("between") if doors[pair[0]][1:])),
        "holds": stated("holds", dict.fromkeys(pair for hand in HANDS for pair in grips[hand])),
        **{hand: stated(hand, grips[hand]) for hand in HANDS},
        "state": [
            ("state", symbol[x], s) for x, each in beliefs.things.items() for s in each.states
        ],
        "searched": [("searched", x) for x in beliefs.searched],
    }


def _lacks(rules: WorldDescription, domain: Domain) -> list[Atom]:
    """A fact for each built-in action that this world doesn't have. A user's are never lacking."""
    built_in = (name for name, each in domain.schemas.items() if each.source.startswith("kb/"))
    return [(LACKS, verb) for verb in built_in if verb not in rules.only] if rules.only else []
