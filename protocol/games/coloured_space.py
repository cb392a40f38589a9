"""The rules of The Coloured Space Game, by Nathan Viney, adapted by Timothy Bull."""

import re
from typing import NamedTuple

from protocol.games.contract import BadOptions, IllegalMove, MalformedMove, Options, Outcome

MOST_BOARDS = 10
LOSING_POINTS = 10

_TOKEN_MOVE = re.compile(r"(boards|points) ([12])")
_ATTACK = re.compile(r"(take|snizzle) @([1-9][0-9]?)")


class Player(NamedTuple):
    boards: int = MOST_BOARDS
    points: int = 0
    ones: int = 2
    twos: int = 1
    stacked: bool = False
    out: str | None = None  # the reason, once they are out

    def tokens(self, size: int) -> int:
        return self.ones if size == 1 else self.twos


class ColouredSpacePosition(NamedTuple):
    players: tuple[Player, ...]
    seats_in: tuple[int, ...]
    turn: int | None = 1
    outcome: Outcome | None = None

    def legal(self) -> list[str]:
        if self.turn is None:
            return []
        player = self.players[self.turn - 1]
        if not player.stacked:
            return ["stack"]
        sizes = [size for size in (1, 2) if player.tokens(size)]
        targets = [seat for seat in self.seats_in if seat != self.turn]
        return [
            *(f"boards {size}" for size in sizes if player.boards < MOST_BOARDS),
            *(f"points {size}" for size in sizes if player.points > 0),
            *(f"take @{seat}" for seat in targets),
            *(f"snizzle @{seat}" for seat in targets),
        ]

    def play(self, move: str) -> "ColouredSpacePosition":
        if self.turn is None:
            raise IllegalMove("the game is over")
        player = self.players[self.turn - 1]
        if move == "stack":
            if player.stacked:
                raise IllegalMove("boards are stacked only once, on a player's first turn")
            return self._next(self.turn, player._replace(stacked=True))
        found = _ATTACK.fullmatch(move) or _TOKEN_MOVE.fullmatch(move)
        if found is None:
            raise MalformedMove("that is no canonical move of Coloured Space")
        if not player.stacked:
            raise IllegalMove("a player's first turn must be to stack their boards")
        verb, number = found[1], int(found[2])
        if verb in ("take", "snizzle"):
            return self._next(number, _attacked(self._target(number), verb))
        return self._next(self.turn, _after_spending(player, verb, number))

    def without(self, seat: int, reason: str) -> "ColouredSpacePosition":
        return self._next(seat, self.players[seat - 1]._replace(out=reason))

    def sheet(self) -> str:
        return " ".join([f"{p.boards}/{p.points}/{p.ones}/{p.twos}" for p in self.players])

    def _target(self, seat: int) -> Player:
        if seat > len(self.players):
            raise IllegalMove(f"there is no seat {seat} at this table")
        if seat == self.turn:
            raise IllegalMove("an attack must name another player")
        if seat not in self.seats_in:
            raise IllegalMove(f"seat {seat} is out, and an attack must name a player who is in")
        return self.players[seat - 1]

    def _next(self, seat: int, changed: Player) -> "ColouredSpacePosition":
        """The next turn, with one player's figures changed."""
        assert self.turn is not None
        players = (*self.players[: seat - 1], changed, *self.players[seat:])
        seats_in = self.seats_in
        if changed.out:
            seats_in = tuple(other for other in seats_in if other != seat)
            if len(seats_in) == 1:
                outcome = Outcome(seats_in, changed.out)
                return ColouredSpacePosition(players, seats_in, None, outcome)
        for other in seats_in:
            if other > self.turn:
                return ColouredSpacePosition(players, seats_in, other)
        return ColouredSpacePosition(players, seats_in, seats_in[0])


def _attacked(target: Player, verb: str) -> Player:
    boards, points, ones, twos, stacked, _ = target
    if verb == "take":
        return Player(boards - 1, points, ones, twos, stacked, "boards" if boards == 1 else None)
    out = "points" if points + 1 == LOSING_POINTS else None
    return Player(boards, points + 1, ones, twos, stacked, out)


def _after_spending(player: Player, figure: str, size: int) -> Player:
    boards, points, ones, twos, stacked, _ = player
    if not player.tokens(size):
        raise IllegalMove(f'there is no "{size}" left to spend')
    if figure == "boards":
        if boards == MOST_BOARDS:
            raise IllegalMove("nobody can have more than 10 boards, so that would change nothing")
        boards = min(MOST_BOARDS, boards + size)
    else:
        if points == 0:
            raise IllegalMove("nobody can have fewer than 0 points, so that would change nothing")
        points = max(0, points - size)
    return Player(boards, points, ones - (size == 1), twos - (size == 2), stacked)


class ColouredSpace:
    name = "coloured-space"
    rules = 1
    seats = (2, 16)

    def check(self, options: Options) -> None:
        if options:
            raise BadOptions("The Coloured Space Game has no options")

    def start(self, options: Options, seats: int, draw: bytes) -> ColouredSpacePosition:
        return ColouredSpacePosition((Player(),) * seats, tuple(range(1, seats + 1)))
