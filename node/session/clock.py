"""Time as this node has seen it. It stands still while the node is cut off, or asleep."""

from node.snapshot import Countdown

_LONGEST_BLINK = 5.0  # a session is woken every second, so a longer gap was a sleep


class Clock:
    def __init__(self) -> None:
        self.uptime = 0.0
        self._banked = 0.0
        self._running_since: float | None = None
        self.now = 0.0
        self._last_heard = 0.0  # in uptime
        self._first_seen: dict[bytes, float] = {}  # by head

    def advance(self, now: float) -> bool:
        """Returns whether the node has slept."""
        has_slept = now - self.now > _LONGEST_BLINK
        if self._running_since is not None:
            if has_slept:
                self._banked, self._running_since = self.uptime, now
            self.uptime = self._banked + now - self._running_since
        self.now = now
        return has_slept

    def heard(self) -> None:
        self._last_heard = self.uptime

    def run(self, linked: bool) -> None:
        if linked and self._running_since is None:
            self._running_since = self.now
        elif not linked and self._running_since is not None:
            # A dead link is noticed late, so give back the time since it last brought anything.
            self.uptime = self._banked = self._last_heard
            self._running_since = None

    def saw(self, head: bytes) -> None:
        """A turn is timed from when this node first saw its position."""
        self._first_seen.setdefault(head, self.uptime)

    def used(self, head: bytes) -> float:
        return max(0.0, self.uptime - self._first_seen.get(head, self.uptime))

    def unheard_for(self) -> float:
        """The time that will be given back, should the link prove dead."""
        return self.uptime - self._last_heard

    def countdown(self, head: bytes, seconds: int) -> Countdown:
        left = seconds - (self._banked - self._first_seen[head])
        if self._running_since is None:
            return Countdown(min(left, seconds), None)
        return Countdown(left, self._running_since)
