"""The `audit` command on many games, beside nothing but their signature checks."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median

from nacl.signing import VerifyKey

from benchmarks.figures import Row, at_least, in_turns, ratio, reported, skipped
from benchmarks.processes import SCORETAKER, pinned, scratch, seconds_for
from benchmarks.season import Log, as_files, season

_TARGETS = {1: 0.6, 2: 1.0}  # by the number of cores
_START_UP = 2  # an audit of one game of each kind stands for start-up


def rows(quick: bool) -> Iterator[Row]:
    logs = season((200 if quick else 1000) + _START_UP)
    timed, cores = logs[_START_UP:], sorted(os.sched_getaffinity(0))
    events = sum(map(len, timed))
    with scratch() as folder:
        many, few = as_files(logs, folder / "many"), as_files(logs[:_START_UP], folder / "few")

        def audit(count: int) -> float:
            command = (SCORETAKER, "audit", "--json", "--home", folder / "home")
            with pinned(cores[:count]):
                whole = seconds_for(*command, many, lines=len(logs))
                return events / (whole - seconds_for(*command, few, lines=_START_UP))

        def bare() -> float:
            with pinned(cores[:1]):
                return events / _seconds_to_verify(timed)

        samplers: dict[int, Callable[[], float]] = {0: bare}
        samplers |= {count: partial(audit, count) for count in _TARGETS if count <= len(cores)}
        seconds_for(SCORETAKER, "audit", few, "--home", folder / "home")  # compiles the bytecode
        rates = in_turns(3 if quick else 7, samplers)

    yield reported("Bare pynacl on one core", f"{median(rates[0]):,.0f} events a second")
    for count, target in _TARGETS.items():
        what = f"{len(timed):,} games, {events:,} events, on {count} core{'s' * (count > 1)}"
        if count in rates:
            detail = f"{median(rates[count]):,.0f} a second"
            yield at_least(what, detail, ratio(rates[count], rates[0]), target)
        else:
            yield skipped(what, "this machine has one core")


def _seconds_to_verify(logs: Sequence[Log]) -> float:
    signed = [
        (VerifyKey(event.body.author), event.signature + b"scoretaker/1 event" + event.raw)
        for log in logs
        for event in log
    ]
    began = time.perf_counter()
    for key, message in signed:
        key.verify(message)
    return time.perf_counter() - began
