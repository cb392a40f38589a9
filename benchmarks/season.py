"""Finished games to audit and replay: signed, played at random, and half of each game."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from eventstore.logfile import log_bytes
from node.home import Home
from protocol.events import AnyEvent
from tests.support.tables import Tabletop

Log = list[AnyEvent]


def season(games: int) -> list[Log]:
    return [_game(seed) for seed in range(games)]


@cache
def _game(seed: int) -> Log:
    game = ("territory-control", "coloured-space")[seed % 2]
    events: Log = Tabletop(game, seed=seed).start().play_out().agree().events
    return events


def as_files(logs: Sequence[Log], folder: Path) -> Path:
    folder.mkdir()
    for number, log in enumerate(logs):
        (folder / f"{number}.stlog").write_bytes(log_bytes(log))
    return folder


def as_home(logs: Sequence[Log], folder: Path) -> Home:
    home = Home(folder)
    with home.store(writable=True) as store:
        store.add(event for log in logs for event in log)
    return home
