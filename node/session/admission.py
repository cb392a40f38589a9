"""What a node keeps. Anyone with the invite can sign events for ever, so all but play is capped."""

from collections import Counter
from collections.abc import Iterable

from protocol.events import AnyEvent
from protocol.games.contract import MoveError, Position
from protocol.table import Table
from protocol.table.draw import commitment
from protocol.table.line import head_without

MOST_STRAYS = 512  # for each seat: events behind a gap, or on the other branches of a fork
MOST_GUESTS = 256  # authors without a seat
MOST_NAMELESS_GUESTS = 32  # fewer, so that a flood of talk leaves room for joins
GUEST_BYTES = 32 * 1024
_ROOM_FOR_A_SHEET = 4 * 1024
_FOR_A_HEAD = ("move", "claim", "sheet")


class Admission:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.seated = {table.opening.body.author}  # the host, and whoever its start names
        self._named: set[bytes] = set()  # the ids in that start
        self._built_on: set[bytes] = set()  # heads that seats have answered, and what they follow
        self._events: Counter[bytes] = Counter()  # by author
        self._bytes: Counter[bytes] = Counter()

    def admits(self, event: AnyEvent) -> bool:
        body, feeds = event.body, self._table.feeds
        if event.id in self._named:
            return True
        if body.author not in self.seated:
            return self._admits_guest(event)
        if self._has_room(body.author):
            return True
        feed = feeds.of(body.author)
        if feeds.would_reach(event) and (feed.forked_at is None or body.seq == len(feed.places)):
            return True  # the feed's next event, or the first proof of a fork
        return self._is_built_on(event)

    def note(self, event: AnyEvent) -> bool:
        """Count an event that the table has taken, and say whether more may now be admitted."""
        body, table = event.body, self._table
        self._events[body.author] += 1
        self._bytes[body.author] += len(event.raw)
        newly_named = {event.id} & self._named
        if table.lobby.starts and not self._named:
            newly_named = self._named = set(table.lobby.starts[0].body.players)
        joins = [table.feeds.held[id] for id in newly_named if id in table.feeds.held]
        if body.author in self.seated:
            self._note_what_it_builds_on(event)
        for author in {join.body.author for join in joins} - self.seated:
            self.seated.add(author)
            feed = table.feeds.of(author)
            for earlier in (*feed.reached(), *feed.waiting.values()):
                self._note_what_it_builds_on(earlier)
        return bool(newly_named or table.plays.forkers)

    def branch_that_counts(self, turned_down: Iterable[AnyEvent]) -> list[AnyEvent]:
        """An event that would change the game, and those that lead from a reached one to it.

        Another node may have kept it, and the two would then disagree for good.
        """
        feeds, forkers = self._table.feeds, self._table.plays.forkers
        strays = [event for event in turned_down if event.body.author in forkers]
        if strays:
            strays += (event for author in forkers for event in feeds.of(author).waiting.values())
        rooted: dict[bytes, AnyEvent] = {}
        for event in sorted(strays, key=lambda event: (event.body.seq, event.id)):
            body, before = event.body, rooted.get(event.body.prev)
            follows = before and (before.body.author, before.body.seq + 1) == (
                body.author,
                body.seq,
            )
            if event.id not in feeds.reached and (follows or feeds.would_reach(event)):
                rooted[event.id] = event
                if body.author in self.seated and self._would_count(event):
                    branch = [event]
                    while branch[-1].body.prev in rooted:
                        branch.append(rooted[branch[-1].body.prev])
                    return branch[::-1]
        return []

    def is_surplus(self, event: AnyEvent) -> bool:
        """Whether another node may rightly have turned this event down."""
        author = event.body.author
        return author not in self.seated or author in self._table.plays.forkers

    def _admits_guest(self, event: AnyEvent) -> bool:
        body = event.body
        if body.author not in self._events:
            room = MOST_GUESTS if body.kind == "join" else MOST_NAMELESS_GUESTS
            return len(self._events) - len(self.seated) < room
        room = GUEST_BYTES + (_ROOM_FOR_A_SHEET if body.kind == "sheet" else 0)
        return self._bytes[body.author] + len(event.raw) <= room

    def _note_what_it_builds_on(self, event: AnyEvent) -> None:
        # A seat that has used up its room cannot vouch for its own flood.
        if self._is_built_on(event):
            self._built_on.discard(event.id)
            self._vouch_for(event.id)
        elif self._has_room(event.body.author) and event.body.kind in _FOR_A_HEAD:
            self._vouch_for(event.body.after)

    def _vouch_for(self, id: bytes) -> None:
        """And for all that it rests on, as far as that is known."""
        feeds, ids = self._table.feeds, [id]
        while ids:
            id = ids.pop()
            if id not in self._built_on:
                self._built_on.add(id)
                if event := feeds.held.get(id):
                    ids += [event.body.after] if event.body.kind in _FOR_A_HEAD else []
                    ids += [event.body.prev] if id not in feeds.reached and event.body.prev else []

    def _has_room(self, author: bytes) -> bool:
        return self._events[author] - len(self._table.feeds.of(author).places) < MOST_STRAYS

    def _is_built_on(self, event: AnyEvent) -> bool:
        if event.id in self._built_on or event.id in self._named:
            return True
        body = event.body
        is_stray = body.kind == "move" and not self._has_room(body.author)
        if not (is_stray and (step := self._table.step_at(body.after))):
            return False
        try:
            return self._is_answered_after_outs(event.id, step.position.play(body.move))
        except MoveError:
            return False

    def _is_answered_after_outs(self, head: bytes, position: Position) -> bool:
        """Whether a seat built on this position once the seats between them had gone out."""
        seats = self._table.state.seating.seats
        while position.turn and head not in self._built_on:
            head = head_without(head, seats[position.turn - 1])
            position = position.without(position.turn, "time")
        return head in self._built_on

    def _would_count(self, event: AnyEvent) -> bool:
        """Each of these can be so only once, for a table or for a position that others know."""
        body, table = event.body, self._table
        if body.kind == "start":
            return body.author == table.opening.body.author and len(table.lobby.starts) < 2
        if body.kind == "reveal":
            commit = commitment(table.id, body.author, body.secret)
            fits = any(j.id in self._named and j.body.commit == commit for j in table.lobby.joins)
            return fits and body.author in table.state.seating.unrevealed
        if body.kind == "claim" and (step := table.step_at(body.after)):
            is_first = body.author not in table.plays.claimants.get(step.head, ())
            is_known = not step.unanswered or self._is_answered_after_outs(step.head, step.position)
            return is_first and is_known
        if body.kind == "sheet" and (step := table.step_at(body.after)):
            signers = table.plays.signers(step)
            is_awaited = body.author not in signers and not signers.isdisjoint(self.seated)
            return is_awaited and body.sheet == step.position.sheet()
        return self._is_built_on(event)
