"""Reads the files of a PDDL domain into a `Domain`."""

from functools import lru_cache

from msgspec.structs import replace

from hearth.shared.planning.model.definedness import with_definedness
from hearth.shared.planning.model.domains import (
    DID,
    LACKS,
    Constraint,
    Definition,
    Domain,
    Duration,
    Effect,
    Schema,
    Update,
)
from hearth.shared.planning.model.durative import with_snap_actions
from hearth.shared.planning.model.formulas import (
    AGENT,
    ALWAYS,
    ANYTHING,
    EQUAL,
    Not,
    Term,
    all_of,
    any_of,
    renamed,
    signed_atoms,
)
from hearth.shared.planning.model.models import Text
from hearth.shared.planning.model.plans import Rule
from hearth.shared.planning.pddl.conditions import Reader, keyed, non_negative, predicate, unknown
from hearth.shared.planning.pddl.durative import read_durative
from hearth.shared.planning.pddl.expressions import Expression, Item, sections

DEEDS = ":deeds"  # with this requirement, `did` says which action was just done
ACTION_KEYS = (
    ":parameters",
    ":precondition",
    ":effect",
    ":usually",
    ":words",
    ":like",
    ":cost",
    ":duration",
)
NOT_INHERITED = (":cost", ":duration")  # by an action that is `:like` another
# In the order in which they are read, whatever their order in the files.
SECTIONS = (
    *(":requirements", ":types", ":constants", ":predicates", ":functions", ":derived"),
    *(":action", ":durative-action", ":event", ":never", ":habit", ":invariant", ":trust", ":lift"),
)


@lru_cache(maxsize=16)
def read_domain(texts: tuple[Text, ...]) -> Domain:
    """An action in a later file replaces one of the same name in an earlier."""
    found = [section for text in texts for section in sections(text, "domain")]
    for section in found:
        if section.head not in SECTIONS:
            unknown(section, section.head, "part of a domain", SECTIONS)
    domain, actions = Domain(), dict[str, dict[str, Item]]()
    derived = [section for section in found if section.head == ":derived"]
    for head in (section.bracket(section.arguments(2)[0]) for section in derived):
        # A derived predicate need not be declared.
        domain.arities[head.head] = len(list(head.typed(1)))
    for section in sorted(found, key=lambda section: SECTIONS.index(section.head)):
        _read_section(section, domain, actions)
    _check_recursion(domain, derived)
    domain = with_definedness(domain) if domain.functions else domain
    domain = with_snap_actions(domain) if domain.duratives else domain
    if DEEDS in domain.requirements:
        domain.schemas = {name: _as_deed(schema) for name, schema in domain.schemas.items()}
    return domain


def _read_section(section: Expression, domain: Domain, actions: dict[str, dict[str, Item]]) -> None:
    reader = Reader(domain)
    match section.head:
        case ":requirements":
            domain.requirements.update(map(section.word, section[1:]))
        case ":types":
            for name, parents in section.typed(1):
                domain.supertypes.setdefault(name, set()).update(parents)
                for parent in parents:
                    domain.supertypes.setdefault(parent, {ANYTHING})
        case ":constants":
            for name, types in section.typed(1):
                reader.check_types(section, types)
                domain.constants.setdefault(name, set()).update(types)
        case ":predicates":
            for declared in map(section.bracket, section[1:]):
                domain.arities[declared.head] = _arity(declared, reader)
        case ":functions":
            for item in section[1:]:
                if isinstance(item, Expression):
                    domain.functions[item.head] = _arity(item, reader)
                elif item not in ("-", "number", "-number"):
                    section.fail(f"functions to objects are not supported: '{item}'", item)
        case ":derived":
            _define(section, domain, reader)
        case ":action" | ":event":
            schema = _schema(section, reader, actions)
            if schema.duration and DEEDS not in domain.requirements:
                section.fail("only a ':durative-action' has a ':duration'", ":duration")
            earlier = domain.schemas.get(schema.name)
            if (
                earlier
                and ":like" not in section
                and earlier.source.rpartition(":")[0] == section.text.name
            ):
                section.fail(f"the action '{schema.name}' is defined twice")
            domain.schemas[schema.name] = schema
        case ":durative-action":
            durative = read_durative(section, reader)
            if durative.start.name in domain.schemas | domain.duratives:
                section.fail(f"the action '{durative.start.name}' is defined twice")
            domain.duratives[durative.start.name] = durative
        case ":never":
            domain.rules.append(_constraint(section, reader))
        case ":habit":
            domain.habits.append(_constraint(section, reader))
        case ":invariant":
            domain.invariants.append(_constraint(section, reader))
        case ":trust":
            domain.axioms.append(_constraint(section, reader))
        case ":lift":
            name = section.word(section.arguments(1)[0]).strip('"')
            if name not in (names := [each.rule.text for each in domain.rules + domain.habits]):
                unknown(section, name, "rule or habit", names)
            domain.rules = [each for each in domain.rules if each.rule.text != name]
            domain.habits = [each for each in domain.habits if each.rule.text != name]


