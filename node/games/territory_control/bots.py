"""Bots for Territory Control."""

from random import Random

from node.bots import general
from node.games.kit import Bot
from protocol.games.territory_control.position import TerritoryPosition

# `easy` notices only this many of its moves, out of a hundred or so.
_NOTICED = 4


def easy(position: TerritoryPosition, chance: Random, seconds: float) -> str:
    """The greediest of a few moves, with no thought for the reply."""
    moves, seat = position.legal(), position.turn or 0

    def lead(move: str) -> int:
        sides = position.play(move).sides
        return sides[seat - 1].pieces.bit_count() - sides[2 - seat].pieces.bit_count()

    return max(chance.sample(moves, min(_NOTICED, len(moves))), key=lead)


def bot(level: str) -> Bot[TerritoryPosition]:
    return general.at_level(level, easy=easy, hard=general.hard)
