import json

import pytest

from node.games.registry import GAMES
from tests.support.paths import VECTORS

PLAYTHROUGHS = [json.loads(line) for line in (VECTORS / "playthroughs.jsonl").open()]
COUNTS = json.loads((VECTORS / "move-counts.json").read_text())


@pytest.mark.parametrize("game", PLAYTHROUGHS, ids=lambda game: game["game"])
def test_each_playthrough_matches_turn_by_turn(game):
    kit, names = GAMES.kit(game["game"]), [f"Player {n}" for n in range(game["seats"])]
    kit.game.check(game["options"])
    position = kit.game.start(game["options"], game["seats"], bytes.fromhex(game["draw"]))
    for turn in game["turns"]:
        assert (position.turn, len(position.legal())) == (turn["seat"], turn["choices"])
        assert kit.parse(kit.phrase(turn["move"], position, names), position, names) == turn["move"]
        position = position.play(turn["move"])
        assert position.sheet() == turn["sheet"]
    assert position.outcome == (tuple(game["winners"]), game["reason"])


def sequences(position, length):
    if length == 1:
        return len(position.legal())
    return sum(sequences(position.play(move), length - 1) for move in position.legal())


@pytest.mark.parametrize("name", COUNTS)
def test_move_counts(name):
    game, first, second = name.split()
    kit = GAMES.kit(game)
    typed, seats = ({"deck": second}, 2) if first == "deck" else ({}, int(first))
    start = kit.game.start(kit.options(typed), seats, bytes(32))
    assert [sequences(start, n + 1) for n in range(len(COUNTS[name]))] == COUNTS[name]
