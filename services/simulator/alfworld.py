"""The world of an ALFWorld game: commands in, and only the text that a player sees out."""

import contextlib
import re
import signal
import threading
from collections.abc import Iterator

import msgspec

from hearth.services.simulator.world import World
from hearth.shared.errors import BadInputError
from hearth.shared.runtime.bus.messages import Act, Disturb, Observation, Open
from hearth.shared.text import decode, unzip

LARGEST_GAME = 2**20  # ten times the largest of ALFWorld's own
LONGEST_WAIT = 15.0  # seconds of processor time; a grammar can loop and a problem can explode
GOAL_RULE = re.compile(r'"task"\s*:\s*\[\s*\{\s*"rhs"\s*:\s*("(?:[^"\\]|\\.)*")')
GOAL_MARK = "THE GOAL SENTENCE"


class _GameFile(msgspec.Struct):
    pddl_domain: str
    pddl_problem: str
    grammar: str


class TextWorld(World):
    def __init__(self, opening: Open) -> None:
        file = _read(opening.game or b"")
        try:
            from hearth.services.simulator.textworld_engine import Game
        except ImportError:
            raise BadInputError(
                "games need ALFWorld: pip install alfworld==0.4.2 'textworld>=1.8'"
            ) from None
        rule = GOAL_RULE.search(file.grammar)
        if rule is None:
            raise BadInputError("the game's grammar has no task sentence, as ALFWorld's have")
        # Without its sentence a grammar is the same for all games, and so is parsed once.
        grammar = f'{file.grammar[: rule.start(1)]}"{GOAL_MARK}"{file.grammar[rule.end(1) :]}'
        with _guarded():
            sentence = "" if opening.hide_goal else msgspec.json.decode(rule[1])
            self._game = Game(file.pddl_domain, file.pddl_problem, grammar)
            self._intro = self._game.intro().replace(GOAL_MARK, sentence).rstrip()
        self._text = ""

    def act(self, act: Act) -> str:
        with _guarded():
            self._text = self._game.step(act.line.strip())
        return ""

    def observe(self, whole: bool) -> Observation:
        text, self._text = self._intro if whole else self._text, ""
        return Observation(task="", at=0.0, world="alfworld", text=text, won=self._game.won())

    def disturb(self, disturb: Disturb, *, trial: bool = False) -> None:
        if disturb.change != "fail":
            raise BadInputError("nothing in a game can be moved or shut from outside")

    def involves(self, act: Act, thing: int | str) -> bool:
        return f" {thing} " in f"{act.line} "


def _read(content: bytes) -> _GameFile:
    content = unzip(content, "the game")
    if len(content) > LARGEST_GAME:
        raise BadInputError(f"the game is past the limit of {LARGEST_GAME // 2**20} MiB")
    try:
        return msgspec.json.decode(decode(content, "the game"), type=_GameFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f"the game is not an ALFWorld game file: {error}") from None


class _Overdue(BaseException):
    """Not an `Exception`, so that the engine's own handlers can't swallow it."""


@contextlib.contextmanager
def _guarded() -> Iterator[None]:
    """Limit the engine's time, and report any way in which it fails on a game as bad input."""

    def interrupt(*_: object) -> None:
        raise _Overdue

    timed = threading.current_thread() is threading.main_thread()  # only it receives signals
    if timed:
        signal.signal(signal.SIGVTALRM, interrupt)
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_WAIT)
    try:
        yield
    except _Overdue:
        raise BadInputError(f"the game is past the limit of {LONGEST_WAIT:g} s a step") from None
    except (Exception, SystemExit) as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise BadInputError(f"ALFWorld's engine can't play the game: {cause}") from error
    finally:
        if timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
