"""Asks a language model to read a request: words in, and a checked meaning out."""

from collections.abc import Iterable
from functools import cache

import msgspec
from msgspec.structs import replace
from rapidfuzz import fuzz

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Clause, Meaning, UnclearError
from hearth.services.interpreter.model_checks import senses_of, vet
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.tokens import VERBS, Token, tokens_of
from hearth.shared.home.activities import activities
from hearth.shared.home.files import BUILT_IN
from hearth.shared.runtime import language_model
from hearth.shared.text import read_text

# Ollama's default context is 4,096 tokens, with the answer, and it cuts a longer prompt silently.
# These limits, in characters, keep the prompt to about half of that. They also keep the schema well
# under OpenAI's limit of 1,000 enum values, however many kinds and activities a user adds.
LONGEST_TEXT = 500
ROOM_FOR = {"kinds": 1300, "activity": 700, "verbs": 600, "states": 200, "needs": 200, "topic": 150}
# What the reader itself says of the words. The model may fill every other field of a meaning.
READERS_OWN = ("notes", "alarms")


def read(text: str, home: Home) -> Meaning:
    """Raises `UnclearError` if the model gives no meaning that can be trusted."""
    if len(text) > LONGEST_TEXT:
        raise UnclearError(f"no more than {LONGEST_TEXT} characters are put to it")
    tokens = tokens_of(text, own_nouns(text, home))
    choices = _choices(text, tokens, home)
    lists = (f"{field}: {', '.join(filter(None, values))}" for field, values in choices.items())
    instructions = "\n".join([_instructions(), *lists])
    try:
        choices |= {field: [] for field in READERS_OWN}
        clauses = language_model.ask(instructions, text, Meaning, choices).clauses
    except language_model.LanguageModelError as error:
        raise UnclearError(str(error)) from None
    clauses = tuple(_with_other_senses(each, tokens) for each in clauses)
    vet(clauses, text, tokens, home)
    return Meaning(clauses, ("read by the language model",), tuple(reader.found("alarm", text)))


@cache
def _instructions() -> str:
    """Each example is given every field of today's meaning, as a strict schema will demand."""

    def in_full(value: object) -> object:
        if isinstance(value, msgspec.Struct):
            fields = (name for name in value.__struct_fields__ if name not in READERS_OWN)
            return {name: in_full(getattr(value, name)) for name in fields}
        return [*map(in_full, value)] if isinstance(value, tuple) else value

    def example(line: str) -> str:
        return msgspec.json.encode(in_full(msgspec.json.decode(line, type=Meaning))).decode()

    lines = read_text(BUILT_IN / "words" / "model.txt").splitlines()
    return "\n".join(example(line) if line.startswith("{") else line for line in lines)


def _with_other_senses(clause: Clause, tokens: list[Token]) -> Clause:
    """The model names one sense of a verb. The others say, for one, that "throw" is not "put"."""
    groups = [each.values(symbol, "verbs") for each in tokens for symbol in VERBS]
    fitting = {tuple(group) for group in groups if set(group) >= set(clause.verbs) > set()}
    return replace(clause, verbs=fitting.pop()) if len(fitting) == 1 else clause


def _choices(text: str, tokens: list[Token], home: Home) -> dict[str, list[str]]:
    """The values that each field may take: as many as fit, with the likeliest first."""

    def by_likeness(names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: (-fuzz.partial_ratio(name, text.lower()), name))

    said = [kind for token in tokens for kind in token.values("noun", "kinds")]
    unseen = () if home.fully_seen else home.graph.kinds
    ranked = {
        "kinds": [*said, *by_likeness(home.classes), *by_likeness(unseen)],
        "activity": ["", *by_likeness(activities(home.beliefs.world))],
        "verbs": [*(x for each in tokens for x in senses_of(each)), *by_likeness(home.words.verbs)],
        "states": list(home.words.states),
        "needs": by_likeness(home.words.needs),
        "topic": ["", *home.words.asking_about, *home.words.topics],
    }
    return {field: _fitting(names, ROOM_FOR[field]) for field, names in ranked.items()}


def _fitting(names: Iterable[str], room: int) -> list[str]:
    kept = []
    for name in dict.fromkeys(names):
        room -= len(name) + len(", ")
        if room < 0:
            break
        kept.append(name)
    return kept
