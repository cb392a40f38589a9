"""The session: one table as one node lives it. Messages go in, and effects come out."""

import math
from collections.abc import Callable
from typing import Protocol

from eventstore.store import Store
from node.games.kit import AnyKit
from node.messages import (
    BotMoved,
    Effect,
    LinkDown,
    LinkUp,
    Message,
    MoveOn,
    Now,
    Reach,
    Received,
    Show,
    Tell,
    Typed,
)
from node.session import ending
from node.session.agent import Agent, Request
from node.session.claims import Claims
from node.session.clock import Clock
from node.session.exchange import Exchange
from node.session.log import Log
from node.session.opening import Entropy
from node.session.outbox import Outbox
from node.session.place import Place
from node.session.role import Role
from node.session.snapshots import Snapshots
from node.snapshot import Snapshot
from protocol.games.contract import Games
from protocol.invite import Code

_TICK = 1.0  # clocks and presence need no finer grain


class Kits(Games, Protocol):
    def kit(self, name: str) -> AnyKit: ...


class Session:
    """Any method may raise StoreError, or NoTable for a game that this node lacks."""

    def __init__(self, code: Code, role: Role, store: Store, kits: Kits, entropy: Entropy) -> None:
        self.code = code
        self.role = role
        self.snapshot: Snapshot | None = None  # None until the table's `open` is here
        self._kits = kits
        self._log = Log(code, store, role.signer, kits)
        self._outbox = Outbox(code, entropy)
        self._clock = Clock()
        self._exchange = Exchange(role, self._log, self._outbox, self._clock)
        self._agent = Agent(self._outbox)
        self._place: Place | None = None
        self._snapshots: Snapshots | None = None
        self._reach = Reach()
        self._now = -math.inf
        self._over_since = math.inf

    def handle(
        self, message: Message, now: Now, courier: Callable[[Effect], None] | None = None
    ) -> list[Effect]:
        """A `courier` gets the first effects early, so that a stored move need not wait for the
        fold and the snapshot. The rest are returned, and their order is the same either way."""
        self._outbox.courier = courier
        self._now = now.seconds
        if self._clock.advance(now.seconds):
            self._exchange.caution.cut_off()
        match message:
            case Received():
                self._clock.heard()
                self._exchange.receive(message, now.seconds)
            case Typed() | BotMoved():
                self._agent.ask(Request.of(message, self._place))
            case LinkUp() | LinkDown():
                self._exchange.link_changed(message, now.seconds)
            case Reach():
                self._reach = message
                self._exchange.own_link = message.own_link
                self._exchange.heartbeat.serving = message.own_link is not None
        self._act(now)
        return self._outbox.take()

    def deadline(self) -> float:
        """When to send a Tick, if nothing else has come by then."""
        rematch = self._place.rematch.go_at if self._place else math.inf
        tick = _TICK / 10 if self.is_listening and self._outbox.links else _TICK
        return min(self._now + tick, self._exchange.deadline(), rematch)

    def leave(self, now: Now) -> list[Effect]:
        """The last things to publish."""
        self._exchange.leave(now.seconds)
        if self._place and not self._outbox.links and ending.is_untold(self._place):
            self._outbox.put(Tell("The others may not know yet; `scoretaker resume` tells them."))
        return self._outbox.take()

    @property
    def is_listening(self) -> bool:
        """Whether it is still catching up, with its duties and its user's lines on hold."""
        return self.snapshot is None or self.snapshot.catching_up or self._agent.is_busy

    @property
    def has_lines_on_hold(self) -> bool:
        return self._agent.is_busy

    @property
    def is_expecting(self) -> bool:
        return bool(self._place and self.role.takes_part and ending.is_expecting(self._place))

    @property
    def has_embedded_broker(self) -> bool:
        """Whether someone at the table has said that their node runs its broker."""
        return self._exchange.peers.someone_serves

    @property
    def is_settled(self) -> bool:
        """Whether the game is over, and nothing is left to wait for."""
        if self._place is None or self._over_since == math.inf:
            return False
        return ending.is_settled(self._place, self._now - self._over_since, self.is_listening)

    def _act(self, now: Now) -> None:
        linked = self._is_linked()
        self._clock.run(linked)
        place = self._place or self._take_place()
        if place is None or self._snapshots is None:
            self._exchange.act(now.seconds, listening=True)
            return

        may_sign = self._exchange.caution.may_sign(now.seconds)
        self._time_the_turn(place)
        self._agent.act(place, now, may_sign)
        self._time_the_turn(place)
        if news := self._log.take_news():
            self._exchange.reached(news, now.seconds)
            self._snapshots.note(news)
            place.rematch.note(news)
        listening = not may_sign and (self.role.takes_part or self._agent.is_busy)
        self._exchange.act(now.seconds, listening)

        snapshot = self._snapshots.take(self._reach.invite, linked, may_sign)
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self._outbox.put(Show(snapshot))
        is_over = place.state.result and not snapshot.late
        self._over_since = min(self._over_since, now.seconds) if is_over else math.inf
        if snapshot.rematch_by and self.role.follows:
            place.rematch.accept(now.seconds)
        if code := place.rematch.destination(place.state, self._exchange, now.seconds):
            self._outbox.put(MoveOn(code))

    def _take_place(self) -> Place | None:
        if table := self._log.table:
            claims = Claims(self.role.author, self._clock, self._exchange.peers)
            kit = self._kits.kit(table.game.name)
            self._place = Place(
                self.role, table, kit, self._log, self._exchange, self._outbox, claims
            )
            self._snapshots = Snapshots(self._place, self._clock)
        return self._place

    def _time_the_turn(self, place: Place) -> None:
        for step in (place.state.end, place.late):
            if step:
                self._clock.saw(step.head)

    def _is_linked(self) -> bool:
        if self._reach.cut_off:  # other terminals on this machine may still be playing
            return self._exchange.peers.anyone_just_heard()
        return bool(self._outbox.links)
