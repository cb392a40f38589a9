"""The fair draw: every player commits to a secret before any is revealed."""

from collections.abc import Iterable
from hashlib import sha256


def commitment(table: bytes, author: bytes, secret: bytes) -> bytes:
    return sha256(b"scoretaker/1 commit" + table + author + secret).digest()


def draw_from(start: bytes, secrets: Iterable[bytes]) -> bytes:
    return sha256(start + b"".join(secrets)).digest()


def turn_order(draw: bytes, players: Iterable[bytes]) -> tuple[bytes, ...]:
    return tuple(sorted(players, key=lambda author: sha256(draw + b"seat" + author).digest()))
