"""Coloured Space for two, solved."""

from functools import cache
from typing import NamedTuple

from protocol.games.coloured_space import LOSING_POINTS, MOST_BOARDS, ColouredSpacePosition, Player


class Fighter(NamedTuple):
    """A player, with boards and points both as the attacks that they can still take."""

    boards: int
    points: int
    ones: int
    twos: int
    stacked: bool

    @classmethod
    def of(cls, player: Player) -> "Fighter":
        room = LOSING_POINTS - player.points
        return cls(player.boards, room, player.ones, player.twos, player.stacked)


Figures = tuple[int, int, int, int, bool]  # a Fighter as a bare tuple, which is quicker to make


def winner(position: ColouredSpacePosition) -> int:
    """Who wins with best play, once no more than two seats are in."""
    if position.turn is None:
        return position.seats_in[0]
    (other,) = (seat for seat in position.seats_in if seat != position.turn)
    mover, waiter = (Fighter.of(position.players[seat - 1]) for seat in (position.turn, other))
    return position.turn if mover_wins(mover, waiter) else other


@cache
def mover_wins(mover: Figures, waiter: Figures) -> bool:
    boards, points, ones, twos, stacked = mover
    their_boards, their_points, their_ones, their_twos, they_stacked = waiter
    if not stacked:
        return not mover_wins(waiter, (boards, points, ones, twos, True))

    # In a plain race a "1" only buys back the turn that it costs, and a "2" gains one at most.
    # That settles all but the closest positions, and so solving takes no time to speak of.
    life, their_life = min(boards, points), min(their_boards, their_points)
    if their_life + their_twos <= life or their_life == 1:
        return True
    if they_stacked and their_life > life + twos:
        return False

    rest = (their_ones, their_twos, they_stacked)
    if not mover_wins((their_boards - 1, their_points, *rest), mover):
        return True
    if not mover_wins((their_boards, their_points - 1, *rest), mover):
        return True
    for size, left in ((2, (ones, twos - 1, True)), (1, (ones - 1, twos, True))):
        if (ones, twos)[size - 1]:
            mended = (min(MOST_BOARDS, boards + size), points, *left)
            if boards < MOST_BOARDS and not mover_wins(waiter, mended):
                return True
            mended = (boards, min(LOSING_POINTS, points + size), *left)
            if points < LOSING_POINTS and not mover_wins(waiter, mended):
                return True
    return False
