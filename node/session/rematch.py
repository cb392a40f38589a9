"""Rematches: offering one, and which to go to when two are offered at once."""

import math
from contextlib import suppress

from protocol.events import AnyEvent
from protocol.invite import BadInvite, Code
from protocol.table import State

_FOR_RIVAL_OFFERS = 0.7  # seconds; everyone then goes to the lowest code


class Rematch:
    def __init__(self) -> None:
        self._codes: dict[bytes, Code] = {}  # by author
        self.go_at = math.inf

    def note(self, events: list[AnyEvent]) -> None:
        for event in events:
            if event.body.kind == "rematch":
                with suppress(BadInvite):
                    self._codes[event.body.author] = Code.parse(event.body.code)

    def offers(self, state: State) -> dict[bytes, Code]:
        if state.result is None:
            return {}
        people = (state.terms.author, *state.seating.seats)
        return {author: code for author, code in self._codes.items() if author in people}

    def accept(self, now: float) -> None:
        self.go_at = min(self.go_at, now + _FOR_RIVAL_OFFERS)

    def destination(self, state: State, now: float) -> Code | None:
        if now < self.go_at:
            return None
        self.go_at = math.inf
        return min(self.offers(state).values(), key=str, default=None)
