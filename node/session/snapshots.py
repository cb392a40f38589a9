"""Gathering what the front ends show into a snapshot."""

from collections import deque
from dataclasses import replace

from node.session.clock import Clock
from node.session.place import Place
from node.snapshot import Presence, Remark, Snapshot
from protocol.events import AnyEvent
from protocol.table import State

_MOST_REMARKS = 100


class Snapshots:
    def __init__(self, place: Place, clock: Clock) -> None:
        self._place = place
        self._clock = clock
        self._remarks: deque[Remark] = deque(maxlen=_MOST_REMARKS)
        self._talk: tuple[Remark, ...] = ()
        self._last_move: AnyEvent | None = None

    def note(self, events: list[AnyEvent]) -> None:
        role, step = self._place.role, self._place.state.step
        said = sorted((e.body for e in events if e.body.kind == "say"), key=lambda body: body.at)
        if said:
            self._remarks.extend(Remark(body.author, body.text, step) for body in said)
            self._talk = tuple(self._remarks)
        for event in events:
            if event.body.kind == "move" and event.body.author == role.author and role.takes_part:
                self._last_move = event

    def take(self, invite: str, linked: bool, may_sign: bool) -> Snapshot:
        place, state, move = self._place, self._place.state, self._last_move
        role, limit = place.role, state.terms.clock
        late = place.late
        timed = late.head if late else state.turn and state.head
        return Snapshot(
            _without_gaps(state),
            place.kit,
            me=role.author if role.takes_part else None,
            live=True,
            invite=invite,
            linked=linked,
            catching_up=not place.exchange.has_been_through or (role.takes_part and not may_sign),
            presence={person: self._presence(person, linked) for person in place.exchange.people},
            delivery=place.exchange.delivery(move) if move else None,
            countdown=self._clock.countdown(timed, limit) if timed and limit else None,
            talk=self._talk,
            can_start=place.may_start,
            can_claim=bool(place.seat) and place.claims.refusal(state) is None,
            late=late,
            rematch_by=tuple(by for by in place.rematch.offers(state) if by != role.author),
        )

    def _presence(self, person: bytes, linked: bool) -> Presence:
        role = self._place.role
        if not linked:
            return "unknown"
        if person == role.author and role.takes_part:
            return "online"
        return self._place.exchange.peers.presence(person)


def _without_gaps(state: State) -> State:
    """In a live table, an event behind a gap is only early."""
    if not state.faults:
        return state
    return replace(state, faults=tuple(fault for fault in state.faults if fault.kind != "gap"))
