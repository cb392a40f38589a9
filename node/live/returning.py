"""Coming back: which stored table to go on with, and as whom."""

from collections.abc import Mapping
from contextlib import suppress

from node.errors import WrongCall
from node.games.registry import GAMES
from node.home import checked_name, find_table
from node.live.station import Station
from node.session.role import Part
from node.text import listed
from protocol.table import NoTable, State


def table_to_resume(station: Station, typed: str | None) -> State:
    store = station.store
    if typed is not None:
        return store.load(find_table(store, typed), GAMES).state
    names, wanted = station.home.names(), station.settings.name
    second_best = None
    for table in store.tables():
        with suppress(NoTable):
            state = store.load(table, GAMES).state
            places = _places(state, names)
            mine = [key for key in places if wanted is None or names[key] == checked_name(wanted)]
            # A game that is over still needs this node's sheet, or may take its late move.
            if any(not state.result or (state.end and key not in state.signed) for key in mine):
                return state
            # One that is only watched, or whose end the others may not know, or may have undone.
            is_unsure = state.result and (
                state.result.standing == "claimed" or state.signed == {*mine}
            )
            if not state.result or (mine and is_unsure):
                second_best = second_best or state
    if second_best is None:
        raise WrongCall("There is no unfinished table to resume; `scoretaker tables` lists all.")
    return second_best


def role_at(station: Station, state: State, company: Mapping[str, str]) -> tuple[str, Part]:
    names, wanted = station.home.names(), station.settings.name
    parts = {names[key]: part for key, part in _places(state, names).items()}
    if company and names.get(state.terms.author) in parts:
        return names[state.terms.author], "player"
    name = station.home.chosen_name(wanted)
    if name in parts or not parts:
        return name, parts.get(name, "spectator")
    if wanted is None and len(parts) == 1:
        return parts.popitem()
    raise WrongCall(f"This home is at that table as {listed(list(parts))}; say who with --name.")


def _places(state: State, names: Mapping[bytes, str]) -> dict[bytes, Part]:
    """The part that each key of this home has at a table."""
    seating = state.seating
    places: dict[bytes, Part] = dict.fromkeys(seating.score_takers, "score-taker")
    places.update(dict.fromkeys(seating.entrants, "player"))
    return {key: part for key, part in places.items() if key in names}
