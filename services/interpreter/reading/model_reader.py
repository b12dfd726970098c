"""The second reader: a language model, held to the meaning's own schema."""

from hearth.services.interpreter.cues import tokens_of
from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Meaning, UnclearError, descriptions
from hearth.services.interpreter.reading import language_model, negation, reader
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import split
from hearth.shared.home.activities import activities
from hearth.shared.home.files import BUILT_IN


def read(text: str, home: Home) -> Meaning:
    """What the grammar knows of the words must be in the meaning, and no noun may be made up."""
    if reader.found("one_time", text):
        raise UnclearError("words for time are not put to it")
    kinds = {kind for name in home.classes for kind in home.graph.lineage(name)[:2]}
    choices = {
        "kinds": sorted(kinds if home.whole else kinds | home.graph.kinds.keys()),
        "verbs": list(home.words.verbs),
        "states": list(home.words.states),
        "activity": ["", *activities()],
    }
    choices |= {
        name: [] for name in ("needs", "words", "times", "alarms", "portion", "notes", "scope")
    }
    instructions = (BUILT_IN / "words" / "model.txt").read_text("utf-8")
    try:
        meaning = language_model.ask(instructions, text, Meaning, choices)
    except language_model.LanguageModelError as error:
        raise UnclearError(str(error)) from None
    clauses, things = meaning.clauses, [t for each in meaning.clauses for t in descriptions(each)]
    said_words = {*split(text), "not"}  # and not what they were respelt as
    is_deed = any(each.act == "do" and not each.condition for each in clauses)
    if made_up := [each.noun for each in things if each.noun.lower() not in text.lower()]:
        raise UnclearError(f"it named {made_up[0][:40]!r}, which was not said")
    if any(each.act == "forget" for each in clauses):
        raise UnclearError("nothing is forgotten on its word")
    if word := negation.left_out(lexicon().spelt(text, {})[0], clauses):
        raise UnclearError(f"its reading leaves out {word!r}")
    for token in (each for each in tokens_of(text) if each.text.split()[0] in said_words):
        kind, said = token.field("noun", "kinds"), [k for each in things for k in each.kinds]
        is_kept = (
            home.are(said, kind) or home.are([kind], *said) or any(c.activity for c in clauses)
        )
        is_overruled = is_deed and token.has("unsettling", "excepting", "violent")
        if (kind and not is_kept) or (is_overruled and not any(each.but for each in clauses)):
            raise UnclearError(f"its reading leaves out {token.text!r}")
    return Meaning(clauses, ("read by the language model",), tuple(reader.found("alarm", text)))
