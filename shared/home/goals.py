"""Goals, and their reader: `on(plate, table, 3)` in, a `Literal` out.

conditions.py turns a literal into the planner's formula.
"""

import re
import typing

from msgspec import Struct, field

from hearth.shared import limits
from hearth.shared.errors import BadInputError
from hearth.shared.home.time_constraints import Timing
from hearth.shared.planning.model import formulas
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import Formula, all_of, free_variables
from hearth.shared.planning.model.plans import Rule

AGENT = formulas.AGENT
RELATIONS = ("on", "inside", "close", "facing", "holds", "holds_lh", "holds_rh")
SUBSTANCES = ("contains", "covered")  # relations of a thing to a substance
COUNTED = ("on", "inside")

# States that no scene reports, which are worked out from those that it does.
AVAILABLE = "available"  # it is there to be used, and goes back afterwards
SPARE = "spare"  # in a role only: nobody has it, and it is where such a thing may be taken from
UNUSED = "unused"  # it is fit to serve in: not dirty, and with nothing in it or on it
EMPTY = "empty"  # of substances

# Where a rule that was said in words comes from, in place of a file.
TOLD = "the conversation"  # it lasts until it is forgotten or cancelled
REQUEST = "the request"  # it binds one task

# The terms of rules about giving, which kb/rules/giving.pddl defines.
GETS, MAY_GET, PREPARED = "gets", "may-get", "prepared"
SPEAKER, ANYONE = "speaker", "anyone"

# Alternatives, each an id, a class, `agent`, or the capitalised name of a role.
Term = tuple[int | str, ...]

_LITERAL = re.compile(r"(not\s+)?(\w+)\s*\(([^()]*)\)")
_NAME = re.compile(r"\w[\w'&.-]*( [\w'&.-]+)*")
_ROLE = re.compile(r"(?:(any|every) )?((?:\w+ )*?)(\S+)(?: (in|on|near|under) (\S+))?")


class Literal(Struct, frozen=True, omit_defaults=True):
    name: str  # `state`, `did`, or one of RELATIONS or SUBSTANCES
    subject: Term = ()
    object: Term = ()
    words: tuple[str, ...] = ()  # the state, the substances, or the verbs of a `did`
    count: int = 1
    negated: bool = False
    message: str = ""  # of a `did`: what is to be said to the person

    @property
    def forbids(self) -> bool:
        """It is a `not did`, which binds every step of a task."""
        return self.name == "did" and self.negated

    def __str__(self) -> str:
        parts = {"state": (self.subject, self.words), "did": (self.words, self.subject)}
        parts |= dict.fromkeys(SUBSTANCES, (self.subject, self.words or self.object))
        terms = parts.get(self.name, (self.subject, self.object))
        arguments = ["|".join(map(str, term)) for term in terms if term]
        if self.count != 1:
            arguments.append(str(self.count))
        return f"{'not ' * self.negated}{self.name}({', '.join(arguments)})"


class Role(Struct, frozen=True, omit_defaults=True):
    """A thing described by its kind, which the compiler finds in the home at hand.

    `one` is the same thing wherever the role is named, and not another `one` role's; `any` stands
    for all that fit as alternatives; `every` repeats its literals for each, and may be none.
    States and place are as first seen: `every dirty dish` still names the dishes once washed.
    """

    kinds: Term
    quantity: typing.Literal["one", "any", "every"] = "one"
    states: tuple[str, ...] = ()
    relation: str = ""  # `in`, `on`, `near` or `under`
    place: Term = ()  # kinds, ids or an earlier role

    def __str__(self) -> str:
        quantity = "" if self.quantity == "one" else self.quantity
        kinds, place = ("|".join(map(str, term)) for term in (self.kinds, self.place))
        return " ".join(filter(None, (quantity, *self.states, kinds, self.relation, place)))


class Goal(Struct, frozen=True, omit_defaults=True):
    """Each stage holds at some moment, in order. The last, which may be empty, holds at the end.

    A negated `did` binds the whole task, whichever stage it stands in.
    """

    stages: list[list[Literal]]
    roles: dict[str, Role] = {}
    activity: str = ""
    words: str = ""  # the goal as understood, for the user
    caveat: str = ""  # a step of the chore for which the simulator has no action
    # The rules that were said in words and bind this task. Format 2 had text under `rules`.
    rules: list[Constraint] = field(default_factory=list, name="constraints")
    recipients: tuple[str, ...] = (ANYONE,)  # whom it is done for: kinds of being, or SPEAKER
    avoided: tuple[str, ...] = ()  # kinds that are chosen for a role only if nothing else will do
    # If any, the goal only brings the last of these into view, and then the words are read again.
    looks: list[str] = []
    answer: str = ""  # to a question that was asked along with the request
    doubt: str = ""  # if a plan is found, the task ends with this question, and nothing is done
    timing: Timing | None = None
    # Chores that were asked for in no order: each one's first stage, and the one after its last.
    chores: list[tuple[int, int]] = []
    overrides_rules: bool = False  # it only makes things safe, so the owner's rules give way to it

    def literals(self) -> list[Literal]:
        return [literal for stage in self.stages for literal in stage]

    def task_type(self) -> str:
        """What memory files a task under: its activity, or else the predicates of its goal."""
        shapes = {
            "not " * each.negated
            + "/".join(each.words or [each.name])
            + ("*" if each.count > 1 else "")
            for each in self.literals()
        }
        return self.activity or "+".join(sorted(shapes))


