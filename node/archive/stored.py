"""The tables in a home's store, as states and as standings."""

from collections.abc import Callable, Iterator

from eventstore.standings import Standing, played, standings
from node.games.registry import GAMES
from node.home import Home
from protocol.invite import Code
from protocol.table import NoTable, State


def stored_states(home: Home, skipped: Callable[[str], None] | None = None) -> Iterator[State]:
    """The latest first. `skipped` is told of each whose game is not installed."""
    with home.store() as store:
        for table in store.tables():
            try:
                yield store.load(table, GAMES).state
            except NoTable as error:
                if skipped:
                    skipped(f"Left out {Code.of(table)}: {error}")


def standings_of(home: Home) -> list[Standing]:
    return standings(filter(None, map(played, stored_states(home))))
