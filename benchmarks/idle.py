"""What two plain nodes use while a game waits for a move."""

import re
import time
from collections.abc import Iterator

from benchmarks.figures import Row
from benchmarks.processes import Process, node, scratch

_INVITE = rb"(\w{5}-){3}\w{5}@[\d.:]+\d"
_TO_SETTLE = 3.0  # seconds: the greetings and retained pages that follow the draw


def rows(quick: bool) -> Iterator[Row]:
    seconds = 5 if quick else 30
    with (
        scratch() as folder,
        node(folder, "Ann", "host", "tc", "--plain") as host,
        node(folder, "Bo", "join", _read_to(host, _INVITE), "--plain") as guest,
    ):
        nodes = {"A host with its embedded broker": host, "A guest": guest}
        for each in nodes.values():
            _read_to(each, rb"(?i)your turn|to move")
        time.sleep(_TO_SETTLE)
        before = {name: each.cpu_seconds() for name, each in nodes.items()}
        time.sleep(seconds)
        for name, each in nodes.items():
            share, memory = (each.cpu_seconds() - before[name]) / seconds, each.peak_mib()
            yield f"{name}, CPU", f"{share:.2%} of a core", "< 1%", share < 0.01
            yield f"{name}, memory", f"{memory:.0f} MiB at most", "< 80 MiB", memory < 80


def _read_to(process: Process, pattern: bytes) -> str:
    while not (found := re.search(pattern, process.line())):
        pass
    return found[0].decode()
