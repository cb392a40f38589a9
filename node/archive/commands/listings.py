"""`tables` and `standings`."""

from collections.abc import Sequence
from dataclasses import asdict

from eventstore.audit import Audit
from eventstore.standings import Played, played, standings
from node.archive.commands.batch import Batch, warn
from node.archive.stored import stored_states
from node.games.registry import GAMES
from node.home import Home
from node.views.json_view import emit, state_json
from protocol.invite import Code


def list_tables(home: Home, *, as_json: bool, styled: bool) -> None:
    states = stored_states(home, skipped=warn)
    if as_json:
        for state in states:
            emit(state_json(state) | {"code": str(Code.of(state.table))})
        return
    from node.views.console import make_console
    from node.views.listing import table_lines, tables_listing

    if styled:
        make_console().print(tables_listing(states))
    else:
        print(*table_lines(states), sep="\n")


def list_standings(logs: Sequence[str], home: Home, game: str | None, *, as_json: bool) -> int:
    """From the named logs if there are any, else from the store."""
    wanted = GAMES.find(game).game.name if game else None
    batch = Batch(logs, home)
    if logs:
        games = batch.summaries("Auditing", _played)
    else:
        games = map(played, stored_states(home, skipped=warn))
    rows = standings(each for each in games if each and wanted in (None, each.game))
    if as_json:
        for row in rows:
            emit({"type": "standing", **asdict(row), "key": row.key.hex()})
    else:
        from node.views.console import make_console
        from node.views.listing import standings_listing

        make_console().print(standings_listing(rows))
    return batch.exit_code(faulty=False)


def _played(audit: Audit) -> Played | None:
    return played(audit.state)
