"""The console's address, kept in the agent's home so that an open page outlives a restart."""

from pathlib import Path

from hearth.shared.runtime import folders


def address_file() -> Path:
    return folders.private(folders.make_home() / "run") / "console.url"
