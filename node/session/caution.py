"""Listening before signing. The disk may be an old backup, and others may hold later events of
this very key: to sign without them would be a fork."""

import math

from eventstore.restores import clear_doubt, is_in_doubt
from node.session.greeting import Have
from node.session.log import Log
from node.session.role import Role
from protocol.table import State, Table

_WITH_A_COPY = 0.5  # seconds to listen, if the broker or someone else has sent the log
_ALONE = 3.0  # longer than the others take to reconnect, and to repeat their `have`
_RESTORED_WITH_A_COPY = 5.0
# Anyone can list an event that does not exist, so that cannot silence a node for ever.
_FOR_A_RUMOUR = 10.0
_FOR_A_GAP = 30.0


class Caution:
    def __init__(self, role: Role, log: Log, node: bytes) -> None:
        self._me = role.author
        self._log = log
        self._node = node
        self._is_sure = role.sole_signer
        self._restored: bool | None = None
        self._listening_since = math.inf  # when this node's own `have` came back
        self._has_copy = False
        self._has_kept_copy = False
        self._witnesses: set[bytes | None] = set()  # None for another implementation
        self._listed: dict[bytes | None, bytes] = {}  # own events that others say they hold
        self._gap_since = math.inf

    @property
    def is_restored(self) -> bool:
        return bool(self._restored) and not self._is_sure

    def trust(self) -> None:
        self._is_sure = True
        if self._log.table:
            clear_doubt(self._log.store, self._log.table.id, self._me)

    def echoed(self, now: float) -> None:
        self._listening_since = min(self._listening_since, now)

    def cut_off(self) -> None:
        self._listening_since = math.inf

    def copy_came(self, retained: bool) -> None:
        self._has_copy = True
        self._has_kept_copy |= retained

    def heard(self, have: Have) -> None:
        if self._is_sure:
            return
        for author, _, id in have.tips:
            if author == self._me and not self._log.holds(id):
                self._listed[have.author] = id
        if have.greeting is None:
            if have.tips:
                self._witnesses.add(None)
        elif have.author and self._node in have.greeting.heard:  # so it is not an old frame
            self._witnesses.add(have.author)

    def may_sign(self, now: float) -> bool:
        table = self._log.table
        if table is None:
            return False
        if not self._is_sure and self._has_heard_enough(table, now - self._listening_since):
            self.trust()
        if not table.feeds.of(self._me).waiting:
            self._gap_since = math.inf
            return self._is_sure
        self._gap_since = min(self._gap_since, now)
        return self._is_sure and now - self._gap_since > _FOR_A_GAP

    def _has_heard_enough(self, table: Table, listened: float) -> bool:
        if self._restored is None:
            self._restored = is_in_doubt(self._log.store, table.id, self._me)
        if listened < 0:
            return False
        for witness, id in self._listed.items():
            is_believed = (witness and self._restored) or listened < _FOR_A_RUMOUR
            if is_believed and not self._log.holds(id):
                return False
        others = self._others(table.state)
        if others and (others <= self._witnesses or (None in self._witnesses and len(others) == 1)):
            return True
        if not self._restored:
            return listened >= (_WITH_A_COPY if self._has_copy or self._witnesses else _ALONE)
        has_word = self._has_kept_copy or None in self._witnesses or not others
        return has_word and listened >= _RESTORED_WITH_A_COPY

    def _others(self, state: State) -> set[bytes]:
        """Those who would hold a lost event, and are not known to have left."""
        seating, position = state.seating, state.position
        if position and not state.result:
            others = {seating.seats[seat - 1] for seat in {*position.seats_in} - state.quit}
        elif self._me == state.terms.author or seating.players:
            others = {*(seating.players or seating.applicants)}
        else:
            others = {state.terms.author}
        return others - {self._me}
