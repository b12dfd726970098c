"""Reads and writes spans, times and days, by the local clock. A moment is seconds since 1970."""

import math
import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import count

from hearth.shared.errors import BadInputError
from hearth.shared.home.times import times

UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
GROUPS = {"day": DAYS, "weekday": DAYS[:5], "weekend": DAYS[5:]}
FURTHEST = 366 * UNITS["day"]
LONGEST_TEXT = 100

_SPELLINGS = {"d": "day", "h": "hour", "hr": "hour", "m": "minute", "min": "minute"}
_SPELLINGS |= {"s": "second", "sec": "second"} | {unit: unit for unit in UNITS}
_PART = re.compile(rf"(\d+(?:\.\d+)?) ?({'|'.join(_SPELLINGS)})(?:(?<=[a-z][a-z])s)?(?![a-z]) ?")
_HOUR = re.compile(r"(\d\d?)(?:[:.]([0-5]\d)(?::([0-5]\d))?)? ?(am|pm)?")


def span(text: str) -> float | None:
    """The seconds in `1 hour 30 minutes`, or None if the text is no span."""
    text = _plain(text)
    if not text or _PART.sub("", text):
        return None
    seconds = sum(float(number) * UNITS[_SPELLINGS[unit]] for number, unit in _PART.findall(text))
    if seconds > FURTHEST:
        raise BadInputError(f"a time may be at most a year away, and {text!r} is more")
    return seconds


def moment(text: str, now: float) -> float:
    """When a span from now is over, or a time of day next comes. With a date, it may be past."""
    if (seconds := span(text)) is not None:
        return now + seconds
    text, today = _plain(text), date.fromtimestamp(now)
    if re.match(r"\d{4}-", text):
        return _dated(text, now)
    day, _, hour = text.partition(" ")
    if day in DAYS:
        days = [today + timedelta((DAYS.index(day) - today.weekday()) % 7 + n) for n in (0, 7)]
    elif day in ("today", "tomorrow"):
        days = [today + timedelta(day == "tomorrow")]
    else:
        days, hour = [today, today + timedelta(1)], text
    moments = [_local(each, at) for each in days for at in times_of_day(hour or "morning")]
    return next((each for each in moments if each > now), moments[-1])


def turns(every: str, hour: str, after: float) -> Iterator[float]:
    """A routine's moments: one on each of its days, even if the clocks skip or repeat the hour."""
    days, at, first = weekdays(every), times_of_day(_plain(hour))[0], date.fromtimestamp(after)
    dates = (first + timedelta(number) for number in count())
    moments = (_local(each, at) for each in dates if DAYS[each.weekday()] in days)
    return (each for each in moments if each > after)


def in_figures(hour: str) -> str:
    """A named hour such as `morning` in figures, so that it outlasts a change to kb/times."""
    return times().hours.get(_plain(hour), hour)


def weekdays(every: str) -> set[str]:
    names = [name.removesuffix("s") for name in re.findall(r"[^ ,]+", _plain(every))]
    days = {day for name in names if name != "and" for day in GROUPS.get(name, [name])}
    if not days or not days <= set(DAYS):
        raise BadInputError(
            f"can't read {every!r} as how often: try 'day', 'weekday', 'monday' or '2 hours'"
        )
    return days


def span_in_words(seconds: float) -> str:
    """A span in its two largest units, rounded up."""
    left = math.ceil(round(seconds, 3))
    grain = 1 if left < UNITS["hour"] else 60 if left < UNITS["day"] else UNITS["hour"]
    left, parts = math.ceil(left / grain) * grain, []
    for unit, size in UNITS.items():
        number, left = divmod(left, size)
        if number:
            parts.append(f"{number} {unit}{'s' * (number != 1)}")
    return " ".join(parts) or "0 seconds"


def moment_in_words(at: float, now: float, dated: bool = False) -> str:
    """`at 18:00`, `tomorrow at 07:00` or `on 2027-01-05 at 07:00`. Seconds show if it is near."""
    then = datetime.fromtimestamp(at)
    ahead = (then.date() - date.fromtimestamp(now)).days
    day = ({} if dated else {0: "", 1: "tomorrow "}).get(ahead, f"on {then.date()} ")
    exact = then.second and abs(at - now) < UNITS["minute"]
    return f"{day}at {then:%H:%M:%S}" if exact else f"{day}at {then:%H:%M}"


def stamp(at: float) -> str:
    """A date and time in a form that `moment` reads."""
    return datetime.fromtimestamp(at).astimezone().isoformat()


def _plain(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise BadInputError(f"a time may have at most {LONGEST_TEXT} characters")
    return " ".join(text.lower().split())


def times_of_day(text: str) -> list[time]:
    """What a time of day may mean: `7` is in the morning or the evening, and `07:00` is not."""
    if match := _HOUR.fullmatch(times().hours.get(text, text)):
        hour, minute, second = (int(each or 0) for each in match.groups()[:3])
        if match[4]:
            hours = [hour % 12 + 12 * (match[4] == "pm")] if 1 <= hour <= 12 else []
        elif text in times().hours or match[1].startswith("0") or hour > 12:
            hours = [hour] if hour < 24 else []
        else:
            hours = [hour, hour + 12] if hour < 12 else [12]
        if hours:
            return [time(each, minute, second) for each in hours]
    raise BadInputError(f"can't read {text!r} as a time: try '10 minutes', '6pm' or '18:00'")


def _local(day: date, at: time) -> float:
    return datetime.combine(day, at).timestamp()


def _dated(text: str, now: float) -> float:
    try:
        at = datetime.fromisoformat(text.upper()).timestamp()
    except (ValueError, OverflowError):
        raise BadInputError(f"can't read {text!r} as a date: try '2027-01-05 18:00'") from None
    if abs(at - now) > FURTHEST:
        raise BadInputError(f"a time may be at most a year away, and {text!r} is more")
    return at
