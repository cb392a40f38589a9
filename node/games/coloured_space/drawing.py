"""The score sheet: a row for each player, with boards, points and tokens."""

from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from node.games.common.drawing import BLUE, GREEN, GREY, ORANGE, RED, Drawing, Lines, fitted
from node.games.kit import Scene
from protocol.games.coloured_space import LOSING_POINTS, MOST_BOARDS, ColouredSpacePosition

_DANGER = 3  # attacks from being out
_ASCII = str.maketrans("■●·▸★", "#o.>*")
_WITH_BARS, _WITHOUT_BARS = 60, 38  # columns, the name aside


@dataclass(frozen=True)
class ScoreSheet(Drawing):
    scene: Scene[ColouredSpacePosition]

    def lines(self, width: int, ascii_only: bool) -> Lines:
        longest = max(6, *map(cell_len, self.scene.names))
        bars = width >= _WITH_BARS + min(longest, 10)
        room = max(4, min(longest, width - (_WITH_BARS if bars else _WITHOUT_BARS)))
        gauge = 21 if bars else 10
        heading = f"{'':5}{'':{room}}  {'Boards':{gauge}}{'Points':{gauge}}Tokens"
        seats = range(1, len(self.scene.names) + 1)
        return [Text(heading, GREY), *(self._row(seat, room, bars, ascii_only) for seat in seats)]

    def _row(self, seat: int, room: int, bars: bool, ascii_only: bool) -> Text:
        scene, position = self.scene, self.scene.position
        player, was = position.players[seat - 1], (scene.before or position).players[seat - 1]
        to_move = seat == position.turn and not scene.over
        won = position.outcome is not None and seat in position.outcome.winners
        boards = RED if player.boards <= _DANGER else GREEN
        points = RED if LOSING_POINTS - player.points <= _DANGER else ORANGE
        note = "wins" if won else "out" if player.out else ""
        left = Text.assemble(
            ("★" if won else "▸" if to_move else " ", f"bold {BLUE}"), (f"{seat:>3} ", GREY)
        )
        right = Text.assemble(
            "  ",
            _bar("■", player.boards, MOST_BOARDS, boards) if bars else "",
            _figure(player.boards, was.boards),
            _bar("●", player.points, LOSING_POINTS, points) if bars else "",
            _figure(player.points, was.points),
            *(
                (f"{size} ", f"bold {BLUE}") if held else ("· ", GREY)
                for size, held in ((1, player.ones > 0), (1, player.ones > 1), (2, player.twos))
            ),
            (f" {note}", f"bold {BLUE}" if won else GREY),
        )
        if ascii_only:
            left.plain, right.plain = left.plain.translate(_ASCII), right.plain.translate(_ASCII)
        style = "bold" if to_move or won else ""
        style += " underline" if seat == scene.viewer else ""
        name = fitted(scene.names[seat - 1], room, ascii_only, style)
        row = Text.assemble(left, name, right)
        if player.out:
            row.stylize(f"not bold {GREY}")
        return row


def _bar(mark: str, count: int, most: int, colour: str) -> Text:
    return Text.assemble((mark * count, colour), ("·" * (most - count), GREY), " ")


def _figure(now: int, was: int) -> Text:
    change = f"{now - was:+}" if now != was else ""
    return Text.assemble(
        (f"{now:>2}", "bold" if change else ""), ("/10", GREY), (f" {change:4}", "bold")
    )
