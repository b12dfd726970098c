"""The store of learned rules, and of the attempts that they come from, by domain and action."""

from collections.abc import Sequence

import msgspec

from hearth.services.memory.rule_induction import Example, SchemaChange
from hearth.shared.home.learned_rules import Amendment
from hearth.shared.runtime.store import connect

FLUKES = "CREATE TABLE flukes (domain TEXT, verb TEXT, count INTEGER, PRIMARY KEY (domain, verb))"
# An action has a row in `actions` for as long as something about it is still to be explained.
SCHEMA = f"""
CREATE TABLE evidence (key TEXT UNIQUE, domain TEXT, verb TEXT, body BLOB);
CREATE INDEX evidence_by_action ON evidence (domain, verb);
CREATE TABLE actions (domain TEXT, verb TEXT, amendments BLOB, PRIMARY KEY (domain, verb));
{FLUKES}
"""
PDDL = "pddl-"  # begins the name of a user's domain; any other is a world's
MOST_SUCCESSES = 200  # of one action; the latest are kept


class Rulebook:
    def __init__(self) -> None:
        self._db = connect("rules", 2, SCHEMA, [FLUKES])

    def add(self, key: str, domain: str, verb: str, evidence: Example) -> bool:
        """Store an attempt. False if it is a repeat, or a success just like an earlier one."""
        known = self._rows(domain, verb)
        plain = {n: each for n, each in known.items() if not (each.refused or each.unforeseen)}
        if any(evidence.is_like(each) for each in plain.values()):
            return False
        with self._db as db:
            for number in list(plain)[:-MOST_SUCCESSES]:
                db.execute("DELETE FROM evidence WHERE rowid = ?", (number,))
            row = key, domain, verb, msgspec.msgpack.encode(evidence)
            return bool(db.execute("INSERT OR IGNORE INTO evidence VALUES (?,?,?,?)", row).rowcount)

    def evidence(self, domain: str, verb: str) -> list[Example]:
        return list(self._rows(domain, verb).values())

    def count_flukes(self, domain: str, verb: str, viable: Sequence[SchemaChange]) -> int:
        """Replace the refusals that no change explains by a count, and give the total so far."""
        flukes = [
            (number,)
            for number, each in self._rows(domain, verb).items()
            if each.refused and not any(change.explains(each) for change in viable)
        ]
        with self._db as db:
            db.executemany("DELETE FROM evidence WHERE rowid = ?", flukes)
            [(count,)] = db.execute(
                """INSERT INTO flukes VALUES (?1, ?2, ?3) ON CONFLICT DO
                UPDATE SET count = count + ?3 RETURNING count""",
                (domain, verb, len(flukes)),
            )
        return int(count)

    def domains(self) -> list[str]:
        return [domain for (domain,) in self._db.execute("SELECT DISTINCT domain FROM actions")]

    def watched(self, domain: str) -> dict[str, list[Amendment]]:
        """The actions that have something to be explained, each with its established rules."""
        rows = self._db.execute("SELECT verb, amendments FROM actions WHERE domain = ?", (domain,))
        return {verb: msgspec.msgpack.decode(body, type=list[Amendment]) for verb, body in rows}

    def watch(self, domain: str, verb: str, amendments: list[Amendment]) -> None:
        with self._db as db:
            row = domain, verb, msgspec.msgpack.encode(amendments)
            db.execute("REPLACE INTO actions VALUES (?, ?, ?)", row)

    def forget(self, domain: str, verb: str) -> None:
        """Drop one action's rules, with their evidence."""
        with self._db as db:
            for table in "evidence", "actions":
                db.execute(f"DELETE FROM {table} WHERE domain = ? AND verb = ?", (domain, verb))

    def clear(self) -> None:
        with self._db as db:
            for table in "evidence", "actions", "flukes":
                db.execute(f"DELETE FROM {table}")

    def _rows(self, domain: str, verb: str) -> dict[int, Example]:
        query = "SELECT rowid, body FROM evidence WHERE domain = ? AND verb = ? ORDER BY rowid"
        rows = self._db.execute(query, (domain, verb))
        return {number: msgspec.msgpack.decode(body, type=Example) for number, body in rows}
