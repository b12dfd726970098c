"""Turns words into a lattice: at each word, every phrase that begins there and its classes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from hearth.services.interpreter.reading import grammar, spelling
from hearth.services.interpreter.reading.chart import BEAM, ITEM, Chart, Edges, Fields, Parse
from hearth.services.interpreter.reading.spelling import noun_key, noun_keys, singular, with_ending
from hearth.shared.home.activities import Activity, activities
from hearth.shared.home.files import BUILT_IN, commas
from hearth.shared.home.kinds import Graph, graph
from hearth.shared.home.words import Sense, Words, words

LONGEST_NOUN = 5  # words
FILLER = 0.05  # the cost of passing over one, which may stand between any two words
LATER_SENSE = 0.001  # a sense costs this much more than the one listed before it
OWN_VERB = -1.0  # so that a user's verb or activity comes before Hearth's own readings
POINTED = 0.7  # "make my bed" is likelier to be about that bed than to be the activity
GERUND = "ing "  # prefixes the class of a verb in -ing, and is removed where that is a request
FOR_ME: Fields = (("place", (("relation", "to"), ("thing", (("pronoun", "me"),)))),)

Names = Mapping[str, Fields]  # the nouns that only one home has, by their keys


class Lexicon:
    """All the phrases in kb/words, with the names of kinds and activities."""

    def __init__(self, known: Words, kinds: Graph, chores: Sequence[Activity]) -> None:
        self._words, self._graph = known, kinds
        self._respellings = {s: meant for meant, slips in known.spellings.items() for s in slips}
        self._spellings = set(re.findall(r"(?<![<{\w=:@])[a-z]+(?![>}\w=])", grammar.text()))
        self._phrases: dict[tuple[str, ...], dict[str, tuple[float, Fields]]] = {}
        self._nouns: dict[str, list[str]] = defaultdict(list)
        self._negations = {*known.grammar["negation"], *known.grammar["warning"]}
        self._learn_words()
        for rank, (name, sense) in enumerate(known.verbs.items()):
            cost = OWN_VERB if name in known.own_verbs else 0
            self._learn_verb(name, sense, cost + rank * LATER_SENSE)
        others = [(chore.names[0], chore.names[1:]) for chore in chores]
        own = [(name, [name]) for name, _ in others]  # an activity's own name wins
        named = self._phrases_of([*others, *own])
        self._activities = {self._activity_key(phrase): name for name, phrase in named}
        self._users = {x.names[0] for x in chores if not x.source.path.is_relative_to(BUILT_IN)}
        self._openings = {key[:n] for key in self._activities for n in range(len(key) + 1)}

    def spelt(self, text: str, names: Names) -> tuple[list[str], dict[str, str]]:
        """The words with their spelling corrected, and each correction that was made."""
        typed, meant, slips = self.plain(text), [], {}
        proper = {word.lower() for word in re.findall(r"(?<=[a-z] )[A-Z][a-z]+", text)}  # names
        articles = self._words.grammar["determiner"]
        for at, word in enumerate(typed):
            mended = word
            if self.is_unknown(word, names) and (word not in proper or typed[at - 1] in articles):
                mended = spelling.mended(typed, at, {*self._spellings, *names}, self._nouns)
            meant += mended.split()
            if mended != word:
                slips[word] = mended
        return meant, slips

    def is_unknown(self, word: str, names: Iterable[str] = ()) -> bool:
        if any(singular(word) in name for name in names):
            return False
        is_spelt = {word, singular(word)} & self._spellings or (word,) in self._phrases
        return word.isalpha() and not (is_spelt or singular(word) in self._nouns)

    def is_noun(self, phrase: str) -> bool:
        return noun_key(phrase.split()) in self._nouns

    def edges(self, said: list[str], names: Names) -> list[Edges]:
        """The terminals that begin at each word, and at the end of the sentence."""
        found: list[Edges] = []
        for at, word in enumerate(said):
            here: Edges = {}
            for finder in (self._phrases_at, self._nouns_at, self._activities_at):
                for symbol, parse in finder(said, at, names):
                    here.setdefault(symbol, []).append(parse)
            if word.isdecimal() and len(word) < 4 and int(word):
                here["number"] = [(0.0, at + 1, (("count", str(int(word))),))]
            if word.isdecimal() and len(word) < 10:
                here["numeral"] = [(0.0, at + 1, ())]
            if word[0].isdecimal():
                here["digits"] = [(0.0, at + 1, ((ITEM, word),))]
            is_negation = word in self._negations  # which no wildcard matches
            classes = {f"'{word}": True, "word": word[-1].isalnum() and not is_negation}
            if word.isalpha() and not is_negation:
                classes["stranger"] = here.keys().isdisjoint(("noun", "small", "number", "state"))
                classes["verblike"] = spelling.may_be_verb(word)
                classes["inflected"] = spelling.may_be_inflected(word)
            if at and noun_key(said[at - 1 : at + 1]) in names:  # "the toy robot" addresses nobody
                here.pop("closing", None)
            if said[at + 1 :] and noun_key(said[at : at + 2]) in names:  # "the junk drawer"
                here.pop("things", None)
            found.append(here | {name: [(0.0, at + 1, ())] for name in classes if classes[name]})
        return [*found, {"end": [(0.0, len(said), ())]}]

    def chart(self, said: list[str], names: Names) -> Chart:
        """A chart over `edges`. A terminal may also begin with fillers or a comma, at a cost."""
        found = self.edges(said, names)
        skipped = {"filler": FILLER, "',": grammar.stray_comma().cost}
        for here in reversed(found):
            skips = [(end, cost) for s, cost in skipped.items() for _, end, _ in here.get(s, ())]
            for middle, extra in skips:
                for symbol in found[middle].keys() - {"word", "filler"}:
                    later = [(cost + extra, end, f) for cost, end, f in found[middle][symbol]]
                    here[symbol] = [*here.get(symbol, ()), *later[:BEAM]]
        return Chart(grammar.rules(), said, found)

    def plain(self, text: str) -> list[str]:
        return " ".join(self._respellings.get(word, word) for word in spelling.split(text)).split()

    def _add(self, phrase: list[str], symbol: str, fields: Fields = (), cost: float = 0) -> None:
        meanings: dict[str, tuple[float, Fields]] = {}
        for length in range(1, len(phrase) + 1):
            meanings = self._phrases.setdefault(tuple(phrase[:length]), {})
        least, earlier = meanings.get(symbol, (cost, ()))
        meanings[symbol] = least, tuple(dict.fromkeys(earlier + fields))

    def _learn_words(self) -> None:
        known = self._words
        tables = {
            ("", ""): known.grammar,
            ("state", "states"): known.states,
            ("number", "count"): known.numbers,
            ("digits", ITEM): known.numbers,
            ("purpose", "kinds"): known.purposes,
            ("feature", "topic"): known.asking_about,
            ("superlative", "extreme"): known.superlatives,
            ("subject_matter", "topic"): {k: commas(v.say) for k, v in known.topics.items()},
            ("allergen", ""): {name: [name, f"{name}s"] for name in known.allergens},
            ("need", "needs"): {name: commas(need.say) for name, need in known.needs.items()},
        }
        for (symbol, field), table in tables.items():
            for name, phrase in self._phrases_of(table.items()):
                self._add(phrase, symbol or name, ((field, name),) if field else ())
        for look, phrase in self._phrases_of(known.looks.items()):
            features = (name for name, looks in known.features.items() if look in looks)
            for symbol in (look, *features):
                self._add(phrase, symbol, (("looks", look),))
        own = [(k, [re.sub("[_-]", "", k), self._graph.called(k)]) for k in self._graph.kinds]
        for kind, phrase in self._phrases_of([*own, *known.things.items()]):
            self._add(phrase, "name")
            self._add([*phrase[:-1], spelling.plural(phrase[-1])], "name")
            for key in noun_keys(phrase):
                self._nouns[key].append(kind)

    def _phrases_of(
        self, table: Iterable[tuple[str, list[str]]]
    ) -> Iterator[tuple[str, list[str]]]:
        for name, phrases in table:
            for phrase in filter(None, map(self.plain, phrases)):
                self._spellings.update(phrase)
                yield name, phrase

    def _learn_verb(self, name: str, sense: Sense, cost: float) -> None:
        """Adds a verb's forms. Its class is its frame, or `verb`.

        "Turn off" also gives "turn" the class `verb_off`, since the particle may come later.
        """
        fields = (("verbs", name),)
        for _, (head, *rest) in self._phrases_of([(name, commas(sense.say))]):
            gerunds = with_ending(head, "ing")
            for form, mark in {head: "", **dict.fromkeys(gerunds, GERUND)}.items():
                self._add([form, *rest], mark + (sense.frame or "verb"), fields, cost)
                if len(rest) == 1:
                    self._add([form], f"{mark}verb_{rest[0]}", fields, cost)
            pasts = {*with_ending(head, "ed"), *self._words.grammar.get(f"past_{head}", ())}
            for form in (*gerunds, *pasts):
                self._add([form, *rest], "verbed" if form in pasts else "verbing", fields, cost)

    def _phrases_at(self, said: list[str], start: int, _: Names) -> Iterator[tuple[str, Parse]]:
        """A verb in -ing counts as a request only after certain words, as in "mind opening"."""
        licensed = start > 0 and said[start - 1] in self._words.grammar["before_gerund"]
        phrase: tuple[str, ...] = ()
        for end, word in enumerate(said[start:], start + 1):
            if (*phrase, word) in self._phrases:
                phrase += (word,)
                for symbol, (cost, fields) in self._phrases[phrase].items():
                    yield symbol.removeprefix(GERUND) if licensed else symbol, (cost, end, fields)
            elif not (phrase and {"filler", "degree"} & self._phrases.get((word,), {}).keys()):
                break  # only fillers and words of degree may interrupt a phrase

    def kinds(self, phrase: list[str]) -> list[str]:
        """The kinds that a noun names, without those that another of them includes."""
        if phrase[1:] and min(map(len, phrase)) < 3 and (*phrase[:2],) not in self._phrases:
            return []  # "me at" is not meat
        named = dict.fromkeys(self._nouns.get(noun_key(phrase), ()))
        return [k for k in named if named.keys().isdisjoint(self._graph.lineage(k)[1:])]

    def _nouns_at(self, said: list[str], start: int, names: Names) -> Iterator[tuple[str, Parse]]:
        phrases = {end: said[start:end] for end in range(start + 1, len(said) + 1)[:LONGEST_NOUN]}
        match said[start : start + 4]:
            case [first, "and", second, head] if self.kinds([first, head]) and head[-1] == "s":
                if self.kinds([second, head]):  # "wine and water glasses"
                    phrases[start + 1] = [first, singular(head)]
        for end, phrase in phrases.items():
            kinds = self.kinds(phrase)
            fields = (*(("kinds", kind) for kind in kinds), *names.get(noun_key(phrase), ()))
            if fields:
                plural = str(singular(phrase[-1]) != phrase[-1])
                parse = 0.0, end, (*fields, ("noun", " ".join(phrase)), ("plural", plural))
                lineage = {each for kind in kinds for each in self._graph.lineage(kind)}
                traits = (name for name, of in self._words.traits.items() if lineage & {*of})
                own = [str(trait) for field, trait in fields if field == "is"]
                if "kinds" in dict(fields):  # a dish on the menu is no kind of thing
                    own += ["noun", "nouns"] if plural == "True" else ["noun"]
                yield from ((symbol, parse) for symbol in {*traits, *own})

    def _activity_key(self, said: list[str]) -> tuple[str, ...]:
        """Normalises a phrase for matching an activity, ignoring articles, synonyms and plurals."""
        telling = [word for word in said if word not in self._words.grammar["article"]]
        nouns = (next(iter(self.kinds([word])), singular(word)) for word in telling[1:])
        alike = (self._words.grammar[name] for name in ("making", "putting"))
        verb = next((verbs[:1] for verbs in alike if {*verbs} & {*telling[:1]}), telling[:1])
        return (*verb, *nouns)

    def _activities_at(self, said: list[str], start: int, _: Names) -> Iterator[tuple[str, Parse]]:
        """The class `made` is an activity without its verb: "toast" in "make tea and toast"."""
        if said[start] not in self._words.grammar["article"]:
            yield from (("activity", parse) for parse in self._activity(said, start, []))
        yield from (("made", parse) for parse in self._activity(said, start, ["make"]))

    def _activity(self, said: list[str], start: int, verb: list[str]) -> Iterator[Parse]:
        articles = self._words.grammar["article"]
        for end in range(start + 1, len(said) + 1):
            key = self._activity_key([*verb, *said[start:end]])
            if key not in self._openings:
                break
            if key in self._activities and said[end - 1] not in {*articles} - {"me"}:
                for_me = FOR_ME if {"me", "us"} & {*said[start + 1 : end - 1]} else ()
                is_pointed = {*said[start:end]} & {*self._words.grammar["pointing_out"]}
                cost = POINTED if is_pointed else 0.0
                cost += OWN_VERB if self._activities[key] in self._users else 0.0
                phrase = "words", " ".join(said[start:end])
                yield cost, end, (("activity", self._activities[key]), phrase, *for_me)


_build = lru_cache(maxsize=1)(Lexicon)


def lexicon() -> Lexicon:
    return _build(words(), graph(), tuple(activities().values()))
