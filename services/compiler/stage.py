"""The compiler: beliefs, goal and knowledge to the smallest program that answers."""

from collections.abc import Iterator
from itertools import chain, pairwise

from hearth.services.compiler import facts
from hearth.services.compiler.casting import Cast, cast_roles
from hearth.services.compiler.demands import Demand, Picker
from hearth.services.compiler.facts import Statement
from hearth.services.compiler.home import Home
from hearth.services.compiler.legs import fewest_stops
from hearth.services.compiler.library import library
from hearth.services.compiler.outline import literals_left, outline
from hearth.services.compiler.scope import Grounder, Scope, in_rooms
from hearth.shared.bus.messages import Case, Message, Program, Recalled
from hearth.shared.config.settings import Compiler, settings
from hearth.shared.knowledge.files import BUILT_IN
from hearth.shared.knowledge.kinds import graph
from hearth.shared.knowledge.worlds import world
from hearth.shared.model.beliefs import Fact, unpack
from hearth.shared.model.goals import AGENT
from hearth.shared.model.plans import Action, Leg, Problem, Recollection, Rule
from hearth.shared.model.terms import term
from hearth.shared.model.truth import resolve

PROOF_AT = 1  # the width at which the goal is first put to the proof
DESPERATE_FROM = 2


def handle(message: Message) -> Iterator[Message]:
    assert isinstance(message, Recalled)
    cast, problem = compile_case(message.case, message.recollection, settings().compiler)
    yield Program(
        task=message.task,
        turn=message.turn,
        case=message.case,
        recollection=message.recollection,
        cast=cast,
        problem=problem,
    )


def warm_up() -> None:
    """Read the rules now, so that the first task doesn't wait for it."""
    graph()
    for name in {world(path.stem).rules for path in BUILT_IN.glob("worlds/*.toml")}:
        library().dependencies(name, "stops")
        library().dependencies(name, "proof")


def compile_case(case: Case, recollection: Recollection, passes: Compiler) -> tuple[Cast, Problem]:
    home = Home(unpack(case.beliefs), case, recollection.refused)
    cast, able = cast_roles(case.goal, case.cast, home)
    plan = outline(case, cast, recollection, home)
    if plan.absence:
        return cast, Problem([], [], [], {}, absence=plan.absence)
    scopes = _ground(plan.stages, passes, home)
    advice = [*_bans(case, able, home), *_advice(recollection, home)]
    advice += [("desperate",)] * (case.width >= DESPERATE_FROM)
    problem = Problem(
        *link(scopes, advice, "stops", passes.dependencies, home),
        names={x: home.name(x) for scope in scopes for x in _named(scope, home)},
        whole=plan.whole,
        hidden=bool(home.hideouts) and _turns_on_kinds(case, home),
        mistakes=library().mistakes,
    )
    if case.width == PROOF_AT:
        _add_proofs(problem, case, able, home)
    return cast, problem


def link(
    scopes: list[Scope], extras: list[Statement], engine: str, prune: bool, home: Home
) -> tuple[list[Rule], list[Fact], list[Leg]]:
    """All the rules that the legs use, their first state, and the legs."""
    things = set().union(*(scope.things for scope in scopes))
    things |= {x for scope in scopes for d in scope.kept for x in d.picks} - {home.agent}
    rooms = {room for x in (*things, home.agent) if (room := home.room(x)) is not None}
    if things.intersection(home.doors):
        rooms = set(filter(home.beliefs.is_room, home.things))
    state = list(facts.state(things, [d for scope in scopes for d in scope.stage], home))
    state += [("inside", x, place) for scope in scopes for x, place in scope.guesses.items()]
    stated = [
        [
            *facts.about(scope, rooms, home),
            *facts.goal(scope, home),
            *(("later", x) for x in _needed_again(scope, scopes[at + 1 : at + 2])),
            *(fact for fact in extras if scope.things.issuperset(_ids(fact))),
        ]
        for at, scope in enumerate(scopes)
    ]
    shown = [
        [*own, *(("init", fact) for fact in state if _bears_on(scope, fact))]
        for scope, own in zip(scopes, stated, strict=True)
    ]
    rules, read = library().link(home, engine, shown, prune)
    numbers = {rule: at for at, rule in enumerate(dict.fromkeys(chain(*rules)))}
    legs = [
        Leg(
            sorted(scope.things),
            sorted(filter(home.portable, scope.things)),
            [numbers[rule] for rule in own_rules],
            [term(fact) for fact in own if fact in read],
            {number: str(demand.literal) for number, demand in facts.numbered(scope).items()},
            {number: facts.words(demand, home) for number, demand in facts.numbered(scope).items()},
            scope.assumptions,
            fewest_stops(scope.demands, home),
        )
        for scope, own, own_rules in zip(scopes, stated, rules, strict=True)
    ]
    return list(numbers), [fact for fact in state if ("init", fact) in read], legs


