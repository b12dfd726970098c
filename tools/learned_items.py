"""Reads the stores of what was learned, and gives it in words, as items that can be forgotten."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from hearth.services.interpreter import told
from hearth.services.memory import whereabouts
from hearth.services.memory.episodes import Episodes
from hearth.services.memory.rule_store import PDDL, Rulebook
from hearth.services.memory.whereabouts import Whereabouts
from hearth.services.scorer.counts import Counts
from hearth.shared.errors import BadInputError
from hearth.shared.home.files import user_folder
from hearth.shared.home.kinds import graph
from hearth.shared.home.learned_rules import as_pddl
from hearth.shared.runtime import folders
from hearth.shared.runtime.bus.messages import Episode
from hearth.shared.text import listed

PLACES_SHOWN = 4


class Item(Struct):
    name: str  # `found:book`
    topic: str
    words: str


class Totals(NamedTuple):
    episodes: Counter[str]  # by world
    found: dict[str, Counter[str]]  # for each kind of thing, the kinds of place
    refused: dict[tuple[str, ...], Counter[bool]]  # of each action that was ever refused


def totals() -> Totals:
    episodes: Counter[str] = Counter()
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    outcomes: defaultdict[tuple[str, ...], Counter[bool]] = defaultdict(Counter)
    for episode in Episodes():
        episodes[episode.world] += 1
        for kind, place in episode.sightings:
            found[kind][place] += 1
        for trial in episode.trials:
            if trial.action[0] != "look":
                outcomes[trial.action][trial.success] += 1
    return Totals(episodes, found, {action: n for action, n in outcomes.items() if n[False]})


def items(counted: Totals) -> list[Item]:
    said = (Item(f"told:{e.number}", "What Hearth was told", e.words) for e in told.remembered())
    return [
        *said,
        *_of_rules(),
        *_of_home(whereabouts.load()),
        *_of_searches(counted),
        *_of_refusals(counted),
    ]


def likely_places(home: Whereabouts, kind: str, hours: float) -> list[list[tuple[str, float]]]:
    """The rooms, and the places, where a thing of a kind may be that long after it was seen."""
    things = {
        x: track
        for x, track in home.tracks.items()
        if "grabbable" in track.thing.attributes and kind in graph().lineage(track.thing.type)
    }
    if not things:
        raise BadInputError(f"no {kind} that can be moved has been seen in the home")
    rooms: defaultdict[int | None, float] = defaultdict(float)
    places: defaultdict[int | None, float] = defaultdict(float)
    for x, track in things.items():
        for place, chance in home.chances(x, track.seen_at + 3600 * hours).items():
            if place in home.tracks:
                places[place] += chance / len(things)
                rooms[home.room_of(place)] += chance / len(things)

    def ranked(chances: dict[int | None, float]) -> list[tuple[str, float]]:
        known = [
            (graph().called(home.tracks[y].thing.type), p)
            for y, p in chances.items()
            if y is not None
        ]
        rest = "elsewhere", 1 - sum(chance for _, chance in known)
        return sorted([*known, rest], key=lambda each: -each[1])

    return [ranked(rooms), ranked(places)]


def forget(name: str) -> Item:
    item = next((each for each in items(totals()) if each.name == name), None)
    if item is None:
        raise BadInputError(f"nothing learned is called {name!r}: `hearth memory` has the names")
    sort, _, subject = name.partition(":")
    if sort == "told":
        told.forget(int(subject))
    elif sort == "learned":
        Rulebook().forget(*subject.split(":", 1))
    elif sort == "home":
        whereabouts.forget(subject)
    else:
        _unlearn(("look", subject) if sort == "found" else tuple(subject.split(",")))
    return item


def keep(name: str) -> Path:
    """Make a rule that was learned in a home one of the user's own, which is never dropped."""
    sort, _, subject = name.partition(":")
    domain, _, verb = subject.partition(":")
    book = Rulebook()
    if sort != "learned" or not (rules := book.watched(domain).get(verb)):
        raise BadInputError(f"no learned rule is called {name!r}: `hearth memory` has the names")
    if domain.startswith(PDDL):
        added = " and ".join(f"{rule.literal} to its :{rule.part}" for rule in rules)
        raise BadInputError(f"that domain's file is yours: in the action {verb}, add {added}")
    # A file may define an action once, and is read after those whose names come before its own.
    paths = (user_folder() / "rules" / f"learned-{number:03}.pddl" for number in count(1))
    path = next(each for each in paths if not each.exists())
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    comments = "".join(f"; {rule.words}\n" for rule in rules)
    folders.write(path, f"{comments}{as_pddl(rules)}".encode())
    book.forget(domain, verb)
    return path


