"""Whether facts and literals hold in what the agent believes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from hearth.shared.home.beliefs import HANDS, Beliefs, Fact
from hearth.shared.home.goals import AGENT, Literal, Role, Term, is_role
from hearth.shared.home.kinds import graph
from hearth.shared.planning.model.plans import Action

Cast = Mapping[str, Sequence[int]]


def holds(fact: Fact, beliefs: Beliefs, notes: Collection[Fact] = ()) -> bool:
    name, first, second = (beliefs.agent if part == AGENT else part for part in fact)
    if not isinstance(first, int) or first not in beliefs.things:
        return False
    if name == "state":
        return second in beliefs.things[first].states or fact in notes
    return any(second in beliefs.targets(relation, first) for relation in relations(str(name)))


def relations(name: str) -> tuple[str, ...]:
    return HANDS if name == "holds" else (name,)


def resolve(term: Term, beliefs: Beliefs, cast: Cast) -> list[int]:
    """The known things that a term may mean."""
    found: list[int] = []
    for choice in term:
        if isinstance(choice, int):
            found += [choice] * (choice in beliefs.things)
        elif choice == AGENT:
            found.append(beliefs.agent)
        elif is_role(choice):
            found += (x for x in cast.get(choice, ()) if x in beliefs.things)
        else:
            found += _of_class_or_kind(choice, beliefs)
    return list(dict.fromkeys(found))


def _of_class_or_kind(name: str, beliefs: Beliefs) -> list[int]:
    """Where the home has things of that very class, they alone are meant."""
    things, lineage = beliefs.things, graph().lineage
    exact = [x for x, thing in things.items() if thing.type == name]
    return exact or [x for x in things if name in lineage(things[x].type) and x != beliefs.agent]


def spelled_out(literal: Literal, roles: Mapping[str, Role], cast: Cast) -> Iterator[Literal]:
    """A literal once for each thing of its `every` roles, as far as those are cast."""

    def each(term: Term) -> list[Term]:
        name = term[0] if len(term) == 1 else ""
        if is_role(name) and name in cast and roles[name].quantity == "every":
            return [(x,) for x in cast[name]]
        return [term]

    for subject, place in product(each(literal.subject), each(literal.object)):
        yield replace(literal, subject=subject, object=place)


def witnesses(
    literal: Literal,
    subjects: Sequence[int],
    objects: Collection[int],
    beliefs: Beliefs,
    notes: Collection[Fact],
) -> list[int]:
    """The subjects of which a literal other than `did` is true, its negation aside."""
    if literal.name == "state":
        return [x for x in subjects if holds(("state", x, literal.words[0]), beliefs, notes)]
    links = relations(literal.name)
    return [x for x in subjects if any(y in objects for r in links for y in beliefs.targets(r, x))]


def deeds_left(
    literals: Sequence[Literal], beliefs: Beliefs, cast: Cast, history: Sequence[Action]
) -> list[Literal]:
    """The literals, less each `did` that history shows done in its turn."""
    left, past = [], iter(history)
    for literal in literals:
        if literal.name != "did" or literal.negated or not _did(literal, beliefs, cast, past):
            left.append(literal)
    return left


def unmet(
    literals: Sequence[Literal],
    beliefs: Beliefs,
    cast: Cast,
    notes: Collection[Fact],
    history: Sequence[Action],
) -> list[Literal]:
    """The literals that are false now."""

    def is_true(literal: Literal) -> bool:
        if literal.name == "did":
            return literal.negated and _did(literal, beliefs, cast, history)
        subjects, objects = (resolve(t, beliefs, cast) for t in (literal.subject, literal.object))
        return len(witnesses(literal, subjects, set(objects), beliefs, notes)) >= literal.count

    left = deeds_left(literals, beliefs, cast, history)
    return [literal for literal in left if is_true(literal) == literal.negated]


def _did(literal: Literal, beliefs: Beliefs, cast: Cast, actions: Iterable[Action]) -> bool:
    things = set(resolve(literal.subject, beliefs, cast))
    return any(
        action.verb in literal.words and (not literal.subject or things & set(action.things[:1]))
        for action in actions
    )
