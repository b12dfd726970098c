"""Rules in, and out come the rooms that they keep the agent out of, and those that lie beyond."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.house_rules import INSTANCE
from hearth.shared.home.kinds import graph, traits
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import (
    AGENT,
    ANYTHING,
    EQUAL,
    IS,
    And,
    Atom,
    Formula,
    Or,
    conjuncts,
)
from hearth.shared.planning.model.plans import Rule

BARRED = "barred"


def barring(
    rules: Sequence[Constraint], beliefs: Beliefs, facts: dict[str, list[Atom]]
) -> list[Constraint]:
    """Adds the facts by which a route avoids those rooms.

    Gives the rules against walking to anything in them, so that a refusal can name its cause.
    """
    here = beliefs.room_of(beliefs.agent)
    named = {room: rule for room, rule in _forbidden(rules, beliefs, facts) if room != here}
    if not named or here is None:
        return []
    beyond = _reached(here, (), beliefs) - _reached(here, named, beliefs)
    causes = {
        room: rule
        for barred, rule in named.items()
        for room in _reached(barred, (here,), beliefs) & beyond
    }
    doors, found = beliefs.links.get("between", {}), []
    for room, rule in sorted((causes | named).items()):
        name = f"{INSTANCE} in {room}"
        there = (x for x in beliefs.things if beliefs.room_of(x) == room and x not in doors)
        facts[name] = [(name, x) for x in there]
        facts.setdefault(BARRED, []).append((BARRED, room))
        found.append(Constraint(rule, ("?x",), And(((name, "?x"), ("close", AGENT, "?x")))))
        found.append(Constraint(rule, (), ("stands", AGENT, room)))
    return found


def _forbidden(
    rules: Sequence[Constraint], beliefs: Beliefs, facts: Mapping[str, list[Atom]]
) -> Iterator[tuple[int, Rule]]:
    """Each room of which a rule says no more than that the agent is never in it."""

    def fits(test: Formula, room: int) -> bool:
        match test:
            case Or(parts, 1):
                return any(fits(part, room) for part in parts)
            case (name, _, kind) if name == IS:
                return kind in (ANYTHING, *traits(beliefs.things[room], graph()))
            case (name, _, other) if name == EQUAL:
                return other == room
            case (str(name), _):
                return (name, room) in facts.get(name, ())
        return False

    for each in (rule for rule in rules if len(rule.variables) == 1):
        parts = conjuncts(each.condition)
        entries = [(name, AGENT, *each.variables) for name in ("in", "room", "stands")]
        if len(tests := [part for part in parts if part not in entries]) < len(parts):
            rooms = filter(beliefs.is_room, beliefs.things)
            yield from ((x, each.rule) for x in rooms if all(fits(test, x) for test in tests))


def _reached(start: int, avoided: Collection[int], beliefs: Beliefs) -> set[int]:
    """The rooms to which doors lead from one, without entering any that is avoided."""
    found = [start]
    for room in found:
        for sides in beliefs.links.get("between", {}).values():
            if room in sides:
                found += (x for x in sides if x not in found and x not in avoided)
    return set(found)
