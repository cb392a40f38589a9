"""What a home holds: games to resume or replay, the standings, and the rulebooks."""

import asyncio
from abc import abstractmethod
from functools import partial

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from node.archive.audits import audit_one
from node.archive.stored import standings_of, stored_states
from node.errors import user_errors
from node.games.kit import AnyKit
from node.games.registry import GAMES
from node.plans import Resume
from node.text import tame
from node.views.app.context import AppContext
from node.views.app.launcher import LauncherPage
from node.views.app.layout import BAD, FAINT, Rows, cell, heading, line, middle
from node.views.app.lists import Choice, PickerPage, ReadingPage
from node.views.app.page import Key
from node.views.app.prompt import Prompt
from node.views.app.replaying import ReplayPage
from node.views.listing import players_text, standings_listing, status_text
from node.views.words import opened_text
from protocol.table import State


class StoredPage(LauncherPage):
    nothing = ""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._states: list[State] = []
        self._while_empty = Text("Reading the stored games…", FAINT)

    @abstractmethod
    def wanted(self, state: State) -> bool: ...

    @abstractmethod
    def pick(self, table: str) -> None: ...

    def opened(self) -> None:
        self.shell.start(self, self._load())

    def keys(self) -> list[Key]:
        return PickerPage.keys(self)

    def corner(self) -> Text:
        return Text()

    def advice(self) -> Text:
        if not self._states:
            return Text()
        state = self._states[self.picker.place]
        return status_text(state, GAMES.kit(state.terms.game))

    def body(self, width: int, height: int) -> RenderableType:
        listed = self.picker if self._states else self._while_empty
        tall = min(height - 1, max(16, len(self._states) + 2))
        return middle(
            Rows((heading("Stored here, the latest first"), 2), (listed, None)),
            min(width, 100),
            tall,
        )

    async def _load(self) -> None:
        try:
            states = await asyncio.to_thread(list, stored_states(self.context.home))
        except user_errors() as error:
            self._while_empty = Text(tame(str(error)), BAD)
        else:
            self._while_empty = Text(self.nothing, FAINT)
            self._states = list(filter(self.wanted, states))
            self.picker.choices = [
                Choice(_row(state), partial(self.pick, state.table.hex())) for state in self._states
            ]
        self.shell.redraw()


def _row(state: State) -> Text:
    game = cell(GAMES.kit(state.terms.game).title, 25)
    return line((opened_text(state), FAINT), "  ", (game, "bold"), players_text(state))


class ResumePage(StoredPage):
    title = "Resume a game"
    verb = "resume"
    nothing = "You have no unfinished game."

    def wanted(self, state: State) -> bool:
        return state.result is None or state.result.standing == "claimed"

    def pick(self, table: str) -> None:
        self.go(Resume(table))


class ReplaysPage(StoredPage):
    title = "Replay a game"
    verb = "replay"
    nothing = "There is no game to replay yet. Play one, or press f to open a friend's log file."

    def wanted(self, state: State) -> bool:
        return state.end is not None

    def keys(self) -> list[Key]:
        *rest, back = super().keys()
        return [*rest, Key("f", lambda _: self._ask_file(), "open a log file"), back]

    def pick(self, table: str) -> None:
        self.inform("Checking every signature…")
        self.shell.start(self, self._replay(table))

    def _ask_file(self) -> None:
        self.prompt = Prompt("Log file", lambda typed: self.pick(typed.strip("'\"")))

    async def _replay(self, log: str) -> None:
        try:
            audit = await asyncio.to_thread(audit_one, log, self.context.home)
        except user_errors() as error:
            self.complain(str(error))
        else:
            self.note = Text()
            if self is self.shell.pages[-1]:
                self.shell.open(ReplayPage(audit))
        self.shell.redraw()


class StandingsPage(ReadingPage):
    def __init__(self, context: AppContext) -> None:
        super().__init__("Standings", Text("Reading the stored games…", FAINT))
        self._context = context

    def opened(self) -> None:
        self.shell.start(self, self._load())

    async def _load(self) -> None:
        try:
            listing = standings_listing(await asyncio.to_thread(standings_of, self._context.home))
        except user_errors() as error:
            listing = Text(tame(str(error)), BAD)
        self.read(Padding(listing, (0, 2)))
        self.shell.redraw()


class RulesPage(PickerPage):
    title = "Rules"
    verb = "read"

    def __init__(self) -> None:
        super().__init__()
        self.picker.choices = [
            Choice(line((kit.title, "bold")), partial(self._read, kit)) for kit in GAMES.kits()
        ]

    def body(self, width: int, height: int) -> RenderableType:
        return middle(Rows((heading("Which game?"), 2), (self.picker, None)), 56, 16)

    def _read(self, kit: AnyKit) -> None:
        self.shell.open(ReadingPage(f"Rules of {kit.title}", kit.rulebook(kit.options({}))))
