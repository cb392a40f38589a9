"""The loop of a node: one bounded queue feeds the session, and its effects are carried out."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from node.live.adviser import Adviser
from node.live.departure import Departure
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


def now() -> Now:
    return Now(time.monotonic(), time.time_ns() // 1_000_000)


class Runner:
    def __init__(self, session: Session, settings: Settings, view: View, patience: float) -> None:
        self.session = session
        self._view = view
        self._queue: asyncio.Queue[Message] = asyncio.Queue(_QUEUE)
        self.links = Links(session.code.topic, settings.ca, self._queue.put)
        self.departure = Departure(session, self.links, view, patience, settings.linger)
        self._adviser = Adviser(settings)
        self._tasks: set[asyncio.Task[None]] = set()
        self._thinking: asyncio.Task[None] | None = None
        self._advice: asyncio.Task[None] | None = None
        self._failure: BaseException | None = None
        self._next: MoveOn | TurnedAway | None = None
        self._complaints: set[str] = set()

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
            self.departure.quit(time.monotonic())
        elif command in ("/hint", "/rules"):
            self._advice = self.beside(self._adviser.answer(command, self.session, self._view))
        else:
            return self.departure.is_quitting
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
        is_advising = self._advice and not self._advice.done()
        return bool(self._next) or (self.departure.is_due(time.monotonic()) and not is_advising)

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
