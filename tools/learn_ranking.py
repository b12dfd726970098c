"""Fits the costs of the grammar's alternatives and marks to the sentences in kb/words/ranking.

    python -m hearth.tools.learn_ranking [--measure] [--show SENTENCE]

A reading's chance falls exponentially with its cost. The weights make the labelled readings as
likely as they can be, among the readings that the parser finds. Since those depend on the weights,
parsing and fitting take turns, from weights of zero.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
import typer
from scipy.optimize import minimize
from scipy.sparse import csr_array

from hearth.services.interpreter.meaning import Clause, Description, Place, UnclearError
from hearth.services.interpreter.reading import grammar, reader
from hearth.services.interpreter.reading.chart import Fields
from hearth.tools.terminal import echo

SENTENCES = grammar.WEIGHTS.with_name("sentences.txt")
ROUNDS = 2
SHARPNESS = 6.0  # puts the weights on the scale of the lexicon's costs, such as a filler's
MARK_PENALTY, SITE_PENALTY = 0.02, 6.0  # on squared weights; a site stays near its mark
FOLDS = 5
_PERSON: Fields = (("kinds", "person"), ("named", "true"), ("is", "human"), ("is", "being"))
NAMES = dict.fromkeys(("anna", "ben", "cora", "dev", "sam"), _PERSON)  # in the sentences
_FOODS = "tea coffee milk juice water sugar cheese egg soup pasta banana pizza breakfast dinner"
NAMES |= dict.fromkeys(_FOODS.split(), (("is", "fare"),))
NAMES |= dict.fromkeys(("toast", "sandwich"), (("is", "fare"), ("is", "filled_dish")))

Weights = dict[str, float]


class Cost(float):
    """A cost that remembers the marks that it is the sum of."""

    features: tuple[str, ...]

    def __new__(cls, value: float, features: tuple[str, ...]) -> "Cost":
        cost = super().__new__(cls, value)
        cost.features = features
        return cost

    def __add__(self, other: float) -> "Cost":
        return Cost(float(self) + float(other), self.features + getattr(other, "features", ()))

    __radd__ = __add__


class Reading(NamedTuple):
    outline: str
    features: tuple[str, ...]
    rest: float  # of its cost, which comes from the lexicon

    def cost(self, weights: Weights) -> float:
        return self.rest + sum(weights.get(each, 0) for each in self.features)


def outline(part: object) -> str:
    """A meaning on one line, as it is labelled: `put things(the cup) place(on the desk)`."""
    if isinstance(part, tuple):
        return ", ".join(map(outline, part))
    if isinstance(part, Place):
        return f"{part.relation} {outline(part.thing)}"
    if not isinstance(part, msgspec.Struct):
        return str(part)
    if isinstance(part, Clause) and part.act == "remark":
        return f'"{part.words}"'
    fields = {
        field.name: getattr(part, field.name)
        for field in msgspec.structs.fields(part)
        if getattr(part, field.name) != field.default
    }
    if isinstance(part, Description) and part.noun:
        fields = {name: x for name, x in fields.items() if name not in ("kinds", "plural")}
    if "activity" in fields:  # the label is the same by whichever name it was asked for
        fields.pop("words", None)
    if "verbs" in fields:  # only the first sense, so that a label outlasts the adding of another
        fields["verbs"] = fields["verbs"][0]
    bare = ("act", "verbs", "activity", "quantity", "noun", "pronoun", "relation")
    head = [fields.pop(name) for name in bare if name in fields]
    rest = (name if x is True else f"{name}({outline(x)})" for name, x in fields.items())
    return " ".join([*head, *rest])


def readings(text: str, weights: Weights) -> list[Reading]:
    """What the parser finds with these weights, the cheapest first."""
    for node in grammar.marks():
        node.cost = Cost(sum(weights.get(each, 0) for each in node.features), node.features)
    found = []
    try:
        for cost, clauses in reader.ranked(text, NAMES):
            marked = Reading(outline(clauses), tuple(sorted(getattr(cost, "features", ()))), 0)
            found.append(marked._replace(rest=round(float(cost) - marked.cost(weights), 4)))
    except UnclearError:
        pass
    return found


def fit(pools: Iterable[tuple[str, Sequence[Reading]]]) -> Weights:
    """The weights under which each label is likeliest among its sentence's readings."""
    usable = [(label, pool) for label, pool in pools if any(x.outline == label for x in pool)]
    rows = [(n, x, x.outline == label) for n, (label, pool) in enumerate(usable) for x in pool]
    names = sorted({name for _, x, _ in rows for name in x.features})
    column = {name: at for at, name in enumerate(names)}
    cells = [(at, column[name]) for at, (_, x, _) in enumerate(rows) for name in x.features]
    counts = csr_array(
        (np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(rows), len(names))
    )
    sentence, is_right = np.array([n for n, _, _ in rows]), np.array([ok for _, _, ok in rows])
    rest = np.array([x.rest for _, x, _ in rows])
    penalty = np.array([SITE_PENALTY if " " in name else MARK_PENALTY for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(-SHARPNESS * (counts @ weights + rest), -300, 300))
        every, right = np.bincount(sentence, odds), np.bincount(sentence, odds * is_right)
        surplus = odds * is_right / right[sentence] - odds / every[sentence]
        value = np.log(every / right).sum() + penalty @ weights**2
        return value, SHARPNESS * (counts.T @ surplus) + 2 * penalty * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(x), 3) for name, x in zip(names, best, strict=True) if abs(x) > 0.005}


def labelled() -> Iterator[tuple[str, str]]:
    for line in SENTENCES.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            text, _, label = line.partition(" => ")
            yield text, label


def main(measure: bool = False, show: str = "") -> None:
    """With --measure, only prints how often the label comes first in held-out sentences."""
    if show:
        for each in readings(show, grammar.weights()):
            echo(f"{show} => {each.outline}")
        return
    examples, weights = dict(labelled()), Weights()
    found: dict[str, set[Reading]] = {text: set() for text in examples}
    for _ in range(ROUNDS):
        for text, pool in found.items():
            pool.update(readings(text, weights))
        pools = [(examples[text], sorted(pool)) for text, pool in found.items()]
        weights = fit(pools)
    right = Counter[str]()
    for fold in range(FOLDS if measure else 0):
        others = fit(each for n, each in enumerate(pools) if n % FOLDS != fold)
        right["held out"] += _first(pools[fold::FOLDS], others)
    right.update({"fitted": _first(pools, weights), "with no weights": _first(pools, {})})
    echo(f"Of {len(pools)} labels, these come first: {dict(right)}")
    if not measure:
        lines = (f"{json.dumps(name)} = {weight}\n" for name, weight in weights.items())
        heading = "# Written by `python -m hearth.tools.learn_ranking`, from sentences.txt.\n"
        grammar.WEIGHTS.write_text(heading + "".join(lines), "utf-8")


def _first(pools: Iterable[tuple[str, Sequence[Reading]]], weights: Weights) -> int:
    """How many labels are cheaper than every other reading."""

    def least(pool: Iterable[Reading]) -> float:
        return min((each.cost(weights) for each in pool), default=np.inf)

    return sum(
        least(x for x in pool if x.outline == label) < least(x for x in pool if x.outline != label)
        for label, pool in pools
    )


if __name__ == "__main__":
    typer.run(main)
