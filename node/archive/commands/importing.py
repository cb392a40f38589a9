"""`import`: merging log files into the store."""

from collections.abc import Sequence

from eventstore.audit import Audit, Copy
from node.archive.commands.batch import Batch
from node.games.registry import GAMES
from node.home import Home
from node.snapshot import Snapshot
from node.text import counted
from node.views import findings, words
from node.views.json_view import emit, state_json
from protocol.invite import Code


def import_logs(files: Sequence[str], home: Home, *, as_json: bool) -> int:
    batch, faulty = Batch(files, None), False
    with home.store(writable=True) as store:
        for copy in batch.summaries("Importing", _merged):
            new = store.add(copy.events)
            # With what was stored before, since a fork shows only where two copies meet.
            audit = Audit(store.load(copy.events[0].id, GAMES), [copy.name], copy.dropped)
            faulty |= bool(audit.state.faults)
            if as_json:
                emit(state_json(audit.state) | {"new": new})
            else:
                _tell(audit, new)
    return batch.exit_code(faulty)


def _merged(audit: Audit) -> Copy:
    return Copy(audit.sources[0], list(audit.table.feeds.held.values()), audit.dropped)


def _tell(audit: Audit, new: int) -> None:
    state = audit.state
    news = counted(new, "new event") if new else "nothing new"
    status = words.headline(Snapshot(state, GAMES.kit(state.terms.game)))
    print(f"{Code.of(state.table)}: {news}. {status}")
    if state.faults:
        for line in findings.faults(audit):
            print(f"  {line}")
