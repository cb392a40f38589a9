"""Moves among other words, as people write them. None may be dropped without a word."""

import pytest

from node.games.registry import GAMES
from node.transcripts.command import score_file
from node.transcripts.setup import Setup
from tests.transcripts.test_reading import BEGUN, score, stops


def moves(last):
    return [act.move or act.out for _, act in last.history()]


def test_a_note_does_not_hand_the_next_move_to_the_wrong_seat():
    text = "Ann: stack\nBo: stack\n3. Corner the Greens 3 (takes a board)\n4. Snizzle and Whip"
    assert score(text).position.sheet() == "10/1/2/1 9/0/2/1"


@pytest.mark.parametrize(
    ("line", "move"),
    [("5. Snizzle and Whip (gives Bo a point)", "snizzle @2"), ("Ann: ctg 3—Bo groans", "take @2"),
     ("Ann: Corner the Greens 3 - Bo is down to eight", "take @2"), ("5,Ann,ctg 3", "take @2"),
     ("Ann: ctg 3 [Bo has 8 left]", "take @2"), ("Ann: ctg 3 (Bo: 8/10 boards)", "take @2"),
     ("Ann: Corner the Greens (Points) 1 (back to nought)", "points 1"), ("5a. s&w", "snizzle @2"),
     ("Ann: Corner the Greens (Points) -1 - that is better", "points 1"), ("@Ann ctg 3", "take @2"),
     ("Ann resigns (hopeless)", "resigned"), ("Ann: I concede.", "resigned"),
     ("| 5 | Ann | ctg 3 |", "take @2"), ("Move 5 ctg 3", "take @2"), ("Ann -> ctg 3", "take @2"),
     ("Ann:\nctg 3", "take @2")],
)  # fmt: skip
def test_a_move_with_a_plain_note_or_margin_is_played(line, move):
    assert moves(score(BEGUN + line))[4:] == [move]


@pytest.mark.parametrize(
    "line",
    ["Ann: Snizzle and Whip. That is for last week.", "Ann: Corner the Blues 3", "Bo: ctg 3 (ha)",
     "Ann: ctg 3 (no wait, s&w)", "Ann: ctg 3 (just kidding)", "Ann: ctg 3 - Bo resigns",
     "Ann: ctg 3 (Bo: 7/10 boards)", "Ann: ctg 3 Bo is down to eight", "Ann: gg, I resign",
     "Ann: ctg 3 which takes a board", "Ann: snizzle and Bo has one point", "Ann: ctg 3 is my move",
     "Ann: Sorry Bo. Corner the Greens 3.", "Ann: Hmm, I think I will Corner the Greens 3",
     "Ann uses Snizzle and Whip", "Ann: Corner the Grens 3 takes a board",
     "Corner the Grens 3 (takes a board)", "Corner the Greens 3 (takes a board)",
     "Snizzle and Whip. Bo has a point.", "ctg 3, Bo is down to eight",
     "Ann: Corner the Greens 1 (for a board)", "Ann: I resign, well played",
     pytest.param(f"Ann: ctg 3 ({'la ' * 120})", id="long")],
)  # fmt: skip
def test_a_move_in_doubt_stops(line):
    stops(BEGUN + line, 5)


@pytest.mark.parametrize(
    "line",
    ["1. stack stack", "1. stack, stack", "1. stack - stack", "Ann: stack Bo: stack", "Ann stacks",
     "Ann: Boards stacked.", "Ann: my boards are stacked"],
)  # fmt: skip
def test_a_first_move_in_doubt_stops(line):
    stops(line, 1)


@pytest.mark.parametrize(
    "line",
    ["Corner the Greens: a history", "Bo: Take it easy, Ann", "Ann: Let's take a break.",
     "Ann: Well, take your time", "Bo: Snizzle and Whip was a mistake, I think",
     "Ann: Hmm, Corner the Greens 3 would be mean", "Ann: Stack the chairs later"],
)  # fmt: skip
def test_talk_is_still_talk(line):
    assert moves(score(f"{line}\n{BEGUN}{line}")) == moves(score(BEGUN))


def test_notes_in_territory_control():
    text = "Ann: 3 d1 right (takes e1 and f1)\n3 d1 right, however, was a mistake\n"
    assert moves(score(text + "2. 3 d8 d - a strong reply", "tc")) == ["3 d1 right", "3 d8 down"]


@pytest.mark.parametrize(
    "line",
    ["Ann: 3 d1 (to the right)", "Ann: 3 d1 (rihgt)", "Ann: 3 d1 (east)", "Ann: 3 d1 (turned once)",
     "1. 3 d1 right - 3 d8 down", "Ann: 3 d1 right. Your go.", "3 d1 right (takes two squares)",
     "Ann: I'll place a 3 on d1", "Ann: card 3 goes on d1", "Ann: d1 with card 3",
     "Ann: card #3 d1", "Ann: no. 3 on d1", "Ann: I play my 3 at d1 pointing right",
     "Ann: 3 d1 rihgt - this is a strong opening", "Ann: I put a connector on d4"],
)  # fmt: skip
def test_a_card_in_doubt_stops(line):
    stops(line, 1, game="tc")


def test_each_refusal_names_its_true_cause():
    stops(BEGUN + "Ann: Snizzle and Wipe", 5, '"and wipe" is no part of a move')
    stops(BEGUN + "Ann: Corner the Greens 3, please", 5, "holds a move and more")
    stops(BEGUN + "Bo:\nctg 3", 6, "Bo moved out of turn")
    stops("Ann: stack\nBo: stack\nCorner the Grens 3", 3, "say Corner the Greens")
    stops("Note: I've stacked my boards.", 1, "--players")
    stops(BEGUN + "Boo: 9/10 boards", 5, 'no player is called "boo"')
    stops(BEGUN + "Zed's name:\n9/10 boards", 6, 'no player is called "zed"')
    assert score(BEGUN + "Bo:\nScore: 9/10 boards").step == 4


def test_a_transcript_of_the_wrong_game_gets_a_hint(tmp_path, capsys):
    (path := tmp_path / "night.txt").write_text(BEGUN)
    for game, is_wrong in (("tc", True), ("csg", False)):
        score_file(GAMES.find(game), path, Setup(), None, as_json=True)
        assert ("check the game" in capsys.readouterr().err) == is_wrong
