"""Noticing that a store has come back from a backup, and may lack events that its keys signed.

A stamp file beside the store is rewritten at every use, and the store notes when the file system
says it last changed. No copy keeps that time, so after a restore the two disagree. A snapshot of
a whole disk goes unnoticed, and so a node listens before it signs in any case.
"""

import os
from contextlib import suppress

from eventstore.database import stamp_path
from eventstore.files import write_whole
from eventstore.store import Store


def check_stamp(store: Store) -> None:
    """Call before and after signing with a store."""
    path = stamp_path(store.path)

    def stamp() -> str | None:
        with suppress(OSError):
            return f"{path.stat().st_ctime_ns} {path.read_bytes().hex()}"
        return None

    with store.transaction():
        if store.note(b"", "stamp") != stamp():
            store.set_note(b"", "restores", _restores(store) + 1)
        with suppress(OSError):  # on a full disk the old stamp still serves
            write_whole(path, os.urandom(8))
        store.set_note(b"", "stamp", stamp())


def is_in_doubt(store: Store, table: bytes, author: bytes) -> bool:
    """Whether the store has been restored since this feed was last known to be whole."""
    return (store.note(table, f"whole {author.hex()}") or 0) < _restores(store)


def clear_doubt(store: Store, table: bytes, author: bytes) -> None:
    if is_in_doubt(store, table, author):
        store.set_note(table, f"whole {author.hex()}", _restores(store))


def _restores(store: Store) -> int:
    return store.note(b"", "restores") or 0
