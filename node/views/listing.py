"""Lists: the stored tables, and the standings."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from eventstore.standings import Standing
from node.games.kit import AnyKit
from node.games.registry import GAMES
from node.snapshot import Snapshot
from node.text import abridged, counted, listed, tame
from node.views import words
from protocol.invite import Code
from protocol.table import State

_NAMES_SHOWN = 5
_NO_TABLES = "No tables are stored yet. Play a game, or `scoretaker import` a log."


def players_text(state: State) -> str:
    return listed(abridged(words.people(state), _NAMES_SHOWN)) or "nobody yet"


def status_text(state: State, kit: AnyKit) -> Text:
    """Where a table stands, with its result's standing and its faults."""
    status = Text(words.headline(Snapshot(state, kit)), "" if state.result else "bold")
    if state.result and state.result.reason != "void":
        status.append(f" ({state.result.standing})", "dim")
    if state.faults:
        status.append(f" {counted(len(state.faults), 'fault')}.", "red")
    return status


def tables_listing(states: Iterable[State]) -> RenderableType:
    table = _table()
    table.add_column("Table", no_wrap=True, overflow="crop")
    table.add_column("Game", overflow="fold")
    table.add_column("State", overflow="fold")
    for state in states:
        kit = GAMES.kit(state.terms.game)
        table.add_row(
            Text.assemble(str(Code.of(state.table)), "\n", (words.opened_text(state), "dim")),
            Text.assemble(kit.title, "\n", (players_text(state), "dim")),
            status_text(state, kit),
        )
    if not table.row_count:
        return Text(_NO_TABLES)
    return table


def table_lines(states: Iterable[State]) -> list[str]:
    """The same list with a line for each table, however long, for a pipe."""
    lines = []
    for state in states:
        kit = GAMES.kit(state.terms.game)
        about = f"{kit.title}: {players_text(state)}"
        status = status_text(state, kit).plain
        lines.append(f"{Code.of(state.table)}  {words.opened_text(state)}  {about}  {status}")
    return lines or [_NO_TABLES]


def standings_listing(rows: Sequence[Standing]) -> RenderableType:
    if not rows:
        return Text("No game is finished yet, so there are no standings.")
    table = _table()
    table.add_column("#", justify="right", style="dim", overflow="fold")
    table.add_column("Player", overflow="fold")
    for title in ("Rating", "Won", "Lost", "Drawn"):
        table.add_column(title, justify="right", no_wrap=True, overflow="crop")
    table.add_column("", overflow="fold")
    for place, row in enumerate(rows, 1):
        marks = {"claimed": row.claimed, "void": row.void}
        table.add_row(
            str(place),
            Text(tame(row.name), "bold" if place == 1 else ""),
            Text.assemble(str(row.rating), (f" +/-{row.deviation}", "dim")),
            *map(str, (row.wins, row.losses, row.draws)),
            ", ".join(f"{count} {mark}" for mark, count in marks.items() if count),
        )
    notes = []
    if any(row.claimed for row in rows):
        notes.append("claimed: the result rests on a time-out, which a late move can undo.")
    if any(row.void for row in rows):
        notes.append("void: the host signed two starts, which counts as their loss.")
    return Group(table, *(Text(note, "dim") for note in notes))


def _table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
