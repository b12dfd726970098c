"""Writes the planner's model for one lap: the situation, with an objective as its goal."""

from collections.abc import Iterator, Sequence
from itertools import product

from hearth.shared.errors import BadInputError
from hearth.shared.home.case import Bindings, Case
from hearth.shared.home.compilation.decomposition import ranked_ground
from hearth.shared.home.compilation.inventory import PLACING, Inventory
from hearth.shared.home.conditions import GroundLiteral, condition, symbol
from hearth.shared.home.goals import SUBSTANCES, Goal, is_role
from hearth.shared.home.kinds import traits
from hearth.shared.home.phrases import literal_in_words
from hearth.shared.home.robot import Robot, room_class
from hearth.shared.home.situations import situation_of
from hearth.shared.home.worlds import robot
from hearth.shared.planning.model.domains import DID, Constraint, Effect, Schema
from hearth.shared.planning.model.formulas import Atom, Formula, all_of, negation, signed_atoms
from hearth.shared.planning.model.models import Model, Stage, Subgoal, reached
from hearth.shared.planning.model.plans import Rule
from hearth.shared.text import listed

DONE = "done"  # ("done", "deed 2"): that `did` literal has been met, in the order asked
MOST_HINTED = 16  # where a literal has several subjects, so many of each term get `asked-at` facts
FORBIDDEN = Rule("the task says not to", "the goal", 0)


def goal_model(
    case: Case, stages: list[list[GroundLiteral]], candidates: Bindings, home: Inventory
) -> Model:
    """`candidates` are all the things that each role could stand for: a prohibition binds each."""
    if home.world.has_robot:
        _check_robot(case, home)
    spatial = (x for stage in stages for x in stage if x.literal.name in ("close", "facing"))
    model = situation_of(case, home.beliefs, {x for each in spatial for x in each.subjects})
    model.open_world = bool(home.unsearched) and not home.world.lists_furniture
    model.facts["belongs"] = list(_usual_places(home))
    model.approaches = tuple(home.world.approaches) if home.world.has_supports else ()
    model.stages = []
    for number, stage in enumerate(stages, 1):
        later = (x for each in stages[number:] for literal in each for x in _moved(literal, home))
        _add_stage(stage, [("moved-later", x) for x in later], model, home)
        model.roles.update(_single_roles(stage, model.stages[-1], case.goal))
    for literal in case.goal.literals():
        if literal.forbids:
            kept = condition(ranked_ground(literal, candidates, home), model, home.beliefs)
            model.rules.append(Constraint(FORBIDDEN, (), negation(kept)))
    return model


def _check_robot(case: Case, home: Inventory) -> None:
    """The robot's limits must not lapse because of a mistake in its file."""
    body = robot(home.beliefs.world)
    if not isinstance(body, Robot):
        raise BadInputError(f"the robot's file has a mistake: {body[0]}")
    for name in body.rooms if case.request.in_home else ():
        rooms = [home.things[x] for x in home.things if home.beliefs.is_room(x)]
        if not any(room_class(name) in traits(room, home.graph) for room in rooms):
            known = listed([home.graph.called(room.type) for room in rooms])
            fault = f"it keeps out of {name!r}, and the home's rooms are {known}"
            raise BadInputError(f"the robot's file has a mistake: {fault}")


