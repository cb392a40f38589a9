"""Simulated time: things to do, in order."""

import heapq
from itertools import count

_LOOK_EVERY = 0.25  # seconds


class Timeline:
    def __init__(self):
        self.now = 0.0
        self._agenda = []
        self._order = count()

    def after(self, seconds, action, *arguments):
        self.at(self.now + seconds, action, *arguments)

    def at(self, moment, action, *arguments):
        heapq.heappush(self._agenda, (max(moment, self.now), next(self._order), action, arguments))

    def run(self, seconds):
        end = self.now + seconds
        while self._agenda and self._agenda[0][0] <= end:
            self.now, _, action, arguments = heapq.heappop(self._agenda)
            action(*arguments)
        self.now = end

    def run_until(self, condition, within):
        """Returns whether the condition came true in time."""
        end = self.now + within
        while not condition():
            if self.now >= end:
                return False
            self.run(_LOOK_EVERY)
        return True
