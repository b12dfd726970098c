"""One task's life. Each method takes what has arrived, and gives what to send."""

import time
import typing
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from hearth.services.executor import attempts, monitor, progress, wording
from hearth.services.executor.doubts import up_to_first_doubt
from hearth.services.executor.episode import EpisodeDraft
from hearth.shared.bus.messages import (
    Act,
    Case,
    Decision,
    Effects,
    Message,
    Perceived,
    Percept,
    Planned,
    Result,
    Situation,
    Status,
    Stepped,
)
from hearth.shared.knowledge.phrases import assumption_in_words, listed
from hearth.shared.knowledge.worlds import world
from hearth.shared.model.beliefs import Beliefs, Fact, unpack
from hearth.shared.model.goals import Goal
from hearth.shared.model.plans import Action, Plan, Problem, Step

WIDEST = 3  # times that a goal's roles are bound anew
STRIKES = 3  # refusals of one action before it is left out of plans; a game never relents
MOST_SETBACKS = 30

Awaiting = typing.Literal["start", "decision", "percept", "learned", "nothing"]


class Run(Struct):
    key: str
    result: Result
    case: Case
    deadline: float | None = None
    turn: int = 0
    awaiting: Awaiting = "start"
    opened: bool = False  # its first lap is over
    line: str = ""  # of the action under way
    effects: Effects | None = None  # that it should be seen to have, if it is a user's own
    plan: list[Step] = []  # what is left of it
    whole: bool = False  # it reaches the goal
    searching: bool = False
    cast: dict[str, list[int]] = {}
    names: dict[int, str] = {}  # of the things that the plan counts on
    strikes: list[Action] = []
    refusal: str = ""  # the last, in words
    refused_at: int | None = None  # its place in the plan, until there is a new one
    planned: int = 0  # the steps that the plan began with
    setbacks: int = 0
    cause: str = ""  # of the lap under way
    task_type: str = ""
    given_up: bool = False  # and only tidying
    rereading: bool = False  # the lap under way starts at the interpreter
    diary: EpisodeDraft = field(default_factory=EpisodeDraft)

    def outstanding(self) -> Message:
        """The message whose answer is awaited. It may be sent any number of times."""
        if self.awaiting == "decision":
            start = Perceived if self.rereading else Situation
            return start(task=self.key, turn=self.turn, case=self.case)
        if self.awaiting == "learned":
            done = self.result.status == "done"
            episode = self.diary.episode(self.key, self.turn, self.task_type, done)
            return replace(
                episode, survey=self.diary.survey(self.case), attempts=self.case.attempts
            )
        sight = Case(beliefs=self.case.beliefs, last=self.case.last, text=self.case.text)
        packed = msgspec.Raw(msgspec.msgpack.encode(sight))
        act = Act(task=self.key, turn=self.turn, action=self.case.last, line=self.line, case=packed)
        return replace(act, effects=self.effects) if self.case.last else act

    def time(self, decision: Decision) -> None:
        if self.result.plan_ms is None and (decision.plans or decision.conflict):
            self.result.plan_ms = round(1000 * (time.time() - decision.case.observed_at), 2)

    def decided(self, decision: Decision, problem: Problem) -> Iterator[Message]:
        self.case, self.cast, self.opened = decision.case, decision.cast, True
        self.refused_at, self.rereading = None, False
        beliefs = unpack(self.case.beliefs)
        self.diary.decided(beliefs, decision.recollection)
        if not self.given_up:
            self.task_type = self.case.goal.task_type()
            wording.describe(self.result, self.case.goal, problem, beliefs)
        if decision.plans:
            self.case.explore = False
            self.names = monitor.counted_on(decision.plans[0], beliefs)
            plan = up_to_first_doubt(decision.plans[0], beliefs, self.names)
            yield from self._adopt(plan, problem.whole and not plan.probe, beliefs)
        else:
            yield from self._without_a_plan(decision, problem, beliefs)

    def _without_a_plan(
        self, decision: Decision, problem: Problem, beliefs: Beliefs
    ) -> Iterator[Message]:
        """Try other places, other things, or a look round, before giving up."""
        case, conflict = self.case, None if problem.narrowed else decision.conflict
        # Whatever is found, words that ask for what a rule forbids are refused.
        settled = conflict and (problem.definite or (conflict.rules and case.text))
        in_doubt = problem.hidden and not (settled or problem.absence)
        if self.deadline and time.time() > self.deadline:
            yield from self.finish("failed", "the deadline passed", learn=False)
            return
        if beliefs.remembered:  # only what was seen can prove anything
            case.doubting = True
        elif case.amendments:  # nor can a learned rule
            case.set_aside += case.amendments
        elif problem.assumptions:
            case.unsearchable += (guess.place for guess in problem.assumptions)
            self.refusal = decision.limit
        elif (problem.narrowed or problem.only_to_prove) and not conflict and case.width < WIDEST:
            case.width += 1
        elif in_doubt and not world(beliefs.world).game:
            case.explore, case.width = True, 0
        elif conflict and not in_doubt:
            yield from self._give_up("impossible", conflict.reason, beliefs)
            return
        else:
            causes = [self.refusal] if case.banned or case.unsearchable else []
            causes.append(decision.conflict.reason if decision.conflict else decision.limit)
            stuck = f"no plan was found by which {problem.goal or 'all is left tidy'}"
            yield from self._give_up(
                "failed", f"{stuck}: {'; '.join(filter(None, causes))}", beliefs
            )
            return
        yield self._lap(self.cause)

    def perceived(self, percept: Percept) -> Iterator[Message]:
        before, after = unpack(self.case.beliefs), unpack(percept.beliefs)
        rules = world(after.world)
        step = self.plan.pop(0) if self.case.last and not percept.skipped else None
        filled_in = monitor.fill_in(None if percept.refusal else step, before, after)
        self.case.beliefs = after.pack() if filled_in else percept.beliefs
        missed = monitor.missed(step, after) if step and not percept.refusal else []
        if step:
            yield self._record(step, percept, missed, before, after)
        if percept.won:
            yield from self.finish("done")
        elif len(self.result.steps) >= rules.step_limit:
            yield from self.finish("failed", f"the limit of {rules.step_limit} steps was reached")
        elif percept.refusal and step:
            self.refused_at = self.planned - len(self.plan) - 1
            yield from self._setback(self.refusal, after)
        elif changes := [
            *map(monitor.negated, missed),
            *monitor.surprises(step, before, after, self.names),
        ]:
            progress.pass_stages(self.case, self.cast, self.searching, after)
            yield from self._setback(wording.change(changes[0], self.names, after), after)
        elif not step or monitor.brings_news(step, self.plan, self.searching, before, after):
            progress.pass_stages(self.case, self.cast, self.searching, after)
            yield self._lap("" if step else "the world changed")
        else:
            yield from self._proceed(after)

    def look(self) -> Message:
        """The world has changed under a plan that is still being made."""
        self.case.last, self.line = None, ""
        return self._await("percept")

    def finish(self, status: Status, reason: str = "", learn: bool = True) -> Iterator[Message]:
        if not self.given_up or status == "cancelled":
            self.result.status, self.result.reason = status, reason
        if (
            learn
            and self.opened
            and (self.result.steps or self.case.in_home)
            and not (self.case.frozen or self.result.dry_run)
        ):
            yield self._await("learned")
        else:
            self.awaiting = "nothing"

    def _adopt(self, plan: Plan, whole: bool, beliefs: Beliefs) -> Iterator[Message]:
        rules, guess = world(beliefs.world), plan.assumption
        self.plan, self.whole, self.searching = plan.steps[: plan.probe or None], whole, bool(guess)
        self.planned = len(self.plan)
        progress.note(self.case, plan.given, [], beliefs)
        roles = self.case.goal.roles
        self.case.cast |= {
            name: xs for name, xs in self.cast.items() if roles[name].quantity != "one"
        }
        words = [rules.words(step.action, self.names) for step in plan.steps]
        yield Planned(
            task=self.key,
            turn=self.turn,
            understood=self.result.understood,
            goal=self.result.goal,
            done=len(self.result.steps),
            words=words,
            things=sorted({x for step in plan.steps for x in step.action.things if x >= 0}),
            cause=self.cause,
            assumption=assumption_in_words(guess, self.names) if guess else "",
        )
        if self.result.dry_run:
            self.result.steps = [rules.line(step.action, beliefs) for step in self.plan]
            self.result.words = words[: len(self.plan)]
            yield from self.finish("done")
        else:
            self.setbacks += not self.plan  # or a plan that changes nothing would be made for ever
            yield from self._proceed(beliefs)

    def _proceed(self, beliefs: Beliefs) -> Iterator[Message]:
        rules = world(beliefs.world)
        left = progress.pass_stages(self.case, self.cast, self.searching, beliefs)
        if self.plan and (objection := monitor.objection(self.plan[0].action, beliefs, self.case)):
            yield from self._setback(objection, beliefs)
        elif self.plan:
            self.case.last = self.plan[0].action
            self.line = rules.line(self.case.last, beliefs)
            self.effects = monitor.own_effects(self.plan[0], beliefs)
            yield self._await("percept")
        elif not self.whole and self.setbacks <= MOST_SETBACKS:
            yield self._lap()
        elif left or not self.whole:
            yield from self._setback(
                f"{listed([str(each) for each in left[:3]])} was not seen to hold", beliefs
            )
        elif rules.game and not self.given_up:
            yield from self._give_up(
                "failed", "the goal as understood holds, but the game is not won", beliefs
            )
        elif self.case.goal.looks:
            yield self._read_again()
        else:
            yield from self.finish("done")

    def _read_again(self) -> Message:
        """A look is over, so the words may now be understood."""
        self.case = replace(self.case, stage=0, since=len(self.case.history), cast={}, width=0)
        self.rereading = True
        return self._lap()

    def _record(
        self, step: Step, percept: Percept, missed: list[Fact], before: Beliefs, after: Beliefs
    ) -> Stepped:
        rules, action, refusal = world(after.world), step.action, percept.refusal
        words = rules.words(action, self.names)
        self.diary.stepped(action, before, after, not (refusal or missed))
        if not percept.tries:  # a failure by chance, or for good, has no precondition to learn
            attempts.note(self.case, f"{self.key}/{self.turn}", step, bool(refusal), before, after)
        if not refusal or rules.game:  # a game counts every command
            self.result.steps.append(self.line)
            self.result.words.append(words)
        if not refusal:
            self.case.history.append(action)
            progress.note(self.case, step.gains, step.losses, after)
        if refusal or missed:
            self.refusal = (
                f"the world would not let the agent {words}: {refusal or 'nothing changed'}"
            )
            wordings = 1 + (before.quirks != after.quirks)
            self._strike(action, percept.tries or (wordings if rules.game and refusal else STRIKES))
        elif action.verb not in rules.approaches:
            self.case.cast |= {
                name: xs for name, xs in self.cast.items() if xs and set(xs) <= set(action.things)
            }
        number = len(self.result.steps) + bool(refusal and not rules.game)
        return Stepped(
            task=self.key,
            turn=self.turn,
            number=number,
            line=self.line,
            words=words,
            refusal=refusal,
        )

    def _strike(self, action: Action, allowed: int) -> None:
        self.strikes.append(action)
        if self.strikes.count(action) >= allowed:
            self.case.banned.append(action)
            self.case.cast = {
                name: xs for name, xs in self.case.cast.items() if xs != [*action.things[-1:]]
            }

    def _setback(self, cause: str, beliefs: Beliefs) -> Iterator[Message]:
        self.setbacks += 1
        if self.setbacks > MOST_SETBACKS:
            yield from self.finish(
                "failed", f"gave up after {MOST_SETBACKS} setbacks, the last that {cause}"
            )
        else:
            yield self._lap(cause)

    def _give_up(self, status: Status, reason: str, beliefs: Beliefs) -> Iterator[Message]:
        """Try the next reading of the words; or with none, close what was opened, and stop."""
        if self.case.goal.looks and status == "impossible":  # what was looked for is not there
            yield self._read_again()
            return
        readings = self.case.readings[1:]
        untidy = monitor.is_untidy(beliefs, self.case)
        if self.given_up or not (readings or untidy):
            yield from self.finish(status, reason)
            return
        if not readings:
            self.result.status, self.result.reason, self.given_up = status, reason, True
        since = len(self.case.history)
        self.case = replace(
            self.case,
            readings=readings or [Goal([[]], rules=self.case.goal.rules)],
            stage=0,
            since=since,
            cast={},
            width=0,
            explore=False,
        )
        yield self._lap(reason)

    def _lap(self, cause: str = "") -> Message:
        self.plan, self.cause, self.case.last = [], cause, None
        return self._await("decision")

    def _await(self, awaiting: Awaiting) -> Message:
        self.turn += 1
        self.awaiting = awaiting
        return self.outstanding()
