"""A running node: it drives a real session as node.live.runner does, on simulated time."""

import math
from contextlib import suppress

from eventstore.restores import check_stamp
from eventstore.store import StoreError
from node.games.registry import GAMES
from node.messages import Now, Publish, Reach, Received, Show, Tick
from node.session.session import Session
from tests.simulator.disk import Killed
from tests.simulator.ledger import demand
from tests.simulator.network import Link

_TIMER_GRAIN = 0.001  # seconds


class Process:
    def __init__(self, person, role, store, code):
        self.world = world = person.world
        self.person, self.store, self.code = person, store, code
        self.session = Session(code, role, store, GAMES, world.chance.randbytes)
        self.links = {broker.name: Link(world, self, broker) for broker in person.brokers}
        self.is_running = True
        self.effects_left = math.inf  # it is killed in the midst of carrying them out
        self.received = []  # (when, message)
        self.reached_at = {}  # when it came to hold each event, by id
        self.notices = []  # every effect but Publish and Show
        self._backlog = None  # what has come while it sleeps
        self._timer = self._due = math.inf
        store.on_own_event = lambda event: world.ledger.signed(self, event)
        world.time.after(0, self.handle, Reach())

    @property
    def snapshot(self):
        return self.session.snapshot

    @property
    def table(self):
        return self.session._log.table

    def handle(self, message):
        if not self.is_running:
            return
        if self._backlog is not None:
            self._backlog.append(message)
            return
        if type(message) is Received:
            self.received.append((self.world.time.now, message))
        now = self._now()
        try:
            self._carry_out(
                self.session.handle(message, now, lambda early: self._carry_out([early]))
            )
        except Killed:
            self.kill()
        except StoreError:
            demand(self.store.fault, f"{self.person}'s store failed by itself")
            self.quit()
        if self.is_running:
            self._note_what_is_reached()
            wait = self.session.deadline() - now.seconds
            demand(wait > 0 or type(message) is not Tick, f"{self.person}'s node spins")
            self._set_timer(self.world.time.now + wait / self.person.clock_rate + _TIMER_GRAIN)

    def quit(self):
        if self.is_running:
            with suppress(Killed):
                self._carry_out(self.session.leave(self._now()))
                self._stamp()
            self.kill()

    def kill(self):
        if self.is_running:
            self.is_running = False
            self.person.processes.remove(self)
            self.store.close()
            self.lose_links(noticed_after=0)

    def sleep(self, seconds):
        """Stop for a while, as a laptop does. What it is sent meanwhile may be lost."""
        if self._backlog is None:
            self._backlog = [Tick()]
            self.lose_links(noticed_after=seconds + 1)
            self.world.time.after(seconds, self._wake)

    def lose_links(self, noticed_after):
        for link in self.links.values():
            if link.connection:
                link.connection.close(noticed_after)

    def _wake(self):
        backlog, self._backlog = self._backlog, None
        for message in backlog:
            self.handle(message)

    def _stamp(self):
        try:
            check_stamp(self.store)
        except (Killed, StoreError):  # the stamp and the store now disagree
            self.person.looks_restored = True

    def _note_what_is_reached(self):
        if self.table and len(reached := self.table.feeds.reached) > len(self.reached_at):
            self.reached_at |= dict.fromkeys(reached.keys() - self.reached_at, self.world.time.now)

    def _now(self):
        person, elapsed = self.person, self.world.time.now
        seconds = person.clock_start + person.clock_rate * elapsed
        return Now(seconds, person.unix_start + int(elapsed * 1000))

    def _set_timer(self, moment):
        self._due = moment
        if moment < self._timer:
            self._timer = moment
            self.world.time.at(moment, self._ring, moment)

    def _ring(self, moment):
        if moment == self._timer:
            self._timer = math.inf
            if moment < self._due:
                self._set_timer(self._due)
            else:
                self.handle(Tick())

    def _carry_out(self, effects):
        for effect in effects:
            self.effects_left -= 1
            if self.effects_left < 0:
                raise Killed
            if type(effect) is Publish:
                self.person.publish(self, effect)
                continue
            if type(effect) is Show:
                self.world.ledger.shown(self, effect.snapshot.state)
            else:
                self.notices.append(effect)
            self.world.time.after(0, self.person.notice, self, effect)
