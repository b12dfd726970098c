"""Learns which words point to which of a game's goals, from people's sentences.

    python -m hearth.tools.learn_words SENTENCES.jsonl.gz > kb/words/games/alfworld-weights.toml

A line has `text`, `task_type`, `object` and `place`. With --measure, a fifth of the games is held
out, and then a fifth of the goals. What is printed is how often the right goal is guessed early.
"""

import gzip
import json
import math
import zlib
from collections import Counter, defaultdict
from itertools import islice, product
from pathlib import Path

import typer
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hearth.services.interpreter.game_features import features
from hearth.services.interpreter.game_model import Model
from hearth.services.interpreter.games import Choice
from hearth.services.interpreter.reading.tokens import tokens_of
from hearth.tools.terminal import echo

SMALLEST_WEIGHT = 0.3
PAIRS = {(0, 1): 0.3, (0, 2): 0.7, (1, 2): 0.2}  # how much each affinity counts
THING = 1  # the index of the thing in a Choice
# The strength of words about the thing when guessing the shape or the place, and the reverse. At
# full strength the model learns which pairs the training data had, and misreads a new pair.
ASIDE = 0.15
BLOCK = 9  # neighbouring lines describe one game, and are held out together
CREDIT = """\
# Made by `python -m hearth.tools.learn_words` from the training sentences of ALFRED (Shridhar et
# al. 2020, MIT licence), which its annotators wrote. It holds words' weights, and no sentence.
"""

Example = tuple[list[str], Choice]


def learn(examples: list[Example]) -> Model:
    """Fits the three regressions, and keeps the weights that are not negligible."""
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    answers = []
    for part in range(3):
        vectorizer = DictVectorizer()
        strengths = [
            {feature: _strength(feature, part) for feature in found} for found, _ in examples
        ]
        matrix = vectorizer.fit_transform(strengths)
        names = vectorizer.feature_names_
        fit = LogisticRegression(C=2, max_iter=300).fit(matrix, [y[part] for _, y in examples])
        answers.append([str(answer) for answer in fit.classes_])
        for answer, bias, row in zip(answers[-1], fit.intercept_, fit.coef_, strict=True):
            scaled = row * [_strength(feature, part) for feature in names]
            for feature, weight in zip(["", *names], [bias, *scaled], strict=True):
                if abs(weight) >= SMALLEST_WEIGHT:
                    weights[feature][answer] = round(float(weight), 1)
    shapes, things, places = answers
    return Model(shapes, things, places, _affinity({y for _, y in examples}), dict(weights))


def _strength(feature: str, part: int) -> float:
    return 1 if feature.startswith("what") == (part == THING) else ASIDE


def _affinity(goals: set[Choice]) -> dict[str, dict[str, float]]:
    """How much more often two answers occur in one goal than they would by chance."""
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for (first, second), share in PAIRS.items():
        together = Counter((goal[first], goal[second]) for goal in goals)
        rows, columns = (Counter(goal[part] for goal in goals) for part in (first, second))
        for row, column in product(sorted(rows), sorted(columns)):
            by_chance = rows[row] * columns[column] / len(goals)
            lift = (together[row, column] + 0.05) / (by_chance + 0.05)
            table[row][column] = round(share * math.log(lift), 1)
    return dict(table)


def as_toml(model: Model) -> str:
    lines = [
        f"{name} = {json.dumps(getattr(model, name))}" for name in ("shapes", "things", "places")
    ]
    for title, table in (("affinity", model.affinity), ("weights", model.weights)):
        lines.append(f"\n[{title}]")
        for key, row in sorted(table.items()):
            cells = ", ".join(f"{name} = {value}" for name, value in row.items())
            lines.append(f"{json.dumps(key)} = {{ {cells} }}")
    return CREDIT + "\n" + "\n".join(lines)


def main(sentences: Path, measure: bool = False) -> None:
    with gzip.open(sentences, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    examples = [
        (
            features(tokens_of(row["text"])),
            (row["task_type"], row["object"].lower(), row["place"].lower()),
        )
        for row in rows
    ]
    if not measure:
        echo(as_toml(learn(examples)))
        return
    games = [n // BLOCK for n in range(len(examples))]
    goals = [zlib.crc32(str(goal).encode()) for _, goal in examples]
    for name, groups in (("games", games), ("goals", goals)):
        model = learn([each for each, group in zip(examples, groups, strict=True) if group % 5])
        held = [each for each, group in zip(examples, groups, strict=True) if not group % 5]
        guesses = [(list(islice(model.ranked(found), 5)), goal) for found, goal in held]
        for first in (1, 3, 5):
            right = sum(goal in ranked[:first] for ranked, goal in guesses)
            echo(f"new {name}, among the first {first}: {right / len(held):.1%} of {len(held):,}")


if __name__ == "__main__":
    typer.run(main)
