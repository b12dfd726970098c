"""Attempts at actions go in, and learned preconditions and effects come out, for tasks to use."""

import hashlib

from msgspec.structs import replace

from hearth.services.memory import rule_induction
from hearth.services.memory.rule_induction import Example, SchemaChange
from hearth.services.memory.rule_store import PDDL, Rulebook
from hearth.shared.home.beliefs import Beliefs, unpack
from hearth.shared.home.learned_rules import Amendment, Attempt
from hearth.shared.home.situations import situation
from hearth.shared.home.worlds import Names, domain_of, world
from hearth.shared.planning.explanation.phrases import phrase
from hearth.shared.planning.grounding.replay import Replay
from hearth.shared.planning.model.domains import Domain, Schema
from hearth.shared.planning.model.formulas import IS, Atom, Term, substitute
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.runtime.bus.messages import Case

MOST_SET_ASIDE = 8  # after this many rules have left a task with no plan, it uses none


def domain_name(beliefs: Beliefs) -> str:
    """What rules are stored under: a world's name, or a hash of the domain that a task brought."""
    if world(beliefs.world).domain:
        return beliefs.world
    text = domain_of(beliefs)[0]
    return f"{PDDL}{hashlib.blake2s(text.content.encode(), digest_size=3).hexdigest()}"


def learn(task: str, attempts: list[Attempt], book: Rulebook) -> None:
    for attempt in attempts:
        _learn(task, attempt, book)


def _learn(task: str, attempt: Attempt, book: Rulebook) -> None:
    before, verb = unpack(attempt.before), attempt.action.verb
    name, domain = domain_name(before), _domain(before)
    if verb not in domain.schemas:
        return
    if book.add(attempt.key, name, verb, replace(_evidence(attempt), task=task)):
        evidence = book.evidence(name, verb)
        changes = rule_induction.viable(domain, verb, evidence)
        flukes = book.count_flukes(name, verb, changes)
        if changes:
            established = [each for each in changes if each.is_established(evidence, flukes)]
            chosen = rule_induction.smallest(domain, verb, established, evidence)
            book.watch(name, verb, [_amendment(each, verb, before) for each in chosen])
        else:  # nothing in the model's terms tells the refusals from the successes
            book.forget(name, verb)


def advise(case: Case, beliefs: Beliefs, book: Rulebook) -> None:
    """Give a task the established rules, or else the likeliest that it hasn't set aside.

    A rule that isn't yet established is given only to a task that would otherwise give up.
    """
    name = domain_name(beliefs)
    watched = book.watched(name)
    tried = {*case.advice.amendments, *case.strategy.set_aside}
    case.advice.watched, case.advice.amendments = list(watched), []
    if not watched or case.strategy.overriding or len(case.strategy.set_aside) >= MOST_SET_ASIDE:
        return
    domain = _domain(beliefs)
    for verb in sorted(watched.keys() & domain.schemas.keys()):  # its files may have changed
        expressible = {_written(atom) for atom in rule_induction.vocabulary(domain, verb)}
        expressible |= {f"(not {literal})" for literal in expressible}
        rules = watched[verb]
        is_stuck = any(action.verb == verb for action in case.progress.banned)
        is_stuck |= any(rule.verb == verb for rule in tried.difference(rules))
        if is_stuck or any(
            r in case.strategy.set_aside or r.literal not in expressible for r in rules
        ):
            evidence = book.evidence(name, verb)
            changes = rule_induction.viable(domain, verb, evidence)
            changes = [
                c for c in changes if _amendment(c, verb, beliefs) not in case.strategy.set_aside
            ]
            chosen = rule_induction.smallest(domain, verb, changes, evidence)
            rules = [_amendment(each, verb, beliefs) for each in chosen]
        case.advice.amendments += rules
        if not tried.issuperset(rules):  # with a new rule, a refused action is worth another try
            case.progress.banned = [
                action for action in case.progress.banned if action.verb != verb
            ]


def _domain(beliefs: Beliefs) -> Domain:
    return read_domain(domain_of(beliefs))


def _evidence(attempt: Attempt) -> Example:
    before, after = unpack(attempt.before), unpack(attempt.after)
    model, domain = situation(before, attempt.notes), _domain(before)
    action, verb = model.atom(attempt.action), attempt.action.verb
    binding: dict[Term, Term] = dict(zip(domain.schemas[verb].parameters, action[1:], strict=True))
    atoms = rule_induction.vocabulary(domain, verb)

    def true_in(replay: Replay) -> frozenset[Atom]:
        return frozenset(atom for atom in atoms if replay.holds(substitute(atom, binding)))

    replay = Replay(model)
    words, was = world(before.world).words(attempt.action, Names(before)), true_in(replay)
    if attempt.refused or replay.unmet(action):
        return Example(words, attempt.refused, was)
    replay.do(action)
    now = true_in(Replay(situation(after, attempt.notes)))
    unexpected = (was ^ now) & (true_in(replay) ^ now)
    sees_all = world(before.world).observations == "facts"  # or else only states can be trusted
    seen = (
        a for a in unexpected if a[0] == "state" or (sees_all and a[0] not in domain.definitions)
    )
    return Example(words, False, was, now, frozenset(seen))


def _amendment(change: SchemaChange, verb: str, beliefs: Beliefs) -> Amendment:
    literal = _written(change.atom) if change.true else f"(not {_written(change.atom)})"
    schema = _domain(beliefs).schemas[verb]
    if world(beliefs.world).has_kinds:
        deed, condition = _in_english(change, schema)
    else:
        deed, condition = f"({' '.join([verb, *schema.parameters])})", f"{literal} holds"
    joint = (
        "to {}, it must be that {}"
        if change.part == "precondition"
        else "to {} makes it so that {}"
    )
    return Amendment(verb, change.part, literal, joint.format(deed, condition))


def _in_english(change: SchemaChange, schema: Schema) -> tuple[str, str]:
    numbers: dict[Term, Term] = {name: at for at, name in enumerate(schema.parameters)}
    first, *others = ["a thing", *["another"] * len(numbers)]
    deed = schema.words.format(first, *others) or schema.name
    names = dict(enumerate(["the thing", *["the other"] * len(numbers)]))
    return deed, phrase(substitute(change.atom, numbers), names, change.true)


def _written(atom: Atom) -> str:
    """An atom in PDDL. The reader turns `(can ?x eatable)` into a type, so that is undone."""
    if atom[0] == IS and " " in str(atom[2]):
        predicate, word = str(atom[2]).split(" ", 1)
        return f"({predicate} {atom[1]} {word})"
    return f"({' '.join(str(term).strip() for term in atom)})"
