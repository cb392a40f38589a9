"""The Coloured Space Game, for the second implementation. Seats count from 1."""

from typing import NamedTuple


class Player(NamedTuple):
    boards: int = 10
    points: int = 0
    ones: int = 2
    twos: int = 1
    stacked: bool = False
    out: bool = False


class Position(NamedTuple):
    players: tuple
    turn: int | None = 1  # None once the game is over
    winner: int | None = None
    reason: str | None = None

    def still_in(self):
        return [seat for seat, player in enumerate(self.players, 1) if not player.out]

    def others(self):
        return [seat for seat in self.still_in() if seat != self.turn]

    def sheet(self):
        return " ".join(f"{p.boards}/{p.points}/{p.ones}/{p.twos}" for p in self.players)

    def legal(self):
        if self.turn is None:
            return []
        me = self.players[self.turn - 1]
        if not me.stacked:
            return ["stack"]
        tokens = [1] * (me.ones > 0) + [2] * (me.twos > 0)
        return [
            *(f"boards {token}" for token in tokens if me.boards < 10),
            *(f"points {token}" for token in tokens if me.points > 0),
            *(f"{attack} @{seat}" for attack in ("take", "snizzle") for seat in self.others()),
        ]

    def play(self, move):
        verb, _, rest = move.partition(" ")
        seat = int(rest[1:]) if rest.startswith("@") else self.turn
        boards, points, ones, twos, stacked, _ = self.players[seat - 1]
        if verb == "stack":
            stacked = True
        elif verb == "take":
            boards -= 1
        elif verb == "snizzle":
            points += 1
        elif verb == "boards":
            boards = min(10, boards + int(rest))
        else:
            points = max(0, points - int(rest))
        ones, twos = ones - (rest == "1"), twos - (rest == "2")
        player = Player(boards, points, ones, twos, stacked, boards == 0 or points == 10)
        return self._next(seat, player, "boards" if boards == 0 else "points")

    def without_mover(self, reason):
        return self._next(self.turn, self.players[self.turn - 1]._replace(out=True), reason)

    def _next(self, seat, player, reason):
        players = (*self.players[: seat - 1], player, *self.players[seat:])
        left = Position(players).still_in()
        if len(left) == 1:
            return Position(players, None, left[0], reason)
        return Position(players, min([seat for seat in left if seat > self.turn] or left))


def first_position(seats):
    return Position((Player(),) * seats)
