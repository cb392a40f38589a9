"""What a search makes of a position, and the bot that plays by it."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from node.bots.budget import Budget
from protocol.games.contract import Position

Shares = dict[int, float]  # of the game, by seat: 1 for a lone win, split for a draw


class Appraisal(NamedTuple):
    move: str  # the best that was found
    shares: Shares  # to expect; a seat that is left out has none
    exact: bool  # proven for best play, and no estimate


Appraiser = Callable[[Any, Random, Budget], Appraisal]  # of an unfinished position


@dataclass(frozen=True)
class Searcher:
    """A bot that can also say how the game stands. `analyse` asks it, if `hard` is one."""

    appraise: Appraiser

    def __call__(self, position: Position, chance: Random, seconds: float) -> str:
        budget, moves = Budget(seconds), position.legal()
        return moves[0] if len(moves) == 1 else self.appraise(position, chance, budget).move


def shares_at_end(position: Position) -> Shares:
    """A game that nobody has won is split among those still in."""
    winners = (position.outcome.winners if position.outcome else ()) or position.seats_in
    return {seat: 1 / len(winners) for seat in winners}
