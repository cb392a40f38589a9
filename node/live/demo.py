"""The demo: two bots and a score taker, each a whole node, through a real broker."""

import asyncio
from dataclasses import replace
from pathlib import Path

from eventstore.audit import Audit
from node.archive.audits import audit_one
from node.home import Home
from node.live.keyboard import no_lines
from node.live.visit import visit
from node.plans import Host, Join, Settings
from node.snapshot import Snapshot, View
from node.views.relay import Relay


async def run_demo(plan: Host, folder: Path, pace: float, view: View) -> Audit:
    """The score taker hosts, so that it sees the game from its first event."""
    settings = Settings(listen="127.0.0.1:0", pace=pace)
    seen = Relay(view)

    async def play(name: str) -> None:
        snapshot: Snapshot = await seen.until(lambda snapshot: not snapshot.catching_up)
        bot = replace(settings, home=folder / name, name=name, bot="easy")
        await visit(Join(snapshot.invite), bot, Relay(), no_lines())

    assert plan.seats
    home = folder / "Sam"
    nodes = [visit(plan, replace(settings, home=home, name="Sam"), seen, no_lines())]
    nodes += map(play, ["Ann", "Bo", *(f"Bot {n}" for n in range(3, plan.seats[0] + 1))])
    try:
        async with asyncio.TaskGroup() as group:
            for node in nodes:
                group.create_task(node)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    assert seen.snapshot
    return audit_one(seen.snapshot.state.table.hex(), Home(home))
