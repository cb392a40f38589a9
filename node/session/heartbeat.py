"""When this node says what it holds."""

import math
from collections import deque

from node.session.greeting import Greeting, Have, have_frame
from node.session.log import Log
from node.session.outbox import Outbox
from node.session.role import Role
from protocol.frames import Tip

_RETAINED_PAUSE = 0.05  # after connecting: retained frames come first, and spare others an answer
_ACKNOWLEDGE = 0.1
_LEAST_APART = 0.25
_WHILE_LISTENING = 1.0
_QUICK_HELLOS = 8
_LONGEST_WAIT = 30.0
_MOST_PEOPLE = 24  # so that a flood of joins cannot slow the seats until they seem gone
_MOST_TIPS = 2500  # fits a payload


def interval(people: int) -> float:
    """Seconds between a seat's `have` frames. An idle table stays under two frames a second."""
    return max(2.5, 0.6 * min(people, _MOST_PEOPLE))


class Heartbeat:
    """People at the table repeat `have`. Spectators may be many, and speak only when behind."""

    def __init__(self, role: Role, log: Log, outbox: Outbox) -> None:
        self._role = role
        self._log = log
        self._outbox = outbox
        self.node = outbox.entropy(8)
        self.serving = False
        self._number = 0
        self._hellos: deque[bytes] = deque(maxlen=16)
        self._sent_at = 0.0
        self._due = math.inf
        self._apart = math.inf  # how long after the last one it is repeated
        self._lacking: bytes | None = None  # an event that someone else has listed
        self._ask_at = math.inf
        self._patience = 0.0  # grows while asking brings nothing

    def deadline(self) -> float:
        due = min(self._due, self._ask_at, self._sent_at + self._apart)
        return due if self._outbox.links else math.inf

    def is_behind(self) -> bool:
        return self._lacking is not None and not self._log.holds(self._lacking)

    def connected(self, now: float) -> None:
        """Call for each retained frame too."""
        self._sent_at, self._due = now, now + _RETAINED_PAUSE

    def heard(self, have: Have, now: float) -> None:
        if have.greeting and have.greeting.hello and self._role.takes_part:
            if have.greeting.node not in self._hellos:
                self._hellos.append(have.greeting.node)
            # Later ones wait for the next beat, or two listeners would hurry each other for ever.
            if have.greeting.number <= _QUICK_HELLOS:
                self._soon(now)
        for _, _, id in have.tips:
            if not self._log.holds(id):
                self.missed(id, now)
                break

    def missed(self, id: bytes, now: float) -> None:
        """There is an event that this node lacks. It may be on its way, so wait a moment."""
        self._lacking = id
        wait = _ACKNOWLEDGE if self._role.takes_part else 0.3 + self._outbox.jitter(0.7)
        self._ask_at = min(self._ask_at, max(now + wait, self._sent_at + self._patience))

    def events_came(self, now: float) -> None:
        self._patience = _LEAST_APART
        if self._role.takes_part:
            self._soon(now + _ACKNOWLEDGE)  # only a `have` tells the author that it is delivered

    def act(self, now: float, people: int, listening: bool, unechoed: bool) -> None:
        if listening or unechoed:
            self._apart = _WHILE_LISTENING if self._number < _QUICK_HELLOS else interval(people)
        else:
            self._apart = interval(people) if self._role.takes_part else math.inf
        if now < self.deadline():
            return
        if now >= self._ask_at:
            self._ask_at = math.inf
            if self.is_behind():
                self._patience = min(2 * self._patience + _LEAST_APART, _LONGEST_WAIT)
                self._due = now
        if now >= self.deadline():
            self.send(hello=listening)
            self._sent_at, self._due = now, math.inf

    def send(self, *, hello: bool = False, bye: bool = False) -> None:
        self._number += 1
        greeting = Greeting(self.node, self._number, tuple(self._hellos), hello, self.serving, bye)
        self._hellos.clear()
        signs = self._role.takes_part and not self._role.passing
        signer = self._role.signer if signs else None
        self._outbox.publish(have_frame(self._outbox.topic, self._tips(), greeting, signer))

    def _soon(self, when: float) -> None:
        self._due = min(self._due, max(when, self._sent_at + _LEAST_APART))

    def _tips(self) -> list[Tip]:
        table, admission = self._log.table, self._log.admission
        if table is None or admission is None:
            return []
        tips = table.feeds.tips()
        if len(tips) > _MOST_TIPS:
            tips.sort(key=lambda tip: admission.is_surplus(table.feeds.held[tip[2]]))
        return tips[:_MOST_TIPS]
