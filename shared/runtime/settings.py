"""The settings: config/defaults.toml, then the home's settings.toml, then HEARTH_SECTION_KEY."""

import os
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from hearth.shared.errors import SetupError
from hearth.shared.planning.effort import Passes
from hearth.shared.runtime.folders import home
from hearth.shared.text import read_text


class Section(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Bus(Section):
    listen: str
    connect: str
    silence: Annotated[float, msgspec.Meta(ge=2)]
    patience: Annotated[float, msgspec.Meta(gt=0)]


class Log(Section):
    level: Literal["debug", "info", "warning", "error"]


class Recording(Section):
    megabytes: Annotated[float, msgspec.Meta(ge=0)]


class Simulator(Section):
    tick: Annotated[float, msgspec.Meta(ge=0.01, le=5)]
    pace: Annotated[float, msgspec.Meta(ge=0)]
    speed: Annotated[float, msgspec.Meta(ge=0, le=1e9)]
    unity: str
    apartment: Annotated[int, msgspec.Meta(ge=-1, lt=50)]  # Unity reports success for any number


class Console(Section):
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]


class Compiler(Section):
    rooms: bool
    dependencies: bool
    grounding: bool


class Reasoner(Section):
    order: bool
    widen: bool
    prove: bool


class Learning(Section):
    memory: bool
    scorer: bool
    curiosity: int


class Executor(Section):
    deadline: float
    safe_stop: Annotated[float, msgspec.Meta(gt=0)]
    lateness: Annotated[float, msgspec.Meta(ge=1)]


class Knowledge(Section):
    folder: str


class LanguageModel(Section):
    url: str
    name: str
    timeout: Annotated[float, msgspec.Meta(gt=0)]
    tokens: Annotated[int, msgspec.Meta(gt=0)]
    alone: bool


class Settings(Section):
    bus: Bus
    log: Log
    recording: Recording
    simulator: Simulator
    console: Console
    compiler: Compiler
    reasoner: Reasoner
    learning: Learning
    executor: Executor
    knowledge: Knowledge
    language_model: LanguageModel


@cache
def settings() -> Settings:
    values = tomllib.loads((files("hearth") / "config" / "defaults.toml").read_text())
    path = home() / "settings.toml"
    try:
        own = tomllib.loads(read_text(path)) if path.exists() else {}
        for name, section in own.items():
            values[name] = values.get(name, {}) | section if isinstance(section, dict) else section
        result = msgspec.convert(values, Settings)
    except (OSError, ValueError) as error:
        raise SetupError(f"{path}: {error}") from error
    for name, section in values.items():
        for key in section:
            if (variable := f"HEARTH_{name}_{key}".upper()) in os.environ:
                section[key] = os.environ[variable]
                try:
                    result = msgspec.convert(values, Settings, strict=False)
                except msgspec.ValidationError as error:
                    raise SetupError(f"{variable}: {error}") from error
    try:
        result.knowledge.folder = str(home() / Path(result.knowledge.folder).expanduser())
    except RuntimeError as error:
        raise SetupError(f"knowledge.folder, {result.knowledge.folder}: {error}") from error
    return result


def chosen_passes() -> Passes:
    """The planner's passes that the settings turn on. `[compiler]` has VECSR's names for three."""
    pruning, rest = settings().compiler, settings().reasoner
    return Passes(
        pruning.grounding, pruning.dependencies, pruning.rooms, rest.order, rest.widen, rest.prove
    )
