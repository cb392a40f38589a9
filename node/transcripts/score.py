"""The score of a game with no table behind it: immutable, and linked to the score before."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from protocol.games.contract import Outcome, Position


class Act(NamedTuple):
    """A seat makes a move, or leaves the game."""

    seat: int
    move: str | None = None
    out: str | None = None  # "resigned", "fork" or "time"


@dataclass(frozen=True)
class Score:
    position: Position
    seats: tuple[str | None, ...]  # None until someone is known to sit there
    step: int = 0
    leaving: tuple[Act, ...] = ()  # each goes out when its turn comes, as at a table
    act: Act | None = None  # what led here
    before: "Score | None" = field(default=None, repr=False, compare=False)

    @property
    def names(self) -> list[str]:
        return [
            name or f"{'Seat' if f'Player {seat}' in self.seats else 'Player'} {seat}"
            for seat, name in enumerate(self.seats, 1)
        ]

    @property
    def outcome(self) -> Outcome | None:
        position = self.position
        if position.turn is None:
            return position.outcome
        reasons = {act.seat: act.out for act in self.leaving}
        left = [reasons.get(seat) for seat in position.seats_in if seat != position.turn]
        if left and all(left):
            return Outcome((position.turn,), "fork" if "fork" in left else "resigned")
        return None

    @property
    def turn(self) -> int | None:
        return None if self.outcome else self.position.turn

    def after(self, act: Act) -> "Score":
        """Raises a MoveError."""
        position, step, leaving = self.position, self.step, self.leaving
        if act.move is None:
            leaving = (*leaving, act)
        else:
            position, step = position.play(act.move), step + 1
        reasons = {leaver.seat: leaver.out for leaver in leaving}
        while position.turn and (reason := reasons.pop(position.turn, None)):
            position, step = position.without(position.turn, reason), step + 1
        return Score(position, self.seats, step, leaving, act, self)

    def seating(self, seat: int, name: str) -> "Score":
        return replace(self, seats=(*self.seats[: seat - 1], name, *self.seats[seat:]))

    def history(self) -> list[tuple[Position, Act]]:
        """Each act, with the position that it was made in."""
        acts, score = [], self
        while score.before and score.act:
            acts.append((score.before.position, score.act))
            score = score.before
        return acts[::-1]
