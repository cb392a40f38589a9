"""Spreading a long list of small jobs over every core."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_BATCH = 16  # jobs a message: enough to hide its cost, few enough for a progress bar to move
_BATCHES_TO_PAY = 4  # fewer than this are done before the processes would have started
_MOST_PROCESSES = 61  # Windows' limit


def parallel_map(job: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. It works only a little ahead of its reader, so that memory stays bounded."""
    batches = [items[first : first + _BATCH] for first in range(0, len(items), _BATCH)]
    workers = min(_cores(), len(batches), _MOST_PROCESSES)
    if workers < 2 or len(batches) < _BATCHES_TO_PAY:
        yield from map(job, items)
        return

    import signal
    from concurrent.futures import Future, ProcessPoolExecutor

    # Ctrl-C is for this process to report, once.
    pool = ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        ahead: deque[Future[list[R]]] = deque()
        for batch in batches:
            ahead.append(pool.submit(_do, job, batch))
            if len(ahead) > 3 * workers:
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _do(job: Callable[[T], R], batch: Sequence[T]) -> list[R]:
    return [job(item) for item in batch]


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
