"""Feeds: which events are reached, which wait behind a gap, and who has forked."""

from collections import defaultdict
from collections.abc import Iterable

from protocol.events import AnyEvent
from protocol.frames import Tip


class Feed:
    """One author's events."""

    def __init__(self) -> None:
        self.places: list[list[AnyEvent]] = []  # the reached events at each seq
        self.tips: dict[bytes, AnyEvent] = {}  # the last reached event of each branch
        self.waiting: dict[bytes, AnyEvent] = {}
        self.forked_at: int | None = None  # the lowest seq with two reached events

    @property
    def last(self) -> AnyEvent | None:
        return self.places[-1][0] if self.places else None

    def reached(self, start: int = 0, stop: int | None = None) -> list[AnyEvent]:
        return [event for place in self.places[start:stop] for event in place]

    def append(self, event: AnyEvent) -> None:
        seq = event.body.seq
        if seq == len(self.places):
            self.places.append([event])
        else:
            self.places[seq].append(event)
            self.forked_at = seq if self.forked_at is None else min(seq, self.forked_at)
        self.tips.pop(event.body.prev, None)
        self.tips[event.id] = event


class Feeds:
    def __init__(self) -> None:
        self.held: dict[bytes, AnyEvent] = {}
        self.reached: dict[bytes, AnyEvent] = {}
        self.by_author: dict[bytes, Feed] = {}
        self._waiting_for: defaultdict[bytes, list[AnyEvent]] = defaultdict(list)

    def of(self, author: bytes) -> Feed:
        return self.by_author.get(author) or Feed()

    def add(self, event: AnyEvent) -> list[AnyEvent]:
        """Take an event that is not held yet, and return all that are reached because of it."""
        self.held[event.id] = event
        body = event.body
        feed = self.by_author.get(body.author)
        if feed is None:
            feed = self.by_author[body.author] = Feed()
        if not self.would_reach(event):
            feed.waiting[event.id] = event
            self._waiting_for[body.prev].append(event)
            return []
        newly_reached = [event]
        for reached in newly_reached:  # grows as the gaps behind it close
            self.reached[reached.id] = reached
            feed.append(reached)
            for early in self._waiting_for.pop(reached.id, ()):
                if self.would_reach(early):
                    newly_reached.append(feed.waiting.pop(early.id))
        return newly_reached

    def tips(self) -> list[Tip]:
        """What a `have` frame lists."""
        return [
            (author, tip.body.seq, tip.id)
            for author, feed in self.by_author.items()
            for tip in feed.tips.values()
        ]

    def left_out_of(self, tips: Iterable[Tip]) -> list[AnyEvent]:
        """The answer to a `have` frame: the reached events that its sender lacks."""
        theirs: defaultdict[bytes, list[Tip]] = defaultdict(list)
        for tip in tips:
            theirs[tip[0]].append(tip)
        return [
            event
            for author, feed in self.by_author.items()
            for event in self._left_out(feed, theirs[author])
        ]

    def _left_out(self, feed: Feed, tips: list[Tip]) -> list[AnyEvent]:
        if any(seq < len(feed.places) and id not in self.reached for _, seq, id in tips):
            return feed.reached()  # they are on a branch that is not here
        if feed.forked_at is None:
            return feed.reached(start=max((seq + 1 for _, seq, _ in tips), default=0))
        covered = set()
        for _, _, id in tips:
            while id in self.reached and id not in covered:
                covered.add(id)
                id = self.reached[id].body.prev
        return [event for event in feed.reached() if event.id not in covered]

    def would_reach(self, event: AnyEvent) -> bool:
        """Whether an event starts a feed, or follows a reached one."""
        body = event.body
        if body.prev is None:
            return bool(body.seq == 0)
        before = self.reached.get(body.prev)
        return (
            before is not None
            and before.body.author == body.author
            and before.body.seq == body.seq - 1
        )
