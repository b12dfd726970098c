"""Reads a goal's literals into the model's formulas, and says which of them hold in beliefs.

The planner is given the formulas that `condition` writes, and `holding` evaluates the same ones.
So what a literal means is defined in one place: the world's PDDL.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from hearth.shared.home.beliefs import Beliefs, Fact
from hearth.shared.home.case import Bindings
from hearth.shared.home.goals import (
    AGENT,
    AVAILABLE,
    EMPTY,
    SUBSTANCES,
    UNUSED,
    Literal,
    Role,
    Term,
    is_role,
)
from hearth.shared.home.household import substance
from hearth.shared.home.kinds import graph
from hearth.shared.home.situations import state_about
from hearth.shared.home.states import states
from hearth.shared.home.worlds import world
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model import formulas
from hearth.shared.planning.model.domains import DID
from hearth.shared.planning.model.formulas import Atom, Exists, Formula, Not, all_of
from hearth.shared.planning.model.models import Model
from hearth.shared.planning.model.plans import Action


@dataclass
class GroundLiteral:
    """A literal, with the known things that each of its two terms may mean."""

    literal: Literal
    subjects: list[int]
    objects: list[int]


def ground(literal: Literal, beliefs: Beliefs, bindings: Bindings) -> GroundLiteral:
    subjects, objects = (resolve(x, beliefs, bindings) for x in (literal.subject, literal.object))
    return GroundLiteral(literal, subjects, objects)


def resolve(term: Term, beliefs: Beliefs, bindings: Bindings) -> list[int]:
    """The known things that a term may mean."""
    found: list[int] = []
    for choice in term:
        if isinstance(choice, int):
            found += [choice] * (choice in beliefs.things)
        elif choice == AGENT:
            found.append(beliefs.agent)
        elif is_role(choice):
            found += (x for x in bindings.get(choice, ()) if x in beliefs.things)
        else:
            found += _of_class_or_kind(choice, beliefs)
    return list(dict.fromkeys(found))


def _of_class_or_kind(name: str, beliefs: Beliefs) -> list[int]:
    """If the home has things of exactly that class, only they are meant."""
    things, lineage = beliefs.things, graph().lineage
    exact = [x for x, thing in things.items() if thing.type == name or thing.is_called(name)]
    kind, _, number = name.replace(" ", "_").rpartition("_")
    exact = exact or [x for x in things if str(x) == number and things[x].type == kind]  # mug_98
    return exact or [x for x in things if name in lineage(things[x].type) and x != beliefs.agent]


def expanded(
    literals: Iterable[Literal], roles: Mapping[str, Role], bindings: Bindings
) -> Iterator[Literal]:
    """Each literal, repeated for each thing of its `every` roles, as far as those are bound."""

    def each(term: Term) -> list[Term]:
        name = term[0] if len(term) == 1 else ""
        if is_role(name) and name in bindings and roles[name].quantity == "every":
            return [(x,) for x in bindings[name]]
        return [term]

    for literal in literals:
        for subject, place in product(each(literal.subject), each(literal.object)):
            yield replace(literal, subject=subject, object=place)


def states_asked(
    literals: Iterable[Literal], beliefs: Beliefs, bindings: Bindings
) -> set[tuple[int, str]]:
    """Each thing with a state that the literals ask for. `not on` asks for `off`."""
    return {
        (x, states().opposite(each.words[0]) if each.negated else each.words[0])
        for each in literals
        if each.name == "state"
        for x in resolve(each.subject, beliefs, bindings)
    }


# --- Literals as formulas


def condition(ground: GroundLiteral, model: Model, beliefs: Beliefs) -> Formula:
    """The formula of a literal. The facts that list its alternatives are added to the model."""
    literal = ground.literal
    subjects = [symbol(x, beliefs) for x in ground.subjects]
    if literal.name == DID:
        formula = _for_some(DID, literal.words, subjects, 1, model)
    elif literal.words == (AVAILABLE,):
        formula = all_of([])
    elif literal.name == "state" and literal.words[0] in (UNUSED, EMPTY):
        formula = _for_some("counts-as", subjects, literal.words, 1, model)
    else:
        rules = world(beliefs.world)
        predicate = (rules.relations | rules.goal_relations).get(literal.name, literal.name)
        seconds = literal.words or [symbol(x, beliefs) for x in ground.objects]
        if literal.name in SUBSTANCES:
            seconds = [*map(substance, literal.words)]
            seconds += (each for x in ground.objects for each in beliefs.things[x].contains)
        formula = _for_some(predicate, subjects, seconds, literal.count, model)
    return Not(formula) if literal.negated else formula


def symbol(x: int, beliefs: Beliefs) -> formulas.Term:
    """What a model calls a thing."""
    return AGENT if x == beliefs.agent else x


def _for_some(
    predicate: str,
    firsts: Sequence[formulas.Term],
    seconds: Sequence[formulas.Term],
    least: int,
    model: Model,
) -> Formula:
    """The predicate holds of at least so many of the firsts, each with any of the seconds."""

    def among(variable: str, choices: Sequence[formulas.Term]) -> Atom:
        name = f"choice {len(model.facts)}"
        model.facts[name] = [(name, choice) for choice in choices]
        return name, variable

    first = firsts[0] if len(firsts) == least == 1 else "?x"
    second = seconds[0] if len(seconds) == 1 else "?y"
    formula: Formula = (predicate, first, second)
    if second == "?y":
        formula = Exists(("?y",), all_of([among("?y", seconds), formula]))
    if first == "?x":
        formula = Exists(("?x",), all_of([among("?x", firsts), formula]), least)
    return formula


# --- What holds


def holding(
    literals: Sequence[GroundLiteral], beliefs: Beliefs, notes: Collection[Fact] = ()
) -> list[bool]:
    """Whether each of these literals holds now. None may be a `did`, which is about the past."""
    if not literals:
        return []
    things = {x for each in literals for x in (*each.subjects, *each.objects)}
    model = state_about(things, beliefs, notes)
    conditions = [condition(each, model, beliefs) for each in literals]
    return list(map(Replay(model).holds, conditions))


def witnesses(ground: GroundLiteral, beliefs: Beliefs) -> list[int]:
    """The subjects of which a literal is true, ignoring its count and its negation."""
    plain = replace(ground.literal, count=1, negated=False)
    truths = holding([GroundLiteral(plain, [x], ground.objects) for x in ground.subjects], beliefs)
    return [x for x, is_true in zip(ground.subjects, truths, strict=True) if is_true]


def unmet(
    literals: Sequence[Literal],
    beliefs: Beliefs,
    bindings: Bindings,
    notes: Collection[Fact] = (),
    history: Sequence[Action] = (),
) -> list[Literal]:
    """The literals that are false now, or for a `did`, false of the history."""
    left = without_done(literals, beliefs, bindings, history)
    present = [each for each in left if each.name != DID]
    truths = holding([ground(each, beliefs, bindings) for each in present], beliefs, notes)
    met = {each for each, is_true in zip(present, truths, strict=True) if is_true}
    forbidden = (each for each in left if each.forbids)
    met.update(each for each in forbidden if not _was_done(each, beliefs, bindings, history))
    return [each for each in left if each not in met]


def without_done(
    literals: Sequence[Literal], beliefs: Beliefs, bindings: Bindings, history: Sequence[Action]
) -> list[Literal]:
    """The literals, less each `did` that the history shows done in the order asked."""
    past = iter(history)
    return [
        each
        for each in literals
        if each.name != DID or each.negated or not _was_done(each, beliefs, bindings, past)
    ]


def _was_done(
    literal: Literal, beliefs: Beliefs, bindings: Bindings, actions: Iterable[Action]
) -> bool:
    things = set(resolve(literal.subject, beliefs, bindings))
    both = world(beliefs.world).done_to_both

    def objects(action: Action) -> tuple[int, ...]:
        return action.things if action.verb in both else action.things[:1]

    return any(
        action.verb in literal.words
        and (not literal.subject or things.intersection(objects(action)))
        for action in actions
    )
