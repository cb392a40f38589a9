"""Audits: verify every event of some logs, and fold each table's copies into one state."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from eventstore.logfile import LogError, read_log
from protocol.bodies import Malformed
from protocol.events import AnyEvent, Pair, decode_event, event_id
from protocol.games.contract import Games
from protocol.table import Fault, NoTable, State, Table

# A file with this many values to drop is junk, and reading on would only take long.
MOST_DROPPED = 10_000


@dataclass
class Copy:
    """One log, verified: the authentic events of its table, with the `open` first."""

    name: str
    events: list[AnyEvent]
    dropped: dict[str, Fault]  # by kind


@dataclass
class Audit:
    table: Table
    sources: list[str] = field(default_factory=list)
    dropped: dict[str, Fault] = field(default_factory=dict)

    @property
    def state(self) -> State:
        """The table's state, with the faults of what was dropped as well."""
        state = self.table.state
        if not self.dropped:
            return state
        return replace(state, faults=(*state.faults, *self.dropped.values()))


def verify(name: str, values: Iterable[Pair | Malformed]) -> Copy:
    """Sort a log's values into its table's events and what must be dropped."""
    authentic: dict[bytes, AnyEvent] = {}
    dropped: dict[str, Fault] = {}
    count = 0
    for place, value in enumerate(values, 1):
        fault = _check(value, authentic)
        if fault is None:
            continue
        count += 1
        if fault.kind not in dropped:
            dropped[fault.kind] = fault._replace(detail=f"value {place} of {name}: {fault.detail}")
        if count == MOST_DROPPED:
            detail = f"{name} was read only to value {place:,}, since {count:,} were no events"
            dropped[fault.kind] = fault._replace(detail=detail)
            break

    opening = next((event for event in authentic.values() if event.body.kind == "open"), None)
    if opening is None:
        raise LogError(f"{name} has no sound `open` event, and so no table; ask for another copy.")
    del authentic[opening.id]
    events = [opening]
    for event in authentic.values():
        if event.body.table == opening.id:
            events.append(event)
        elif "foreign" not in dropped:
            detail = f"{name} holds an event of another table"
            dropped["foreign"] = Fault("foreign", None, detail, (event.id,))
    return Copy(name, events, dropped)


def _check(value: Pair | Malformed, authentic: dict[bytes, AnyEvent]) -> Fault | None:
    if isinstance(value, Malformed):
        return Fault("malformed", None, str(value))
    try:
        event = decode_event(*value)
    except Malformed as flaw:
        return Fault("malformed", None, str(flaw), (event_id(value[0]),))
    known = authentic.get(event.id)
    if (known and known.signature == event.signature) or event.is_authentic():
        authentic.setdefault(event.id, event)
        return None
    detail = f"a {event.body.kind} event does not match its signature, so it is altered or forged"
    return Fault("bad-signature", None, detail, (event.id,))


def verify_file(path: Path) -> Copy:
    return verify(str(path), read_log(path))


def merge(copies: Iterable[Copy], games: Games) -> list[Audit]:
    """One audit for each table, however many copies of it there are."""
    audits: dict[bytes, Audit] = {}
    for copy in copies:
        opening = copy.events[0]
        if opening.id not in audits:
            try:
                audits[opening.id] = Audit(Table(opening, games))
            except NoTable as error:
                raise LogError(f"{copy.name}: {error}") from None
        audit = audits[opening.id]
        audit.sources.append(copy.name)
        audit.dropped = copy.dropped | audit.dropped
        for event in copy.events:
            audit.table.add(event)
    return list(audits.values())
