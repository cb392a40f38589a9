"""What a table needs from a game. Seats count from 1, in turn order."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

Options = Mapping[str, Any]


class Outcome(NamedTuple):
    winners: tuple[int, ...]  # none in a drawn game
    reason: str


class BadOptions(ValueError):
    """Options that the game forbids."""


class MoveError(ValueError):
    """A refused move. Its message calls a player "seat N", since rules know no names."""

    kind: ClassVar[str]

    def naming(self, names: Sequence[str]) -> str:
        """The message, with each player's name in place of "seat N"."""
        by_seat = {f"seat {seat}": name for seat, name in enumerate(names, 1)}
        return re.sub(r"\bseat \d+\b", lambda found: by_seat.get(found[0], found[0]), str(self))


class MalformedMove(MoveError):
    """Text that is no move."""

    kind = "malformed"


class IllegalMove(MoveError):
    """A move that the rules forbid."""

    kind = "illegal"


class AmbiguousMove(MoveError):
    """Text with two readings."""

    kind = "ambiguous"


class Position(Protocol):
    """One moment of a game: immutable, hashable, and with no history."""

    @property
    def turn(self) -> int | None:
        """The seat to move, or None once there is an outcome."""

    @property
    def seats_in(self) -> Sequence[int]:
        """The seats that are not out."""

    @property
    def outcome(self) -> Outcome | None: ...

    def legal(self) -> Sequence[str]:
        """Every canonical move of the seat to move."""

    def play(self, move: str) -> Self:
        """The position after `move`. Raises a MoveError for any text that is not in `legal()`."""

    def without(self, seat: int, reason: str) -> Self:
        """The position once the seat to move is out. A last seat left wins, for `reason`."""

    def sheet(self) -> str:
        """The score, as the text that players sign."""


class Game(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def rules(self) -> int:
        """The version of the rules. Any change to what is legal, or to a sheet, needs a new one."""

    @property
    def seats(self) -> tuple[int, int]:
        """The least and the most players."""

    def check(self, options: Options) -> None:
        """Raise BadOptions unless every option is spelled out and allowed."""

    def start(self, options: Options, seats: int, draw: bytes) -> Position:
        """The first position. `draw` is 32 fair bytes, and a game's only source of chance."""


class Games(Protocol):
    """The games that a node has. A dict by name will do."""

    def get(self, name: str, /) -> Game | None: ...
