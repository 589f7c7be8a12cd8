"""Tiles on disk, in one SQLite file that all of a machine's workers share."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

import structlog

_log = structlog.get_logger()

_KEEP_S = 30 * 86400
_COPIES_OF_A_PLACEHOLDER = 3
_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE IF NOT EXISTS tiles (
    key TEXT PRIMARY KEY, stored_at REAL, used_at REAL, size INTEGER, likeness TEXT, image BLOB
);
CREATE INDEX IF NOT EXISTS tiles_by_use ON tiles (used_at, size);
CREATE INDEX IF NOT EXISTS tiles_by_likeness ON tiles (likeness);
CREATE TABLE IF NOT EXISTS placeholders (likeness TEXT PRIMARY KEY);

-- A running total, so that keeping to the limit costs the same however many tiles there are.
CREATE TABLE IF NOT EXISTS total AS SELECT coalesce(sum(size), 0) AS size FROM tiles;
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON tiles
    BEGIN UPDATE total SET size = size + new.size; END;
CREATE TRIGGER IF NOT EXISTS dropped AFTER DELETE ON tiles
    BEGIN UPDATE total SET size = size - old.size; END;
COMMIT;
"""
_DROP_OLDEST = """
DELETE FROM tiles WHERE rowid = (SELECT rowid FROM tiles ORDER BY used_at LIMIT 1)
    AND (SELECT size FROM total) > ?
"""


class TileCache:
    """Bounded in size, dropping what was used longest ago. Safe across threads."""

    def __init__(self, file: Path, limit_bytes: int) -> None:
        self._file = file
        self._limit_bytes = limit_bytes
        self._lock = Lock()
        self._connection: sqlite3.Connection | None = None

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        among, now = f"key IN ({', '.join('?' * len(keys))})", time.time()
        with self._transaction() as db:
            fresh = f"SELECT key, image FROM tiles WHERE {among} AND stored_at > ?"
            found.update(db.execute(fresh, [*keys, now - _KEEP_S]))
            db.execute(f"UPDATE tiles SET used_at = ? WHERE {among}", [now, *keys])
        return found

    def put(self, key: str, image: bytes, likeness: str | None) -> None:
        """Tiles that share a `likeness` are one picture, such as "Access blocked", not a map."""
        now = time.time()
        with self._transaction() as db:
            row = [key, now, now, len(image), likeness, image]
            db.execute("DELETE FROM tiles WHERE key = ?", [key])  # REPLACE would skip the trigger
            db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?, ?, ?)", row)
            (copies,) = db.execute(
                "SELECT count(*) FROM tiles WHERE likeness = ?", [likeness]
            ).fetchone()
            if copies >= _COPIES_OF_A_PLACEHOLDER:
                db.execute("REPLACE INTO placeholders VALUES (?)", [likeness])
            if db.execute("SELECT 1 FROM placeholders WHERE likeness = ?", [likeness]).fetchone():
                db.execute("DELETE FROM tiles WHERE likeness = ?", [likeness])

    def trim(self) -> None:
        with self._transaction() as db:
            while db.execute(_DROP_OLDEST, [self._limit_bytes]).rowcount:
                pass

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            db = self._connection = self._connection or self._open()
            try:
                with db:
                    yield db
            except sqlite3.Error as error:
                # A full or damaged disk costs this map its tiles. The next one goes round it.
                _log.warning("tile cache failed", error=type(error).__name__)
                if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                    db.close()
                    self._connection = _connect(":memory:")

    def _open(self) -> sqlite3.Connection:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            # Workers that start together race to make the file, and SQLite does not wait there.
            for _ in range(5):
                with suppress(sqlite3.OperationalError):
                    return _connect(self._file)
                time.sleep(0.05)
            return _connect(self._file)
        except (OSError, sqlite3.Error) as error:
            _log.warning("tile cache is in memory only", error=type(error).__name__)
            return _connect(":memory:")


def _connect(file: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(file, timeout=5, check_same_thread=False)
    try:
        db.executescript("PRAGMA synchronous = OFF;" + _SCHEMA)
    except sqlite3.Error:
        db.close()
        raise
    return db
