"""Extends a domain for one agent to a team.

A domain speaks of one `agent`, who is the team's first member. Each other member gets a copy of
every schema and predicate that depends on the agent: `walk@1` is char1's walk, and `near@1` is what
char1 can reach.
"""

import dataclasses
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from hearth.shared.planning.model.actors import name_for_actor, split_actor
from hearth.shared.planning.model.domains import Constraint, Domain
from hearth.shared.planning.model.formulas import AGENT, Atom, Term

T = TypeVar("T")


class Team(Struct, frozen=True, omit_defaults=True):
    members: tuple[Term, ...]  # `agent`, and then the others' ids
    grip: str = ""  # the predicate for holding a thing, which nobody else can then take
    personal: tuple[str, ...] = ()  # predicates about the agent that don't name it
    walks: tuple[str, ...] = ()  # actions that touch nothing
    when_stopped: tuple[str, ...] = ()  # the actions that a stopped member can still do
    stopped: tuple[int, ...] = ()
    # Members who take no step in this model, and whose habits it ignores.
    idle: tuple[int, ...] = ()

    @property
    def working(self) -> list[int]:
        return [actor for actor in range(len(self.members)) if actor not in self.stopped]

    def only(self, actor: int) -> "Team":
        """The same team with everyone idle but one."""
        return replace(self, idle=tuple(each for each in self.working if each != actor))

    def whose(self, fact: Atom) -> int | None:
        """The actor that a fact is about, if any."""
        name, actor = split_actor(str(fact[0]))
        if name in self.personal:
            return actor
        return self.members.index(fact[1]) if fact[1:] and fact[1] in self.members else None

    def can(self, actor: int, verb: str) -> bool:
        return actor not in self.idle and (actor not in self.stopped or verb in self.when_stopped)


def for_team(domain: Domain, team: Team | None) -> Domain:
    return domain if team is None else _joint(domain, team)


def for_each(rules: Iterable[Constraint], domain: Domain, team: Team) -> list[Constraint]:
    """Copy rules about the agent for every member of the team."""
    copiers = [_copier(domain, team, actor) for actor in range(len(team.members))]
    return list(dict.fromkeys(copy(rule) for rule in rules for copy in copiers))


@lru_cache(maxsize=32)
def _joint(domain: Domain, team: Team) -> Domain:
    joint = dataclasses.replace(
        domain,
        arities=domain.arities.copy(),
        definitions={},
        schemas={},
        rules=[],
        habits=[],
        invariants=[],
        axioms=[],
    )
    for actor in range(len(team.members)):
        own = _copy(domain, replace(team, stopped=(), idle=()), actor)
        joint.arities |= own.arities
        joint.definitions |= own.definitions
        for name, schema in own.schemas.items():
            if schema.event or team.can(actor, split_actor(name)[0]):
                joint.schemas[name] = schema
        joint.rules += own.rules
        joint.habits += () if actor in team.idle else own.habits
        joint.invariants += own.invariants
        joint.axioms += own.axioms
    for constraints in (joint.rules, joint.habits, joint.invariants, joint.axioms):
        constraints[:] = dict.fromkeys(constraints)
    return joint


@lru_cache(maxsize=32)
def _copy(domain: Domain, team: Team, actor: int) -> Domain:
    """The domain from one actor's point of view."""
    if not actor:
        return domain
    copy, personal = _copier(domain, team, actor), _personal(domain, team.personal)
    schemas = {}
    for name, schema in domain.schemas.items():
        if (own := copy(schema)) != schema or not schema.event:
            schemas[name_for_actor(name, actor)] = replace(own, name=name_for_actor(name, actor))
    return Domain(
        arities={
            name_for_actor(name, actor): n for name, n in domain.arities.items() if name in personal
        },
        definitions={
            name_for_actor(name, actor): copy(definition)
            for name, definition in domain.definitions.items()
            if name in personal
        },
        schemas=schemas,
        rules=[*map(copy, domain.rules)],
        habits=[*map(copy, domain.habits)],
        invariants=[*map(copy, domain.invariants)],
        axioms=[*map(copy, domain.axioms)],
    )


@lru_cache(maxsize=8)
def _personal(domain: Domain, declared: tuple[str, ...]) -> frozenset[str]:
    """What each member needs a copy of: these, and predicates derived from them or the agent."""
    found = set(declared)
    found.update(
        name for name, each in domain.definitions.items() if _substituted({}, 0, each) != each
    )
    return frozenset(found | {name for name, below in domain.dependencies.items() if below & found})


def _copier(domain: Domain, team: Team, actor: int) -> Callable[[T], T]:
    names = {name: name_for_actor(name, actor) for name in _personal(domain, team.personal)}
    return partial(_substituted, names, team.members[actor])


def _substituted(predicates: dict[str, str], member: Term, part: Any) -> Any:
    """Any part of a domain, with a member in the agent's place and that member's predicates."""
    substituted = partial(_substituted, predicates, member)
    if isinstance(part, Struct):
        return type(part)(*map(substituted, astuple(part)))
    if not (isinstance(part, tuple) and part):
        return part
    if not isinstance(part[0], str):
        return tuple(map(substituted, part))
    terms = (member if term == AGENT else substituted(term) for term in part[1:])
    return predicates.get(part[0], part[0]), *terms
