from itertools import pairwise

import pytest

from node.games.territory_control.bots_balance import wilson
from tests.support.command import objects, run
from tests.support.paths import LOGS

QUICK = ("--games", 4, "--think", 0.001)


def test_a_solved_game_is_analysed_exactly_and_in_its_own_phrases():
    *steps, summary = objects(run("analyse", LOGS / "coloured-space.stlog", "--json"))
    assert steps[0]["chances"] == [1, 0] and all(step["exact"] for step in steps)
    turned = [b["step"] for a, b in pairwise(steps) if a["chances"] != b["chances"]]
    assert turned and turned == [mistake["step"] for mistake in summary["mistakes"]]
    assert [mistake["step"] for mistake in summary["mistakes"] if mistake["lost"]] == turned[-1:]

    shown = run("analyse", LOGS / "coloured-space.stlog", env={"PYTHONIOENCODING": "ascii"}).stdout
    assert f" lost the game at move {turned[-1]}, " in shown and "Corner the Greens" in shown
    assert "Exact" in shown and "probably" not in shown and "?" not in shown


def test_estimates_are_called_estimates():
    done = run("analyse", LOGS / "coloured-space-five-seats.stlog", "--think", 0.001)
    assert done.returncode == 0 and "estimates" in done.stdout


def test_a_resignation_is_not_blamed_on_a_move():
    done = run("analyse", LOGS / "resigned-off-turn.stlog", "--think", 0.001)
    assert "by resignation" in done.stdout and "lost the game at" not in done.stdout


def test_balance_adds_up_and_a_seed_repeats_it():
    asked = ("balance", "b", "-o", "hands=handless", "--json", *QUICK)
    [found] = objects(run(*asked))
    assert [found] == objects(run(*asked))
    assert found["options"]["hands"] == "handless" and found["distinct"] == 4
    assert (
        found["starter"] + found["second"] + found["drawn"] == sum(found["endings"].values()) == 4
    )
    assert found["interval"][0] <= found["share"] <= found["interval"][1]
    assert 0 < sum(card["plays"] for card in found["cards"]) <= 10


def test_balance_reads_a_deck_file(tmp_path):
    deck = tmp_path / "mine.toml"
    cards = "".join(f'{card} = """\n.x.\n.o.\n...\n"""\n' for card in range(1, 6))
    deck.write_text(f'name = "[red]pins"\n[cards]\n{cards}')
    shown = run("balance", deck, *QUICK).stdout
    assert "[red]pins" in shown and "95% interval" in shown and "Endings: " in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("analyse", LOGS / "lobby.stlog"), "never began"),
        (("analyse", LOGS / "coloured-space.stlog", "--think", "nan"), "--think"),
        (("balance", "z"), "no file z"),
    ],
)
def test_a_wrong_call_gets_one_sentence(arguments, cause):
    done = run(*arguments)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1


def test_the_interval_is_wilsons():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)
