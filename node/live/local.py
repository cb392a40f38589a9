"""Games on one machine: a node for each seat, on a loopback broker, behind one screen."""

import math
from dataclasses import replace

from node.errors import WrongCall
from node.games.kit import LEVELS
from node.live.keyboard import Keyboard
from node.live.sitting import sit
from node.live.station import Station
from node.live.tasks import until_one_ends
from node.plans import Play, Settings
from node.session.role import Role
from node.snapshot import Snapshot, View
from node.views.relay import Relay
from protocol.invite import Code

HUMAN = "human"


def company_for(host: str, plan: Play) -> dict[str, str]:
    """A name for each other seat, and who plays it."""
    if plan.against not in (*LEVELS, HUMAN):
        raise WrongCall(f"--against takes {', '.join(LEVELS)} or {HUMAN}.")
    if plan.against == HUMAN:
        names = [f"Player {number}" for number in range(2, plan.seats + 2)]
    else:
        bot = f"{plan.against.title()} bot"
        names = [bot, *(f"{bot} {number}" for number in range(2, plan.seats + 1))]
    others = [name for name in names if name.casefold() != host.casefold()]
    return dict.fromkeys(others[: plan.seats - 1], plan.against)


class _Screen:
    """One screen and keyboard for several people. It turns to whoever is to move."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.chairs: list[_Chair] = []
        self.current: _Chair | None = None
        self._shown: Snapshot | None = None

    def show(self, chair: "_Chair", snapshot: Snapshot) -> None:
        state, shown = snapshot.state, self._shown
        is_stale = shown and state.table == shown.state.table and state.step < shown.state.step
        if snapshot.to_play and not is_stale:
            self.current = chair
        waits_for_another = state.turn and not snapshot.to_play and len(self.chairs) > 1
        if chair is (self.current or self.chairs[0]) and not waits_for_another:
            self._shown = snapshot
            self.view.show(snapshot)

    async def type(self, line: str | None) -> None:
        await (self.current or self.chairs[0]).keyboard.type(line)


class _Chair:
    def __init__(self, screen: _Screen) -> None:
        self.keyboard = Keyboard()
        self._screen = screen
        self.tell = screen.view.tell
        self.refuse = screen.view.refuse
        screen.chairs.append(self)

    def show(self, snapshot: Snapshot) -> None:
        self._screen.show(self, snapshot)


async def sit_together(
    station: Station, code: Code, role: Role, settings: Settings, view: View, keyboard: Keyboard
) -> None:
    screen = _Screen(view)
    chair = _Chair(screen)
    stays = [sit(station, code, replace(role, follows=True), settings, chair, chair.keyboard)]
    for name, level in station.route.company.items():
        other = replace(role, signer=station.home.signer(name), name=name, follows=True)
        if level == HUMAN:
            chair = _Chair(screen)
            human = replace(settings, bot=None)
            stays.append(
                sit(station, code, replace(other, bot=False), human, chair, chair.keyboard)
            )
        else:
            bot = replace(settings, bot=level, linger=math.inf)
            stays.append(sit(station, code, replace(other, bot=True), bot, Relay(), Keyboard()))

    async def pass_lines() -> None:
        while True:
            await screen.type(await keyboard.next_line())

    await until_one_ends([*stays, pass_lines()])
