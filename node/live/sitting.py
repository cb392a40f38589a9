"""One person's stay: a table, and each rematch that follows it."""

import os
from dataclasses import replace

from node.errors import AlreadyThere, Unreached
from node.games.registry import GAMES
from node.live.keyboard import Keyboard
from node.live.lan import Keeper
from node.live.runner import Runner
from node.live.station import Station
from node.messages import MoveOn, Reach, TurnedAway, Typed
from node.plans import Settings
from node.session.role import Role
from node.session.session import Session
from node.snapshot import View
from protocol.invite import Code

FIRST_CONTACT = 2.0  # seconds for a broker to be there
_ON_THE_LAN = 6.0  # for an announcement to come, or a takeover
_ON_RESUMING = 10.0  # the others may be starting again too


async def sit(
    station: Station, code: Code, role: Role, settings: Settings, view: View, keyboard: Keyboard
) -> None:
    is_quitting = False
    while True:
        station.note_route(code)
        invite = "" if station.route.company else station.invite(code)
        session = Session(code, role, station.store, GAMES, os.urandom)
        runner = Runner(session, settings, view, _patience(station, role))
        await runner.send(Reach(invite, station.own_link))
        if is_quitting:  # it still calls at the new table, to leave its join there
            await runner.send(Typed("/quit"))
        runner.links.add(station.addresses())
        runner.beside(keyboard.feed(runner))
        if station.lan:
            runner.beside(Keeper(station, station.lan, runner).run())
        ending = await runner.run()
        is_quitting = runner.departure.is_quitting
        match ending:
            case MoveOn(code=code):
                role = replace(role, returning=True)
            case TurnedAway(message=message, already_there=True):
                raise AlreadyThere(message)
            case TurnedAway(message=message) if settings.watch_if_full:
                view.tell(f"{message}, so you are watching it; /quit leaves.")
                role = replace(role, part="spectator", bot=False)
            case TurnedAway(message=message):
                raise Unreached(f"{message}; you can still `scoretaker watch {invite}`.")
            case None:
                return


def _patience(station: Station, role: Role) -> float:
    if role.returning and not role.passing and not role.sole_signer:
        return _ON_RESUMING
    return _ON_THE_LAN if station.lan else FIRST_CONTACT
