"""Acting for a node's user or bot, once it is safe to sign."""

import math
from collections import deque
from contextlib import suppress
from typing import NamedTuple, Self

from eventstore.store import FeedMoved
from node.messages import BotMoved, Now, Refused, Tell, Think, Typed
from node.session import commands
from node.session.duties import Duties
from node.session.outbox import Outbox
from node.session.place import Place
from node.text import refusal
from protocol.games.contract import IllegalMove, MoveError

_MOST_ON_HOLD = 256
_EXPLAIN_AFTER = 6.0  # seconds
_RESTORED = (
    "This home looks restored from a backup or copied, and may lack moves that you have signed, "
    "so nothing is signed until the other players are online. "
    "If you are sure that it is up to date, type /trust."
)


class Request(NamedTuple):
    line: str
    head: bytes | None  # the position that a move was meant for, if this node was to play
    by_bot: bool = False

    @classmethod
    def of(cls, message: Typed | BotMoved, place: Place | None) -> Self:
        if isinstance(message, BotMoved):
            return cls(message.move, message.head, by_bot=True)
        step = place.to_play if place and not commands.split(message.line)[0] else None
        return cls(message.line, step.head if step else None)


class Agent:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._duties: Duties | None = None
        self._on_hold: deque[Request] = deque()
        self._is_turned_away = False
        self._thinking_of: bytes | None = None
        self._explain_at: float | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._on_hold)

    def ask(self, request: Request) -> None:
        if not request.line.strip():
            return
        if not commands.may_sign_something(request.line) and self._on_hold:
            self._on_hold.appendleft(request)
        elif len(self._on_hold) < _MOST_ON_HOLD:
            self._on_hold.append(request)
        else:
            self._outbox.put(Refused("illegal", "This node is still catching up; try again."))

    def act(self, place: Place, now: Now, may_sign: bool) -> None:
        self._do_duties(place, now, may_sign)
        while self._on_hold and (may_sign or not self._must_wait(place, self._on_hold[0].line)):
            self._obey(place, self._on_hold.popleft(), now)
            self._do_duties(place, now, may_sign)
        if not may_sign:
            self._explain_the_wait(place, now.seconds)
            return
        if self._explain_at != math.inf:
            self._explain_at = None
        if place.role.bot:
            self._set_thinking(place)

    def _must_wait(self, place: Place, line: str) -> bool:
        if place.role.takes_part:
            return commands.may_sign_something(line)
        return commands.split(line)[0] == "/say"

    def _do_duties(self, place: Place, now: Now, may_sign: bool) -> None:
        duties = self._duties = self._duties or Duties(place)
        while not self._is_turned_away:
            if turned_away := duties.turned_away():
                self._is_turned_away = True
                self._outbox.put(turned_away)
                return
            # After FeedMoved, the table holds what the other process signed: look again.
            with suppress(FeedMoved):
                if not (may_sign and duties.do_next(now)):
                    return

    def _obey(self, place: Place, request: Request, now: Now) -> None:
        step = place.to_play
        if request.by_bot and request.head == self._thinking_of:
            self._thinking_of = None
        try:
            if request.head and request.head != (step.head if step else None):
                raise IllegalMove("the game has moved on since that move was typed; look again")
            if request.by_bot:
                commands.play(place, request.line, now)
            else:
                commands.obey(place, request.line, now)
        except FeedMoved:
            if not request.by_bot:
                message = "Another terminal has just signed under this name; look again."
                self._outbox.put(Refused("illegal", message))
        except MoveError as error:
            if not request.by_bot:
                self._outbox.put(Refused(error.kind, refusal(error, place.state.names)))

    def _set_thinking(self, place: Place) -> None:
        step = place.to_play
        if step and step.head != self._thinking_of:
            self._outbox.put(Think(step.head, step.position))
        self._thinking_of = step.head if step else None

    def _explain_the_wait(self, place: Place, now: float) -> None:
        if self._explain_at is None:
            self._explain_at = now + _EXPLAIN_AFTER
        would_sign = place.role.takes_part or self.is_busy
        if now >= self._explain_at and place.exchange.caution.is_restored and would_sign:
            self._explain_at = math.inf
            self._outbox.put(Tell(_RESTORED))
