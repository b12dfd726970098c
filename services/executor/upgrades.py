"""Converts the unfinished tasks and the timers in a journal of an earlier release."""

from sqlite3 import Connection
from typing import Any

import msgspec

from hearth.shared.home.states import states
from hearth.shared.home.upgrades import upgrade_rules
from hearth.shared.planning.model.actors import split_actor
from hearth.shared.runtime.bus.upgrades import upgraded_case

RENAMED = {"cast": "bindings", "strikes": "refused", "planned": "plan_length", "diary": "episode"}


def rules_as_formulas(db: Connection) -> None:
    upgrade_rules(db, "runs")
    upgrade_rules(db, "timers")


def split_cases(db: Connection) -> None:
    """Split each stored case into its records, and list each task's changes for its safe stop."""
    for table in ("runs", "timers"):
        for row, body in db.execute(f"SELECT rowid, body FROM {table}").fetchall():
            old = msgspec.msgpack.decode(body)
            new = {RENAMED.get(name, name): value for name, value in old.items()}
            if case := old.get("case"):
                new["changes"] = _changes(case)
                if table == "runs":  # format 1 had this only in the table of tasks
                    query = "SELECT in_home FROM tasks WHERE key = ?"
                    case["in_home"] = bool(db.execute(query, (old["key"],)).fetchone()[0])
                new["case"] = upgraded_case(case | {"deadline": old.get("deadline")})
            if old.get("given_up"):
                new["ending"] = {"learn": True}
            db.execute(
                f"UPDATE {table} SET body = ? WHERE rowid = ?", (msgspec.msgpack.encode(new), row)
            )


def _changes(case: dict[str, Any]) -> list[dict[str, Any]]:
    """A task's changes, worked out from the notes that its actions kept, such as `lit`."""
    noted = {entry.note: entry.state for entry in states().undo}
    things = case.get("beliefs", {}).get("things", {})
    return [
        {"thing": x, "state": state, "kind": things.get(x, [""])[0], "numbering": ""}
        for name, *rest in case.get("notes", ())
        if (state := noted.get(split_actor(name)[0]))
        for x in rest
    ]
