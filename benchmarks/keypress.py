"""From a key press to its picture, in the real app on a pseudo-terminal of 80x24.

Each press picks another card in Territory Control. It is timed from the write of the key to the
read of the last byte of the frame that shows that card as chosen.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from random import Random

TARGET_MS = 50
_THINK_SECONDS = 600  # so that one thought outlasts the whole sample


def rows(quick: bool) -> Iterator[tuple[str, str, str, bool]]:
    if os.name != "posix":
        return
    presses = 40 if quick else 400
    calm, busy = _sample("human", presses), _sample("hard", presses)
    slow = _p99(busy)
    ratio = statistics.median(busy) / statistics.median(calm)
    target = f"p99 <= {TARGET_MS} ms"
    yield "Key press to drawn, no bot thinking", _told(calm), target, _p99(calm) <= TARGET_MS
    yield (
        "Key press to drawn, while hard thinks",
        f"{_told(busy)} (median {ratio:.2f}x)",
        target,
        slow <= TARGET_MS,
    )


def _sample(against: str, presses: int) -> list[float]:
    from tests.app.terminal import Terminal

    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(
            *("play", "tc", "--against", against, "--think", _THINK_SECONDS, "--home", home),
            env={"SCORETAKER_DISCOVERY": "0"},
        ) as terminal,
    ):
        mine = terminal.expect("Your turn| to move")[0] == "Your turn"
        if mine and against == "hard":
            terminal.expect(" to move", terminal.press("1d1\r"))
        while terminal.read(1):  # the bot's process starts, and the screen comes to rest
            pass
        began, chance, times = len(terminal.output), Random(0), []
        for press in range(presses):
            card = "23"[press % 2]
            start = time.perf_counter()
            terminal.expect(f"┏ {card} ", terminal.press(card))
            while terminal.read(0):
                pass
            times.append((time.perf_counter() - start) * 1000)
            terminal.read(chance.uniform(0.03, 0.07))  # out of step with the screen's own timer
        if against == "hard" and "Your turn" in terminal.text(began):
            raise RuntimeError("the bot stopped thinking before the sample ended")
    return times


def _p99(times: list[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


def _told(times: list[float]) -> str:
    return f"median {statistics.median(times):.1f} ms, p99 {_p99(times):.1f} ms"


if __name__ == "__main__":
    for what, measured, target, met in rows(quick=False):
        print(f"{what}: {measured}; target {target}: {'met' if met else 'missed'}")