def _arity(declared: Expression, reader: Reader) -> int:
    if not declared.head:
        declared.fail("a name should follow this bracket")
    typed = list(declared.typed(1))
    reader.check_types(declared, [name for _, types in typed for name in types])
    return len(typed)


def _define(section: Expression, domain: Domain, reader: Reader) -> None:
    head, body = map(section.bracket, section.arguments(2))
    variables, typing, scope = reader.variables(head, {}, start=1)
    if domain.arities[head.head] != len(variables):
        head.fail(f"'{head.head}' is declared with {domain.arities[head.head]} arguments")
    # All rules for one predicate share these variables, which no file can write.
    names = tuple(f"? {place}" for place in range(len(variables)))
    renaming: dict[Term, Term] = dict(zip(variables, names, strict=True))
    way = renamed(all_of([typing, reader.condition(body, scope)]), renaming)
    if earlier := domain.definitions.get(predicate(head.head)):
        way = any_of([earlier.body, way])
    domain.definitions[predicate(head.head)] = Definition(names, way, section.source)


def _check_recursion(domain: Domain, derived: list[Expression]) -> None:
    for section in derived:
        name = predicate(section.bracket(section[1]).head)
        cycle = domain.cycles.get(name)
        for atom, positive in signed_atoms(domain.definitions[name].body) if cycle else ():
            if not positive and domain.cycles.get(str(atom[0])) == cycle:
                section.fail(f"'{name}' is derived from its own negation, by way of '{atom[0]}'")


def _schema(section: Expression, reader: Reader, earlier: dict[str, dict[str, Item]]) -> Schema:
    """With `:like`, an action inherits another's parts, and adds to its condition and effect."""
    name = section.word(section[1] if section[1:] else section, "the action's name")
    parts = dict(keyed(section, ACTION_KEYS))
    if ":like" in parts:
        if (like := section.word(parts[":like"])) not in earlier:
            unknown(section, like, "action", earlier)
        for key in parts.keys() & earlier[like].keys() & {":precondition", ":effect"}:
            both = Expression(section.text, section.line)
            both += ["and", earlier[like][key], parts[key]]
            parts[key] = both
        parts = {
            k: x for k, x in earlier[like].items() if k not in NOT_INHERITED or like == name
        } | parts
    earlier[name] = parts
    if section.head == ":event" and ":words" not in parts:
        section.fail("the events of PDDL+ are not supported: ':event'")

    def bracket(key: str) -> Expression:
        return section.bracket(parts.get(key, Expression(section.text, section.line)))

    parameters, typing, scope = reader.variables(bracket(":parameters"), {})
    outcomes = list(reader.effects(bracket(":effect"), scope))
    if ":cost" in parts:
        outcomes.append(non_negative(section, parts[":cost"]))
    seconds = non_negative(section, parts[":duration"]) if ":duration" in parts else None
    words = section.word(parts.get(":words", "")).strip('"').replace("{", "{{").replace("}", "}}")
    for place, parameter in sorted(enumerate(parameters), key=lambda each: -len(each[1])):
        words = words.replace(parameter, f"{{{place}}}")
    return Schema(
        name,
        parameters,
        all_of([typing, reader.condition(bracket(":precondition"), scope)]),
        tuple(each for each in outcomes if isinstance(each, Effect)),
        tuple(each for each in outcomes if not isinstance(each, Effect | Update)),
        reader.condition(bracket(":usually"), scope),
        section.head == ":event",
        words,
        section.source,
        tuple(each for each in outcomes if isinstance(each, Update)),
        None if seconds is None else Duration(seconds, seconds),
    )


def _constraint(section: Expression, reader: Reader) -> Constraint:
    name, declared, body = section.arguments(3)
    variables, typing, scope = reader.variables(section.bracket(declared), {})
    condition = all_of([typing, reader.condition(section.bracket(body), scope)])
    rule = Rule(section.word(name).strip('"'), section.text.name, section.line)
    return Constraint(rule, variables, condition)


def _as_deed(schema: Schema) -> Schema:
    """Make an action record that it was done, for goals and rules, and let a robot lack it."""
    if schema.event:
        return schema
    deed = DID, schema.name, schema.parameters[0] if schema.parameters else AGENT
    past = Effect((DID, "? verb", "? x"), False, ("? verb", "? x"), ALWAYS, incidental=True)
    not_oneself = (Not((EQUAL, parameter, AGENT)) for parameter in schema.parameters)
    return replace(
        schema,
        precondition=all_of([Not((LACKS, schema.name)), schema.precondition, *not_oneself]),
        costs=schema.costs or (1,),
        effects=(*schema.effects, past, Effect(deed)),
    )
