"""ALFWorld's text engine, patched to hold many games at once and to cache its costly steps."""

import contextlib
import gc
import gzip
import hashlib
import io
import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, ClassVar

import fast_downward
import msgspec
import platformdirs
from alfworld.agents.utils.misc import Demangler
from mementos.core import _memento_cache
from textworld.envs.pddl import logic, textgen
from textworld.generator.game import EntityInfo
from textworld.logic import Rule

# From TextWorld 1.8 on; before it, a grammar's expressions went to `eval`.
from textworld.envs.pddl.textgen import CSGExpressionError  # noqa: F401  # isort: skip

TRANSLATIONS_KEPT = 1_000
NOTHING_HAPPENS = "Nothing happens."


class Game:
    """Like TextWorld's `PddlEnv`, except that it doesn't list the admissible commands."""

    def __init__(self, domain: str, problem: str, grammar: str) -> None:
        _memento_cache.clear()  # it interns every fact for ever; equal facts stay equal without it
        self._logic = _game_logic(domain, grammar)
        self._state = logic.PddlState(_Planner(), problem, self._logic)
        self._state.sas = self._state.sas_replan = self._state.task = None
        variables = {each for fact in self._state.facts for each in fact.arguments}
        self._infos = {each.name: EntityInfo(each.name, each.type) for each in variables}
        demangler = Demangler(game_infos=self._infos)
        for info in self._infos.values():
            info.name = demangler.demangle_alfred_name(info.id)
            info.definite, info.indefinite = "the", "a"
        self._names = {key: info.name for key, info in self._infos.items()}

    def intro(self) -> str:
        return self._derive("#intro#", {})

    def step(self, command: str) -> str:
        for action in self._state.all_applicable_actions():
            if action.command_template.partition(" ")[0] != command.partition(" ")[0]:
                continue
            action.command_template = self._derive(action.command_template, action.mapping)
            if action.format_command(self._names) == command:
                self._state.apply(action)
                return self._derive(action.feedback_rule, action.mapping)
        return NOTHING_HAPPENS

    def won(self) -> bool:
        return bool(self._state.check_goal())

    def _derive(self, start: str, mapping: dict[Any, Any]) -> str:
        context = {
            "state": self._state,
            "facts": (),
            "variables": {slot.name: self._infos[each.name] for slot, each in mapping.items()},
            "mapping": mapping,
            "entity_infos": self._infos,
        }
        return str(self._logic.grammar.derive(start, context))


class _Planner:
    """One game's handle on Fast Downward's library, which all games share.

    The library holds one game and costs 34 MB a copy, so a game is replayed into it when needed.
    """

    loaded: ClassVar[object] = None

    def load_sas(self, sas: bytes) -> None:
        self._sas = sas
        self._applied: list[tuple[int, Any]] = []

    def load_sas_replan(self, sas: bytes) -> None:
        """Only the game's built-in solver needs this."""

    def apply_operator(self, operator: int, effects: Any) -> None:
        self._library().apply_operator(operator, effects)
        self._applied.append((operator, effects))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library(), name)

    def _library(self) -> Any:
        library = _shared_library()
        if _Planner.loaded is not self:
            library.load_sas(self._sas)
            for operator, effects in self._applied:
                library.apply_operator(operator, effects)
            _Planner.loaded = self
        return library


@lru_cache(maxsize=8)
def _game_logic(domain: str, grammar: str) -> Any:
    return logic.GameLogic(domain, grammar)


def _translate(domain: str, problem: str, verbose: bool, optimize: bool = False) -> tuple[Any, str]:
    """`pddl2sas`, which is most of a game's time, with its output kept in the user's cache."""
    if optimize:
        return None, ""
    folder = platformdirs.user_cache_path("hearth") / "games"
    digest = hashlib.sha256(msgspec.json.encode([domain, problem])).hexdigest()
    path = folder / f"{digest}.sas.gz"
    with _translator():
        with contextlib.suppress(OSError, EOFError):
            sas = gzip.decompress(path.read_bytes()).decode()
            return _parse(domain, problem), sas
        task, sas = fast_downward.pddl2sas(domain, problem)
    with contextlib.suppress(OSError):  # a cache that can't be written only costs time
        folder.mkdir(parents=True, exist_ok=True)
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-TRANSLATIONS_KEPT]:
            old.unlink()
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(gzip.compress(sas.encode(), compresslevel=1))
        draft.replace(path)
    return task, sas


def _parse(domain: str, problem: str) -> Any:
    from fast_downward.translate.pddl_parser import lisp_parser, parsing_functions

    trees = (lisp_parser.parse_nested_list(text.split("\n")) for text in (domain, problem))
    return parsing_functions.parse_task(*trees)


@contextlib.contextmanager
def _translator() -> Iterator[None]:
    """Contain the translator: it uses `sys.argv`, prints, and is slowed by garbage collection."""
    arguments, sys.argv = sys.argv, ["translate.py", "domain", "task"]
    gc.disable()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        gc.enable()
        sys.argv = arguments


def _copy_context(context: dict[str, Any]) -> dict[str, Any]:
    return context | {"variables": dict(context["variables"]), "mapping": dict(context["mapping"])}


_shared_library = cache(fast_downward.load_lib)
logic.fast_downward = SimpleNamespace(**vars(fast_downward) | {"pddl2sas": _translate})
textgen.copy_context = _copy_context
textgen._parse_and_convert = lru_cache(maxsize=1024)(textgen._parse_and_convert)
Rule.parse_conjunctive_query = lru_cache(maxsize=1024)(Rule.parse_conjunctive_query)
