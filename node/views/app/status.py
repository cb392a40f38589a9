"""The lines around a game: whose turn it is, the clock, who is there, and what is on offer."""

import time

from rich.text import Text

from node.snapshot import Snapshot
from node.text import listed
from node.views import words
from node.views.app.parts import BAD, FAINT, GOOD, NEWS, line, spread

_DELIVERY = {
    "saved": "move saved",
    "sent": "move on its way",
    "at-broker": "move at the broker",
    "delivered": "move delivered",
}
_BY_KEY = {
    "Type /start": "Press s",
    "Type /claim": "Press k",
    "Type /rematch": "Press n",
    "Or /resign": "Or press x",
}
_HURRY = 10  # seconds


def banner(snapshot: Snapshot, width: int) -> Text:
    """What the table waits for, with the clock. It is a solid bar when that is this person."""
    style = "bold"
    if snapshot.state.result:
        style = "bold reverse"
    elif snapshot.to_play:
        style = f"{GOOD} reverse"
    return line(
        spread(line(f" {words.headline(snapshot)}"), line(clock(snapshot), " "), width), style=style
    )


def clock(snapshot: Snapshot) -> Text:
    countdown = snapshot.countdown
    if countdown is None or snapshot.state.result:
        return Text()
    left = countdown.left(time.monotonic())
    paused = " paused" if countdown.since is None else ""
    return Text(f" {words.clock_text(left)}{paused} ", f"{BAD} reverse" if left <= _HURRY else "")


def next_tick(snapshot: Snapshot) -> float | None:
    """The seconds until the clock shows another figure."""
    countdown = snapshot.countdown
    if countdown is None or countdown.since is None or snapshot.state.result:
        return None
    left = countdown.left(time.monotonic())
    return left % 1 + 0.01 if left else None


def connection(snapshot: Snapshot) -> Text:
    """This node's link, who else is there, and how far the last move has got."""
    if not snapshot.invite:
        return Text()
    said = _company(snapshot)
    if snapshot.delivery and not snapshot.to_play and not snapshot.state.result:
        return line((f"{_DELIVERY[snapshot.delivery]} · ", FAINT), said)
    return said


def _company(snapshot: Snapshot) -> Text:
    if not snapshot.linked:
        return Text("Your link is down: retrying", BAD)
    if snapshot.catching_up:
        return Text("Catching up…", FAINT)
    state = snapshot.state
    others = [key for key in state.seating.seats if key != snapshot.me]
    for presence, style in (("gone", BAD), ("online", "green")):
        if found := [key for key in others if snapshot.presence.get(key) == presence]:
            names = line(listed([words.name(state, key) for key in found]))
            who = names.plain if names.cell_len <= 16 else f"{len(found)} of {len(others)}"
            return Text(f"{who} {'is' if len(found) == 1 else 'are'} {presence}", style)
    return Text("connected", "green")


def offers(snapshot: Snapshot) -> Text:
    said = " ".join(words.offers(snapshot))
    for typed, pressed in _BY_KEY.items():
        said = said.replace(typed, pressed)
    return Text(said, NEWS)
