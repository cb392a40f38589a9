"""`demo` and `play`."""

import json

import pytest

from tests.support.command import objects, run
from tests.support.night import agreed
from tests.support.paths import VECTORS


@pytest.mark.parametrize("game", ["csg", "tc"])
def test_the_demo_ends_agreed_and_leaves_only_the_log_that_was_asked_for(tmp_path, game):
    (tmp_path / "temp").mkdir()
    log = tmp_path / "demo.stlog"
    done = run("demo", game, "--log", log, "--json", env={"TMPDIR": str(tmp_path / "temp")})
    final = objects(done)[-1]
    assert (done.returncode, final["result"]["standing"], len(final["signed"])) == (0, "agreed", 3)
    assert objects(run("audit", log, "--json"))[0]["head"] == final["head"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["demo.stlog", "temp"]


@pytest.mark.parametrize(("game", "encoding"), [("csg", "cp1252"), ("tc", "ascii")])
def test_the_demo_is_legible_on_a_narrow_console(game, encoding):
    done = run("demo", game, env={"PYTHONIOENCODING": encoding})
    assert (done.returncode, done.stderr) == (0, "")
    assert "No faults" in done.stdout and "?" not in done.stdout


def test_people_at_one_keyboard_play_a_known_game(night):
    game = json.loads((VECTORS / "playthroughs.jsonl").read_text().splitlines()[2])
    moves = "".join(turn["move"] + "\r\n" for turn in game["turns"])
    flags = ("--against", "human", "--seats", game["seats"], "--json")
    done = night.run("Ann", "play", "csg", *flags, input=moves)
    final = night.audit("Ann", night.tables("Ann")[0].hex())
    assert (done.returncode, final["sheet"]) == (0, game["turns"][-1]["sheet"])
    assert final["result"]["standing"] == "agreed"


def test_a_game_against_bots_is_spoken_left_and_resumed(night):
    lines = "I've stacked my boards.\nCorner the Greens 9\nSnizzle and Whip on Easy bot 2\n"
    done = night.run("Ann", "play", "csg", "--seats", 3, "--name", "Ann", input=lines)
    assert done.returncode == 0
    assert "Ann: Snizzle and Whip on Easy bot 2" in done.stdout
    assert "Your turn, Ann." in done.stdout
    assert "Ann: 10/10 boards, 0/10 points, 2/2 1's, 1/1 2's" in done.stdout
    ann = night.start("Ann", "resume", "--bot", "random")
    assert ann.expect("state")["step"] >= 6
    assert sorted(agreed([ann])["seats"]) == ["Ann", "Easy bot", "Easy bot 2"]
    assert ann.finish() == 0


def test_the_last_line_of_a_script_is_answered_before_the_node_leaves(night):
    done = night.run("Ann", "play", "tc", "--think", 0.05, input="/hint\n")
    assert (done.returncode, "Hint: " in done.stdout) == (0, True)


def test_closed_streams_are_like_empty_ones(night):
    closing = ("sh", "-c", 'exec "$@" <&- >&-', "sh")
    assert night.run("Ann", "play", "csg", prefix=closing).returncode == 0


def test_a_hint_is_a_move_that_can_be_typed(night):
    ann = night.start("Ann", "play", "tc", "--think", 0.05)
    step = ann.until(lambda state: state["turn"] and state["turn"] == state["you"])["step"]
    ann.type("/hint")
    ann.type(ann.expect("notice")["message"].removeprefix("Hint: "))
    ann.until(lambda state: state["step"] > step)
