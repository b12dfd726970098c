"""Finds the names of activities among tokens, whatever the articles, synonyms and endings."""

from rapidfuzz import fuzz, process

from hearth.services.interpreter.lexicon import Lexicon, Token, stem
from hearth.services.interpreter.phrases import BREAKS, PRONOUNS
from hearth.shared.knowledge.activities import Activity

_IDLE = ("a", "the", "me", "filler")
_ENDINGS = (*BREAKS, "by", "remark", "for", "after", "before", "when", "not")


class ActivityNames:
    def __init__(self, activities: dict[str, Activity], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names: dict[tuple[str, ...], str] = {}
        spelt = [(a, name) for a, activity in activities.items() for name in activity.names[1:]]
        for activity, name in [*spelt, *((name, name) for name in activities)]:
            self._names[self.key(lexicon.tokens(name))] = activity
        self._names.pop((), None)
        self._longest = max(map(len, self._names), default=0)

    def key(self, tokens: list[Token]) -> tuple[str, ...]:
        words = (token for token in tokens if not token.has(*_IDLE))
        return tuple(_meaning(token, first=not at) for at, token in enumerate(words))

    def match(self, tokens: list[Token], start: int) -> tuple[str, int]:
        """The activity whose name fills a clause from `start`, and how many tokens it takes."""
        found = "", 0
        key: list[str] = []
        if start >= len(tokens) or tokens[start].has("filler"):
            return found
        for end in range(start + 1, len(tokens) + 1):
            if not tokens[end - 1].has(*_IDLE):
                key.append(_meaning(tokens[end - 1], first=not key))
            if len(key) > self._longest:
                break
            if tuple(key) in self._names and self._ends_clause(tokens[end : end + 4]):
                found = self._names[tuple(key)], end - start
        return found

    def nearest(self, tokens: list[Token]) -> list[str]:
        """The activities whose names have most in common with a request."""
        names = {key: " ".join(key) for key in self._names}
        wanted = " ".join(self.key(tokens))
        found = process.extract(
            wanted, names, scorer=fuzz.token_sort_ratio, score_cutoff=70, limit=2
        )
        return list(dict.fromkeys(self._names[key] for *_, key in found))

    def is_plain_speech(self, tokens: list[Token], start: int, end: int) -> bool:
        """Whether words that name an activity are better read with the rest of the request."""
        name, after = tokens[start:end], tokens[end:]
        frames = {sense.frame for sense in self._lexicon.verbs.get(name[0].verb, [])}
        lineage = self._lexicon.graph.lineage
        earlier = {
            each for token in tokens[:start] for kind in token.kinds for each in lineage(kind)
        }
        if any(earlier & {*token.kinds} or (earlier and token.has("lid")) for token in name[1:]):
            return True  # "go to the fridge and open the door"
        if "go" in frames and any("room" in lineage(kind) for kind in name[-1].kinds):
            return bool(earlier) or any(token.kinds for token in after)
        if frames & {"clear", "take", "bring"} and any(token.has(*PRONOUNS[:3]) for token in after):
            return True  # "clear the table and put everything away"
        return "load" in frames and is_spelt_out(after)

    def is_heading(self, tokens: list[Token], start: int, end: int) -> bool:
        """Whether the request goes on to spell a name out: "Make lunch. Put a pie on the table"."""
        lineage = self._lexicon.graph.lineage
        vague = (token for token in tokens[start:end] if self._lexicon.is_broad(token.kinds))
        named, later = (
            {each for token in words for kind in token.kinds for each in lineage(kind)}
            for words in (vague, tokens[end:])
        )
        kin = "groceries" in named & later or ("dish" in named and "dishwasher" in later)
        return kin and is_spelt_out(tokens[end:])

    def _ends_clause(self, rest: list[Token]) -> bool:
        if not rest or rest[0].has(*_ENDINGS):
            return True
        # A room may follow: "vacuum the bedroom", "read in the living room".
        place = next((token for token in rest if not token.has("in", "the")), rest[0])
        lineage = self._lexicon.graph.lineage
        return any("room" in lineage(kind) for kind in place.kinds)


def is_spelt_out(rest: list[Token]) -> bool:
    """Whether what follows gives details, as after "set the table:", and not the next task."""
    words = [token for token in rest if not token.has("filler", "stop", "comma")]
    return any(token.kinds for token in words) and not words[0].has("and", "then")


def _meaning(token: Token, first: bool) -> str:
    """A name begins with a verb, which has no synonyms among things: "study" is not a room."""
    if token.number is not None:
        return str(token.number)
    return token.kinds[0] if token.kinds and not (token.verb or first) else stem(token.text)
