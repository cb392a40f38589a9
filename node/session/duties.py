"""What a node signs without being asked: its join, the start, its secret, the final sheet."""

from node.messages import Now, Tell, TurnedAway
from node.session.opening import join_fields
from node.session.place import Place
from protocol.table import State


class Duties:
    def __init__(self, place: Place) -> None:
        self._place = place
        self._role = place.role
        self._join_is_mine = place.role.returning
        self._has_revealed = False  # once is enough, even if the join was made elsewhere

    def turned_away(self) -> TurnedAway | None:
        """Why this node cannot have the part that it came for, if it cannot."""
        state, role = self._place.state, self._role
        seating = state.seating
        if not role.takes_part:
            return None
        is_left_out = bool(seating.players) and role.author not in seating.players
        if role.part == "player" and is_left_out:
            return TurnedAway(
                "This game is over"
                if state.result
                else "This table has started, and every seat is taken"
            )
        has_place = role.author in seating.score_takers or (
            role.author in seating.applicants and not is_left_out
        )
        if has_place and not self._join_is_mine:
            return TurnedAway(
                f"{role.name} is already at this table; go on with `scoretaker resume`, "
                "or come as someone else with --name.",
                already_there=True,
            )
        return None

    def do_next(self, now: Now) -> bool:
        """Sign one thing that is due, and say whether there was one."""
        place, state, me = self._place, self._place.state, self._role.author
        seating = state.seating
        if not self._role.takes_part or seating.void:
            return False
        if me not in (seating.applicants if self._role.part == "player" else seating.score_takers):
            self._join(state, now)
        elif place.may_start and len(seating.applicants) >= state.terms.seats[1]:
            place.sign_start(now)
        elif me in seating.unrevealed and not self._has_revealed:
            place.sign(now, "reveal", secret=self._role.signer.secret_for(state.table))
            self._has_revealed = True
        elif state.result and me not in state.signed and not place.late:
            place.sign_sheet(now)
        elif self._role.bot and place.seat and place.claims.bot_would(state):
            place.sign(now, "claim", after=state.head)
        else:
            return False
        return True

    def _join(self, state: State, now: Now) -> None:
        name = self._role.name
        is_taken = name.casefold() in (other.casefold() for other in state.seating.names.values())
        self._place.sign(now, "join", **join_fields(self._role, state.table))
        self._join_is_mine = True
        if is_taken:
            self._place.outbox.put(
                Tell(
                    f"Someone else at this table is called {name}, so you will show as "
                    f"{name}#{self._role.author[:4].hex()}. If that is you, `scoretaker resume` "
                    "in the home that you joined from; next time, --name gives you another name."
                )
            )
