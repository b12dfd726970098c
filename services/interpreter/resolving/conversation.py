"""The state of a conversation after each task, and replies to Hearth's questions.

The state is stored in `conversations.sqlite` under the task's key, so any replica can go on from
it.
"""

import re
from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Clause, Description, MisfitError, Place, Question
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.resolving.choice import which
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Group, Referent, things_of
from hearth.services.interpreter.told import Told
from hearth.shared.home.goals import AGENT, Goal, Literal
from hearth.shared.home.upgrades import upgrade_rules
from hearth.shared.runtime import store
from hearth.shared.runtime.bus.messages import Result

KEPT = 100_000  # turns that are stored; older ones can't be followed up
MOST_STEPS = 8  # that an account of a task lists
_SCHEMA = "CREATE TABLE turns (number INTEGER PRIMARY KEY, task TEXT UNIQUE, body BLOB)"
STORE = "conversations", 2, _SCHEMA, (partial(upgrade_rules, table="turns"),)


class LastRequest(Struct, omit_defaults=True):
    """The latest request that led to a goal, kept for "what did you do?", "undo" and "again"."""

    task: str
    said: str
    clauses: tuple[Clause, ...]
    before: list[Literal]  # the places and states that undoing it restores
    result: Result | None = None

    def account(self, asked: str) -> str:
        """Says what was done, or why it was done if `asked` is `why`."""
        if self.result is None or self.result.dry_run:
            return "I have done nothing of that."
        if self.result.reason:
            return f"I couldn't do that: {self.result.reason}."
        if asked == "why":
            return f'You said "{self.said}", which I took to mean: {self.result.understood}.'
        steps = [s for s in self.result.words if not s.startswith("walk")] or self.result.words
        more = f", and {len(steps) - MOST_STEPS} more" if len(steps) > MOST_STEPS else ""
        return f"My steps were: {', '.join(steps[:MOST_STEPS]) or 'none'}{more}."


class Conversation(Struct, omit_defaults=True):
    """What a later turn may refer to."""

    clauses: tuple[Clause, ...] = ()  # of the last request or question
    focus: list[Group] = []  # what a pronoun may refer to, the latest first
    asked: Question | None = None  # Hearth's question, if it is waiting for a reply
    focus_when_asked: list[Group] = []  # for the pronouns of the words that wait for that reply
    deed: LastRequest | None = None
    origins: dict[int, tuple[str, int]] = {}  # where things were before they were moved
    told: list[Told] = []  # what was told in a scene; the lasting home's is in its own store
    numbering: str = ""  # of the home whose ids these are
    just_told: list[str] = []  # what the previous turn told, for "forget that rule"


def stored(task: str) -> Conversation:
    query = "SELECT body FROM turns WHERE task = ?"
    row = store.kept_open(*STORE).execute(query, (task,)).fetchone()
    return msgspec.msgpack.decode(row[0], type=Conversation) if row else Conversation()


def resume(earlier: Result | None, home: Home) -> Conversation:
    """The conversation as the earlier task left it, brought up to date with that task's result."""
    past = stored(earlier.task) if earlier else Conversation()
    if past.numbering not in ("", home.beliefs.numbering):  # its ids are another home's
        past = Conversation(told=past.told, just_told=past.just_told)
    past.numbering = home.beliefs.numbering
    if past.asked and home.fully_seen and past.asked.choices.keys() - home.things.keys():
        past.asked = None
    if past.asked and past.asked.is_doubt and not (earlier and earlier.question):
        past.asked = None  # no plan was found, so it was never asked
    past.origins = {
        x: at for x, at in past.origins.items() if at[1] in home.things or not home.fully_seen
    }
    if earlier and past.deed and past.deed.task == earlier.task:
        steps = " ".join([] if earlier.dry_run else earlier.steps)
        named = home.things.keys() & map(int, re.findall(r"\((\d+)\)", steps))
        past.deed.result = earlier
        past.deed.before = [
            x for x in past.deed.before if named & {*x.subject, *x.object[: x.name == "holds"]}
        ]
        placed = (each for each in past.deed.before if each.name in ("on", "inside"))
        placements = {int(x.subject[0]): (x.name, int(x.object[0])) for x in placed}
        moved = (
            x for x in placements.keys() & home.things.keys() if home.place_of(x) != placements[x]
        )
        past.origins |= {x: placements[x] for x in moved}

        def played(role: Referent) -> Referent:
            """A role is replaced by the things of its kind that the steps acted on."""
            players = (x for x in home.of_kinds(role.description.kinds) if x in named)
            return Referent(role.description, tuple(players)) if role.role else role

        past.focus = [tuple(map(played, group)) for group in past.focus]
    past.focus, past.focus_when_asked = (
        [group for group in groups if home.things.keys() >= {*things_of(group)}]
        for groups in (past.focus, past.focus_when_asked)
    )
    return past


