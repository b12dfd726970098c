"""One meaning, against beliefs and the conversation, to a goal, an answer or a question back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

from msgspec.structs import replace

from hearth.services.interpreter.conversation import Conversation, with_reply
from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import (
    QUESTIONS,
    TELLINGS,
    Clause,
    Description,
    Meaning,
    MisfitError,
    Question,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving import timers
from hearth.services.interpreter.resolving.answers import Answers
from hearth.services.interpreter.resolving.cautions import heed
from hearth.services.interpreter.resolving.ellipsis import Completer
from hearth.services.interpreter.resolving.forgetting import forgotten
from hearth.services.interpreter.resolving.needs import remedies
from hearth.services.interpreter.resolving.prohibitions import prohibition
from hearth.services.interpreter.resolving.referents import Finder, Referent
from hearth.services.interpreter.resolving.requests import Requests
from hearth.services.interpreter.resolving.tellings import Tellings
from hearth.services.interpreter.resolving.times import Timekeeper, spread, waits
from hearth.services.interpreter.told import Told
from hearth.services.interpreter.wording import Wording, tallied
from hearth.shared.home.activities import activities
from hearth.shared.home.conditions import unmet
from hearth.shared.home.goals import (
    AGENT,
    ANYONE,
    PREPARED,
    REQUEST,
    SPEAKER,
    Goal,
    Role,
    is_role,
    never,
)
from hearth.shared.home.timing import Timing
from hearth.shared.planning.model.domains import Constraint
from hearth.shared.planning.model.formulas import IS, any_of
from hearth.shared.text import listed

ASIDES = {"remark", "mention", "greet", "tell", "avoid", "allergy"}  # which ask for nothing


class Resolver:
    """After `resolve`, `goals` are the readings to try, and `answers` what there is to say."""

    def __init__(self, home: Home, past: Conversation, looked: Sequence[str]) -> None:
        self.home, self.past, self._looked = home, past, looked
        self.finder = Finder(home, past.focus, looked)
        self.requests = Requests(self.finder, past.origins)
        self.tellings = Tellings(self.requests)
        self.clauses: list[Clause] = []
        self.alarms: tuple[str, ...] = ()
        self.answers: list[str] = []
        self.goals: list[Goal] = []
        self.cancels: list[str] = []  # timers
        self._times = Timekeeper(self.requests)
        self._rules: list[Constraint] = []
        self._avoided: list[str] = []  # kinds
        self._held: list[bool] = []  # the conditions so far
        self._is_taken = True  # the branch at hand

    def resolve(self, meaning: Meaning) -> Self:
        self._meaning = meaning
        self.finder.notes += meaning.notes
        said = with_reply(meaning.clauses, self.past.asked, self.finder)
        self.alarms = meaning.alarms
        if self.past.asked and said is not meaning.clauses:
            self.alarms += self.past.asked.alarms
        if any(each.act == "again" for each in said):
            if not (self.past.deed and self.past.deed.clauses):
                raise UnclearError("nothing has been asked that could be done again")
            said = self.past.deed.clauses
        self.clauses = spread(Completer(self.finder.matcher, self.past.clauses).completed(said))
        if all(each.act in ASIDES for each in self.clauses):
            self.clauses += self._remedy()
        for at, clause in enumerate(self.clauses):
            if clause.times and clause.act != "do":
                raise UnclearError("only a request can be given a time")
            if clause.condition and any(waits(each) for each in self.clauses):
                raise UnclearError("a condition is tested now, and can't be put off till later")
            if clause.act == "mention" and not _is_taken_up(clause, self.clauses[at + 1 :]):
                raise MisfitError("nothing is asked of it", Question("What shall I do with it?"))
            if clause.act == "remark" and (clause.condition or clause.branch == "otherwise"):
                raise MisfitError(f"can't tell what {quoted(clause.words)} asks for")
            if self._applies(clause):
                self._take(clause)
        self.requests.finish()
        if self.requests.agenda.asked:
            if self.cancels:
                raise UnclearError("a timer must be cancelled by itself")
            self.goals = self._goals()
            heed(self.alarms, self.clauses, self.goals[0], self.home)
        elif not self.answers and self._held:
            self.answers = [f"There is nothing to do: {self.finder.notes[-1]}."]
        elif not self.answers:
            raise MisfitError("nothing is asked for", Question("What shall I do?"))
        return self

    @property
    def stands_alone(self) -> bool:
        """Whether the words would mean the same with no conversation before them."""
        try:
            alone = Resolver(self.home, Conversation(), self._looked).resolve(self._meaning)
        except UnclearError:
            return False
        return alone.requests.agenda == self.requests.agenda

    def _take(self, clause: Clause) -> None:
        acts = {each.act for each in self.clauses}
        is_alone = acts.isdisjoint(["do", "undo", *QUESTIONS])
        match clause.act:
            case "do":
                self._times.do(self._cautious(self._without_foods(clause)))
            case "forbid":
                self._forbid(clause, is_alone)
            case "damage":
                raise UnclearError("I never break, burn or hurt anything on purpose")
            case "undo":
                self._undo(is_alone="do" not in acts)
            case "remark":
                self._overhear(clause)
            case "mention" | "tell" if clause.things and (clause.act == "mention" or not is_alone):
                where = (clause.place,) if clause.place else ()
                placed = (replace(each, places=each.places + where) for each in clause.things)
                self.finder.mention(tuple(map(Referent, placed)))
            case "avoid" if not is_alone:
                self.tellings.hear(clause)
            case "forget":
                self._forget(clause, is_alone)
            case "able" | "how":
                self.answers.append(self._imagined(clause))
            case act if act in QUESTIONS:
                self.answers.append(Answers(self.finder).answer(clause))
            case act if act in TELLINGS:
                self.answers.append(self.tellings.hear(clause))
            case "history" | "why":
                deed = self.past.deed
                self.answers.append(
                    deed.account(clause.act) if deed else "I have done nothing yet."
                )
            case "timers":
                self.answers.append(timers.listing(self.home.timers))
            case "cancel":
                ended = timers.meant(clause, self.home)
                self.cancels += (each.name for each in ended)
                self.answers.append(f"Cancelled: {'; '.join(each.words for each in ended)}.")
            case "recall":
                kept = [each.words for each in self.home.timers if each.kind == "rule"]
                told = "; ".join([*(each.words for each in self.home.told), *kept])
                self.answers.append(f"You told me: {told or 'nothing to remember'}.")
            case "help" | "stop" | "greet" if clause.act != "greet" or acts == {"greet"}:
                self.answers.append(", ".join(self.home.words.grammar[f"reply_{clause.act}"]))

    def _forbid(self, clause: Clause, is_alone: bool) -> None:
        """A ban that comes with a request binds that task. One that stands alone is a rule."""
        is_passing = clause.for_now or clause.condition or clause.branch
        if is_alone and not (is_passing or any(each.points_back for each in clause.things)):
            self.answers.append(self.tellings.hear(replace(clause, act="never")))
            return
        rule = prohibition(clause, self.requests)
        self._rules += rule.rules
        self.finder.notes.append(rule.words)
        if is_alone:
            self.answers.append('All right. For a rule that lasts, say "never".')

    def _without_foods(self, clause: Clause) -> Clause:
        """In "make dinner, but no fish", the exception becomes a rule of this task."""
        foods = [each for each in clause.but if self.home.are(each.kinds, "groceries")]
        if not (clause.activity and foods):
            return clause
        kinds = [kind for each in foods for kind in each.kinds]
        name = f"don't use {listed([each.noun for each in foods], 'or')}"
        is_food = any_of((IS, "?x", kind) for kind in kinds)
        self._rules.append(never(name, REQUEST, is_food, (PREPARED, "?x")))
        self._avoided += kinds
        self.finder.notes.append(name)
        return replace(clause, but=tuple(each for each in clause.but if each not in foods))

    def _forget(self, clause: Clause, is_alone: bool) -> None:
        if "unsure" in clause.scope and not is_alone:  # "forget the knife, bring me a fork"
            raise MisfitError("can't tell what is to be forgotten")
        entries = forgotten(clause, self.home, self.past.just_told)
        self.tellings.forgotten += (each for each in entries if isinstance(each, Told))
        self.cancels += (each.name for each in entries if not isinstance(each, Told))
        words = "; ".join(each.words for each in entries)
        self.answers.append(f"Forgotten: {words}." if entries else "You never told me that.")

    def _applies(self, clause: Clause) -> bool:
        """Tests a clause's condition, or goes by the last one."""
        if clause.branch and not self._held:
            raise MisfitError("there is no condition for 'otherwise' to answer")
        if clause.branch != "same":
            self._is_taken = not (clause.branch and self._held[-1])
        if self._is_taken and clause.condition:
            is_named = clause.things and not _points_back(*clause.things)
            if is_named and _points_back(*clause.condition) and not self.finder.said:
                self.finder.mention(tuple(map(Referent, clause.things)))
            self._is_taken = (any if clause.either else all)(map(self._holds, clause.condition))
            self._held.append(self._is_taken)
        if self._is_taken:
            return True
        if _points_back(*clause.things):
            if not any(self._held):  # nor is it fetched, then
                self.requests.agenda.drop(lambda each: each.name == "holds")
        elif clause.things:  # "otherwise put it away"
            self.finder.said.insert(1, tuple(map(Referent, clause.things)))
        return False

    def _holds(self, claim: Clause) -> bool:
        finder = self.finder
        for said in claim.things:
            wanted = finder.focus[0][0].description if said.pronoun and finder.focus else said
            wanted = replace(wanted, places=wanted.places + claim.within)
            is_one = wanted.quantity == "the" and not wanted.plural
            if not (is_one and finder.matcher.match(wanted).things):
                finder.unseen.look_for(wanted, every=not is_one)
        holds, grounds = Answers(finder).verdict(claim)
        if claim.place and claim.place.thing.kinds:  # "if it isn't in the box, put it in"
            finder.said.insert(1, (Referent(claim.place.thing),))
        finder.notes.append(grounds)
        return holds

    def _overhear(self, remark: Clause) -> None:
        """A pronoun likeliest means a remark's subject, and then what it named last."""
        finder = self.finder
        finder.notes.append(f"took {quoted(remark.words)} as a remark")
        if remark.things and remark.things[0].is_anything:  # "that thing you write with"
            return
        for wanted in dict.fromkeys([*remark.subjects, *reversed(remark.things)]):
            if finder.matcher.is_room(wanted):
                finder.room = next(iter(finder.matcher.match(wanted).things), finder.room)
            elif wanted.noun:
                finder.overheard.append((Referent(wanted),))

    def _cautious(self, clause: Clause) -> Clause:
        """A remark on one of the things that a request takes in may be meant to leave it out."""
        are = self.home.are
        remarked = [t for each in self.clauses if each.act == "remark" for t in each.things]
        for wanted in clause.things:
            included = (each for each in remarked if are(each.kinds, *wanted.kinds))
            narrower = [each for each in included if not are(wanted.kinds, *each.kinds)]
            if narrower and self.finder.matcher.is_many(wanted) and not clause.but:
                raise UnclearError(f"can't tell whether the {narrower[0].noun} is to be left out")
            if wanted.quantity == "a":
                clause = replace(clause, but=(*clause.but, *narrower))
        return clause

    def _undo(self, is_alone: bool) -> None:
        before = self.past.deed.before if self.past.deed else []
        known = {AGENT, *self.home.things}
        possible = [each for each in before if known >= {*each.subject, *each.object}]
        if changed := unmet(possible, self.home.beliefs, {}):
            self.requests.agenda.add(changed)
        elif is_alone:
            raise UnclearError("nothing was moved or switched that could be put as it was")

    def _trial(self, *clauses: Clause) -> "Resolver":
        trial = Resolver(self.home, replace(self.past, asked=None), self._looked)
        return trial.resolve(Meaning(clauses))

    def _remedy(self) -> list[Clause]:
        """The request that meets the first need that is voiced, and can be met, and isn't yet."""
        for words, request, is_sure in remedies(self.clauses, self.alarms, self.finder):
            try:
                goal = self._trial(*self.clauses, request).goals[0]
            except UnclearError:
                continue
            if goal.roles or unmet(goal.literals(), self.home.beliefs, {}):
                if is_sure:
                    return [request]
                if any(each.act == "allergy" for each in self.clauses):
                    break  # a question would leave the allergy unheard
                question = Question(f"Shall I {words}?", ("yes", "no"), clauses=(request,))
                raise UnclearError("nothing is asked for outright", question)
        return []

    def _imagined(self, clause: Clause) -> str:
        """What a request would come to. It is not planned, so no rule has been tried on it."""
        if clause.verbs:
            self.requests.senses(clause)  # a reading that makes no sense is no reason for a "no"
        try:
            trial = self._trial(replace(clause, act="do"))
        except MisfitError as error:
            return f"No: {error}."
        self.finder.said, home = trial.finder.said, self.home
        plan = trial.goals[0].words if trial.goals else "do nothing"
        named = trial.finder.latest()
        if sources := tallied(home.name(x, placed=True) for x in named if home.is_a(x, PORTABLE)):
            plan = f"go for {sources}, and {plan}"
        return f"{'Yes. ' if clause.act == 'able' else ''}I would {plan}, if no rule forbids it."

    def _goals(self) -> list[Goal]:
        """The second, if there is one, does without what was said of things that aren't seen."""
        unseen, stages = self.finder.unseen, self.requests.agenda.stages()
        named = [c for stage in stages for x in stage for c in x.subject + x.object if is_role(c)]
        for name in named:
            named += filter(is_role, unseen.roles[name].place)
        roles = {name: role for name, role in unseen.roles.items() if name in named}
        looser = {name: unseen.fallbacks.get(name, role) for name, role in roles.items()}
        if looser == roles:
            return [self._goal(roles)]
        return [self._goal(roles), self._goal(looser, "it was not found as it was said to be")]

    def _goal(self, roles: dict[str, Role], *more_notes: str) -> Goal:
        agenda, timing = self.requests.agenda, self._times.timing(self.clauses)
        words = Wording(roles, self.home).goal(agenda.asked, agenda.titles, timing or Timing())
        if notes := dict.fromkeys([*self.finder.notes, *more_notes]):
            words += f" ({'; '.join(notes)})"
        named = [activities()[c.activity].goal for c in self.clauses if c.activity in activities()]
        is_unordered = not (agenda.pauses.keys() - {0} or any(c.order for c in self.clauses[1:]))
        chores = agenda.chores() if is_unordered and _are_independent(named) else []
        *earlier, last = agenda.stages()
        return Goal(
            [*(earlier if chores or agenda.pauses else filter(None, earlier)), last],
            roles,
            activity=named[0].activity if len(named) == len(agenda.chores()) == 1 else "",
            words=words,
            caveat=" ".join(dict.fromkeys(each.caveat for each in named if each.caveat)),
            rules=[*self._rules, *self._times.kept],
            recipients=self._recipients(),
            avoided=tuple(self._avoided),
            answer=" ".join(self.answers),
            timing=timing,
            chores=chores,
        )

    def _recipients(self) -> tuple[str, ...]:
        """Whom the requests are for: the beings that each names, or else anyone."""
        found: list[str] = []
        for clause, after in pairwise([*self.clauses, Clause()]):
            if clause.act != "do":
                continue
            said = list(descriptions(clause))
            if after.act == "remark" and after.words.startswith("for "):  # "for the guest"
                said += after.things
            kinds = [kind for each in said for kind in each.kinds]
            if activity := activities().get(clause.activity):
                kinds += (str(kind) for role in activity.goal.roles.values() for kind in role.kinds)
            named = [kind for kind in kinds if self.home.are([kind], "being")]
            if any(each.pronoun == "me" for each in said):
                named.append(SPEAKER)
            elif after.words.startswith("for ") and {"me", "us", "and"} & {*after.words.split()}:
                named.append(ANYONE)
            found += named or [ANYONE]
        return tuple(dict.fromkeys(found)) or (ANYONE,)


def _are_independent(chores: list[Goal]) -> bool:
    """Not "cook and wash up", "read and go to bed", or two that use one kind of thing."""
    roles = [role for each in chores for role in each.roles.values()]
    if len(chores) < 2 or any(role.quantity == "every" for role in roles):
        return False
    literals = (x for each in chores for x in each.literals())
    if any(x.subject == (AGENT,) and x.name == "state" for x in literals):
        return False
    moved = [{x.subject for x in each.literals()} - {(AGENT,)} for each in chores]
    return sum(map(len, moved)) == len(set().union(*moved))


def _is_taken_up(mention: Clause, later: Sequence[Clause]) -> bool:
    """Whether a thing that was only named is then asked about."""
    asking = (each for each in later if each.act not in ("forbid", "remark"))
    named, things = {t.noun for t in mention.things}, (t for c in asking for t in descriptions(c))
    return any(t.pronoun in ("it", "them", "one") or t.noun in named for t in things)


def _points_back(*parts: Clause | Description) -> bool:
    return any(thing.pronoun for part in parts for thing in descriptions(part))
