"""A run's work so far, kept in SQLite so that a stopped run can resume and memory stays flat."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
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


class Progress:
    """What is added reaches the disk only with `save`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def __contains__(self, key: int) -> bool:
        return bool(self.database.execute("SELECT 1 FROM seen WHERE key = ?", [key]).fetchone())

    def add(self, key: int) -> None:
        self.database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key])

    def extend(self, rewrites: list[Rewrite]) -> None:
        self.database.executemany("INSERT INTO rewrites VALUES (?, ?, ?)", rewrites)

    def rewrites_of(self, row: int) -> list[Rewrite]:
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
def open_progress(path: Path) -> Iterator[Progress]:
    """The file is removed when the block ends well, or fails before anything is saved."""
    done_with = False
    try:
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)  # it holds rewrites of texts that may be private
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_OPEN)
            progress = Progress(database)
            try:
                yield progress
                done_with = True
            finally:
                database.rollback()
                done_with = done_with or not progress.state()
    except sqlite3.Error as error:
        causes = {
            "SQLITE_BUSY": "another process is writing the same output",
            "SQLITE_NOTADB": "damaged; delete it to start again",
            "SQLITE_CORRUPT": "damaged; delete it to start again",
        }
        raise DpageError(f"{path}: {causes.get(error.sqlite_errorname, error)}") from None
    finally:
        if done_with:
            path.unlink(missing_ok=True)  # only now, since Windows cannot delete an open file
