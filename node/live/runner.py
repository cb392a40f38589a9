"""The loop of a node: one bounded queue feeds the session, and its effects are carried out."""

import asyncio
import math
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from node.errors import Unreached
from node.live.adviser import Adviser
from node.live.links import Links
from node.messages import (
    BotMoved,
    Effect,
    LinkDown,
    Message,
    MoveOn,
    Now,
    Publish,
    Refused,
    Show,
    Tell,
    Think,
    Tick,
    TurnedAway,
    Typed,
)
from node.plans import Settings
from node.session.commands import split
from node.session.session import Session
from node.snapshot import View

_QUEUE = 64
_TO_FIND_THE_TABLE = 10.0  # seconds, once a broker is reached
_IF_OVER = 4.0  # to reach a broker, for a game that needs no more moves
_TO_CATCH_UP = 8.0  # before leaving
_FOR_AN_ANSWER = 2.0  # before leaving


def now() -> Now:
    return Now(time.monotonic(), time.time_ns() // 1_000_000)


class Runner:
    def __init__(self, session: Session, settings: Settings, view: View, patience: float) -> None:
        """`patience` is how many seconds the brokers get for a first connection."""
        self.session = session
        self._settings = settings
        self._view = view
        self._patience = patience
        self._queue: asyncio.Queue[Message] = asyncio.Queue(_QUEUE)
        self.links = Links(session.code.topic, settings.ca, self._queue.put)
        self._adviser = Adviser(settings)
        self._tasks: set[asyncio.Task[None]] = set()
        self._thinking: asyncio.Task[None] | None = None
        self._failure: BaseException | None = None
        self._next: MoveOn | TurnedAway | None = None
        self._complaints: set[str] = set()
        self.linger = settings.linger
        # When each of these became so:
        self._linked = self._quitting = self._caught_up = self._settled = math.inf

    async def send(self, message: Message) -> None:
        await self._queue.put(message)

    def beside(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something for as long as the node does. If it fails, so does the node."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    async def run(self) -> MoveOn | TurnedAway | None:
        """Returns None when the node leaves, or else why it goes on with another session."""
        loop = asyncio.get_running_loop()
        timer = loop.call_later(0, self._wake)
        try:
            while not self._is_done():
                self._handle(await self._queue.get())
                timer.cancel()
                timer = loop.call_later(self.session.deadline() - time.monotonic(), self._wake)
            return self._next
        finally:
            timer.cancel()
            await self._leave()

    def _handle(self, message: Message) -> None:
        if isinstance(message, Typed) and self._is_for_the_node(message.line):
            message = Tick()
        elif isinstance(message, LinkDown):
            self._complain()
        for effect in self.session.handle(message, now(), self._carry_out):
            self._carry_out(effect)

    def _is_for_the_node(self, line: str) -> bool:
        command = split(line)[0]
        if command in ("/quit", "/exit"):
            self._quitting = min(self._quitting, time.monotonic())
        elif command in ("/hint", "/rules"):
            self.beside(self._adviser.answer(command, self.session, self._view))
        else:
            return self._quitting < math.inf
        return True

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Publish():
                self.links.publish(effect)
            case Show():
                self._view.show(effect.snapshot)
                self._complain()
            case Tell():
                self._view.tell(effect.notice)
            case Refused():
                self._view.refuse(effect.kind, effect.message)
            case Think():
                if self._thinking:
                    self._thinking.cancel()
                self._thinking = self.beside(self._think(effect))
            case MoveOn() | TurnedAway():
                self._next = self._next or effect

    async def _think(self, question: Think) -> None:
        assert self.session.snapshot
        move = await self._adviser.move(self.session.snapshot.kit, question.position)
        await self.send(BotMoved(question.head, move))

    def _complain(self) -> None:
        """Say once why a broker turns this node away, when another one lets the game go on."""
        if self.session.snapshot and not self.session.snapshot.catching_up:
            for failure in self.links.failures.values():
                if failure.refused and failure.why not in self._complaints:
                    self._complaints.add(failure.why)
                    self._view.tell(failure.why)

    def _is_done(self) -> bool:
        if self._failure:
            raise self._failure
        session, moment = self.session, time.monotonic()
        has_work = session.role.takes_part or session.has_lines_on_hold
        if self._next or (self._quitting < math.inf and not has_work):
            return True
        if not self.links.ever_up:
            return self._gives_up()
        self._linked = min(self._linked, moment)
        if session.snapshot is None:
            if moment - self._linked > _TO_FIND_THE_TABLE:
                raise Unreached(
                    "The broker answers, but nobody there has that table; "
                    "check the invite, and that its host is running."
                )
            return False
        if self._quitting < math.inf:
            return self._may_quit(moment)
        self._settled = min(self._settled, moment) if session.is_settled else math.inf
        return moment - self._settled >= self.linger and not self._waits_for_a_rematch()

    def _gives_up(self) -> bool:
        """Raises Unreached, unless the stored game is over and so can be shown as it is."""
        snapshot = self.session.snapshot
        is_over = snapshot and snapshot.state.result and not self.session.has_lines_on_hold
        try:
            self.links.check_reached(min(self._patience, _IF_OVER) if is_over else self._patience)
        except Unreached:
            if not is_over:
                raise
            self._view.tell("This game is over, and its broker has gone.")
            return True
        return False

    def _may_quit(self, moment: float) -> bool:
        """Even a short visit does its duties, so that a game by post goes on."""
        if self.session.is_listening:
            if moment - max(self._quitting, self._linked) < _TO_CATCH_UP:
                return False
            if self.session.has_lines_on_hold:
                raise Unreached(
                    "This node could not catch up with the table, so what you typed was not "
                    "signed; try again when another player is online."
                )
            return True
        self._caught_up = min(self._caught_up, moment)
        return not self.session.is_expecting or moment - self._caught_up > _FOR_AN_ANSWER

    def _waits_for_a_rematch(self) -> bool:
        role, snapshot = self.session.role, self.session.snapshot
        if snapshot is None or not role.follows or role.part == "player":
            return False
        return any(snapshot.presence.get(seat) == "online" for seat in snapshot.state.seating.seats)

    def _wake(self) -> None:
        with suppress(asyncio.QueueFull):  # then it is awake already
            self._queue.put_nowait(Tick())

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self._failure = self._failure or task.exception()
            self._wake()

    async def _leave(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._adviser.close()
        while not self._queue.empty():  # frees the links that wait to put more in
            self._queue.get_nowait()
        try:
            for effect in self.session.leave(now()):
                self._carry_out(effect)
        finally:
            await self.links.close()
