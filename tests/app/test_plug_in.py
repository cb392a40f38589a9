import pytest

from node.games.registry import GAMES
from tests.app.driving import at_app, in_loop
from tests.support.plugins import with_nim


@pytest.fixture
def _nim(tmp_path, monkeypatch):
    with_nim(tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(GAMES, "__dict__", vars(type(GAMES)()))


@pytest.mark.usefixtures("_nim")
@in_loop
async def test_another_packages_game_is_played_from_a_list_of_its_moves(tmp_path):
    async with at_app(tmp_path) as ann:
        await ann.press("p", "left", "down", "left")
        assert ann.sees("‹ Nim ›")
        await ann.press("enter")
        head = None
        for move, sheet in [
            (lambda: ann.press("down", "down", "enter"), "a:0 b:4 c:5"),
            (lambda: ann.click("take 4 from b"), "a:0 b:0 c:5"),
            (lambda: ann.type(":Take 1 from C"), "a:0 b:0 c:4"),
            (lambda: ann.press("end", "enter"), "a:0 b:0 c:0"),
        ]:
            await ann.my_turn(after=head)
            head = ann.snapshot.state.head
            await move()
            await ann.see(sheet)
        await ann.see("wins by taking the last match")
        await ann.press("v")
        assert ann.sees("a:0 b:0 c:0")
        await ann.press("R")
        assert ann.sees("Whoever takes the last match wins")
        await ann.press("escape", "q")
        await ann.see("Standings")
        await ann.press("v")
        await ann.see("Nim")
        await ann.press("enter")
        await ann.see("a:3 b:4 c:5")
