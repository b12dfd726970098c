"""Settings: config/defaults.toml, overlaid by settings.toml in the agent's home."""

import os
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
import platformdirs


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Compiler(Section):
    rooms: bool
    dependencies: bool
    grounding: bool


class Learning(Section):
    memory: bool
    scorer: bool
    curiosity: int


class Executor(Section):
    deadline: float


class Knowledge(Section):
    folder: str


class Settings(Section):
    compiler: Compiler
    learning: Learning
    executor: Executor
    knowledge: Knowledge


def home() -> Path:
    """The folder for all that this agent stores."""
    return Path(os.environ.get("HEARTH_HOME") or platformdirs.user_data_dir("hearth")).resolve()


@cache
def settings() -> Settings:
    values = tomllib.loads((files("hearth") / "config" / "defaults.toml").read_text())
    return msgspec.convert(values, Settings)
