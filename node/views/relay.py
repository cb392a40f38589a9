"""A view that passes everything on to others, and that a program can wait on."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from node.snapshot import Snapshot, View
from protocol.table import Step

if TYPE_CHECKING:
    from rich.console import RenderableType


class Relay:
    def __init__(self, *views: View) -> None:
        self._views = views
        self._changed = asyncio.Event()
        self.snapshot: Snapshot | None = None
        self.refusal: tuple[str, str] | None = None  # the kind and message of the last one

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._changed.set()
        for view in self._views:
            view.show(snapshot)

    def tell(self, notice: "RenderableType") -> None:
        for view in self._views:
            view.tell(notice)

    def refuse(self, kind: str, message: str) -> None:
        self.refusal = kind, message
        self._changed.set()
        for view in self._views:
            view.refuse(kind, message)

    def is_to_play(self, step: Step) -> bool:
        to_play = self.snapshot and self.snapshot.to_play
        return bool(to_play and to_play.head == step.head)

    async def until_answered(self, step: Step) -> None:
        """Wait until a move that was just typed in this position is played or refused."""
        self.refusal = None
        await self.until(lambda _: self.refusal or not self.is_to_play(step))

    async def until(
        self, condition: Callable[[Snapshot], object], seconds: float | None = None
    ) -> Snapshot:
        """The latest snapshot, once it meets the condition. Raises TimeoutError."""
        async with asyncio.timeout(seconds):
            while not (self.snapshot and condition(self.snapshot)):
                self._changed.clear()
                await self._changed.wait()
        return self.snapshot
