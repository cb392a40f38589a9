from functools import cache
from itertools import count
from random import Random

import pytest

from node.bots.budget import Budget
from node.games.coloured_space.bots import appraise, bot
from protocol.games.coloured_space import ColouredSpace, ColouredSpacePosition, Player


def start(seats):
    return ColouredSpace().start({}, seats, b"")


@cache
def winner(position):
    """By the protocol's rules alone, with none of the bot's short cuts."""
    if position.outcome:
        return position.outcome.winners[0]
    if any(winner(position.play(move)) == position.turn for move in reversed(position.legal())):
        return position.turn
    return next(seat for seat in position.seats_in if seat != position.turn)


def assert_perfect(position, chance):
    found = appraise(position, chance, Budget(0))
    assert found.exact and found.shares == {winner(position): 1}
    assert winner(position.play(found.move)) == winner(position)


def test_hard_is_perfect_with_two_seats():
    assert winner(start(2)) == 1
    chance = Random(0)
    for _ in range(100):
        position = start(2)
        while position.turn:
            assert_perfect(position, chance)
            position = position.play(chance.choice(position.legal()))


def test_hard_is_perfect_when_a_larger_table_is_down_to_two():
    chance = Random(0)

    def anyone():
        figures = (chance.randint(*ends) for ends in ((1, 5), (5, 9), (0, 2), (0, 1)))
        return Player(*figures, stacked=chance.random() < 0.9)

    for _ in range(500):
        players = (anyone(), Player(out="resigned"), anyone())
        assert_perfect(ColouredSpacePosition(players, (1, 3), chance.choice((1, 3))), chance)


def wins_against_easy(player, seats, games):
    won, easy = 0, bot("easy")
    for game in range(games):
        chance, seat, position = Random(game), 1 + game % seats, start(seats)
        while seat in position.seats_in and position.turn:
            mine = position.turn == seat
            position = position.play(
                player(position, chance) if mine else easy(position, chance, 1)
            )
        won += seat in position.seats_in
    return won / games


def test_a_beginner_who_repeats_one_attack_beats_easy():
    def beginner(position, chance):
        return position.legal()[-1]

    assert wins_against_easy(beginner, 2, 20) >= 0.8


@pytest.mark.parametrize("seats", [3, 5])
def test_hard_wins_far_more_than_its_share_of_larger_tables(seats):
    def hard(position, chance):
        return appraise(position, chance, Budget(20, count().__next__)).move

    assert wins_against_easy(hard, seats, 15) >= 1.5 / seats
