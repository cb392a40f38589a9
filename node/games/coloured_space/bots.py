"""Bots for The Coloured Space Game."""

from random import Random

from node.bots import general
from node.games.coloured_space.bots_duel import winner
from node.games.kit import Bot
from protocol.games.coloured_space import ColouredSpacePosition


def hard(position: ColouredSpacePosition, chance: Random, seconds: float) -> str:
    if len(position.seats_in) > 2:
        return general.hard(position, chance, seconds)
    return max(position.legal(), key=lambda move: winner(position.play(move)) == position.turn)


def bot(level: str) -> Bot[ColouredSpacePosition]:
    return general.at_level(level, easy=general.easy, hard=hard)
