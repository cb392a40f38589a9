import pytest
from hypothesis import given
from hypothesis import strategies as st

from node.games.registry import GAMES
from protocol.games.contract import AmbiguousMove, IllegalMove, MalformedMove, MoveError

KIT = GAMES.kit("coloured-space")
TWO = ["Ann", "Bo"]
MANY = ["Ann", "Mary Jane", "Mark", "Sam#1a2b3c4d", "sam#99887766", "2", "Zoë", "3 Amigos", "Mar"]


def table(seats=2, **first_player):
    position = KIT.game.start({}, seats, bytes(32))
    for _ in range(seats):
        position = position.play("stack")
    first, *rest = position.players
    return position._replace(players=(first._replace(**first_player), *rest))


SAID = {
    "take @2": [
        "Corner the Greens 3", "‘I Corner the Greens 3’", "Corner the Greens (Boards) 3", "CTG 3.",
        "corner the greens points 3", "ctg3", "ctg 3 on Bo", "ctg 3 @bo", "ctg 3 @2", "take @2",
        "Corner the Greens three!", "Corner\u00a0the  Greens 3 (on Bo)",
    ],
    "snizzle @2": [
        "Snizzle and Whip", "Snizzle and Whip 3", "s&w", "S & W 3 on Bo.", "snizzle @2",
        "Break into a bottle of lemon snizzle and whip alcohol.", "“Snizzle & Whip!”", "s&w Bo",
    ],
    "boards 1": ["Corner the Greens (Boards) 1", "ctg (boards) +1", "boards 1", "(Boards) +1"],
    "points 1": ["Corner the Greens (Points) -1", "ctg points −1", "ctg 1 (Points)", "ctg -1"],
    "boards 2": ["corner the greens boards 2.", "ctg [Boards] 2"],
}  # fmt: skip


@pytest.mark.parametrize("move", SAID)
def test_what_people_say(move):
    for text in SAID[move]:
        assert KIT.parse(text, table(boards=5, points=5), TWO) == move, text


def test_ways_to_stack():
    start = KIT.game.start({}, 2, bytes(32))
    for text in ("stack", "I’ve stacked my boards", "I've just stacked my coloured space boards."):
        assert KIT.parse(text, start, TWO) == "stack"


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("Snizzle and Whip 2", MalformedMove, "bare number"),
        ("Snizzle and Whip 33", MalformedMove, "bare number"),
        ("Corner the Greens", MalformedMove, "needs its number"),
        ("Corner the Greens 4", MalformedMove, "1, 2 or 3"),
        ("ctg (Boards) -1", MalformedMove, "other way round"),
        ("ctg (Boards) 1 on Bo", MalformedMove, "oneself"),
        ("hello", MalformedMove, "Snizzle and Whip"),
        ("", MalformedMove, "no move"),
        ("stack", IllegalMove, "only once"),
        ("ctg 3 on Ann", IllegalMove, "another player"),
        ("ctg 3 on Zed", IllegalMove, "on Bo (@2)"),
        ("ctg 3 @7", IllegalMove, "no seat 7"),
        ("ctg 3 @0", IllegalMove, "no seat 0"),
        ("ctg 1", IllegalMove, "would change nothing"),
        ("boards 1", IllegalMove, "more than 10 boards"),
        ("points 2", IllegalMove, "fewer than 0 points"),
    ],
)
def test_a_refusal_names_the_rule(text, error, words):
    with pytest.raises(error) as refused:
        KIT.parse(text, table(), TWO)
    assert words in refused.value.naming(TWO)


def test_a_bare_token_means_its_one_legal_reading():
    assert KIT.parse("Corner the Greens 1", table(boards=9), TWO) == "boards 1"
    assert KIT.parse("Corner the Greens 2", table(points=1), TWO) == "points 2"
    with pytest.raises(AmbiguousMove, match=r"\(Boards\) 1 or .*\(Points\) 1"):
        KIT.parse("Corner the Greens 1", table(boards=9, points=1), TWO)
    with pytest.raises(IllegalMove, match='no "2" left'):
        KIT.parse("ctg 2", table(boards=5, twos=0), TWO)


@pytest.mark.parametrize(
    ("target", "seat"),
    [("on mary  jane", 2), ("@Mary", 2), ("on Mark.", 3), ("on SAM#1a2b3c4d", 4), ("on sam#9", 5),
     ("on 2", 6), ("@2", 2), ("on zoe", 7), ("3 Amigos", 8), ("3 on 3 Amigos", 8), ("on Mar", 9)],
)  # fmt: skip
def test_targets_by_name(target, seat):
    assert KIT.parse(f"s&w {target}", table(len(MANY)), MANY) == f"snizzle @{seat}"


@pytest.mark.parametrize("text", ["s&w", "Snizzle and Whip 3", "ctg 3 on Sam", "ctg 3 on Ma"])
def test_an_unclear_target_lists_the_choices(text):
    with pytest.raises(AmbiguousMove, match=r"\(@\d\) or on seat \d"):
        KIT.parse(text, table(len(MANY)), MANY)


def test_a_two_with_room_for_one_is_capped_and_spent():
    assert table(boards=9).play("boards 2").sheet() == "10/0/2/0 10/0/2/1"
    assert table(points=1).play("points 2").sheet() == "10/0/2/0 10/0/2/1"


def test_the_tenth_point_puts_only_its_holder_out():
    after = table(3, points=9).play("take @2").play("snizzle @1")
    assert (after.outcome, after.seats_in, after.turn) == (None, (2, 3), 3)
    assert KIT.parse("s&w", after, ["Ann", "Bo", "Cy"]) == "snizzle @2"
    with pytest.raises(IllegalMove, match="seat 1 is out"):
        KIT.parse("s&w on Ann", after, ["Ann", "Bo", "Cy"])


def test_the_read_out():
    said = KIT.read_out(table(points=1, ones=1), TWO)
    assert said[0] == "Ann: 10/10 boards, 1/10 points, 1/2 1's, 1/1 2's"


ODD_NAMES = st.text("ab @3.()'on’!ß", min_size=1, max_size=6) | st.text(min_size=1, max_size=32)


@given(st.lists(ODD_NAMES, min_size=4, max_size=4))
def test_each_phrase_reads_back_whatever_the_names(names):
    position = table(4)
    for move in position.legal():
        assert KIT.parse(KIT.phrase(move, position, names), position, names) == move


WORDS = ["ctg", "s&w", "take", "(", "boards", "points", "-", "1", "3", "on", "@", "Bo", "²", " "]


@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7), st.sampled_from(["", " "])
)
def test_any_text_is_a_legal_move_or_a_move_error(words, gap):
    position = table(boards=5)
    try:
        assert KIT.parse(gap.join(words), position, TWO) in position.legal()
    except MoveError as error:
        assert str(error).isprintable() or not gap.join(words).isprintable()
