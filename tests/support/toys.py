"""A tiny game that only its contract describes, and bots that misbehave."""

import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

from node.games.kit import Kit
from protocol.games.contract import Outcome


class Countdown(NamedTuple):
    """Take one or two; whoever takes the last wins. A multiple of 3 is lost, for two seats."""

    left: int
    seats_in: tuple = (1, 2)
    turn: int | None = 1
    outcome: Outcome | None = None
    note: object = None

    def legal(self):
        return ["1", "2"][: self.left]

    def play(self, move):
        if self.left == int(move):
            return self._replace(left=0, turn=None, outcome=Outcome((self.turn,), "last"))
        return self._replace(left=self.left - int(move), turn=self.turn % len(self.seats_in) + 1)


class ToyKit(Kit):
    title = "Countdown"

    def __init__(self, bot=None):
        self._bot = bot

    def bot(self, level):
        return self._bot or super().bot(level)


def raises(position, chance, seconds):
    raise ZeroDivisionError("no idea")


def exits(position, chance, seconds):
    sys.exit(3)


def dies(position, chance, seconds):
    os._exit(3)


def cheats(position, chance, seconds):
    return "99"


def chatters(position, chance, seconds):
    print("thinking", flush=True)
    print("still thinking", file=sys.stderr, flush=True)
    return "1"


def dawdles(position, chance, seconds):
    """Given a file, it writes its process id there and thinks for ever."""
    if position.note is None:
        return "2"
    Path(position.note).write_text(f"{os.getpid()}\n")
    while True:
        time.sleep(1)
