"""Nim: a whole game for Scoretaker. The view, the parser and the bots are the defaults."""

import re
from typing import NamedTuple

from node.games.kit import Kit
from protocol.games.contract import BadOptions, IllegalMove, MalformedMove, Options, Outcome

HEAPS = "abc"


class NimPosition(NamedTuple):
    heaps: tuple[int, ...]
    turn: int | None = 1
    seats_in: tuple[int, ...] = (1, 2)
    outcome: Outcome | None = None

    def legal(self) -> list[str]:
        if self.turn is None:
            return []
        sizes = zip(HEAPS, self.heaps, strict=True)
        return [f"take {count} from {heap}" for heap, size in sizes for count in range(1, size + 1)]

    def play(self, move: str) -> "NimPosition":
        found = re.fullmatch(r"take ([1-9][0-9]?) from ([abc])", move)
        if found is None:
            raise MalformedMove('that is no move: say how many and where, as in "take 2 from b"')
        if self.turn is None:
            raise IllegalMove("the game is over")
        count, heap = int(found[1]), HEAPS.index(found[2])
        if count > self.heaps[heap]:
            raise IllegalMove(f"heap {found[2]} has only {self.heaps[heap]} left")
        heaps = (*self.heaps[:heap], self.heaps[heap] - count, *self.heaps[heap + 1 :])
        if any(heaps):
            return NimPosition(heaps, 3 - self.turn)
        return NimPosition(heaps, None, outcome=Outcome((self.turn,), "last"))

    def without(self, seat: int, reason: str) -> "NimPosition":
        return NimPosition(self.heaps, None, (3 - seat,), Outcome((3 - seat,), reason))

    def sheet(self) -> str:
        return " ".join(f"{heap}:{size}" for heap, size in zip(HEAPS, self.heaps, strict=True))


class Nim:
    """Take any number of matches from one heap. Whoever takes the last match wins."""

    name = "nim"
    rules = 1
    seats = (2, 2)

    def check(self, options: Options) -> None:
        if options:
            raise BadOptions("Nim has no options")

    def start(self, options: Options, seats: int, draw: bytes) -> NimPosition:
        return NimPosition((3, 4, 5))


class NimKit(Kit[NimPosition]):
    game = Nim()
    endings = {"last": "by taking the last match"}  # noqa: RUF012
    how_to_move = 'Say how many and from which heap, as in "take 2 from b".'
