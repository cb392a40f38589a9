"""Play: the ways in which a game can go on, and the one line through them that is the table's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256

from protocol.bodies import Move, Sheet
from protocol.events import AnyEvent, Event
from protocol.games.contract import MoveError, Outcome, Position


@dataclass(slots=True)
class Step:
    """A position on a line, and how it was come to. Treat as immutable."""

    head: bytes
    position: Position
    outcome: Outcome | None = None  # the position's, or a win because all the others have quit
    number: int = 0
    before: "Step | None" = field(default=None, repr=False, compare=False)
    seat: int | None = None  # who moved, or went out
    move: Event[Move] | None = None
    out: str | None = None  # "resigned", "fork" or "time"
    moves: int = 0  # on the line so far
    claimed: bool = False  # the line so far goes through a time-out
    unanswered: bool = False  # its last move is by a seat that has forked

    def line(self) -> list["Step"]:
        """Every step from the first position to this one."""
        steps = [self]
        while before := steps[-1].before:
            steps.append(before)
        return steps[::-1]


class Plays:
    """The reached events that bear on play, by the head that they are for."""

    def __init__(self) -> None:
        self.moves: defaultdict[bytes, list[Event[Move]]] = defaultdict(list)
        self.sheets: defaultdict[bytes, list[Event[Sheet]]] = defaultdict(list)
        self.claimants: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self.resigned_at: dict[bytes, int] = {}  # the seq of each author's first resign
        self.forkers: set[bytes] = set()

    def note(self, event: AnyEvent) -> None:
        body = event.body
        if body.kind == "move":
            self.moves[body.after].append(event)
        elif body.kind == "sheet":
            self.sheets[body.after].append(event)
        elif body.kind == "claim":
            self.claimants[body.after].add(body.author)
        elif body.kind == "resign":
            self.resigned_at.setdefault(body.author, body.seq)

    def has_quit(self, author: bytes) -> bool:
        return author in self.forkers or author in self.resigned_at

    def signers(self, step: Step) -> set[bytes]:
        """Who has signed a true sheet for this position."""
        sheets = self.sheets.get(step.head)
        if not sheets:
            return set()
        true_sheet = step.position.sheet()
        return {sheet.body.author for sheet in sheets if sheet.body.sheet == true_sheet}


def head_without(head: bytes, author: bytes) -> bytes:
    return sha256(head + b"out" + author).digest()


class Line:
    """The table's line. It is found by one search, which can go on from the end."""

    def __init__(self, first: Step, seats: tuple[bytes, ...], plays: Plays, clock: bool) -> None:
        self._seats = seats
        self._plays = plays
        self._clock = clock
        self.searched: dict[bytes, Step] = {}  # every position on any line, by its head
        self.steps = {first.head: first}  # those on the table's line
        self.end = first

    def extend(self) -> list[Step]:
        """Take the best of all lines from the end on, and return the steps that it adds."""
        best, best_rank = self.end, (False, -1)
        # Depth first and lower ways first, so that the first of equal lines is the one to keep.
        stack = [self.end]
        while stack:
            step = stack.pop()
            self.searched.setdefault(step.head, step)
            if step.outcome is None and (ways := list(self._ways_from(step))):
                stack += reversed(ways)
                continue
            agreed = self.is_agreed(step)
            if (agreed or not step.unanswered) and (agreed, step.moves) > best_rank:
                best, best_rank = step, (agreed, step.moves)

        added = []
        self.end = step = best
        while step.head not in self.steps and step.before:
            self.steps[step.head] = step
            added.append(step)
            step = step.before
        return added

    def is_agreed(self, end: Step) -> bool:
        return end.outcome is not None and self._plays.signers(end).issuperset(self._seats)

    def _ways_from(self, step: Step) -> Iterator[Step]:
        """The four ways of the protocol, in its order."""
        plays, seat = self._plays, step.position.turn
        assert seat is not None
        author = self._seats[seat - 1]
        yield from self._moves(step, seat, author)
        claimants = plays.claimants.get(step.head)
        if not (claimants or plays.resigned_at or plays.forkers):
            return

        others = {self._seats[other - 1] for other in step.position.seats_in} - {author}
        quitters = set(filter(plays.has_quit, others))
        if plays.has_quit(author):
            yield self._out(step, seat, "fork" if author in plays.forkers else "resigned")
        if quitters == others:
            reason = "fork" if others & plays.forkers else "resigned"
            yield replace(step, outcome=Outcome((seat,), reason))
        # For a seat that has quit, a time-out would only repeat the second way.
        if claimants and claimants & others and not plays.has_quit(author):
            majority = len(claimants & others | quitters) * 2 > len(others)
            if majority and (self._clock or len(others) > 1):
                yield self._out(step, seat, "time")

    def _moves(self, step: Step, seat: int, author: bytes) -> Iterator[Step]:
        forked = author in self._plays.forkers
        resigned_at = self._plays.resigned_at.get(author)
        # An unforked feed is reached in order, so its first move here is first in the list.
        moves = self._plays.moves.get(step.head, [])
        for move in sorted(moves, key=lambda move: move.id) if forked else moves:
            body = move.body
            if body.author != author:
                continue
            if not forked and resigned_at is not None and body.seq > resigned_at:
                return
            try:
                position = step.position.play(body.move)
            except MoveError:
                continue
            yield Step(
                move.id,
                position,
                position.outcome,
                step.number + 1,
                before=step,
                seat=seat,
                move=move,
                moves=step.moves + 1,
                claimed=step.claimed,
                unanswered=forked,
            )
            if not forked:
                return

    def _out(self, step: Step, seat: int, reason: str) -> Step:
        position = step.position.without(seat, reason)
        return Step(
            head_without(step.head, self._seats[seat - 1]),
            position,
            position.outcome,
            step.number + 1,
            before=step,
            seat=seat,
            out=reason,
            moves=step.moves,
            claimed=step.claimed or reason == "time",
            unanswered=step.unanswered,
        )
