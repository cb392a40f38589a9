"""A node's bots and books: the bot that plays its seat, /hint and /rules."""

import asyncio
from typing import TYPE_CHECKING

from node.games.kit import AnyKit
from node.plans import Settings
from node.session.session import Session
from node.snapshot import Hint, View
from protocol.games.contract import Position

if TYPE_CHECKING:
    from node.bots.thinker import Thinker


class Adviser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._thinkers: dict[str, Thinker] = {}

    async def move(self, kit: AnyKit, position: Position) -> str:
        assert self._settings.bot
        thinking = self._thinker(kit, self._settings.bot).move(position)
        move, _ = await asyncio.gather(thinking, asyncio.sleep(self._settings.pace))
        return move

    async def answer(self, command: str, session: Session, view: View) -> None:
        snapshot = session.snapshot
        if snapshot is None:
            view.refuse("illegal", "The table has not been found yet.")
        elif command == "/rules":
            view.tell(snapshot.kit.rulebook(snapshot.state.terms.options))
        elif step := snapshot.to_play:
            move = await self._thinker(snapshot.kit, "hard").move(step.position)
            if session.snapshot and session.snapshot.to_play is step:
                view.tell(Hint(move, snapshot.kit.phrase(move, step.position, snapshot.names)))
        else:
            view.refuse("illegal", "A hint is for your own turn.")

    def close(self) -> None:
        for thinker in self._thinkers.values():
            thinker.close()

    def _thinker(self, kit: AnyKit, level: str) -> "Thinker":
        from node.bots.thinker import Thinker

        if level not in self._thinkers:
            self._thinkers[level] = Thinker(kit, level, self._settings.think)
        return self._thinkers[level]
