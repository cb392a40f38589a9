"""Keeping this node's log the same as everyone's, over any number of links."""

import math

from node.messages import LinkDown, LinkUp, Received
from node.session.answers import Answers
from node.session.caution import Caution
from node.session.clock import Clock
from node.session.greeting import read_have
from node.session.heartbeat import Heartbeat
from node.session.log import Log
from node.session.outbox import Outbox
from node.session.peers import Peers
from node.session.retained import Retained, is_page
from node.session.role import Role
from node.snapshot import Delivery
from protocol.events import AnyEvent
from protocol.frames import Frame, events_frames, unseal, values_in

_FIRST_ANSWER = 0.02
_NEXT_ANSWER = 0.3  # time enough to see the answer of the seat before
_SPECTATORS_ANSWER = 2.0


class Exchange:
    def __init__(self, role: Role, log: Log, outbox: Outbox, clock: Clock) -> None:
        self._role = role
        self._log = log
        self._outbox = outbox
        self.heartbeat = Heartbeat(role, log, outbox)
        self.peers = Peers(role.author, clock)
        self.caution = Caution(role, log, self.heartbeat.node)
        self._answers: dict[str, Answers] = {}  # by link
        self._retained: dict[str, Retained] = {}
        self._echoed: set[str] = set()  # links that have brought back this node's own `have`
        self.own_link: str | None = None  # to a broker that goes when this node does
        self.has_been_through = False  # one has, so all that its broker kept has come

    @property
    def people(self) -> tuple[bytes, ...]:
        """Everyone with a place at the table, the host first."""
        if self._log.table is None:
            return ()
        state = self._log.table.state
        seating = state.seating
        places = (state.terms.author, *seating.entrants)
        return tuple(dict.fromkeys((*places, *seating.score_takers)))

    def deadline(self) -> float:
        answers = (answers.deadline() for answers in self._answers.values())
        pages = (retained.deadline() for retained in self._retained.values())
        return min([self.heartbeat.deadline(), *answers, *pages])

    def owes_an_answer(self) -> bool:
        return any(answers.deadline() < math.inf for answers in self._answers.values())

    def lacks_my_last(self, person: bytes) -> bool:
        """Whether someone else has yet to show that they hold this node's whole feed."""
        assert self._log.table
        me = self._role.author
        last = self._log.table.feeds.of(me).last
        return person != me and last is not None and not self.peers.holds(person, last)

    def link_changed(self, change: LinkUp | LinkDown, now: float) -> None:
        link, me = change.link, self._role.author
        self._answers.pop(link, None)
        self._retained.pop(link, None)
        self._echoed.discard(link)
        if isinstance(change, LinkUp):
            self._answers[link] = Answers(link, me, self._log, self._outbox)
            if self._role.takes_part:
                self._retained[link] = Retained(link, me, self._log, self._outbox)
            self.heartbeat.connected(now)
            self.caution.connected(now)
        elif not self._answers:
            self.caution.cut_off()
        self._outbox.links = list(self._answers)

    def receive(self, message: Received, now: float) -> None:
        if message.link not in self._answers:
            return
        frame = unseal(self._outbox.key, message.payload) or {}
        ids: list[bytes] = []
        if frame.get("t") == "events":
            ids = self._receive_events(frame, message, now)
        elif frame.get("t") == "have":
            self._receive_have(frame, message, now)
        if retained := self._retained.get(message.link):
            retained.seen(message.topic, ids, now)

    def send(self, event: AnyEvent, now: float) -> None:
        """Publish an event that this node has just signed and stored."""
        self._outbox.publish(next(events_frames([event])))
        self._outbox.hurry()
        for answers in self._answers.values():
            answers.went_by([event.id], now)
        self.caution.trust()

    def reached(self, events: list[AnyEvent], now: float) -> None:
        for retained in self._retained.values():
            retained.changed(events, now)
        if any(event.body.author != self._role.author for event in events):
            self.heartbeat.events_came(now)

    def act(self, now: float, listening: bool) -> None:
        self.peers.people = len(self.people)
        # A backup's pages could replace later ones, or come back as a broker's word for it.
        may_write = not (listening and self.caution.is_restored)
        for link, retained in self._retained.items():
            if link in self._echoed and may_write:
                retained.renew(now)
            retained.act(now)
        for answers in self._answers.values():
            answers.act(now)
        unechoed = len(self._echoed) < len(self._answers)
        self.heartbeat.act(now, self.peers.people, listening, unechoed)

    def leave(self, now: float) -> None:
        for retained in self._retained.values():
            retained.act(now, leaving=True)
        if self._role.takes_part:
            self.heartbeat.send(bye=True)

    def delivery(self, move: AnyEvent) -> Delivery:
        assert self._log.table
        table, me = self._log.table, self._role.author
        others = (seat for seat in table.state.seating.seats if seat != me)
        if move.id in table.plays.moves or any(self.peers.holds(s, move) for s in others):
            return "delivered"
        lasting = (kept for link, kept in self._retained.items() if link != self.own_link)
        if any(retained.keeps(move) for retained in lasting):
            return "at-broker"
        return "sent" if self._outbox.links else "saved"

    def _receive_events(self, frame: Frame, message: Received, now: float) -> list[bytes]:
        ids = self._log.receive(values_in(frame))
        if message.retained and message.link not in self._echoed:
            self.heartbeat.connected(now)
        elif not message.retained:
            self._answers[message.link].went_by(ids, now)
        if table := self._log.table:
            if table.id in ids:
                self.caution.copy_came(message.retained or is_page(self._outbox, message.topic))
            for id in ids:
                if id in table.feeds.held and id not in table.feeds.reached:
                    self.heartbeat.missed(table.feeds.held[id].body.prev or id, now)
        return ids

    def _receive_have(self, frame: Frame, message: Received, now: float) -> None:
        greeting = frame.get("greeting")
        if isinstance(greeting, tuple) and greeting[:1] == (self.heartbeat.node,):
            self._echoed.add(message.link)
            self.has_been_through = True
            self.caution.echoed(now)
        elif not message.retained and (have := read_have(self._outbox.topic, frame, self.people)):
            self.peers.heard(have, self._log.admission.seated if self._log.admission else ())
            self.caution.heard(have, now)
            self.heartbeat.heard(have, now)
            self._answers[message.link].asked(have, now, self._turn_to_answer(have.author))

    def _turn_to_answer(self, asker: bytes | None) -> float:
        me = self._role.author
        here = [
            person
            for person in self.people
            if person == me or (person != asker and self.peers.presence(person) == "online")
        ]
        if self._role.takes_part and me in here:
            return _FIRST_ANSWER + _NEXT_ANSWER * min(here.index(me), 4)
        # While a seat is here to answer, a spectator's answer is the last resort.
        wait = _SPECTATORS_ANSWER if here else _NEXT_ANSWER
        return wait + self._outbox.jitter(_SPECTATORS_ANSWER)
