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
_RESTORED = 5.0  # longer than a spectator takes to answer
_FOR_KEPT_FRAMES = 1.0  # after connecting: they come one by one
# Anyone can list an event that does not exist, so that cannot silence a node for ever.
_FOR_A_RUMOUR = 10.0
_FOR_A_GAP = 30.0


class Caution:
    """A home that is known to be restored stays in doubt until it signs, and so weighs all that
    it has heard at that very moment. Any other listens once, briefly."""

    def __init__(self, role: Role, log: Log, node: bytes) -> None:
        self._me = role.author
        self._log = log
        self._node = node
        self._is_sure = role.sole_signer
        self._restored: bool | None = None
        self._listening_since = math.inf  # when this node's own `have` came back
        self._connected_at = -math.inf
        self._has_copy = False
        self._has_kept_copy = False
        self._witnesses: set[bytes | None] = set()  # None for another implementation
        self._listed: dict[bytes | None, list[bytes]] = {}  # own events that others say they hold
        self._rumour_since = math.inf
        self._gap_since = math.inf

    @property
    def is_restored(self) -> bool:
        return bool(self._restored) and not self._is_sure

    def trust(self) -> None:
        if self._log.table and not self._is_sure:
            clear_doubt(self._log.store, self._log.table.id, self._me)
        self._is_sure = True

    def connected(self, now: float) -> None:
        self._connected_at = now

    def echoed(self, now: float) -> None:
        self._listening_since = min(self._listening_since, now)

    def cut_off(self) -> None:
        self._listening_since = math.inf

    def copy_came(self, kept: bool) -> None:
        self._has_copy = True
        self._has_kept_copy |= kept

    def heard(self, have: Have, now: float) -> None:
        if self._is_sure:
            return
        if have.greeting is None:
            if have.tips:
                self._witnesses.add(None)
        elif have.author and self._node in have.greeting.heard:  # so it is not an old frame
            self._witnesses.add(have.author)
            self._listed.pop(have.author, None)
        mine = (id for author, _, id in have.tips if author == self._me)
        if lacking := [id for id in mine if not self._log.holds(id)]:
            # An earlier run of this very home is not there to send them, or to take it back.
            self._listed[None if have.author == self._me else have.author] = lacking
            self._rumour_since = min(self._rumour_since, now)

    def may_sign(self, now: float) -> bool:
        table = self._log.table
        if table is None:
            return False
        has_heard_enough = self._is_sure or self._has_heard_enough(table, now)
        if not table.feeds.of(self._me).waiting:
            self._gap_since = math.inf
            return has_heard_enough
        self._gap_since = min(self._gap_since, now)
        return has_heard_enough and now - self._gap_since > _FOR_A_GAP

    def _has_heard_enough(self, table: Table, now: float) -> bool:
        if self._restored is None:
            self._restored = is_in_doubt(self._log.store, table.id, self._me)
        listened = now - self._listening_since
        if listened < 0 or self._has_word_of_more(now):
            return False
        others, witnesses = self._others(table.state), self._witnesses
        all_answered = others <= witnesses or (None in witnesses and len(others) == 1)
        if not self._restored:
            enough = _WITH_A_COPY if self._has_copy or witnesses else _ALONE
            self._is_sure = bool(others and all_answered) or listened >= enough
            return self._is_sure
        # Each new table is in doubt too, and a first join need not wait for spectators.
        if others and all_answered and table.feeds.of(self._me).last is None:
            return True
        if listened < _RESTORED or now - self._connected_at < _FOR_KEPT_FRAMES:
            return False
        has_word = self._has_kept_copy or None in witnesses
        return all_answered or (has_word and not has_loose_ends(table))

    def _has_word_of_more(self, now: float) -> bool:
        is_fresh = now - self._rumour_since < _FOR_A_RUMOUR
        return any(
            (is_fresh or (witness and self._restored)) and not all(map(self._log.holds, ids))
            for witness, ids in self._listed.items()
        )

    def _others(self, state: State) -> set[bytes]:
        """Those who would hold a lost event, and are not known to have left."""
        seating, position = state.seating, state.position
        if position and not state.result:
            others = {seating.seats[seat - 1] for seat in {*position.seats_in} - state.quit}
        elif self._me == state.terms.author or seating.players:
            others = {*seating.entrants}
        else:
            others = {state.terms.author}
        return others - {self._me}


def has_loose_ends(table: Table) -> bool:
    """Whether someone's events follow from one that is not here, which may be this key's own."""
    state, feeds, starts = table.state, table.feeds, table.lobby.starts
    if any(id not in feeds.reached for start in starts for id in start.body.players):
        return True
    for person in (state.terms.author, *state.seating.entrants):
        feed = feeds.of(person)
        if feed.waiting:
            return True
        for event in feed.reached():
            body = event.body
            if body.kind == "reveal" and not starts:
                return True
            if body.kind in ("move", "claim", "sheet") and not table.step_at(body.after):
                return True
    return False