def _bears_on(scope: Scope, fact: Fact) -> bool:
    return fact[1] == AGENT or fact[1] in scope.things or fact[-1] in scope.things


def _ground(stages: list[list[Scope]], passes: Compiler, home: Home) -> list[Scope]:
    grounder = Grounder(home, library().house_kinds)
    for stage in stages:
        planned = [demand for scope in stage for demand in scope.demands]
        done = [demand for demand in stage[0].stage if demand.met and demand not in planned]
        for scope in stage:
            grounder.ground(scope)
            if not passes.grounding:
                everything = home.things.keys() - {home.agent}
                scope.things |= in_rooms(scope.things, home) if passes.rooms else everything
            grounder.keep(scope, done)
            done = done + [d for d in scope.demands if d.literal.name != "did"]
        # What a stage wants on or open is tidied in the next.
        wishes = (demand for demand in stage[0].stage if demand.literal.name == "state")
        grounder.untidy = {x for d in wishes for x in d.movers if _has_habit(d, x, home)}
    scopes = [scope for stage in stages for scope in stage if scope.demands or scope.tidies]
    scopes = scopes or stages[0][:1]
    carried = {x for scope in scopes for x in scope.things if home.is_a(x, home.world.carried)}
    for scope in scopes:
        scope.things |= carried
    return scopes


def _has_habit(wish: Demand, x: int, home: Home) -> bool:
    return any(home.is_a(x, kind) for kind in home.world.habits.get(wish.literal.words[0], ()))


def _add_proofs(problem: Problem, case: Case, able: Cast, home: Home) -> None:
    """Each stage with every thing that could serve it, so that pruning proves nothing."""
    picker = Picker(case.goal, able, home)
    scopes = []
    for literals in literals_left(case, able, home):
        demands = [demand for demand in map(picker.unpicked, literals) if not demand.lacks]
        for demand in demands:
            demand.movers, demand.places = demand.subjects, demand.objects
        scopes.append(Scope(demands, demands))
        Grounder(home, library().house_kinds, whole=True).ground(scopes[-1])
    bans = [ban for ban in _bans(case, able, home) if ban[0] != "banned"]
    # What one stage puts somewhere, a later one may find there.
    placings = (d for scope in scopes[:-1] for d in scope.demands if d.literal.name == "on")
    aims = [("aim", ("on", x, y)) for d in placings for x in d.movers for y in d.places]
    for scope, following in pairwise(scopes):
        following.things |= scope.things
    extras: list[Statement] = [*aims, *bans, ("proving",), ("desperate",)]
    linked = link(scopes, extras, "proof", True, home)
    problem.proof_rules, problem.proof_state, problem.proofs = linked
    problem.names |= {x: home.name(x) for scope in scopes for x in _named(scope, home)}


def _bans(case: Case, able: Cast, home: Home) -> Iterator[Statement]:
    yield from (("banned", _do(action)) for action in case.banned)
    for literal in case.goal.literals():
        if literal.name == "did" and literal.negated:
            things = (
                resolve(literal.subject, home.beliefs, able) if literal.subject else home.things
            )
            yield from (("barred_deed", v, home.symbol(x)) for v in literal.words for x in things)


def _advice(recollection: Recollection, home: Home) -> Iterator[Statement]:
    remembered = [move for memory in recollection.memories[:1] for move in memory.continuation]
    for name, moves in (("remembered", remembered), ("refused", recollection.refused)):
        yield from ((name, _do(action)) for action in map(home.atlas.action, moves) if action)


def _needed_again(scope: Scope, following: list[Scope]) -> list[int]:
    places = [assumption.place for assumption in scope.assumptions]
    return places + [x for after in following for x in sorted(scope.things & after.uses)]


def _named(scope: Scope, home: Home) -> set[int]:
    return scope.things | {
        room for x in (*scope.things, home.agent) if (room := home.room(x)) is not None
    }


def _turns_on_kinds(case: Case, home: Home) -> bool:
    """Whether the goal could be served by a thing other than those it names by id."""
    return any(
        any(isinstance(choice, str) and choice != AGENT for choice in each.subject + each.object)
        or not home.world.requires.keys().isdisjoint(each.words)
        for each in case.goal.literals()
    )


def _do(action: Action) -> Statement:
    return "do", action.verb, *action.things


def _ids(fact: Statement) -> Iterator[int]:
    for part in fact:
        if isinstance(part, tuple):
            yield from _ids(part)
        elif isinstance(part, int):
            yield part
