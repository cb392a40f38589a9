"""A picture of the app's screen: its cells, drawn by Chromium in a terminal's colours."""

import html
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.color import blend_rgb
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import TerminalTheme


def _theme(colours: str) -> TerminalTheme:
    triplets = [(r, g, b) for r, g, b in map(bytes.fromhex, colours.split())]
    return TerminalTheme(triplets[0], triplets[1], triplets[2:])


DARK = _theme("171a21 dfe3ea 171a21 ef6b73 69c779 e5c07b 61a5f0 c98be6 56c2d6 dfe3ea")
LIGHT = _theme("fcfcfa 24292f 24292f c62c36 1d7f37 8a6500 0b62d0 8843c9 0f7b8a d0d4da")
_CELL_WIDTH, _CELL_HEIGHT, _MARGIN = 9, 18, 16  # pixels


def photograph(
    lines: Sequence[Sequence[Segment]], picture: Path, theme: TerminalTheme = DARK, zoom: float = 2
) -> None:
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if browser is None:
        raise SystemExit("Chromium is not on the PATH; install it to make screenshots.")
    width = sum(cell_len(segment.text) for segment in lines[0]) * _CELL_WIDTH + 2 * _MARGIN
    height = len(lines) * _CELL_HEIGHT + 2 * _MARGIN
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_text(_page(lines, theme), "utf-8")
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        flags = (
            "--headless --disable-gpu --disable-quic --no-first-run --disable-sync "
            "--disable-background-networking --disable-component-update --hide-scrollbars"
        )
        command = [
            browser,
            *flags.split(),
            *(["--no-sandbox"] if as_root else []),
            f"--user-data-dir={folder}",
            f"--window-size={width},{height}",
            f"--force-device-scale-factor={zoom}",
            f"--screenshot={picture.resolve()}",
            page.as_uri(),
        ]
        subprocess.run(command, check=True, capture_output=True, timeout=120)


def _page(lines: Sequence[Sequence[Segment]], theme: TerminalTheme) -> str:
    rows = ("".join(_cells(segment, theme) for segment in line) for line in lines)
    return f"""<!doctype html><meta charset="utf-8"><style>
body {{ margin: {_MARGIN}px; background: {theme.background_color.hex}; white-space: pre;
        font: 15px/{_CELL_HEIGHT}px "DejaVu Sans Mono", Menlo, Consolas, monospace }}
div {{ display: flex; height: {_CELL_HEIGHT}px }} span {{ flex: none; text-align: center }}
</style>{"".join(f"<div>{row}</div>" for row in rows)}"""


def _cells(segment: Segment, theme: TerminalTheme) -> str:
    """Each character in a box of its own, as a terminal sets it."""
    style = segment.style or Style()
    ink = style.color.get_truecolor(theme) if style.color else theme.foreground_color
    paper = style.bgcolor.get_truecolor(theme, False) if style.bgcolor else theme.background_color
    if style.reverse:
        ink, paper = paper, ink
    if style.dim:
        ink = blend_rgb(ink, paper, 0.42)
    font = "font-weight:bold;" * bool(style.bold) + "font-style:italic;" * bool(style.italic)
    halves = {"█": (ink, ink), "▀": (ink, paper), "▄": (paper, ink)}
    boxes = []
    for character in segment.text:
        top, bottom = halves.get(character, (paper, paper))
        boxes.append(
            f'<span style="width:{cell_len(character) * _CELL_WIDTH}px;color:{ink.hex};{font}'
            f'background:linear-gradient({top.hex} 50%, {bottom.hex} 50%)">'
            f"{'' if character in halves else html.escape(character)}</span>"
        )
    return "".join(boxes)