def never(name: str, source: str, *conditions: Formula) -> Constraint:
    """The rule that no step may make all these conditions true, of any things."""
    condition = all_of(conditions)
    return Constraint(Rule(name, source, 0), tuple(map(str, free_variables(condition))), condition)


def is_role(choice: int | str) -> typing.TypeGuard[str]:
    return isinstance(choice, str) and choice[:1].isupper()


def parse_term(text: str) -> Term:
    choices = [choice.strip() for choice in text.split("|")]
    for choice in choices:
        if not _NAME.fullmatch(choice):
            raise BadInputError(f"{choice!r} is not an id or a class")
    return tuple(_number(choice) if choice.isdecimal() else choice for choice in choices)


def parse_literal(text: str) -> Literal:
    """Read `on(plate, kitchentable, 3)` and its like. Capitals are kept, for they mark roles."""
    if len(text) > limits.TEXT_CHARACTERS:
        raise BadInputError(f"a literal may have at most {limits.TEXT_CHARACTERS:,} characters")
    try:
        match = _LITERAL.fullmatch(text.strip())
        if not match:
            raise BadInputError("it should look like on(apple, table)")
        return _literal(
            match[2], [parse_term(part) for part in match[3].split(",")], bool(match[1])
        )
    except BadInputError as error:
        raise BadInputError(f"can't read the literal {text!r}: {error}") from None


def parse_goal(literals: list[str]) -> Goal:
    """A user's explicit goal, whose names are all classes."""
    if len(literals) > limits.GOAL_LITERALS:
        raise BadInputError(f"a goal may have at most {limits.GOAL_LITERALS} literals")
    parsed = (parse_literal(text.lower()) for text in literals)
    return Goal([[literal for literal in parsed if literal.count]])  # a count of 0 asks nothing


def parse_role(text: str) -> Role:
    """Read `[any|every] [state...] kind[|kind] [in|on|near|under place]`."""
    match = _ROLE.fullmatch(" ".join(text.split()))
    if not match:
        raise BadInputError(f"{text!r} should look like 'every dirty dish in kitchen'")
    quantity, states, kinds, relation, place = match.groups()
    return Role(
        parse_term(kinds),
        typing.cast(typing.Literal["one", "any", "every"], quantity or "one"),
        tuple(states.split()),
        relation or "",
        parse_term(place) if place else (),
    )


def _literal(name: str, terms: list[Term], negated: bool) -> Literal:
    match name, terms:
        case "state", [thing, (str(state),)]:
            return Literal(name, thing, words=(state,), negated=negated)
        case _, [thing, (packet,)] if name in SUBSTANCES and is_role(packet):  # what is in that
            return Literal(name, thing, (packet,), negated=negated)
        case _, [thing, substances] if name in SUBSTANCES:
            return Literal(name, thing, words=tuple(map(str, substances)), negated=negated)
        case "did", [verbs, *things] if len(things) < 2:
            thing = things[0] if things else ()
            return Literal(name, thing, words=tuple(map(str, verbs)), negated=negated)
        case _, [subject, place] if name in RELATIONS:
            return Literal(name, subject, place, negated=negated)
        case _, [subject, place, (int(count),)] if name in COUNTED and (count or not negated):
            return Literal(name, subject, place, count=count, negated=negated)
    if name not in (*RELATIONS, *SUBSTANCES, "state", "did"):
        raise BadInputError(
            f"{name} is not one of state, did, {', '.join((*RELATIONS, *SUBSTANCES))}"
        )
    forms = {"state": "a thing and one state", "did": "verbs and at most one thing"}
    forms |= dict.fromkeys(SUBSTANCES, "a thing and a substance")
    count_form = ", and perhaps a count" if name in COUNTED else ""
    raise BadInputError(f"{name} takes {forms.get(name, 'two things')}{count_form}")


def _number(digits: str) -> int:
    if int(digits) > limits.LARGEST_ID:
        raise BadInputError(f"a number may be at most {limits.LARGEST_ID:,}")
    return int(digits)
