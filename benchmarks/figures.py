"""The arithmetic of a result, and how it is printed."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")

Row = tuple[str, str, str, bool]  # what, measured, target (empty if it has none), met

_SKIPPED = "skipped: "


class Broken(Exception):
    """What was being measured went wrong, so there is no figure."""


def percentile(values: Sequence[float], percent: int) -> float:
    """By nearest rank, as in peers/bgio_latency.js."""
    return sorted(values)[math.ceil(percent * len(values) / 100) - 1]


def in_turns(rounds: int, samplers: Mapping[K, Callable[[], T]]) -> dict[K, list[T]]:
    """Sample each in every round, so that a change in the machine's speed touches all alike."""
    samples: dict[K, list[T]] = {name: [] for name in samplers}
    for _ in range(rounds):
        for name, sample in samplers.items():
            samples[name].append(sample())
    return samples


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The median of the rounds' ratios."""
    return median(our / their for our, their in zip(ours, theirs, strict=True))


def at_most(what: str, detail: str, times: float, limit: float) -> Row:
    return what, f"{times:.2f}x ({detail})", f"<= {limit:g}x", 0 < times <= limit


def at_least(what: str, detail: str, times: float, limit: float) -> Row:
    return what, f"{times:.2f}x ({detail})", f">= {limit:g}x", times >= limit


def reported(what: str, measured: str) -> Row:
    return what, measured, "", True


def skipped(what: str, remedy: str) -> Row:
    return what, _SKIPPED + remedy, "", True


def verdict(row: Row) -> str:
    _, measured, target, met = row
    if measured.startswith(_SKIPPED):
        return "skipped"
    if not target:
        return ""
    return "met" if met else "MISSED"


def line(row: Row) -> str:
    what, measured, target, _ = row
    aim = f"; target {target}" if target else ""
    return f"  {verdict(row):<8}{what}: {measured.removeprefix(_SKIPPED)}{aim}"


def summary(rows: Sequence[Row]) -> str:
    counts = Counter(map(verdict, rows))
    return f"Targets: {counts['met']} met, {counts['MISSED']} missed, {counts['skipped']} skipped."
