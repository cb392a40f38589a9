"""What a node keeps. Anyone with the invite can sign events for ever, so all but play is capped."""

from collections import Counter

from protocol.events import AnyEvent
from protocol.games.contract import MoveError
from protocol.table import Table
from protocol.table.line import head_without

MOST_STRAYS = 512  # for each seat: events behind a gap, or on the other branches of a fork
MOST_GUESTS = 256  # authors without a seat
MOST_NAMELESS_GUESTS = 32  # fewer, so that a flood of talk leaves room for joins
GUEST_BYTES = 32 * 1024
_ROOM_FOR_A_SHEET = 4 * 1024


class Admission:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.seated = {table.opening.body.author}  # the host, and whoever its start names
        self._named: set[bytes] = set()  # the ids in that start
        self._built_on: set[bytes] = set()  # heads that seats have answered, and what they follow
        self._last_sheets: set[tuple[bytes, bytes]] = set()  # author and head, past the cap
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
        if body.author in self.seated:
            self._note_what_it_builds_on(event)

        seated = len(self.seated)
        if table.lobby.starts and not self._named:
            self._named = set(table.lobby.starts[0].body.players)
            held = table.feeds.held
            self.seated.update(held[id].body.author for id in self._named if id in held)
            return True
        if event.id in self._named:
            self.seated.add(body.author)
        return len(self.seated) > seated or bool(table.plays.forkers)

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
        body = event.body
        # A seat that has used up its room cannot vouch for its own flood.
        has_room = self._has_room(body.author)
        needed = not has_room and self._is_built_on(event)
        if needed and body.kind == "sheet":
            self._last_sheets.add((body.author, body.after))
        if needed and body.prev:
            self._built_on.add(body.prev)
        if body.kind in ("move", "claim", "sheet") and (needed or has_room):
            self._built_on.add(body.after)

    def _has_room(self, author: bytes) -> bool:
        return self._events[author] - len(self._table.feeds.of(author).places) < MOST_STRAYS

    def _is_built_on(self, event: AnyEvent) -> bool:
        body = event.body
        if event.id in self._built_on:
            return True
        if body.kind == "sheet":  # one for the final position, which may make the result agreed
            end = self._table.state.end
            final = end and end.outcome and (end.head, end.position.sheet())
            is_first = (body.author, body.after) not in self._last_sheets
            return is_first and final == (body.after, body.sheet)
        return body.kind == "move" and self._is_answered_after_outs(event)

    def _is_answered_after_outs(self, move: AnyEvent) -> bool:
        """Whether a seat built on this move once the seats between them had gone out."""
        step = self._table.step_at(move.body.after)
        if step is None:
            return False
        try:
            position = step.position.play(move.body.move)
        except MoveError:
            return False
        head, seats = move.id, self._table.state.seating.seats
        while position.turn and head not in self._built_on:
            head = head_without(head, seats[position.turn - 1])
            position = position.without(position.turn, "time")
        return head in self._built_on
