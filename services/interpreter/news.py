"""Reads the news that a text begins with: "I'm in the bedroom", "we're out of milk".

Words and the home go in. Out come the changes, the words that read them back, and the rest of the
text. Words that are not clearly news about one thing are left for the other readers.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from hearth.services.interpreter.home import PORTABLE, PREPOSITIONS, Home
from hearth.services.interpreter.home_nouns import own_nouns
from hearth.services.interpreter.meaning import Description
from hearth.services.interpreter.reading import reader
from hearth.services.interpreter.reading.lexicon import lexicon
from hearth.services.interpreter.reading.spelling import singular
from hearth.services.interpreter.resolving.lookup import things_called
from hearth.services.interpreter.resolving.referents import Group, Referent
from hearth.services.interpreter.resolving.shopping import entries_for
from hearth.services.interpreter.told import Told
from hearth.services.interpreter.wording import is_or_are
from hearth.shared.home import household
from hearth.shared.home.kinds import class_name
from hearth.shared.home.news import Change, News
from hearth.shared.text import listed

MOST_CLAUSES, MOST_BOUGHT, LONGEST_NAME = 8, 12, 4
_BREAK = re.compile(r"\s*(?:[.;!,\n]+\s*(?:(?:and|so)\s)?|\s(?:and|so|-)\s)\s*", re.IGNORECASE)


class _NotNewsError(Exception):
    """The words have the form of news, but not in this home."""


def focus_of(news: News, home: Home) -> list[Group]:
    """What a pronoun may mean after the news, now that the world has taken it."""
    added = [each.name for each in news.changes if each.verb == "add"]
    group = []
    for each in news.about:
        if isinstance(each, str) and each not in added:  # what has run out may go on the list
            group.append(Referent(Description(each)))
            continue
        things = (
            [each] if isinstance(each, int) else sorted(home.classes[each])[-added.count(each) :]
        )
        if things := [x for x in things if x in home.things and x != home.speaker]:
            described = Description(home.noun(things[0]), (home.things[things[0]].type,))
            group.append(Referent(described, tuple(things)))
    return [tuple(group)] if group else []


class NewsReader:
    def __init__(self, home: Home) -> None:
        self._home = home

    def beliefs(self, news: News) -> Iterator[Told]:
        """Where things were said to be, for the searches of later tasks."""
        home = self._home
        for each in (x for x in news.changes if x.verb == "move" and home.is_a(x.thing, PORTABLE)):
            things, place = home.classes_of([each.thing]), home.classes_of([each.place])
            words, kinds = self._is_at(each.thing, each.place), (*things.values(),)
            yield Told("belief", words, kinds, things, place, numbering=home.beliefs.numbering)

    def read(self, text: str) -> News | None:
        """Reads as many opening clauses as are news. None if the text doesn't begin with any."""
        breaks = [*_BREAK.finditer(text)]
        if len(breaks) > MOST_CLAUSES:  # each way to divide the text is tried
            return None
        cuts = [(text[: each.start()], text[each.end() :].strip()) for each in breaks]
        for head, rest in [(text, ""), *reversed(cuts)]:
            parses = [*self._parses(head)]
            more = self.read(rest) if parses and rest else None
            for fields in parses:
                with suppress(_NotNewsError):
                    news = self._understood(fields, more.rest if more else rest)
                    if not more:
                        return news
                    words = f"{news.words}; {more.words}"
                    return News(news.changes + more.changes, words, more.rest, more.about)
        return None

    def implied(self, text: str) -> News | None:
        """Someone who was out, and now speaks to the agent, has come home."""
        changes = self._coming_in([*filter(None, [self._home.speaker])])
        return News(changes, "you are home", text) if changes else None

    def _parses(self, text: str) -> Iterator[dict[str, list[str]]]:
        names = own_nouns(text, self._home)
        said = lexicon().plain(text)
        if "?" in said or len(said) > reader.LONGEST_SENTENCE:
            return
        for _, _, pairs in lexicon().chart(said, names).parses("news", 0):
            fields: dict[str, list[str]] = {}
            for name, value in pairs:
                fields.setdefault(name, []).append(str(value).replace(" '", "'"))
            yield fields

    def _understood(self, fields: dict[str, list[str]], rest: str) -> News:
        home = self._home
        [verb], items, place = fields["news"], fields["items"], "".join(fields.get("place", ()))
        who = "".join(fields.get("who", ()))
        changes: list[Change] = []
        sentences = []
        for item in items:
            match verb:
                case "move":
                    made, words = self._moved(item, place, "" if "is_sure" in fields else rest)
                case "add" if "if_listed" in fields and not self._is_listed(item):
                    raise _NotNewsError  # "I've got the milk" may only mean that it is in hand
                case "add":
                    made, words = self._bought(item, place, "is_sure" in fields, rest)
                case "spill":
                    made, words = self._spilt(item, place, who)
                case "leave" | "return":
                    made, words = self._came_or_went(item, is_back=verb == "return")
                case "drop":
                    made, words = self._dropped(item, place, who)
                case _:
                    made, words = self._finished(item, every=verb == "out")
            changes += made
            sentences.append(words)
        if home.beliefs.real_time and verb != "move":  # a real home is as the robot finds it
            return News([], f"{listed(sentences)}, though I will go by what I see", rest)
        about = [x.name if x.verb == "add" else x.thing or x.place for x in changes]
        is_gone = verb in ("out", "finish") and not any(home.is_a(x.thing, "dish") for x in changes)
        lacking = [self._counted(item)[1] for item in items] if is_gone else []
        return News(changes, listed(sentences), rest, [*dict.fromkeys(lacking or about)])

    # --- Each kind of news gives its changes, and a sentence

    def _moved(self, item: str, place: str, rest: str) -> tuple[list[Change], str]:
        """Before a request, where a thing is said to be is a hint that is checked by sight."""
        home = self._home
        things = (
            [*filter(None, [home.speaker])] if item in ("i", "we") else things_called(item, home)
        )
        things = [x for x in things if self._is_with_the_speaker(x)] or things
        if len(things) != 1:
            raise _NotNewsError
        [x] = things
        is_being = home.is_a(x, "being")
        if not is_being and (rest or not home.is_a(x, PORTABLE)):
            raise _NotNewsError
        y = self._place(place, near=x)
        if y == x or x in home.holders(y):
            raise _NotNewsError
        is_there = y in home.surroundings(x)
        if is_there and not is_being:  # then it only says so, which the statements take in
            raise _NotNewsError
        return [Change("move", x, y)], self._is_at(x, y)

    def _bought(self, item: str, place: str, is_sure: bool, rest: str) -> tuple[list[Change], str]:
        """Adds what was bought to its usual place, or to the buyer's hands if a request follows."""
        home, (count, name) = self._home, self._counted(item)
        alike = things_called(name, home)
        alike = [x for x in alike if home.noun(x).split()[-1] in (name, singular(name))]
        kind = home.things[alike[0]].type if alike else class_name(singular(name))
        is_known = home.are([kind], "portioned")  # unlike "I've got a cold"
        if not (is_known or is_sure) or home.are([kind], "being", "room", "freestanding"):
            raise _NotNewsError
        if place:
            y = self._place(place)
        else:
            y = home.speaker if rest and home.speaker else self._usual_place(kind, alike)
        noun = home.graph.called(kind)
        what = f"the new {name if count > 1 else noun}"
        where = "with you" if y == home.speaker else self._where(y)
        return [Change("add", place=y, name=kind)] * count, f"{what} {is_or_are(what)} {where}"

    def _finished(self, item: str, every: bool) -> tuple[list[Change], str]:
        """Removes the helping that the speaker was served, or else food that is in store."""
        home, (count, name) = self._home, self._counted(item)
        kind = class_name(singular(name))
        is_meal = home.are([kind], "meal") or kind == "food"
        held = (x for x in home.things if home.is_a(x, "dish") and self._is_with_the_speaker(x))
        served = [x for x in held if self._has_in_it(x, kind, is_meal)] if not every else []
        found = [] if is_meal else things_called(name, home)
        stored = [x for x in found if home.is_a(x, "portioned") and not home.is_a(x, "dish")]
        stored.sort(key=lambda x: home.carrier(x) is None)
        if served:
            gone = served[:1]
        elif (
            every
            or re.search(r"\b(all|last|rest)\b", item)
            or (item.startswith("the ") and count > 1)
        ):
            gone = stored
        else:  # to finish the tea is not to use up the tea bags
            gone = [x for x in stored if self._is_itself(x, kind)][:count]
        if not (gone or (home.are([kind], "portioned") and home.fully_seen)):
            raise _NotNewsError
        is_all = every or (not served and len(gone) == len(stored))
        words = f"there {is_or_are(name)} no {name} left" if is_all else f"you have had {item}"
        return [Change("finish", x) for x in gone], re.sub(r"\bmy\b", "your", words)

    def _spilt(self, item: str, place: str, who: str) -> tuple[list[Change], str]:
        home, (_, name) = self._home, self._counted(item)
        kinds = (class_name(name), class_name(name.split()[-1]))  # "dog hair" is hair
        is_mess = name in home.words.groups["mess"]
        if not (kind := next((x for x in kinds if is_mess or self._is_stuff(x)), "")):
            raise _NotNewsError
        y = self._place(place) if place else self._room_of(who)
        if home.beliefs.is_room(y):
            y = self._floor(y)
        words = f"there is {name} on {home.name(y)}"
        return [Change("spill", place=y, name=household.substance(kind))], words

    def _came_or_went(self, item: str, is_back: bool) -> tuple[list[Change], str]:
        """Moves people out or back in. The speaker stays, so that requests can still follow."""
        home = self._home
        people = [x for x in things_called(item, home) if home.is_a(x, "person")]
        is_one = singular(item) == item  # unlike "the girls"
        if people and is_back and not is_one:  # a request would mean only those who are at home
            group = home.group_called(item.split()[-1])
            people = [x for x in group if home.is_out(x)] or people
        if item in ("i", "we") or people == [home.speaker]:
            changes = self._coming_in([*filter(None, [home.speaker])]) if is_back else []
            return changes, f"you are {'home' if is_back else 'going out'}"
        if not people or (is_one and people[1:]) or home.speaker in people or home.here is None:
            raise _NotNewsError
        who = f"{listed([*map(home.the, people)])} {'are' if people[1:] else 'is'}"
        if not is_back:
            return [Change("leave", x) for x in people], f"{who} out"
        return self._coming_in(people), f"{who} home"

    def _coming_in(self, people: list[int]) -> list[Change]:
        home = self._home
        lounges = (x for x in home.of_kinds(["livingroom"]) if not home.is_a(x, "home_office"))
        rooms = [*lounges, *home.of_kinds(["kitchen"]), home.room_of(home.beliefs.agent) or 0]
        return [Change("move", x, rooms[0]) for x in people if home.is_out(x)]

    def _dropped(self, item: str, place: str, who: str) -> tuple[list[Change], str]:
        home, (_, name) = self._home, self._counted(item)
        found = things_called(item, home) or things_called(name, home)
        found = [x for x in found if home.carrier(x) is not None] or found
        if len(found) != 1 or not home.is_a(found[0], PORTABLE):
            raise _NotNewsError
        y = self._place(place) if place else self._room_of(who)
        y = self._floor(y) if home.beliefs.is_room(y) else y
        return [Change("move", found[0], y)], self._is_at(found[0], y)

    # --- Things and places

    def _is_listed(self, item: str) -> bool:
        return bool(entries_for([self._counted(item)[1]], tuple(self._home.told)))

    def _is_stuff(self, kind: str) -> bool:
        return household.is_substance(kind, self._home.graph)

    def _room_of(self, who: str) -> int:
        """Where something happened that a person or a pet did."""
        home = self._home
        beings = [x for x in things_called(who, home) if home.is_a(x, "being")] if who else []
        if (room := home.room_of(beings[0]) if beings else home.here) is None:
            raise _NotNewsError
        return room

    def _floor(self, room: int) -> int:
        for x in self._home.of_kinds(["floor"]):
            if self._home.room_of(x) == room:
                return x
        raise _NotNewsError

    def _counted(self, item: str) -> tuple[int, str]:
        """How many, and of what: "a bottle of milk" is one milk, and "some eggs" are two eggs."""
        tables, words, count = self._home.words, item.split(), 0
        numbers = {word: int(n) for n, some in tables.numbers.items() for word in (n, *some)}
        if words[2:] and (pair := " ".join(words[:2])) in numbers:  # "a dozen"
            words[:2] = [pair]
        while words[1:] and (
            words[0] in (*numbers, *tables.grammar["how_much"]) or words[1] == "of"
        ):
            word = words.pop(0)
            count = int(word) if word.isdecimal() and len(word) < 4 else numbers.get(word, count)
        if len(words) > LONGEST_NAME or not all(word.isalpha() for word in words):
            raise _NotNewsError
        if {*words} & {*tables.grammar["determiner"], *tables.grammar["preposition"], "it", "them"}:
            raise _NotNewsError
        usual = 1 if singular(words[-1]) == words[-1] else 2
        return min(count or usual, MOST_BOUGHT), " ".join(words)

    def _is_with_the_speaker(self, x: int) -> bool:
        return self._home.speaker is not None and self._home.carrier(x) == self._home.speaker

    def _is_itself(self, x: int, kind: str) -> bool:
        contents = self._home.things[x].contains
        return (
            not contents
            or household.substance(kind) in contents
            or self._home.things[x].type == kind
        )

    def _has_in_it(self, dish: int, kind: str, is_meal: bool) -> bool:
        home = self._home
        load = [home.things[x].type for x in home.things if dish in home.holders(x)]
        wanted = ("food",) if is_meal else (kind, household.substance(kind))
        return home.are([*load, *home.things[dish].contains], *wanted)

    def _place(self, words: str, near: int | None = None) -> int:
        """Of several, the one in the room at hand is meant, or else the one that it usually is."""
        home = self._home
        found = [x for x in things_called(words, home) if not home.is_a(x, "being")]
        rooms = (home.here,) if near is None else (home.room_of(near), home.here)
        nearby = ([x for x in found if home.room_of(x) == room] for room in rooms)
        for choices in found, *nearby:
            if len(choices) == 1:
                return choices[0]
        raise _NotNewsError

    def _usual_place(self, kind: str, alike: list[int]) -> int:
        home = self._home
        usual = [*home.graph.inherited(kind, "usually"), "counter", "table", "room"]
        is_cold = home.are([kind], "perishable") or usual[0] == "fridge"
        cold = home.of_kinds(["fridge"]) if is_cold else []
        sorts = (each for each in home.graph.lineage(kind) if each in home.words.things)
        kin = (x for each in sorts for x in self._stores(home.of_kinds([each])))
        places = (y for each in usual for y in home.of_kinds([each]))
        unfrozen = (y for y in (*cold, *kin) if not home.is_a(y, "freezer"))
        return next(iter([*self._stores(alike), *unfrozen, *places]))

    def _stores(self, things: list[int]) -> list[int]:
        """Where these things are kept, the fullest place first."""
        return self._home.fullest_holders(things, "store", "fruit_bowl", "box")

    def _is_at(self, x: int, place: int) -> str:
        home = self._home
        who, where = home.the(x), self._where(place, home.is_a(x, "being"))
        return f"{who} {'are' if x == home.speaker else is_or_are(who)} {where}"

    def _where(self, place: int, of_a_being: bool = False) -> str:
        home = self._home
        is_within = home.beliefs.is_room(place) or (
            home.is_a(place, "containers") and not of_a_being
        )
        relation = "inside" if is_within else "close" if of_a_being else "on"
        return f"{PREPOSITIONS[relation]} {home.name(place)}"
