"""A goal's literals as conditions on particular things."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product

from hearth.services.compiler.inventory import Inventory
from hearth.shared.home.goals import Literal
from hearth.shared.home.phrases import literal_in_words
from hearth.shared.planning.model.domains import DID, Constraint, Effect, Schema
from hearth.shared.planning.model.formulas import Atom, Exists, Formula, Not, Term, all_of
from hearth.shared.planning.model.models import Model, Stage, Subgoal, reached
from hearth.shared.planning.model.plans import Rule

CHOICE = "choice"  # ("choice", n, x): x is among the things that the nth open term may mean
DONE = "done"  # ("done", "deed 2"): that deed has been done in its turn
LIKELY = 16  # of the things that a term may mean, the handiest so many count as asked for
FORBIDDEN = Rule("the task says not to", "the goal", 0)


@dataclass
class GroundLiteral:
    literal: Literal
    subjects: list[int]  # every thing that it may mean, the handiest first
    objects: list[int]


class GoalWriter:
    """Adds stages to a model, with the facts, events and rules that they take."""

    def __init__(self, model: Model, home: Inventory) -> None:
        self._model, self._home = model, home
        self._numbers = count()
        model.stages = []

    def add_stage(self, literals: Sequence[GroundLiteral]) -> None:
        deeds = [each for each in literals if each.literal.name == DID]
        subgoals = [
            self._subgoal(each, self._condition(each)) for each in literals if each not in deeds
        ]
        number = len(self._model.stages)
        turn: list[Formula] = [reached(number - 1)] if number else []
        scene = all_of(subgoal.formula for subgoal in subgoals)
        for deed in deeds:
            done = DONE, f"deed {next(self._numbers)}"
            used = Effect((DID, "?verb", "?x"), False, ("?verb", "?x"), incidental=True)
            condition = all_of([*turn, self._deed(deed)])
            # A deed is best done with the scene set: the TV is watched once it is on.
            event = Schema(done[1], (), condition, (Effect(done), used), (), scene, True)
            self._model.events.append(event)
            subgoals.append(self._subgoal(deed, done))
            turn = [done]
        asked = dict.fromkeys(fact for each in literals for fact in self._asked(each))
        self._model.stages.append(Stage(tuple(subgoals), tuple(asked)))

    def forbid(self, deed: GroundLiteral) -> None:
        self._model.rules.append(Constraint(FORBIDDEN, (), self._deed(deed)))

    def _subgoal(self, ground: GroundLiteral, formula: Formula) -> Subgoal:
        home = self._home
        subjects, objects = ([home.name(x) for x in xs] for xs in (ground.subjects, ground.objects))
        words = literal_in_words(ground.literal, subjects, objects, home.world.verbs)
        return Subgoal(formula, str(ground.literal), words)

    def _condition(self, ground: GroundLiteral) -> Formula:
        literal, symbol = ground.literal, self._home.symbol
        world = self._home.world
        predicate = (world.relations | world.goal_relations).get(literal.name, literal.name)
        seconds = literal.words or [*map(symbol, ground.objects)]
        subjects = [*map(symbol, ground.subjects)]
        formula = self._for_some(predicate, subjects, seconds, literal.count)
        return Not(formula) if literal.negated else formula

    def _deed(self, ground: GroundLiteral) -> Formula:
        things = [*map(self._home.symbol, ground.subjects)]
        return self._for_some(DID, ground.literal.words, things, 1)

    def _for_some(
        self, predicate: str, firsts: Sequence[Term], seconds: Sequence[Term], least: int
    ) -> Formula:
        """That the predicate holds of so many of the firsts, each with any of the seconds."""
        first = firsts[0] if len(firsts) == least == 1 else "?x"
        second = seconds[0] if len(seconds) == 1 else "?y"
        formula: Formula = (predicate, first, second)
        if second == "?y":
            formula = Exists(("?y",), all_of([self._among("?y", seconds), formula]))
        if first == "?x":
            formula = Exists(("?x",), all_of([self._among("?x", firsts), formula]), least)
        return formula

    def _among(self, variable: str, choices: Sequence[Term]) -> Atom:
        name = f"{CHOICE} {next(self._numbers)}"
        self._model.facts[name] = [(name, choice) for choice in choices]
        return name, variable

    def _asked(self, ground: GroundLiteral) -> Iterator[Atom]:
        """What the stage says of each thing, by which a world's habits make their exceptions."""
        literal, home = ground.literal, self._home
        name = "asked-not" if literal.negated else "asked"
        words = literal.words or (literal.name,)
        subjects = [home.symbol(x) for x in ground.subjects]
        yield from ((name, x, word) for x in subjects for word in words)
        is_of_the_team = bool(subjects) and set(ground.subjects) <= set(home.beliefs.members())
        if is_of_the_team and literal.name.startswith("holds"):
            yield from ((name, x, literal.name) for x in ground.objects)
        if not literal.negated:
            pairs = product(subjects[:LIKELY], map(home.symbol, ground.objects[:LIKELY]))
            yield from (("asked-at", *pair) for pair in pairs)
        if literal.name == "inside" and any(map(home.beliefs.is_room, ground.objects)):
            yield from (("asked-into-room", x) for x in subjects)
