"""A node's View: it keeps what the node shows, and acts only by the lines that it sends."""

import asyncio
from collections.abc import AsyncIterator

from rich.console import RenderableType
from rich.text import Text

from node.errors import user_errors
from node.plans import Plan, Settings, Visit
from node.snapshot import Hint, Snapshot
from node.text import tame
from node.views.app.game import GamePage
from node.views.app.journal import Notice
from node.views.app.layout import FAINT
from node.views.app.lists import ReadingPage
from node.views.app.page import Page
from node.views.app.prompt import Prompt
from node.views.app.surfaces import Shown, Surface, surface_for

_NOTICES_KEPT = 200


class VisitingPage(GamePage):
    def __init__(self, visit: Visit, plan: Plan, settings: Settings, launcher: Page | None) -> None:
        super().__init__()
        self.plan = plan
        self.surface: Surface | None = None  # once play has begun
        self.back_at: int | None = None  # the step on show, while that is not the latest
        self.bell = True
        self.was_linked = False
        self._visit, self._settings, self._launcher = visit, settings, launcher
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._moved_in: bytes | None = None  # so that a key pressed twice sends one move
        self._wants_moves = False

    def opened(self) -> None:
        self.shell.start(self, self._stay())

    def send(self, typed: str) -> None:
        self._wants_moves = typed.lower() == "/moves"
        self._lines.put_nowait(typed)

    def show(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        if self._launcher:
            self._launcher.close()
            self._launcher = None
        if before and before.state.table != snapshot.state.table:
            self.surface, self.back_at, self.notices, before = None, None, [], None
            self.note, self.was_linked = Text(), False
        if before and before.state.head != snapshot.state.head:
            self.note, self._moved_in = Text(), None
        if snapshot.to_play and (before is None or _gives_turn(before, snapshot)) and self.bell:
            self.shell.bell()
        self.was_linked |= snapshot.linked
        self.title = snapshot.kit.title
        self._look()
        self.shell.redraw()

    def tell(self, notice: RenderableType) -> None:
        if isinstance(notice, Hint) and self.surface and self.surface.shown.movable:
            self.surface.suggest(notice.move)
        if isinstance(notice, str | Hint):
            notice = Text("\n".join(map(tame, str(notice).splitlines())))
        if self._wants_moves:
            self._wants_moves = False
            self.shell.open(ReadingPage("Your moves", notice))
            return
        if isinstance(notice, Text):
            self.inform(" ".join(notice.plain.split()))
            notice = Text(notice.plain, FAINT)
        step = self.snapshot.state.step if self.snapshot else 0
        self.notices = [*self.notices[-_NOTICES_KEPT:], Notice(step, notice)]
        self.shell.redraw()

    def refuse(self, kind: str, message: str) -> None:
        self._moved_in, self._wants_moves = None, False
        self.complain(message)
        self.shell.redraw()

    def play(self, move: str) -> None:
        if self.snapshot and self.snapshot.state.head != self._moved_in:
            self._moved_in = self.snapshot.state.head
            self.send(move)

    def type_move(self, before: str = "", after: str = "") -> None:
        example = self.snapshot.kit.how_to_move if self.snapshot else ""
        self.prompt = Prompt("Type", self.take_line, before + after, example)
        self.prompt.cursor = len(before)

    def take_line(self, typed: str) -> None:
        self.go_to(None)
        self.send(typed)

    @property
    def place(self) -> int:
        return self.surface.shown.step.number if self.surface else 0

    def go_to(self, number: int | None) -> None:
        self.back_at = None if number is None else max(0, number)
        self._look()

    def _look(self) -> None:
        """Give the surface the position that is to be on show."""
        snapshot = self.snapshot
        step = (snapshot.to_play or snapshot.state.end) if snapshot else None
        if step is None or (self.back_at or 0) >= step.number:
            self.back_at = None
        if snapshot is None or step is None:
            self.surface = None
            return
        shown = Shown(snapshot, step if self.back_at is None else step.line()[self.back_at])
        self.surface = self.surface or surface_for(snapshot.kit, shown, self)
        self.surface.see(shown)

    async def _stay(self) -> None:
        try:
            await self._visit(self.plan, self._settings, self, self._typed())
        except user_errors() as error:
            self.shell.close_from(self, error)
        else:
            self.shell.close_from(self)

    async def _typed(self) -> AsyncIterator[str]:
        while True:
            yield await self._lines.get()


def _gives_turn(before: Snapshot, after: Snapshot) -> bool:
    """A keyboard that is handed to the next person does not count."""
    was, now = before.to_play, after.to_play
    return now is not None and (was is None or (before.me == after.me and was.head != now.head))
