"""A person's lines, passed to whichever session is running."""

import asyncio
from collections.abc import AsyncIterator

from node.live.runner import Runner
from node.messages import Typed


async def no_lines() -> AsyncIterator[str]:
    lines: tuple[str, ...] = ()
    for line in lines:
        yield line


class Keyboard:
    """Outlives a session, so that no line is lost on the way to a rematch."""

    def __init__(self) -> None:
        self._lines: asyncio.Queue[str | None] = asyncio.Queue(1)
        self._has_ended = False

    async def type(self, line: str | None) -> None:
        """None is the end of input."""
        await self._lines.put(line)

    async def read(self, lines: AsyncIterator[str]) -> None:
        """Runs until it is cancelled, unless the lines fail."""
        async for line in lines:
            await self.type(line)
        await self.type(None)
        await asyncio.Event().wait()

    async def next_line(self) -> str | None:
        return await self._lines.get()

    async def feed(self, runner: Runner) -> None:
        while not self._has_ended:
            line = await self.next_line()
            if line is None:
                self._has_ended = True
            else:
                await runner.send(Typed(line))
        role = runner.session.role
        if not role.follows:
            runner.departure.linger = 0
        if role.part == "player" and not role.bot:
            await runner.send(Typed("/quit"))
