"""Long jobs on every core, in processes that end with this one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

from node.bots.child import Child, Failed, Unportable
from node.errors import Failure

R = TypeVar("R")


def on_every_core(job: Callable[..., R], calls: Sequence[tuple[Any, ...]]) -> Iterator[R]:
    """`job(*call)` for each call, in order. Unlike a process pool, it stops at once on Ctrl-C."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(calls))
    if workers < 2:
        yield from (job(*call) for call in calls)
        return
    children = [Child() for _ in range(workers)]
    idle: SimpleQueue[Child] = SimpleQueue()
    for child in children:
        idle.put(child)

    def run(call: tuple[Any, ...]) -> R:
        child = idle.get()
        try:
            return child.call(job, *call)
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(workers)
    try:
        yield from threads.map(run, calls)
    except (Failed, Unportable) as error:
        raise Failure(f"A worker failed ({error}); try again.") from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.kill()
