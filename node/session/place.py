"""A node's place at a known table: what its duties and its user's commands both work with."""

from dataclasses import dataclass, field

from node.games.kit import AnyKit
from node.messages import Now
from node.session.claims import Claims
from node.session.exchange import Exchange
from node.session.log import Log
from node.session.outbox import Outbox
from node.session.rematch import Rematch
from node.session.role import Role
from protocol import limits
from protocol.games.contract import IllegalMove
from protocol.table import State, Step, Table


@dataclass
class Place:
    role: Role
    table: Table
    kit: AnyKit
    log: Log
    exchange: Exchange
    outbox: Outbox
    claims: Claims
    rematch: Rematch = field(default_factory=Rematch)

    @property
    def state(self) -> State:
        return self.table.state

    @property
    def seat(self) -> int | None:
        """A spectator has none, even if its key is playing in another terminal."""
        return self.state.seat_of(self.role.author) if self.role.takes_part else None

    @property
    def late(self) -> Step | None:
        return self.claims.late(self.state) if self.seat else None

    @property
    def to_play(self) -> Step | None:
        seat = self.seat
        return self.state.end if seat and seat == self.state.turn else self.late

    @property
    def may_start(self) -> bool:
        state = self.state
        is_host = self.role.takes_part and self.role.author == state.terms.author
        enough = len(state.seating.applicants) >= state.terms.seats[0]
        return is_host and enough and not self.table.lobby.starts

    def sign(self, now: Now, kind: str, **fields: object) -> None:
        if len(self.table.feeds.of(self.role.author).places) > limits.LAST_SEQ:
            raise IllegalMove("this table holds all the events that one person may sign")
        self.exchange.send(self.log.sign(now, kind, **fields), now.seconds)

    def sign_start(self, now: Now) -> None:
        """Seat those who asked first."""
        first_joins: dict[bytes, bytes] = {}
        for join in self.table.lobby.joins:
            if join.body.commit:
                first_joins.setdefault(join.body.author, join.id)
        self.sign(now, "start", players=list(first_joins.values())[: self.state.terms.seats[1]])

    def sign_sheet(self, now: Now) -> None:
        end = self.state.end
        assert end and end.outcome
        self.sign(now, "sheet", after=end.head, sheet=end.position.sheet())
