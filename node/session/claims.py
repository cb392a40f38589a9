"""Time-outs: when a node may claim one, and when it may answer one with a late move."""

from node.session.clock import Clock
from node.session.peers import Peers
from protocol.table import State, Step

GONE_FOR = 60.0  # seconds, at a table without a clock


class Claims:
    def __init__(self, me: bytes, clock: Clock, peers: Peers) -> None:
        self._me = me
        self._clock = clock
        self._peers = peers

    def refusal(self, state: State) -> str | None:
        """Why this node may not claim now. A person may take another seat's word."""
        seat, position = state.seat_of(self._me), state.position
        if state.turn is None or position is None:
            return "nobody is to move"
        if seat not in position.seats_in or seat in state.quit:
            return "only a player who is still in can claim"
        if seat == state.turn:
            return "it is your own turn"
        if seat in state.claimants:
            return "you have claimed already, and more than half of the other players must agree"
        if state.terms.clock is None and len(position.seats_in) == 2:
            return "with two players in, only a table with a clock allows a claim"
        if state.claimants & {*position.seats_in} - {state.turn} or self._is_true(state):
            return None
        if state.terms.clock:
            return f"seat {state.turn} still has time"
        return f"seat {state.turn} has not been gone for a minute"

    def bot_would(self, state: State) -> bool:
        """A bot goes by its own clock, and does not start on someone who plays by post.

        It counts only up to the last thing that it heard, since its own link may be the dead one.
        """
        if state.turn is None or not self._is_true(state, self._clock.unheard_for()):
            return False
        if self.refusal(state):
            return False
        has_left = self._peers.was_here(state.seating.seats[state.turn - 1])
        return bool(state.terms.clock or state.claimants or has_left)

    def late(self, state: State) -> Step | None:
        """Where this node was timed out with time left, if nobody has played on."""
        seat, step = state.seat_of(self._me), state.end
        if step is None or not step.claimed or seat in state.quit or self._me in state.signed:
            return None
        while step.before and step.out:
            if step.seat == seat and step.out == "time":
                limit = state.terms.clock
                in_time = limit is None or self._clock.used(step.before.head) < limit
                return step.before if in_time else None
            step = step.before
        return None

    def _is_true(self, state: State, ago: float = 0.0) -> bool:
        assert state.turn and state.head
        if state.terms.clock:
            return self._clock.used(state.head) - ago >= state.terms.clock
        return self._peers.silence(state.seating.seats[state.turn - 1]) - ago >= GONE_FOR
