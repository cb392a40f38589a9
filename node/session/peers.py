"""What others' `have` frames tell: who is online, and how much of each seat's feed they hold."""

import math
from collections.abc import Container
from dataclasses import dataclass, field

from node.session.clock import Clock
from node.session.greeting import Have
from node.session.heartbeat import interval
from node.snapshot import Presence
from protocol.events import AnyEvent

_MOST_RUNS = 16
_A_BEAT_AND_A_BIT = 4.0


@dataclass
class _Peer:
    seen: float = -math.inf  # in uptime
    heard_at: float = -math.inf
    said_bye: bool = False
    holds: dict[bytes, int] = field(default_factory=dict)  # the last seq of each seat's feed
    numbers: dict[bytes, int] = field(default_factory=dict)  # the latest greeting of each run


class Peers:
    def __init__(self, me: bytes, clock: Clock) -> None:
        self._me = me
        self._clock = clock
        self._known: dict[bytes, _Peer] = {}
        # Other implementations do not say who they are. Any of them may be any silent seat.
        self._nameless = _Peer()
        self.people = 0
        self.someone_serves = False

    def heard(self, have: Have, seated: Container[bytes]) -> None:
        if have.greeting is None:
            if not have.tips:
                return
            peer = self._nameless
        elif have.author:
            peer, greeting = self._known.setdefault(have.author, _Peer()), have.greeting
            if greeting.number <= peer.numbers.get(greeting.node, 0):
                return
            peer.numbers[greeting.node] = greeting.number
            if len(peer.numbers) > _MOST_RUNS:
                del peer.numbers[next(iter(peer.numbers))]
            peer.said_bye = greeting.bye
            self.someone_serves |= greeting.serving
        else:
            return
        peer.seen, peer.heard_at = self._clock.uptime, self._clock.now
        wanted = (tip for tip in have.tips if tip[0] == self._me or tip[0] in seated)
        peer.holds = {author: seq for author, seq, _ in sorted(wanted)}

    def presence(self, author: bytes) -> Presence:
        peer = self._known.get(author)
        if peer and peer.said_bye:
            return "gone"
        if self.silence(author) > 4 * interval(self.people):  # longer than a dead link goes unseen
            return "gone"
        return "online" if peer else "unknown"

    def silence(self, author: bytes) -> float:
        """For how long someone has not been heard, while this node could have heard them."""
        return self._clock.uptime - max(0.0, self._known.get(author, self._nameless).seen)

    def anyone_just_heard(self) -> bool:
        return any(
            self._clock.now - peer.heard_at < _A_BEAT_AND_A_BIT for peer in self._known.values()
        )

    def was_here(self, author: bytes) -> bool:
        return author in self._known

    def holds(self, person: bytes, event: AnyEvent) -> bool:
        """Whether someone has shown that they hold an event of this node's, or of a seat's."""
        holds = self._known.get(person, self._nameless).holds
        return bool(holds.get(event.body.author, -1) >= event.body.seq)
