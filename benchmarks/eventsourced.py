"""The same games in the eventsourcing package. Its aggregate only lists moves, with no rules."""

from collections.abc import Callable, Sequence
from pathlib import Path

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.figures import Broken
from benchmarks.season import Log


class Game(Aggregate):
    def __init__(self) -> None:
        self.moves: list[str] = []

    @event("Played")
    def play(self, move: str) -> None:
        self.moves.append(move)


def stored(logs: Sequence[Log], path: Path) -> Callable[[], None]:
    """Store an aggregate for each log, with as many events. Returns what replays them all."""
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    application = Application(env=settings)
    lengths = {}
    for log in logs:
        game = Game()
        for each in log[1:]:
            game.play(getattr(each.body, "move", each.body.kind))
        application.save(game)
        lengths[game.id] = len(game.moves)

    def replay() -> None:
        for id, length in lengths.items():
            if len(application.repository.get(id).moves) != length:
                raise Broken("eventsourcing did not replay every event")

    return replay
