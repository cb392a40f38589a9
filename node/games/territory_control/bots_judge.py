"""How good a board is for the player to move, without looking ahead."""

from itertools import pairwise
from math import exp
from operator import mul

from node.games.territory_control.bots_model import Board, around, open_squares
from protocol.games.territory_control.position import TURNS_EACH

# A value is the log-odds that the mover wins. A finished game is worth this and its margin.
WON = 1000

# Log-odds for one unit of each feature, at these numbers of turns to come, and in a straight line
# between them. They come from a logistic regression on the results of self-play.
_STAGES = (1, 3, 7, 13, 2 * TURNS_EACH)
_WEIGHTS = {
    "lead in pieces": (1.5, 1.04, 0.5, 0.26, 0.37),
    "lead in cards to come": (0.15, 0.09, 0.0, 0.07, 0.14),
    "my exposed territory": (0.06, 0.03, -0.53, -0.14, -0.21),
    "their exposed territory": (-0.15, 0.32, 0.58, 0.25, 0.01),
    "room that only I reach": (0.38, 0.41, 0.33, 0.19, 0.09),
    "room that only they reach": (-0.19, -0.18, -0.35, -0.16, -0.04),
    "room that both reach": (0.29, 0.32, 0.23, 0.05, 0.08),
    "lead in further room": (0.34, 0.52, 0.3, 0.08, 0.23),
    "my shortage of squares": (-5.67, -17.78, -24.8, -14.41, -8.04),
    "their shortage of squares": (0.55, 15.84, 20.36, 19.51, 18.65),
    "my supply running out": (0.56, -0.08, -0.22, -0.1, -0.06),
    "their supply running out": (-0.53, 0.04, 0.2, 0.06, -0.06),
    "the move": (1.06, -1.22, 0.58, -0.43, -0.43),
    "the last move": (1.96, 0.62, 0.04, -0.01, 0.22),
}
_LOW_SUPPLY = 12


def judge(board: Board, territory_each: int) -> float:
    mine, _, _, theirs, their_land, _, turns = board
    if their_land.bit_count() > territory_each:
        return -WON - 64 - turns
    if not turns:
        lead = mine.bit_count() - theirs.bit_count()
        return lead and lead + (WON if lead > 0 else -WON)
    my_squares = open_squares(mine, theirs, turns)
    if not my_squares:
        return -WON - 64 - turns
    value: float = sum(map(mul, _BY_TURNS[turns], _features(board, my_squares, territory_each)))
    return value


def chance_of(value: float) -> float:
    """The mover's expected share of the game, a draw being half."""
    return float(value > 0) if abs(value) >= WON / 2 else 1 / (1 + exp(-value))


def _features(board: Board, my_squares: int, territory_each: int) -> tuple[float, ...]:
    """In the order of _WEIGHTS."""
    mine, my_land, my_hand, theirs, their_land, their_hand, turns = board
    their_squares = open_squares(theirs, mine, turns - 1)
    my_reach, their_reach, empty = around(my_squares), around(their_squares), ~(mine | theirs)
    my_room, their_room = my_reach & empty, their_reach & empty
    shared = (my_room & their_room).bit_count()
    beyond = empty & ~(my_room | their_room)
    low = territory_each - _LOW_SUPPLY
    my_used, their_used = my_land.bit_count() - low, their_land.bit_count() - low
    return (
        mine.bit_count() - theirs.bit_count(),
        my_hand.punch * (turns + 1 >> 1) - their_hand.punch * (turns >> 1),
        (my_land & their_reach).bit_count(),
        (their_land & my_reach).bit_count(),
        my_room.bit_count() - shared,
        their_room.bit_count() - shared,
        shared,
        (around(my_room) & beyond).bit_count() - (around(their_room) & beyond).bit_count(),
        1 / (1 + my_squares.bit_count()),
        1 / (1 + their_squares.bit_count()),
        my_used if my_used > 0 else 0,
        their_used if their_used > 0 else 0,
        1,
        turns & 1,
    )


def _weights_by_turns() -> dict[int, tuple[float, ...]]:
    return {
        turns: tuple(
            row[stage] + (row[stage + 1] - row[stage]) * (turns - first) / (last - first)
            for row in _WEIGHTS.values()
        )
        for stage, (first, last) in enumerate(pairwise(_STAGES))
        for turns in range(first, last + 1)
    }


_BY_TURNS = _weights_by_turns()
