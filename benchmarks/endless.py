"""A game that never ends, since the shipped ones are too short to show how a long log scales."""

from collections.abc import Sequence
from typing import NamedTuple

from node.games.kit import Kit
from protocol.games.contract import MalformedMove, Options, Outcome


class Tally(NamedTuple):
    moves: int = 0
    turn: int | None = 1
    seats_in: tuple[int, ...] = (1, 2)
    outcome: Outcome | None = None

    def legal(self) -> Sequence[str]:
        return ["count"]

    def play(self, move: str) -> "Tally":
        if move != "count":
            raise MalformedMove('the only move is "count"')
        return Tally(self.moves + 1, 2 - self.moves % 2)

    def without(self, seat: int, reason: str) -> "Tally":
        return Tally(self.moves, None, (3 - seat,), Outcome((3 - seat,), reason))

    def sheet(self) -> str:
        return str(self.moves)


class Endless:
    name, rules, seats = "endless", 1, (2, 2)

    def check(self, options: Options) -> None:
        pass

    def start(self, options: Options, seats: int, draw: bytes) -> Tally:
        return Tally()


class EndlessKit(Kit[Tally]):
    game = Endless()


class Registry:
    def get(self, name: str, /) -> Endless:
        return EndlessKit.game

    def kit(self, name: str) -> EndlessKit:
        return EndlessKit()
