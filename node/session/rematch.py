"""Rematches: offering one, and which to go to when two are offered at once."""

import math
from contextlib import suppress

from node.session.exchange import Exchange
from protocol.events import AnyEvent
from protocol.invite import BadInvite, Code
from protocol.table import State

_FOR_RIVAL_OFFERS = 0.7  # seconds; everyone then goes to the lowest code
_ON_A_SLOW_LINK = 10.0
_LOOK_AGAIN = 0.1


class Rematch:
    def __init__(self) -> None:
        self._codes: dict[bytes, Code] = {}  # by author
        self._events: dict[bytes, AnyEvent] = {}
        self.go_at = self._give_up_at = math.inf

    def note(self, events: list[AnyEvent]) -> None:
        for event in events:
            if event.body.kind == "rematch":
                with suppress(BadInvite):
                    self._codes[event.body.author] = Code.parse(event.body.code)
                    self._events[event.body.author] = event

    def offers(self, state: State) -> dict[bytes, Code]:
        if state.result is None:
            return {}
        people = (state.terms.author, *state.seating.seats)
        return {author: code for author, code in self._codes.items() if author in people}

    def accept(self, now: float) -> None:
        self.go_at = min(self.go_at, now + _FOR_RIVAL_OFFERS)
        self._give_up_at = min(self._give_up_at, now + _ON_A_SLOW_LINK)

    def destination(self, state: State, exchange: Exchange, now: float) -> Code | None:
        if now < self.go_at:
            return None
        if now < self._give_up_at and self._may_have_rivals(state, exchange):
            self.go_at = now + _LOOK_AGAIN
            return None
        self.go_at = self._give_up_at = math.inf
        return min(self.offers(state).values(), key=str, default=None)

    def _may_have_rivals(self, state: State, exchange: Exchange) -> bool:
        """Someone who has shown that they hold an offer has listed their own too, if any."""
        offers, peers = [self._events[author] for author in self.offers(state)], exchange.peers
        people = {state.terms.author, *state.seating.seats} - self.offers(state).keys()
        online = (person for person in people if peers.presence(person) == "online")
        is_unaware = (not any(peers.holds(person, offer) for offer in offers) for person in online)
        return exchange.heartbeat.is_behind() or any(is_unaware)
