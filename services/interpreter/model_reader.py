"""Has a language model read words into a meaning, and refuses a meaning that strays from them."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Meaning, UnclearError, descriptions
from hearth.services.interpreter.reading import negation, reader
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import split
from hearth.services.interpreter.reading.tokens import Token, tokens_of
from hearth.shared.home.activities import activities
from hearth.shared.home.files import BUILT_IN
from hearth.shared.runtime import language_model
from hearth.shared.text import read_text

# Ollama's default context is 4,096 tokens, with the answer, and it cuts a longer prompt silently.
# These limits, in characters, keep the prompt to about half of that. They also keep the schema well
# under OpenAI's limit of 1,000 enum values, however many kinds and activities a user adds.
LONGEST_TEXT = 500
ROOM_FOR = {"kinds": 1800, "activity": 1000, "verbs": 800, "states": 200}
# The fields of a meaning that only the grammar fills.
GRAMMAR_ONLY = ("needs", "words", "times", "alarms", "portion", "notes", "scope", "for_now")


def read(text: str, home: Home) -> Meaning:
    """Raises `UnclearError` if the model gives no meaning that can be trusted."""
    if reader.found("one_time", text):
        raise UnclearError("words for time are not put to it")
    if len(text) > LONGEST_TEXT:
        raise UnclearError(f"no more than {LONGEST_TEXT} characters are put to it")
    tokens = tokens_of(text)
    choices = _choices(text, tokens, home)
    lists = (f"{field}: {', '.join(filter(None, values))}" for field, values in choices.items())
    instructions = "\n".join([read_text(BUILT_IN / "words" / "model.txt"), *lists])
    try:
        choices |= {field: [] for field in GRAMMAR_ONLY}
        clauses = language_model.ask(instructions, text, Meaning, choices).clauses
    except language_model.LanguageModelError as error:
        raise UnclearError(str(error)) from None
    _check(clauses, text, tokens, home)
    return Meaning(clauses, ("read by the language model",), tuple(reader.found("alarm", text)))


def _choices(text: str, tokens: list[Token], home: Home) -> dict[str, list[str]]:
    """The values that each field may take: as many as fit, with the likeliest first."""

    def by_likeness(names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: (-fuzz.partial_ratio(name, text.lower()), name))

    said = [token.field("noun", "kinds") for token in tokens if token.has("noun")]
    unseen = () if home.fully_seen else home.graph.kinds
    ranked = {
        "kinds": [*said, *by_likeness(home.classes), *by_likeness(unseen)],
        "activity": ["", *by_likeness(activities())],
        "verbs": by_likeness(home.words.verbs),
        "states": list(home.words.states),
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


def _check(clauses: Sequence[Clause], text: str, tokens: list[Token], home: Home) -> None:
    """The meaning must keep what the lexicon knows of the words, and may make up no noun."""
    things = [thing for clause in clauses for thing in descriptions(clause)]
    if made_up := [each.noun for each in things if each.noun.lower() not in text.lower()]:
        raise UnclearError(f"it named {made_up[0][:40]!r}, which was not said")
    if any(each.act == "forget" for each in clauses):
        raise UnclearError("nothing is forgotten on its word")
    if word := negation.left_out(lexicon().spelt(text, {})[0], clauses):
        raise UnclearError(f"its reading leaves out {word!r}")
    kinds = [kind for each in things for kind in each.kinds]
    names_activity = any(each.activity for each in clauses)
    is_plain_order = any(each.act == "do" and not each.condition for each in clauses)
    is_plain_order &= not any(each.but or each.act in negation.BANS for each in clauses)
    typed = set(split(text))  # a word that the spelling checker put in is not held against it
    for token in (each for each in tokens if each.text.split()[0] in typed):
        kind = token.field("noun", "kinds")
        is_lost = kind and not (names_activity or home.are(kinds, kind) or home.are([kind], *kinds))
        if is_lost or (is_plain_order and token.has("unsettling", "excepting", "violent")):
            raise UnclearError(f"its reading leaves out {token.text!r}")
