"""Resolves one meaning, given the home and the conversation, into goals or an answer."""

from collections.abc import Sequence
from typing import Self

from msgspec.structs import replace

from hearth.services.interpreter.home import PORTABLE, Home
from hearth.services.interpreter.meaning import (
    ORDER,
    QUESTIONS,
    STATEMENTS,
    CannotError,
    Clause,
    Meaning,
    MisfitError,
    NothingAskedError,
    Question,
    RefusedError,
    UnclearError,
    descriptions,
)
from hearth.services.interpreter.reading.negation import is_negated
from hearth.services.interpreter.reading.spelling import quoted
from hearth.services.interpreter.resolving import messages, remarks, shopping, timers
from hearth.services.interpreter.resolving.agenda import are_independent
from hearth.services.interpreter.resolving.answers import Answers
from hearth.services.interpreter.resolving.branches import Branches
from hearth.services.interpreter.resolving.cautions import doubts_of, refuse_if_rough
from hearth.services.interpreter.resolving.conversation import Conversation, with_reply
from hearth.services.interpreter.resolving.diners import as_dinner
from hearth.services.interpreter.resolving.ellipsis import EllipsisResolver
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.forgetting import Entry, forgotten
from hearth.services.interpreter.resolving.needs import remedies
from hearth.services.interpreter.resolving.pairings import Pairings
from hearth.services.interpreter.resolving.prohibitions import (
    lifted,
    prohibition,
    recipients,
    without_foods,
)
from hearth.services.interpreter.resolving.requests import RequestResolver
from hearth.services.interpreter.resolving.short_orders import with_whole_orders
from hearth.services.interpreter.resolving.statements import Statements
from hearth.services.interpreter.resolving.times import TimeResolver, spread, waits
from hearth.services.interpreter.told import FROM_THE_FILE, Told
from hearth.services.interpreter.wording import Wording, counted_list
from hearth.shared.home.conditions import unmet
from hearth.shared.home.goals import (
    AGENT,
    Goal,
    Role,
    is_role,
)
from hearth.shared.home.time_constraints import Timing
from hearth.shared.planning.model.domains import Constraint

ASK_NOTHING = {"remark", "mention", "greet", "tell", "avoid", "allergy"}
LASTING = ("never", "always")  # their conditions are part of the rule, and aren't tested now


