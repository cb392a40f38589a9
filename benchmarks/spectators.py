"""One table with no spectators, a tenth of a crowd, and the whole crowd."""

import resource
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from benchmarks.crowd import Crowd
from benchmarks.figures import Row, at_most, reported, skipped
from benchmarks.match import Match, match
from benchmarks.processes import GET_MOSQUITTO, MOSQUITTO, mosquitto, node, scratch
from eventstore.audit import merge, verify
from node.games.registry import GAMES

_PAUSE = 0.1  # seconds between moves
_AT_ONCE = 50  # newcomers
_FULL_NODES = 3  # real spectators, which would all answer a latecomer if nothing held them back
_FOR_ALL_ANSWERS = 5.0  # seconds: longer than any node waits for its turn to answer
_TO_SETTLE = 1.5


@dataclass
class Sitting:
    latencies: list[float] = field(default_factory=list)  # to the other player, in milliseconds
    fan_outs: list[float] = field(default_factory=list)  # to the last spectator
    broker_mib: float = 0.0
    converged: int = 0
    copies: dict[str, float] = field(default_factory=dict)  # of the log, by kind of latecomer


def rows(quick: bool) -> Iterator[Row]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    if MOSQUITTO:
        yield from _rows("Mosquitto", 200 if quick else 1000)
    else:
        yield skipped("Mosquitto", GET_MOSQUITTO)
    yield from _rows("the embedded broker", 50 if quick else 200)


def _rows(broker: str, size: int) -> Iterator[Row]:
    alone, few, many = (
        _sit(broker == "Mosquitto", count, latecomers=count == size)
        for count in (0, size // 10, size)
    )
    what = f"{size:,} on {broker}"
    yield f"{what}, converged", f"{many.converged:,}", "all", many.converged == size
    for latecomer, copies in many.copies.items():
        yield f"{what}, {latecomer}", f"{copies:.2f} copies of the log", "<= 2", copies <= 2
    with_all, with_none = median(many.latencies), median(alone.latencies)
    yield reported(
        f"{what}, the players' latency",
        f"median {with_all:.2f} ms and worst {max(many.latencies):.1f} ms, "
        f"beside {with_none:.2f} and {max(alone.latencies):.1f} with none",
    )
    for figure, unit, large, small in (
        ("a move reaches all", "ms", median(many.fan_outs), median(few.fan_outs)),
        ("the broker's memory", "MiB", many.broker_mib, few.broker_mib),
    ):
        detail = f"{large:.1f} {unit} beside {small:.1f} for {size // 10}"
        yield at_most(f"{what}, {figure}", detail, large / small, 12)


def _sit(on_mosquitto: bool, size: int, latecomers: bool) -> Sitting:
    sitting = Sitting()
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        broker, address = stack.enter_context(mosquitto(folder)) if on_mosquitto else (None, None)
        table = stack.enter_context(match(folder, "csg", address))
        crowd = stack.enter_context(Crowd(table.invite))
        while len(crowd.spectators) < size:
            for _ in range(min(_AT_ONCE, size - len(crowd.spectators))):
                crowd.add()
            crowd.until(lambda spectator: spectator.subscribed)
        crowd.listen(_TO_SETTLE)
        while table.lasting_moves():
            _play(table, crowd, sitting)
        sitting.broker_mib = (broker or table.host).peak_mib()
        if latecomers:
            sitting.copies = _catch_up(table, crowd, folder)
        _play(table, crowd, sitting)
        crowd.listen(_TO_SETTLE)  # for the final sheets
        if size:
            sitting.converged = _converged(crowd, size, table.state["head"])
    return sitting


def _play(table: Match, crowd: Crowd, sitting: Sitting) -> None:
    """The crowd reads once the other player has, since it stands for other machines."""
    move = table.choose()
    crowd.listen(_PAUSE)
    sitting.latencies.append(table.play(move))
    head = bytes.fromhex(table.state["head"])
    crowd.until(lambda spectator: head in spectator.ids)
    sitting.fan_outs.append((time.perf_counter() - table.typed_at) * 1000)


def _catch_up(table: Match, crowd: Crowd, folder: Path) -> dict[str, float]:
    """A light client that comes at the same time gets all that a latecomer does."""
    with ExitStack() as stack:

        def watch(name: str) -> None:
            watcher = stack.enter_context(node(folder, name, "watch", table.invite, "--json"))
            watcher.until("state", lambda state: state["head"] == table.state["head"])

        for number in range(_FULL_NODES):
            watch(f"Early{number}")
        crowd.listen(_FOR_ALL_ANSWERS)
        beside = crowd.add(silent=True)
        watch("Late")
        crowd.listen(_FOR_ALL_ANSWERS)
        copies = {"a late `watch`": beside.received / len(crowd.events)}
        eager = crowd.add()
        crowd.listen(_FOR_ALL_ANSWERS)
        crowd.until(lambda spectator: spectator.ids == crowd.events.keys())
        return copies | {"a latecomer that asks at once": eager.received / len(crowd.events)}


def _converged(crowd: Crowd, size: int, head: str) -> int:
    """How many hold the very events that verify and fold to the players' agreed result."""
    [audit] = merge([verify("the crowd's events", crowd.events.values())], GAMES)
    state = audit.state
    is_agreed = state.result and state.result.standing == "agreed" and not state.faults
    if not is_agreed or state.head != bytes.fromhex(head):
        return 0
    return sum(spectator.ids == crowd.events.keys() for spectator in crowd.spectators[:size])