def save(task: str, conversation: Conversation) -> None:
    with store.kept_open(*STORE) as db:
        row = task, msgspec.msgpack.encode(conversation)
        db.execute("INSERT OR REPLACE INTO turns (task, body) VALUES (?, ?)", row)
        db.execute("DELETE FROM turns WHERE number <= last_insert_rowid() - ?", (KEPT,))


def facts_to_restore(goal: Goal, home: Home) -> list[Literal]:
    """The places and states of the things that a goal may change, so that it can be undone."""
    named = {x for each in goal.literals() for x in each.subject + each.object}
    named |= {kind for role in goal.roles.values() for kind in role.kinds}
    facts = []
    for x in sorted({*home.of_kinds(named), *(x for x in home.things if x in named)}):
        if x in home.beliefs.held():
            facts.append(Literal("holds", (AGENT,), (x,)))
        elif home.is_a(x, PORTABLE) and (place := home.place_of(x)):
            facts.append(Literal(place[0], (x,), (place[1],)))
        facts += (
            Literal("state", (x,), words=(s,))
            for s in home.things[x].states
            if s in home.words.groups["reversible"]
        )
    return facts


def replies(said: Sequence[Clause]) -> list[Clause]:
    """The clauses that reply to a question. Empty if the words also ask for something new."""
    telling = [each for each in said if each.act not in ("greet", "remark")]
    return telling if all(each.act in ("yes", "no", "likewise", "bare") for each in telling) else []


def with_reply(said: Sequence[Clause], asked: Question | None, finder: Finder) -> Sequence[Clause]:
    """The clauses that were waiting, if these words reply to the question; otherwise the words."""
    if not (asked and replies(said)):
        return said
    reply = replies(said)[-1]
    is_new = reply.act == "likewise" or any(each.noun for each in reply.things)
    if "yes" in asked.options and is_new and not (reply.correcting or asked.about):
        return said  # "and a towel" doesn't take up an offer
    finder.settled |= dict(asked.settled)
    if reply.act == "no":
        return [Clause("stop")]
    named = reply.things[0] if reply.things else Description()
    if not (asked.about or named.noun) and (option := _option(named, asked)):
        return with_reply(
            reader.read(option[0], own_nouns("", finder.home))[0].clauses, asked, finder
        )
    if asked.about:
        parts = reply.things or [Description(places=(reply.place,) if reply.place else ())]
        picked = (_picked(replace(t, states=t.states + reply.states), asked, finder) for t in parts)
        finder.settled[asked.about] = sum(picked, ())
    elif reply.act != "yes":
        return [*asked.clauses, replace(reply, correcting=True)]
    return asked.clauses


def _option(wanted: Description, asked: Question) -> tuple[str, ...]:
    """The option that a number names, as a tuple of one; or an empty tuple."""
    number = wanted.ordinal or wanted.count
    return asked.options[number - 1 : number] if number >= 0 else asked.options[-1:]


def _picked(wanted: Description, asked: Question, finder: Finder) -> tuple[int, ...]:
    """The things that a reply picks, as "the second", "the dirty one" or "both" do."""
    assert asked.about
    choices, is_many = list(asked.choices), finder.matcher.is_many
    if wanted.pronoun == "them" or (wanted.quantity == "all" and not wanted.noun):
        return tuple(choices)
    if wanted.ordinal or (wanted.count and asked.options and not wanted.noun):
        option = _option(wanted, asked)
        wanted, choices = Description(), [x for x in choices if asked.choices[x] in option]
    if wanted.kinds and not {*finder.home.of_kinds(wanted.kinds)} & {*choices}:
        wanted = Description(places=(Place("at", wanted),))
    kinds = wanted.kinds or tuple(finder.home.things[x].type for x in choices)
    found = finder.matcher.match(replace(wanted, kinds=kinds), choices)
    if not found.things:
        raise MisfitError("that is none of them")
    differ = found.untested or len({asked.choices[x] for x in found.things}) > 1
    if differ and wanted.quantity != "a" and not is_many(wanted):
        raise which(finder.home, asked.about, found.things, "that may still be any of several")
    takes_all = is_many(wanted) or (is_many(asked.about) and not wanted.count)
    return tuple(found.things[: None if takes_all else wanted.count or asked.about.count or 1])
