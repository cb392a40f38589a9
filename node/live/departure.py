"""When a node leaves: on /quit, once the game is settled, or when the table is out of reach."""

import math

from node.errors import Unreached
from node.live.links import Links
from node.session.session import Session
from node.snapshot import View

# All in seconds.
_TO_FIND_THE_TABLE = 10.0  # once a broker is reached
_TO_REACH_A_FINISHED_GAME = 4.0
_TO_CATCH_UP = 8.0
_FOR_AN_ANSWER = 2.0
_TO_ANSWER_AN_OFFER = 10.0


class Departure:
    def __init__(
        self, session: Session, links: Links, view: View, patience: float, linger: float
    ) -> None:
        """The brokers get `patience` seconds for a first connection."""
        self._session = session
        self._links = links
        self._view = view
        self._patience = patience
        self.linger = linger
        # Since when each of these has been so:
        self._linked = self._quitting = self._caught_up = self._settled = math.inf

    @property
    def is_quitting(self) -> bool:
        return self._quitting < math.inf

    def quit(self, now: float) -> None:
        self._quitting = min(self._quitting, now)

    def is_due(self, now: float) -> bool:
        """Raises Unreached if it is time to give up."""
        if not self._links.ever_up:
            return self._needs_no_broker()
        self._linked = min(self._linked, now)
        if self._session.snapshot is None:
            if now - self._linked > _TO_FIND_THE_TABLE:
                raise Unreached(
                    "The broker answers, but nobody there has that table; "
                    "check the invite, and that its host is running."
                )
            return False
        if self.is_quitting:
            return self._may_quit(now)
        self._settled = min(self._settled, now) if self._session.is_settled else math.inf
        is_offered = self.linger and self._session.snapshot.rematch_by
        linger = max(self.linger, _TO_ANSWER_AN_OFFER) if is_offered else self.linger
        return now - self._settled >= linger and not self._waits_for_a_rematch()

    def _needs_no_broker(self) -> bool:
        """Once the brokers have had their time, a game that is over is shown as it is stored."""
        snapshot = self._session.snapshot
        if not (snapshot and snapshot.state.result) or self._session.has_lines_on_hold:
            self._links.check_reached(self._patience)
            return False
        try:
            self._links.check_reached(min(self._patience, _TO_REACH_A_FINISHED_GAME))
        except Unreached:
            self._view.tell("This game is over, and its broker has gone.")
            return True
        return False

    def _may_quit(self, now: float) -> bool:
        """Even a short visit does its duties, so that a game by post goes on."""
        if not self._session.is_listening:
            self._caught_up = min(self._caught_up, now)
            return not self._session.is_expecting or now - self._caught_up > _FOR_AN_ANSWER
        if now - max(self._quitting, self._linked) < _TO_CATCH_UP:
            return False
        if self._session.has_lines_on_hold:
            raise Unreached(
                "This node could not catch up with the table, so what you typed was not signed; "
                "try again when another player is online."
            )
        return True

    def _waits_for_a_rematch(self) -> bool:
        role, snapshot = self._session.role, self._session.snapshot
        if snapshot is None or not role.follows or role.part == "player":
            return False
        if snapshot.me == snapshot.state.terms.author:
            return False
        seats = snapshot.state.seating.seats
        return snapshot.linked and any(snapshot.presence[seat] != "gone" for seat in seats)
