"""Rebuilding states from a node's store, beside the eventsourcing package."""

import time
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from statistics import median

from benchmarks.figures import Broken, Row, at_least, in_turns, ratio, reported, skipped
from benchmarks.processes import scratch
from benchmarks.season import Log, as_home, season
from eventstore.store import Store
from node.games.registry import GAMES


def rows(quick: bool) -> Iterator[Row]:
    logs = season(200 if quick else 1000)
    events = sum(map(len, logs))
    what = f"{len(logs):,} games, {events:,} events"
    with scratch() as folder, as_home(logs, folder / "home").store() as store:
        samplers = {"ours": lambda: events / _seconds(lambda: _rebuild(store, logs))}
        if find_spec("eventsourcing"):
            from benchmarks.eventsourced import stored

            replay = stored(logs, folder / "peer.sqlite")
            samplers["theirs"] = lambda: events / _seconds(replay)
        rates = in_turns(3 if quick else 7, samplers)

    ours = f"{median(rates['ours']):,.0f} events a second"
    if "theirs" in rates:
        yield reported("eventsourcing", f"{median(rates['theirs']):,.0f} events a second")
        yield at_least(what, ours, ratio(rates["ours"], rates["theirs"]), 1)
    else:
        yield skipped("eventsourcing", "run `pip install -r benchmarks/requirements.txt`")
        yield reported(what, ours)


def _rebuild(store: Store, logs: Sequence[Log]) -> None:
    for log in logs:
        result = store.load(log[0].id, GAMES).state.result
        if not result or result.standing != "agreed":
            raise Broken("a stored game was not rebuilt to its end")


def _seconds(work: Callable[[], None]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
