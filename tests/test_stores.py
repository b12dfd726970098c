"""Stores are private, whole after a stop, changed together, and never silently lost."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from hearth.services.bus.recorder import Recorder
from hearth.services.interpreter import told
from hearth.services.memory import whereabouts
from hearth.services.simulator.lasting_home import current
from hearth.shared.errors import SetupError
from hearth.shared.runtime import folders, store
from tests.agents import Agent
from tests.ring import Ring

NOTES = "told", 1, "CREATE TABLE notes (words TEXT); CREATE TABLE more (words TEXT)"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARTH_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def notes(home):
    with closing(store.connect(*NOTES)) as db, db:
        db.executemany("INSERT INTO notes VALUES (?)", [["word " * 100]] * 100)
    return home / "told.sqlite"


def test_files_are_private_and_whole_after_a_stop(new_agent, tmp_path):
    agent = new_agent()
    agent.home.chmod(0o755)
    agent.start()
    assert agent.batch([{"goal": ["state(tv, on)"]}])[0]["status"] == "done"
    files = [path for path in agent.home.iterdir() if path.name != "test.log"]
    assert [path.name for path in files if path.stat().st_mode & 0o077] == []
    agent.stop()
    assert [path.name for path in agent.home.glob("*-wal") if path.stat().st_size] == []
    for path in agent.home.glob("*.sqlite"):
        shutil.copy(path, tmp_path)
    assert "on tv" in Agent(tmp_path).run("home").stdout


def test_an_earlier_releases_files_become_private_and_the_users_own_are_left(notes, home):
    for name in "told.sqlite", "journal.sqlite-wal", "agent.log", "mine.sqlite":
        (home / name).touch()
        (home / name).chmod(0o644)
    store._make_private.cache_clear()
    store.connect(*NOTES).close()
    assert [p.name for p in home.iterdir() if p.stat().st_mode & 0o077] == ["mine.sqlite"]


def _drop_a_table(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("DROP TABLE more")


def _overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


DAMAGE = {
    "emptied": lambda path: os.truncate(path, 0),
    "one byte": lambda path: os.truncate(path, 1),
    "halved": lambda path: os.truncate(path, 4096 * 6),
    "last byte": lambda path: os.truncate(path, path.stat().st_size - 1),
    "zeroed": lambda path: _overwrite(path, 0, bytes(path.stat().st_size)),
    "a page": lambda path: _overwrite(path, 4096 * 5, b"\xff" * 4096),
    "a table": _drop_a_table,
    "only its log": lambda path: path.rename(f"{path}-wal"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_named_and_left_as_it_is(notes, damage):
    DAMAGE[damage](notes)
    content = notes.exists() and notes.read_bytes()
    for _ in range(2):
        with pytest.raises(SetupError, match=r"told\.sqlite"):
            store.connect(*NOTES)
        with pytest.raises(SetupError, match=r"told\.sqlite"), store.unsaved():
            store.connect(*NOTES)
    assert content == (notes.exists() and notes.read_bytes())


def test_damage_in_a_large_store_is_named_when_it_is_read(notes, monkeypatch):
    monkeypatch.setattr(store, "LARGEST_CHECKED", 0)
    DAMAGE["a page"](notes)
    db = store.connect(*NOTES)
    with pytest.raises(SetupError, match=r"told\.sqlite is damaged"):
        db.execute("SELECT count(words) FROM notes")


@pytest.mark.parametrize("name", sorted(store.OWNERS.keys() - {"world"}))
def test_no_emptied_store_goes_unnoticed(home, name):
    (home / f"{name}.sqlite").touch()
    try:
        Recorder().close()
        reason = Ring().run(text="turn on the tv").reason
    except SetupError as error:
        reason = str(error)
    assert reason.startswith(f"{home / name}.sqlite is damaged")


def test_an_old_sqlite_is_named(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(SetupError, match=r"needs SQLite 3\.35"):
        store.connect(*NOTES)


def test_a_file_is_replaced_whole_and_keeps_its_mode_and_links(tmp_path, monkeypatch):
    folders.write(file := tmp_path / "file", b"old")
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o640)
    (link := tmp_path / "link").symlink_to(file)
    folders.write(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o640)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        folders.write(file, b"lost")
    assert file.read_bytes() == b"new" and sorted(tmp_path.iterdir()) == [file, link]


# Loads a home in a copy of the folder for each number, and dies before that many-th write.
KILLED_LOADS = """
import itertools, os, pathlib, shutil, sys
from hearth.tools.commands.home import load

def count(frame, event, function):
    global left
    if event != "c_call" or isinstance(function.__self__, str):  # a string's `replace` is no write
        return
    if function.__name__ in ("fsync", "replace", "commit", "unlink"):
        left -= 1
        if left < 0:
            os._exit(9)

home = pathlib.Path(os.environ["HEARTH_HOME"])
for left in itertools.count():
    os.environ["HEARTH_HOME"] = str(shutil.copytree(home, home.with_name(f"killed-{left:02}")))
    if not os.fork():
        sys.setprofile(count)
        load(home / "new.toml")
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != 9:
        break
"""


def test_a_load_that_is_killed_at_any_write_leaves_the_old_home_or_the_new(tmp_path, monkeypatch):
    agent = Agent(tmp_path / "home")
    for name, owner, kind in ("old", "Anna", "drink"), ("new", "Ben", "soap"):
        description = (
            f'[rooms.hall]\ntable.on = ["{owner}\'s mug", "zorp"]\n[kinds]\nzorp = "{kind}"'
        )
        (agent.home / f"{name}.toml").write_text(description)
    agent.run("home", "load", agent.home / "old.toml", check=True)
    monkeypatch.setenv("HEARTH_HOME", str(agent.home))
    assert Ring().run(goal=["holds(agent, mug)"]).status == "done"
    store.checkpoint()
    subprocess.run([sys.executable, "-c", KILLED_LOADS], env=agent.env, check=True, timeout=120)
    outcomes = []
    for folder in sorted(tmp_path.glob("killed-*")):
        monkeypatch.setenv("HEARTH_HOME", str(folder))
        [mug] = (thing for thing in current().things.values() if thing.type == "mug")
        [fact] = told.remembered()
        is_soap = "soap" in (folder / "kb/kinds/from-home.toml").read_text()
        outcomes.append((*mug.states, fact.owner, is_soap, bool(whereabouts.load().tracks)))
    old, new = ("ANNA'S", "anna", False, True), ("BEN'S", "ben", True, False)
    assert set(outcomes) == {old, new} and outcomes.count(new) > 3