class Resolver:
    """After `resolve`, `goals` are the goals to try, and `answers` what there is to say."""

    def __init__(
        self, home: Home, past: Conversation, looked: Sequence[str], is_last_try: bool = False
    ) -> None:
        self.home, self.past, self._looked = home, past, looked
        self.finder = Finder(home, past.focus, looked, is_last_try)
        self.requests = RequestResolver(self.finder, past.origins)
        self.statements = Statements(self.requests)
        self.clauses: list[Clause] = []
        self.taken = 0  # how many of the clauses have been resolved
        self.alarms: tuple[str, ...] = ()
        self.answers: list[str] = []
        self.goals: list[Goal] = []
        self.doubt: Question | None = None  # that the goals carry
        self.cancels: list[str] = []  # the names of timers that are to end
        self._times = TimeResolver(self.requests)
        self._rules: list[Constraint] = []
        self._avoided: list[str] = []  # kinds
        self._branches = Branches(self.finder, self.requests.agenda)

    def resolve(self, meaning: Meaning) -> Self:
        """Raises `UnclearError`, which may carry a question, if the meaning can't be acted on."""
        self.meaning = meaning
        self.finder.notes += meaning.notes
        said = reply = with_reply(meaning.clauses, self.past.asked, self.finder)
        self.alarms = meaning.alarms
        if self.past.asked and said is not meaning.clauses:
            self.alarms += self.past.asked.alarms
            self.finder.earlier = self.past.focus_when_asked or self.finder.earlier
            self.statements.told += self._who_was_meant(self.past.asked)
        if any(each.act in ("do", *QUESTIONS) or each.things for each in said):
            said = [x for x in said if x.act != "again"] or said  # "I can't find it. Again."
        if any(each.act == "again" for each in said):
            if not (self.past.deed and self.past.deed.clauses):
                raise UnclearError("nothing has been asked that could be done again")
            said = self.past.deed.clauses
        ellipsis = EllipsisResolver(self.finder.matcher, self.past.clauses)
        self.clauses = spread(
            ellipsis.completed(with_whole_orders(said, self.past.clauses, self.home))
        )
        self.clauses = shopping.with_what_is_needed(self.clauses)
        if all(each.act in ASK_NOTHING for each in self.clauses):
            self.clauses += self._remedy()
        if all(each.act == "forbid" and not (each.for_now or each.branch) for each in self.clauses):
            self.clauses = [replace(x, act="never") if x.condition else x for x in self.clauses]
        remarks.refuse_lost_food(self.clauses, self.finder)
        self.clauses = [as_dinner(each, self.alarms) for each in self.clauses]
        self.finder.named = [each for clause in self.clauses for each in descriptions(clause)]
        for at, clause in enumerate(self.clauses):
            is_kept = clause.act == "always" and [x.relation for x in clause.times] == ["keep"]
            if clause.times and clause.act not in ("do", "never", "forbid") and not is_kept:
                raise UnclearError("only a request can be given a time")
            if clause.condition and any(waits(each) for each in self.clauses):
                raise UnclearError("a condition is tested now, and can't be put off till later")
            if clause.act == "mention" and not remarks.is_referred_to(
                clause, self.clauses[at + 1 :]
            ):
                raise MisfitError("nothing is asked of it", Question("What shall I do with it?"))
            if clause.act == "remark" and (clause.condition or clause.branch == "otherwise"):
                raise MisfitError(f"can't tell what {quoted(clause.words)} asks for")
            if clause.act in LASTING and clause.branch:
                raise UnclearError("say each rule with its own condition, in a sentence by itself")
            if clause.act in LASTING or self._branches.applies(clause):
                self.requests.following = self.clauses[at + 1 :]
                self._take(clause)
            self.taken += 1
        self.requests.finish()
        self.answers += self.requests.words
        if self.requests.agenda.asked:
            if self.cancels:
                raise UnclearError("a timer must be cancelled by itself")
            self.goals = self._goals()
            doubts = doubts_of(self.alarms, self.clauses, self.goals[0], self.home)
            self.goals += self._other_ways()
            is_confirmed = (asked := self.past.asked) and asked.is_doubt and reply is asked.clauses
            if self.home.has_people and not is_confirmed:
                self._doubt_if_unusual(doubts)
        elif not self.answers and self._branches.held:
            self.answers = [f"There is nothing to do: {self.finder.notes[-1]}."]
        elif not self.answers and any(is_negated(each.words) for each in self.clauses):
            example = '"never put knives in the sink" or "I am allergic to fish"'
            raise MisfitError(f"no rule was made of that; one is said like {example}")
        elif not self.answers:
            raise NothingAskedError("nothing is asked for", Question("What shall I do?"))
        return self

    @property
    def stands_alone(self) -> bool:
        """Whether the words would mean the same with no conversation before them."""
        try:
            alone = Resolver(self.home, Conversation(), self._looked).resolve(self.meaning)
        except UnclearError:
            return False
        return alone.requests.agenda == self.requests.agenda

    def _who_was_meant(self, asked: Question) -> list[Told]:
        """The reply to "who is Mum?" is remembered."""
        about = asked.about
        people = self.finder.settled.get(about, ()) if about and about.named else ()
        if not (about and len(people) == 1 and about.noun in self.home.words.grammar["relative"]):
            return []
        words = f"{self.home.things[people[0]].name} is called {about.noun.title()}"
        known, numbering = self.home.classes_of(people), self.home.beliefs.numbering
        return [Told("fact", words, things=known, name=about.noun, numbering=numbering)]

    def _doubt_if_unusual(self, doubts: list[str]) -> None:
        """Adds a question to the goals. It is asked only if no rule forbids them outright."""
        doubts += Pairings(self.goals[0], self.alarms, self.finder).unusual(self.clauses)
        for words, listener in self.requests.passed_on:
            if messages.is_suspect(words, listener, self.finder, self._goals_of):
                doubts.append(f"{self.home.the(listener)} to be told {quoted(words)}")
        if pairing := next(iter(doubts), ""):
            text = f"Do you really want {pairing}?"
            self.goals = [replace(goal, doubt=text) for goal in self.goals]
            clauses, settled = tuple(self.clauses), tuple(self.finder.settled.items())
            self.doubt = Question(
                text, ("yes", "no"), clauses=clauses, settled=settled, is_doubt=True
            )

    def _take(self, clause: Clause) -> None:
        """Handles one complete clause, by its act."""
        acts = {each.act for each in self.clauses}
        is_alone = acts.isdisjoint(["do", "undo", *QUESTIONS])
        match clause.act:
            case "do":
                refuse_if_rough(self.alarms, clause, self.finder)
                clause = self._without_foods(clause)
                self._times.do(remarks.without_remarked(clause, self.clauses, self.finder))
            case "forbid":
                self._forbid(clause, is_alone)
            case "damage":
                raise RefusedError("I never break, burn or hurt anything on purpose")
            case "undo":
                self._undo(is_alone="do" not in acts)
            case "remark" if self.requests.has_fetched_someone:  # "get Mia ready for bed"
                raise MisfitError(f"can't follow {quoted(clause.words)}")
            case "remark":
                remarks.overhear(clause, self.finder)
            case "mention" | "tell" if clause.things and (clause.act == "mention" or not is_alone):
                remarks.mention(clause, self.finder)
            case "avoid" if not is_alone:
                self.statements.hear(clause)
            case "forget":
                self._forget(clause, is_alone)
            case "able" | "how":
                self.answers.append(self._hypothetical(clause))
            case act if act in QUESTIONS:
                self.answers.append(Answers(self.finder).answer(clause))
                self.requests.found = ()
            case act if act in STATEMENTS:
                self.answers.append(self.statements.hear(clause))
            case "history" | "why":
                deed = self.past.deed
                self.answers.append(
                    deed.account(clause.act) if deed else "I have done nothing yet."
                )
            case "shop":
                answer, added, removed = shopping.change(clause, self.finder)
                self.statements.told += added
                self.statements.forgotten += removed
                self.answers += [answer] if answer not in self.answers else []
            case "timers":
                self.answers.append(timers.listing(self.home.timers))
            case "cancel":
                ended = timers.meant(clause, self.home)
                self.cancels += (each.name for each in ended)
                self.answers.append(f"Cancelled: {'; '.join(each.words for each in ended)}.")
            case "recall":
                kept = [each.words for each in self.home.timers if each.kind == "rule"]
                heard = (x.words for x in self.home.told if not x.to_buy)
                said = (x for x in heard if not x.endswith(FROM_THE_FILE))
                told = "; ".join([*said, *kept])
                self.answers.append(f"You told me: {told or 'nothing to remember'}.")
            case "help" | "stop" | "greet" if clause.act != "greet" or acts == {"greet"}:
                self.answers.append(", ".join(self.home.words.grammar[f"reply_{clause.act}"]))

    def _forbid(self, clause: Clause, is_alone: bool) -> None:
        """A ban that comes with a request binds that task. One that stands alone is a rule."""
        is_passing = clause.for_now or clause.condition or clause.branch
        if is_alone and not (is_passing or any(each.points_back for each in clause.things)):
            self.answers.append(self.statements.hear(replace(clause, act="never")))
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
        rule = without_foods(foods)
        self._rules += rule.rules
        self._avoided += rule.kinds
        self.finder.notes.append(rule.words)
        return replace(clause, but=tuple(each for each in clause.but if each not in foods))

    def _forget(self, clause: Clause, is_alone: bool) -> None:
        if "unsure" in clause.scope and not is_alone:  # "forget the knife, bring me a fork"
            raise MisfitError("can't tell what is to be forgotten")
        entries: Sequence[Entry] = (
            lifted(clause, self.requests)
            if clause.verbs
            else forgotten(clause, self.home, self.past.just_told)
        )
        self.statements.forgotten += (each for each in entries if isinstance(each, Told))
        self.cancels += (each.name for each in entries if not isinstance(each, Told))
        words = "; ".join(each.words for each in entries)
        self.answers.append(f"Forgotten: {words}." if entries else "You never told me that.")

    def _undo(self, is_alone: bool) -> None:
        before = self.past.deed.before if self.past.deed else []
        known = {AGENT, *self.home.things}
        possible = [each for each in before if known >= {*each.subject, *each.object}]
        if changed := unmet(possible, self.home.beliefs, {}):
            self.requests.agenda.add(changed)
        elif is_alone:
            raise UnclearError("nothing was moved or switched that could be put as it was")

    def _resolve_apart(self, *clauses: Clause) -> "Resolver":
        trial = Resolver(self.home, replace(self.past, asked=None), self._looked)
        return trial.resolve(Meaning(clauses))

    def _goals_of(self, message: Meaning) -> list[Goal]:
        """Its pronouns refer to what these words have named."""
        past = Conversation(focus=self.finder.said)
        return Resolver(self.home, past, self._looked).resolve(message).goals

    def _remedy(self) -> list[Clause]:
        """A request for the first need that is expressed, can be met, and isn't met yet."""
        for words, request, is_sure in remedies(self.clauses, self.alarms, self.finder):
            try:
                goal = self._resolve_apart(*self.clauses, request).goals[0]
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

    def _hypothetical(self, clause: Clause) -> str:
        """Says what a request would come to. It is not planned, so no rule is tried on it."""
        if clause.verbs and ORDER not in clause.verbs:
            self.requests.senses(clause)  # raises, so that a misreading is not answered "no"
        try:
            trial = self._resolve_apart(replace(clause, act="do"))
        except (MisfitError, CannotError) as error:
            return f"No: {error}."
        self.finder.said, home = trial.finder.said, self.home
        plan = trial.goals[0].words if trial.goals else "do nothing"
        named = trial.finder.latest()
        if sources := counted_list(
            home.name(x, placed=True) for x in named if home.is_a(x, PORTABLE)
        ):
            plan = f"go for {sources}, and {plan}"
        return f"{'Yes. ' if clause.act == 'able' else ''}I would {plan}, if no rule forbids it."

    def _goals(self) -> list[Goal]:
        """The goal; and a second one without what was said of unseen things, if that differs."""
        unseen, stages = self.finder.unseen, self.requests.agenda.stages()
        named = [c for stage in stages for x in stage for c in x.subject + x.object if is_role(c)]
        for name in named:
            named += filter(is_role, unseen.roles[name].place)
        roles = {name: role for name, role in unseen.roles.items() if name in named}
        looser = {name: unseen.fallbacks.get(name, role) for name, role in roles.items()}
        if looser == roles:
            return [self._goal(roles)]
        return [self._goal(roles), self._goal(looser, "it was not found as it was said to be")]

    def _other_ways(self) -> list[Goal]:
        """The goals to fall back on, with each activity done in its next best way."""
        if not self.requests.has_other_ways:
            return []
        again = Resolver(self.home, self.past, self._looked)
        again.requests.passed_over = self.requests.passed_over + 1
        return again.resolve(self.meaning).goals

    def _goal(self, roles: dict[str, Role], *more_notes: str) -> Goal:
        agenda, timing = self.requests.agenda, self._times.timing(self.clauses)
        words = Wording(roles, self.home).goal(agenda.asked, agenda.titles, timing or Timing())
        if notes := dict.fromkeys([*self.finder.notes, *more_notes]):
            words += f" ({'; '.join(notes)})"
        named = self.requests.chores
        is_unordered = not (agenda.pauses.keys() - {0} or any(c.order for c in self.clauses[1:]))
        chores = agenda.chores() if is_unordered and are_independent(named) else []
        *earlier, last = agenda.stages()
        return Goal(
            [*(earlier if chores or agenda.pauses else filter(None, earlier)), last],
            roles,
            activity=named[0].activity if len(named) == len(agenda.chores()) == 1 else "",
            words=words,
            caveat=" ".join(dict.fromkeys(each.caveat for each in named if each.caveat)),
            rules=[*self._rules, *self._times.kept],
            recipients=recipients(self.clauses, self.home),
            avoided=tuple(self._avoided),
            answer=" ".join(self.answers),
            timing=timing,
            chores=chores,
        )