def _of_rules() -> Iterator[Item]:
    book = Rulebook()
    for domain in book.domains():
        for verb, rules in book.watched(domain).items():
            evidence = book.evidence(domain, verb)
            odd = Counter(each.words for each in evidence if each.refused or each.unforeseen)
            cases = listed([f"{words} ({n} times)" for words, n in odd.most_common(PLACES_SHOWN)])
            if rules:
                words = f"{'; '.join(rule.words for rule in rules)}. It explains: {cases}"
                yield Item(f"learned:{domain}:{verb}", "Learned rules", words)


def _of_home(home: Whereabouts) -> Iterator[Item]:
    called = graph().called

    def name(place: int) -> str:
        return f"the {called(home.tracks[place].thing.type)}"

    last: defaultdict[str, list[str]] = defaultdict(list)
    for track in home.tracks.values():
        if "grabbable" in track.thing.attributes:
            places = last[track.thing.type]
            if track.place is not None and track.place in home.tracks:
                places.append(name(track.place))
    for kind, places in sorted(last.items(), key=lambda each: called(each[0])):
        seen = listed(list(dict.fromkeys(places))[:PLACES_SHOWN])
        words = f"{called(kind)}: " + (f"last seen at {seen}" if seen else "not where it last was")
        if (rate := home.paces.get(kind)) and rate.moves:
            usual_places = (
                f"{name(y)} {p:.0%}" for y, p in home.usual_places(kind).items() if y in home.tracks
            )
            words += f"; has moved at {rate.moves / rate.looks:.0%} of looks"
            words += f"; turns up at {', '.join(list(usual_places)[:PLACES_SHOWN])}"
        yield Item(f"home:{kind}", "Where things are in the home", words)


def _of_searches(counted: Totals) -> Iterator[Item]:
    called = graph().called
    for kind, places in sorted(counted.found.items()):
        total = places.total()
        shares = (f"{called(p)} {n / total:.0%}" for p, n in places.most_common(PLACES_SHOWN))
        words = f"{called(kind)}: {', '.join(shares)} (found {total} times)"
        yield Item(f"found:{kind}", "Where searches have found things", words)


def _of_refusals(counted: Totals) -> Iterator[Item]:
    for action, outcomes in sorted(counted.refused.items()):
        deed = " ".join([action[0], *map(graph().called, action[1:])])
        words = f"{deed}: refused {outcomes[False]} times of {outcomes.total()}"
        yield Item(f"refused:{','.join(action)}", "What the world has refused", words)


def _unlearn(action: tuple[str, ...]) -> None:
    """Forget an action in the counts, and in the episodes, or an export would bring it back."""
    episodes, counts = Episodes(), Counts()
    for episode in list(episodes):
        if _leave_out(action, episode):
            episodes.rewrite(episode)
            counts.forget(episode.world, action)


def _leave_out(action: tuple[str, ...], episode: Episode) -> bool:
    before = len(episode.trials) + len(episode.sightings)
    episode.trials = [each for each in episode.trials if each.action[: len(action)] != action]
    episode.sightings = [each for each in episode.sightings if ("look", each[0]) != action]
    episode.moments = [each for each in episode.moments if ("look", each.sought) != action]
    for moment in episode.moments:
        moment.refused = [
            move
            for move in moment.refused
            if (move.verb, *(thing.kind for thing in move.things)) != action
        ]
    return len(episode.trials) + len(episode.sightings) < before
