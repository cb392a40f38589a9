"""Before play: who has joined, whom the host has seated, their names, and the draw."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from protocol.bodies import Join, Open, Reveal, Start
from protocol.events import AnyEvent, Event
from protocol.table.draw import commitment, draw_from, turn_order
from protocol.table.faults import Fault


@dataclass(frozen=True)
class Seating:
    """All that the lobby's events settle. People are their keys."""

    names: Mapping[bytes, str] = field(default_factory=dict)  # as in their joins
    applicants: tuple[bytes, ...] = ()  # who has asked to play
    score_takers: tuple[bytes, ...] = ()
    players: tuple[bytes, ...] = ()  # whom the start seats, in its order
    unrevealed: tuple[bytes, ...] = ()  # whom the draw waits for
    draw: bytes | None = None
    seats: tuple[bytes, ...] = ()  # the players in turn order, once there is a draw
    void: bool = False
    faults: tuple[Fault, ...] = ()

    @property
    def entrants(self) -> tuple[bytes, ...]:
        """Those who play or, until the start, who have asked to."""
        return self.players or self.applicants

    def name_of(self, author: bytes) -> str:
        """A name that nobody else at the table has."""
        name = self.names.get(author, "")
        if author in self.players:
            alike = Counter(self.names[player].casefold() for player in self.players)
            if alike[name.casefold()] == 1:
                return name
        return f"{name}#{author[:4].hex()}"


class Lobby:
    def __init__(self, opening: Event[Open], reached: Mapping[bytes, AnyEvent]) -> None:
        self._opening = opening
        self._reached = reached
        self.joins: list[Event[Join]] = []  # as they came, so that a host can seat the first
        self.starts: list[Event[Start]] = []  # the host's
        self._false_starts: list[Event[Start]] = []
        self._reveals: list[Event[Reveal]] = []

    def note(self, event: AnyEvent) -> bool:
        """Take a reached event, and say whether it may change the seating."""
        body = event.body
        if body.kind == "join":
            self.joins.append(event)
        elif body.kind == "reveal":
            self._reveals.append(event)
        elif body.kind == "start":
            by_host = body.author == self._opening.body.author
            (self.starts if by_host else self._false_starts).append(event)
        else:
            return any(event.id in start.body.players for start in self.starts)
        return True

    def seating(self) -> Seating:
        faults = [
            Fault(
                "bad-start", start.body.author, "signed a start without being the host", (start.id,)
            )
            for start in self._false_starts
        ]
        seated = self._seated(faults)
        secrets = self._secrets(seated, faults)
        joins = sorted(self.joins, key=lambda join: (join.body.seq, join.id))
        by_time = sorted(joins, key=lambda join: join.body.at)  # for lists that people read
        players = tuple(join.body.author for join in seated)
        unrevealed = tuple(player for player in players if player not in secrets)
        draw = None
        if players and not unrevealed:
            draw = draw_from(self.starts[0].id, (secrets[player] for player in players))
        return Seating(
            # Later entries win: a seat's own join, else the lowest.
            names={join.body.author: join.body.name for join in [*reversed(joins), *seated]},
            applicants=tuple(dict.fromkeys(j.body.author for j in by_time if j.body.commit)),
            score_takers=tuple(dict.fromkeys(j.body.author for j in by_time if not j.body.commit)),
            players=players,
            unrevealed=unrevealed,
            draw=draw,
            seats=turn_order(draw, players) if draw else (),
            void=len(self.starts) > 1,
            faults=tuple(faults),
        )

    def _seated(self, faults: list[Fault]) -> list[Event[Join]]:
        """The joins that the host's start seats, if it counts."""
        if not self.starts:
            return []
        flaw: str | None = "signed two starts, which makes the table void"
        if len(self.starts) == 1:
            if any(id not in self._reached for id in self.starts[0].body.players):
                return []
            named = [self._reached[id] for id in self.starts[0].body.players]
            flaw = self._flaw_in(named)
            if flaw is None:
                return named
        proof = tuple(sorted(start.id for start in self.starts)[:2])
        faults.append(Fault("bad-start", self._opening.body.author, str(flaw), proof))
        return []

    def _flaw_in(self, named: list[AnyEvent]) -> str | None:
        least, most = self._opening.body.seats
        if any(event.body.kind != "join" or not event.body.commit for event in named):
            return "signed a start that seats someone who did not ask to play"
        if len({join.body.author for join in named}) != len(named):
            return "signed a start that gives one person two seats"
        if not least <= len(named) <= most:
            return f"signed a start for {len(named)} at a table for {least} to {most}"
        return None

    def _secrets(self, seated: list[Event[Join]], faults: list[Fault]) -> dict[bytes, bytes]:
        commits = {join.body.author: join for join in seated}
        secrets = {}
        for reveal in self._reveals:
            author, secret = reveal.body.author, reveal.body.secret
            if join := commits.get(author):
                if commitment(self._opening.id, author, secret) == join.body.commit:
                    secrets[author] = secret
                else:
                    detail = "revealed a secret that does not fit their commit"
                    faults.append(Fault("bad-reveal", author, detail, (join.id, reveal.id)))
        return secrets
