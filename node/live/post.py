"""Play by post: catch up, make one move, and see how far it gets."""

from collections.abc import AsyncIterator
from contextlib import suppress

from node.errors import FaultyInput, Unreached
from node.live.visit import visit
from node.plans import Resume, Settings
from node.snapshot import Snapshot
from node.views.relay import Relay

_TO_CATCH_UP = 15.0
_FOR_THE_BROKER = 5.0
_FOR_ANOTHER_SEAT = 1.0  # once the broker has it


async def post_move(table: str, text: str, settings: Settings) -> Snapshot:
    """The table after the move. Raises FaultyInput if the move is refused."""
    seen = Relay()
    moved: list[Snapshot] = []

    async def lines() -> AsyncIterator[str]:
        with suppress(TimeoutError):
            before = await seen.until(lambda now: not now.catching_up, _TO_CATCH_UP)
            if before.state.phase in ("lobby", "draw"):  # what this visit signed may end the draw
                with suppress(TimeoutError):
                    before = await seen.until(lambda now: now.state.end, _FOR_ANOTHER_SEAT)
            yield text
            await seen.until(lambda now: seen.refusal or _has_moved(now, before), 5)
            if not seen.refusal:
                moved.append(before)
                await seen.until(lambda now: now.delivery != "sent", _FOR_THE_BROKER)
                await seen.until(lambda now: now.delivery == "delivered", _FOR_ANOTHER_SEAT)
        yield "/quit"

    await visit(Resume(table, in_passing=True), settings, seen, lines())
    if seen.refusal:
        raise FaultyInput(seen.refusal[1])
    if not (moved and seen.snapshot):
        raise Unreached(
            "This node could not make sure that it is up to date, so the move was not signed; "
            "`scoretaker resume` says more."
        )
    return seen.snapshot


def _has_moved(now: Snapshot, before: Snapshot) -> bool:
    return now.state.head != before.state.head or now.state.result != before.state.result
