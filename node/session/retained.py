"""Play by post: leaving the log with a broker, as retained frames.

Each feed is cut into pages, one to a topic, so that a move rewrites one small frame. Everyone at
the table sees what the broker keeps, and mends a page that lacks something, its author first.
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from itertools import islice

from node.messages import Publish
from node.session.log import Log
from node.session.outbox import Outbox
from protocol.events import AnyEvent
from protocol.frames import events_frames

PAGE_EVENTS = 32
_AFTER_THE_MOVE = 0.02  # so that the page does not slow the move itself
_OWN_APART = 0.5
_FOR_OTHERS = 3.0  # their own node should have done it by then
_UNSEEN_RETRY = 5.0
# Nodes keep different parts of a flood of forks, and would mend each other's page for ever.
_TRIES_FOR_FORKS = 3
_PAGES_AT_ONCE = 32
_MOST_TOPICS = 4096
_MOST_IDS = 1024  # a page with all the forks that a node keeps

_Page = tuple[bytes, int]  # author, number


@lru_cache(maxsize=1024)
def _topic(root: str, key: bytes, page: _Page) -> str:
    """Keyed, so that a broker cannot follow an author from table to table."""
    return f"{root}/log/{sha256(key + page[0] + page[1].to_bytes(2)).hexdigest()[:16]}"


def is_page(outbox: Outbox, topic: str) -> bool:
    return topic.startswith(f"{outbox.topic}/log/")


def _page_of(event: AnyEvent) -> _Page:
    return event.body.author, event.body.seq // PAGE_EVENTS


class Retained:
    """For one connection to one broker."""

    def __init__(self, link: str, me: bytes, log: Log, outbox: Outbox) -> None:
        self._link = link
        self._me = me
        self._log = log
        self._outbox = outbox
        self._kept: dict[str, frozenset[bytes]] = {}  # what was last seen on each topic
        self._pages: dict[str, _Page] = {}
        self._due: dict[_Page, float] = {}
        self._tries: Counter[_Page] = Counter()  # since it last changed
        self._own_at = -math.inf
        self._has_read = False  # until then, writing might replace a longer page

    def deadline(self) -> float:
        return min(self._due.values(), default=math.inf) if self._has_read else math.inf

    def keeps(self, event: AnyEvent) -> bool:
        return event.id in self._kept.get(self._topic(_page_of(event)), ())

    def seen(self, topic: str, ids: Iterable[bytes], now: float) -> None:
        if not is_page(self._outbox, topic):
            return
        if topic in self._pages or len(self._kept) < _MOST_TOPICS:
            self._kept[topic] = frozenset(
                islice(ids, _MOST_IDS if topic in self._pages else PAGE_EVENTS)
            )
        if page := self._pages.get(topic):
            self._mark(page, now)

    def renew(self, now: float) -> None:
        """All that the broker kept has come. Write it afresh, since brokers let old frames go."""
        if self._has_read or self._log.table is None:
            return
        self._has_read = True
        pages = dict.fromkeys(map(_page_of, self._log.table.feeds.reached.values()))
        for place, page in enumerate(pages):
            self._pages[self._topic(page)] = page
            if not self._is_agreed():
                self._kept.pop(self._topic(page), None)
                self._due[page] = now + place // _PAGES_AT_ONCE * _OWN_APART

    def changed(self, events: Iterable[AnyEvent], now: float) -> None:
        for page in dict.fromkeys(map(_page_of, events)):
            self._pages[self._topic(page)] = page
            del self._tries[page]
            self._mark(page, now)

    def act(self, now: float, leaving: bool = False) -> None:
        if not self._has_read:
            return
        if self._is_agreed():
            self._clear()
        elif leaving or now >= self.deadline():
            for page in [page for page, due in self._due.items() if leaving or due <= now]:
                self._write(page, now)

    def _mark(self, page: _Page, now: float) -> None:
        if page[0] == self._me:
            due = max(now + _AFTER_THE_MOVE, self._own_at + _OWN_APART)
        else:
            due = now + _FOR_OTHERS + self._outbox.jitter(_FOR_OTHERS)
        self._due[page] = min(due, self._due.get(page, due))

    def _write(self, page: _Page, now: float) -> None:
        assert self._log.table
        del self._due[page]
        if page[0] in self._log.table.plays.forkers and self._tries[page] >= _TRIES_FOR_FORKS:
            return
        events, topic = self._events_on(page), self._topic(page)
        frame = next(events_frames(events), None)
        kept = self._kept.get(topic, frozenset())
        if frame is None or kept.issuperset(e.id for e in events[: len(frame["events"])]):
            return
        self._outbox.put(Publish(self._link, topic, self._outbox.sealed(frame), retain=True))
        self._kept[topic] = kept or frozenset({b""})  # not seen yet, but there to be cleared
        self._due[page] = now + _UNSEEN_RETRY
        self._tries[page] += 1
        if page[0] == self._me:
            self._own_at = now

    def _events_on(self, page: _Page) -> list[AnyEvent]:
        assert self._log.table and self._log.admission
        (author, number), seating = page, self._log.table.state.seating
        has_place = author in self._log.admission.seated or author in seating.score_takers
        if not has_place and (seating.players or author not in seating.applicants):
            return []
        first = number * PAGE_EVENTS
        return self._log.table.feeds.of(author).reached(first, first + PAGE_EVENTS)

    def _clear(self) -> None:
        self._due.clear()
        for topic in [topic for topic, kept in self._kept.items() if kept]:
            self._outbox.put(Publish(self._link, topic, b"", retain=True))
        self._kept.clear()

    def _is_agreed(self) -> bool:
        result = self._log.table and self._log.table.state.result
        return bool(result and result.standing == "agreed")

    def _topic(self, page: _Page) -> str:
        return _topic(self._outbox.topic, self._outbox.key, page)
