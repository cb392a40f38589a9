"""The one fold from events to a state."""

from protocol.bodies import Open
from protocol.events import AnyEvent, Event
from protocol.games.contract import BadOptions, Game, Games
from protocol.table import faults
from protocol.table.faults import Fault
from protocol.table.feeds import Feeds
from protocol.table.line import Line, Plays, Step
from protocol.table.lobby import Lobby, Seating
from protocol.table.state import Result, State

_FOR_A_HEAD = frozenset({"move", "claim", "sheet"})


class NoTable(ValueError):
    """An `open` that this node cannot play."""


class Table:
    """Add authentic events of one table, in any order and as often as they come.

    Adding only notes what an event puts in doubt, and `state` works that out again. So a whole
    log is folded once, and an event at the end of the line costs the same however long it is.
    """

    def __init__(self, opening: Event[Open], games: Games) -> None:
        self.id = opening.id
        self.opening = opening
        self.game = _game_for(opening.body, games)
        self.feeds = Feeds()
        self.lobby = Lobby(opening, self.feeds.reached)
        self.plays = Plays()
        self._seating: Seating | None = None
        self._names: tuple[str, ...] = ()
        self._line: Line | None = None
        self._heads_with_news: set[bytes] = set()
        self._line_faults: tuple[Fault, ...] = ()
        self._odd_feeds: set[bytes] = set()  # authors who have had a gap or a fork
        self._state: State | None = None
        self.add(opening)

    def add(self, event: AnyEvent) -> list[AnyEvent]:
        """Returns the events that are reached because of this one."""
        if event.id in self.feeds.held:
            return []
        if event.table != self.id:
            raise ValueError("the event is of another table")
        self._state = None
        reached = self.feeds.add(event)
        author = event.body.author
        if not reached:
            self._odd_feeds.add(author)
        elif self.feeds.by_author[author].forked_at is not None:
            self._note_fork(author)
        for news in reached:
            self._note(news)
        return reached

    @property
    def state(self) -> State:
        if self._state is None:
            self._state = self._fold()
        return self._state

    def step_at(self, head: bytes) -> Step | None:
        """The position with this head, on the table's line or off it."""
        return self._line.searched.get(head) if self.state.end and self._line else None

    def _note_fork(self, author: bytes) -> None:
        if author not in self.plays.forkers:
            self._odd_feeds.add(author)
            self.plays.forkers.add(author)
            self._line = None

    def _note(self, event: AnyEvent) -> None:
        body = event.body
        self.plays.note(event)
        if body.kind in _FOR_A_HEAD:
            line = self._line
            if line and body.after in line.searched:
                self._heads_with_news.add(body.after)
                if self._may_reroute(event, line):
                    self._line = None
            if self._seating is None or self._seating.players:
                return
        elif body.kind == "resign":
            self._line = None
        if self.lobby.note(event):
            self._seating = None

    def _may_reroute(self, event: AnyEvent, line: Line) -> bool:
        """Whether an event for a known position can do more than lengthen the line."""
        if self._seating and event.body.author not in self._seating.seats:
            return False
        at_end = event.body.after == line.end.head
        return not (at_end and (line.end.outcome is None or event.body.kind == "sheet"))

    def _fold(self) -> State:
        seating = self._settle_seating()
        line = self._settle_line(seating) if seating.draw else None
        found = [*seating.faults, *(self._line_faults if line else ())]
        for author in self._odd_feeds:
            found += faults.in_feed(author, self.feeds.by_author[author], line)
        if line is None:
            result = Result((), "void", "proven") if seating.void else None
            return State(
                self.id, self.opening.body, seating, result=result, faults=faults.once_each(found)
            )

        end, seats = line.end, list(enumerate(seating.seats, 1))
        claimants = self.plays.claimants.get(end.head, ())
        return State(
            self.id,
            self.opening.body,
            seating,
            self._names,
            end,
            _result(line),
            signed=frozenset(self.plays.signers(end) if end.outcome else ()),
            quit=frozenset(seat for seat, author in seats if self.plays.has_quit(author)),
            claimants=frozenset(seat for seat, author in seats if author in claimants),
            faults=faults.once_each(found),
        )

    def _settle_seating(self) -> Seating:
        if self._seating is None:
            self._seating = seating = self.lobby.seating()
            self._names = tuple(map(seating.name_of, seating.seats))
            if not seating.draw:
                self._line = None
        return self._seating

    def _settle_line(self, seating: Seating) -> Line:
        if self._line is None:
            assert seating.draw
            terms = self.opening.body
            position = self.game.start(terms.options, len(seating.seats), seating.draw)
            first = Step(seating.draw, position, position.outcome)
            self._line = Line(first, seating.seats, self.plays, clock=terms.clock is not None)
            self._line_faults = ()
            self._heads_with_news = {first.head}
        line = self._line
        added = line.extend()
        added += (line.steps[head] for head in self._heads_with_news if head in line.steps)
        self._heads_with_news.clear()
        found = [
            fault
            for step in added
            for fault in faults.at_step(step, line, self.plays, seating.seats, self._names)
        ]
        if found:
            self._line_faults = faults.once_each([*self._line_faults, *found])
        return line


def _result(line: Line) -> Result | None:
    end = line.end
    if end.outcome is None:
        return None
    if line.is_agreed(end):
        return Result(*end.outcome, "agreed")
    return Result(*end.outcome, "claimed" if end.claimed else "proven")


def _game_for(terms: Open, games: Games) -> Game:
    game = games.get(terms.game)
    if game is None:
        raise NoTable(
            f"This table plays {terms.game[:60]!r}, which this node lacks; "
            "install the package that adds that game."
        )
    if terms.rules != game.rules:
        raise NoTable(
            f"This table plays version {terms.rules} of the rules of {game.name}, and this node "
            f"has version {game.rules}; install the release that the host has."
        )
    least, most = terms.seats
    if not game.seats[0] <= least <= most <= game.seats[1]:
        allowed = " to ".join(map(str, dict.fromkeys(game.seats)))
        raise NoTable(f"{game.name} is for {allowed} players, so open a table for that many.")
    try:
        game.check(terms.options)
    except BadOptions as error:
        raise NoTable(f"{game.name} forbids these options ({error}); open another table.") from None
    return game