def _add_stage(
    literals: Sequence[GroundLiteral], hints: list[Atom], model: Model, home: Inventory
) -> None:
    """Each `did` becomes an event, which fires on that action once the one before it has fired."""
    deeds = [each for each in literals if each.literal.name == DID]
    subgoals = [
        _subgoal(each, condition(each, model, home.beliefs), home)
        for each in literals
        if each.literal.name != DID
    ]
    earlier: list[Formula] = [reached(len(model.stages) - 1)] if model.stages else []
    # An action is best done once the rest holds: the TV is watched when it is on.
    usually = all_of(subgoal.formula for subgoal in subgoals)
    used_up = Effect((DID, "?verb", "?x"), False, ("?verb", "?x"), incidental=True)
    for deed in deeds:
        done = DONE, f"deed {len(model.events)}"
        needs = all_of([*earlier, condition(deed, model, home.beliefs)])
        event = Schema(done[1], (), needs, (Effect(done), used_up), usually=usually, event=True)
        model.events.append(event)
        subgoals.append(_subgoal(deed, done, home))
        earlier = [done]
    asked = dict.fromkeys([*(fact for each in literals for fact in _asked(each, home)), *hints])
    model.stages.append(Stage(tuple(subgoals), tuple(asked)))


def _single_roles(
    literals: Sequence[GroundLiteral], stage: Stage, goal: Goal
) -> Iterator[tuple[str, str]]:
    """Each list of alternatives that stands for a role of one thing, with that role."""
    states = (each.literal for each in literals if each.literal.name != DID)
    for literal, subgoal in zip(states, stage.subgoals, strict=False):  # the deeds come last
        terms = {"?x": literal.subject, "?y": () if literal.name in SUBSTANCES else literal.object}
        for atom, is_positive in signed_atoms(subgoal.formula) if literal.count == 1 else ():
            term = terms.get(str(atom[1]), ()) if is_positive and len(atom) == 2 else ()
            if len(term) == 1 and is_role(term[0]) and goal.roles[term[0]].quantity == "one":
                yield str(atom[0]), term[0]


def _subgoal(ground: GroundLiteral, formula: Formula, home: Inventory) -> Subgoal:
    subjects, objects = ([home.name(x) for x in xs] for xs in (ground.subjects, ground.objects))
    words = literal_in_words(ground.literal, subjects, objects, home.world.verbs)
    return Subgoal(formula, str(ground.literal), words)


def _asked(ground: GroundLiteral, home: Inventory) -> Iterator[Atom]:
    """What a literal asks of each thing. Habits read these: a tap may stay on if that is asked."""
    literal, beliefs = ground.literal, home.beliefs
    name = "asked-not" if literal.negated else "asked"
    subjects = [symbol(x, beliefs) for x in ground.subjects]
    yield from ((name, x, word) for x in subjects for word in literal.words or (literal.name,))
    is_of_the_team = bool(subjects) and set(ground.subjects) <= set(beliefs.members())
    if is_of_the_team and literal.name.startswith("holds"):
        yield from ((name, x, literal.name) for x in ground.objects)
    if not literal.negated and literal.name not in SUBSTANCES:
        some = ground.objects[:MOST_HINTED] if subjects[1:] else ground.objects
        objects = [symbol(x, beliefs) for x in some]
        yield from (("asked-at", *pair) for pair in product(subjects[:MOST_HINTED], objects))
    if literal.name == "inside" and any(map(beliefs.is_room, ground.objects)):
        yield from (("asked-into-room", x) for x in subjects)


def _moved(ground: GroundLiteral, home: Inventory) -> list[int]:
    """The thing that a literal puts somewhere or gives away, so that it is not put back before."""
    literal = ground.literal
    if literal.negated or not home.world.has_supports:
        return []
    is_given = literal.name == "holds" and home.agent not in ground.subjects
    things = ground.objects if is_given else ground.subjects if literal.name in PLACING else []
    return things if len(things) == 1 else []


def _usual_places(home: Inventory) -> Iterator[Atom]:
    """Where each thing that is held would be put down, if its hand were needed."""
    for x in home.beliefs.carried():
        usual = home.graph.inherited(home.things[x].type, "usually")
        places = (y for kind in usual for y in home.nearest_first(home.of_kind(kind)))
        fixed = (y for y in places if not (home.beliefs.is_room(y) or home.portable(y)))
        for place in fixed:
            if "closed" not in home.things[place].states:  # there may be no hand free to open it
                yield "belongs", x, place
                break
