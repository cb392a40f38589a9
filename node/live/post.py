"""Play by post: catch up, make one move, and see how far it gets."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from node.errors import Unreached
from node.live.visit import visit
from node.plans import Resume, Settings
from node.snapshot import Snapshot
from node.views.relay import Relay

# All in seconds.
_TO_CATCH_UP = 15.0
_FOR_THE_BROKER = 5.0
_FOR_ANOTHER_SEAT = 1.0


class Posted(NamedTuple):
    before: Snapshot
    after: Snapshot
    refusal: tuple[str, str] | None = None  # its kind and its message


async def post_move(table: str, text: str, settings: Settings) -> Posted:
    seen = Relay()
    before: Snapshot | None = None

    async def lines() -> AsyncIterator[str]:
        nonlocal before
        with suppress(TimeoutError):
            caught_up = await seen.until(lambda now: not now.catching_up, _TO_CATCH_UP)
            with suppress(TimeoutError):  # what this visit has signed may end the draw
                caught_up = await seen.until(lambda now: now.state.end, _FOR_ANOTHER_SEAT)
            before = caught_up
            yield text
            await seen.until(lambda now: seen.refusal or _has_moved(now, caught_up), _TO_CATCH_UP)
            if not seen.refusal:
                await seen.until(lambda now: now.delivery != "sent", _FOR_THE_BROKER)
                await seen.until(lambda now: now.delivery == "delivered", _FOR_ANOTHER_SEAT)
        yield "/quit"

    await visit(Resume(table, in_passing=True), settings, seen, lines())
    after = seen.snapshot
    if after and before:
        return Posted(before, after, seen.refusal)
    if after and after.state.result:
        return Posted(after, after, ("illegal", "The game is over."))
    raise Unreached(
        "This node could not make sure that it is up to date, so the move was not signed; "
        "`scoretaker resume` says more."
    )


def _has_moved(now: Snapshot, before: Snapshot) -> bool:
    return now.state.head != before.state.head or now.state.result != before.state.result
