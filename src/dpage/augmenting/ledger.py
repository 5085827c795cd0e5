"""A run's work so far, in SQLite beside its output: memory stays flat, and a kill loses little."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dpage.augmenting.table import Rewrite
from dpage.errors import DpageError

_OPEN = """
PRAGMA locking_mode = EXCLUSIVE;  -- the lock outlasts each commit, and keeps a second run out
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS state (json TEXT);
CREATE TABLE IF NOT EXISTS seen (key INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS rewrites (row INTEGER, pattern INTEGER, text TEXT);
CREATE INDEX IF NOT EXISTS by_row ON rewrites (row);
COMMIT;
"""


class Ledger:
    """Nothing that is added lasts until `save`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def __contains__(self, key: int) -> bool:
        return bool(self.database.execute("SELECT 1 FROM seen WHERE key = ?", [key]).fetchone())

    def add(self, key: int) -> None:
        self.database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key])

    def extend(self, rewrites: list[Rewrite]) -> None:
        self.database.executemany("INSERT INTO rewrites VALUES (?, ?, ?)", rewrites)

    def of(self, row: int) -> list[Rewrite]:
        found = self.database.execute("SELECT * FROM rewrites WHERE row = ? ORDER BY rowid", [row])
        return [Rewrite(*values) for values in found]

    def state(self) -> dict[str, Any] | None:
        saved = self.database.execute("SELECT json FROM state").fetchone()
        return dict(json.loads(saved[0])) if saved else None

    def save(self, state: dict[str, Any]) -> None:
        self.database.execute("DELETE FROM state")
        self.database.execute("INSERT INTO state VALUES (?)", [json.dumps(state)])
        self.database.commit()

    def clear(self) -> None:
        for table in "state", "seen", "rewrites":
            self.database.execute(f"DELETE FROM {table}")


@contextmanager
def open_ledger(path: Path) -> Iterator[Ledger]:
    """The file is removed when the block ends well, or fails before anything is saved."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_OPEN)
            ledger, worth_keeping = Ledger(database), True
            try:
                yield ledger
                worth_keeping = False
            finally:
                database.rollback()
                if not (worth_keeping and ledger.state()):
                    path.unlink()
    except sqlite3.Error as error:
        cure = {
            "SQLITE_BUSY": "another process is writing the same output",
            "SQLITE_NOTADB": "damaged; delete it to start again",
            "SQLITE_CORRUPT": "damaged; delete it to start again",
        }
        raise DpageError(f"{path}: {cure.get(error.sqlite_errorname, error)}") from None
