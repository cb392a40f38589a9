"""The store: every event that a node holds, in SQLite, append-only."""

import json
import sqlite3
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgpack

from eventstore.database import StoreError, connect, damaged, explain
from protocol.events import AnyEvent, decode_event
from protocol.games.contract import Games
from protocol.table import Table

__all__ = ["FeedMoved", "Store", "StoreError"]

_INSERT = (
    "INSERT OR IGNORE INTO events (table_id, author, seq, id, crc, event) VALUES (?, ?, ?, ?, ?, ?)"
)


class FeedMoved(Exception):
    """The stored feed does not end where an own event goes on from: another process has signed."""


class Store:
    """Every method raises StoreError, with a sentence for the user, if the disk fails it."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.path = path
        self._db = connect(path, writable=writable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def add(self, events: Iterable[AnyEvent]) -> int:
        """Keep authentic events, forks too, and return how many were new."""
        with self.transaction():
            return self._db.executemany(_INSERT, map(_row, events)).rowcount

    def add_own(self, event: AnyEvent, despite: Container[bytes] = ()) -> None:
        """Keep an event that this node has just signed, unless that would fork its feed.

        `despite` holds the ids of strays that the signer knows of, and cannot go on from.
        """
        body = event.body
        with self.transaction():
            end = self._db.execute(
                "SELECT id FROM events WHERE table_id = ? AND author = ? AND seq >= ?",
                (event.table, body.author, body.seq - 1),
            ).fetchall()
            if [id for (id,) in end if id not in despite] != ([body.prev] if body.prev else []):
                raise FeedMoved
            self._db.execute(_INSERT, _row(event))

    def events(self, table: bytes) -> list[AnyEvent]:
        """A table's events in the order they came, so its `open` is first."""
        rows = self._select("SELECT crc, event FROM events WHERE table_id = ? ORDER BY n", table)
        if any(type(event) is not bytes or zlib.crc32(event) != crc for crc, event in rows):
            raise damaged(self.path)
        return [decode_event(*msgpack.unpackb(event)) for _, event in rows]

    def load(self, table: bytes, games: Games) -> Table:
        """Rebuild a stored table. Its signatures were checked when its events came in."""
        events = self.events(table)
        if not events or events[0].id != table:
            raise damaged(self.path)
        loaded = Table(events[0], games)
        for event in events:
            loaded.add(event)
        return loaded

    def tables(self) -> list[bytes]:
        """Every table's id, the one with the latest news first."""
        query = "SELECT table_id FROM events GROUP BY table_id ORDER BY max(n) DESC"
        return [table for (table,) in self._select(query)]

    def note(self, subject: bytes, key: str) -> Any:
        """What this node has noted about a table (b"" for the store itself), or None."""
        rows = self._select("SELECT value FROM notes WHERE subject = ? AND key = ?", subject, key)
        return json.loads(rows[0][0]) if rows else None

    def set_note(self, subject: bytes, key: str, value: object) -> None:
        """Notes, such as a table's brokers, are no part of the log, and may change."""
        with self.transaction():
            self._db.execute(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (subject, key, json.dumps(value))
            )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, on disk at the end, and with other processes kept out meanwhile."""
        if self._db.in_transaction:
            yield
            return
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            raise explain(error, self.path) from error

    def _select(self, query: str, *parameters: object) -> list[Any]:
        try:
            return self._db.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            raise explain(error, self.path) from error


def _row(event: AnyEvent) -> tuple[object, ...]:
    packed = msgpack.packb(event.pair)
    return event.table, event.body.author, event.body.seq, event.id, zlib.crc32(packed), packed
