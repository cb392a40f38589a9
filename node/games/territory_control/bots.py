"""Bots for Territory Control."""

from random import Random

from node.bots import general
from node.bots.appraisal import Appraisal, Searcher
from node.bots.budget import Budget
from node.games.kit import Bot
from node.games.territory_control.bots_judge import chance_of
from node.games.territory_control.bots_search import search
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


def appraise(position: TerritoryPosition, chance: Random, budget: Budget) -> Appraisal:
    verdict, seat = search(position, chance, budget), position.turn or 0
    share = chance_of(verdict.value)
    return Appraisal(verdict.move, {seat: share, 3 - seat: 1 - share}, verdict.exact)


def bot(level: str) -> Bot[TerritoryPosition]:
    return general.at_level(level, easy=easy, hard=Searcher(appraise))
