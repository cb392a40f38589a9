"""The commands that run a node: play, host, join, watch, resume, and the menu."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from node.cli import flags
from node.errors import WrongCall

if TYPE_CHECKING:
    from node.plans import Plan, Settings

_Invite = Annotated[
    list[str] | None, Argument(metavar="[INVITE]", help="Default: pick a table on the LAN.")
]
_Clock = Annotated[int | None, Option("--clock", metavar="SECONDS", help="The time for a turn.")]
_TakeScores = Annotated[bool, Option("--take-scores", help="Keep the score, and sign it.")]


def play(
    game: flags.GameName,
    against: Annotated[
        str, Option("--against", metavar="LEVEL", help="random, easy, hard or human.")
    ] = "easy",
    seats: Annotated[int | None, Option("--seats", metavar="N", help="How many play.")] = None,
    clock: _Clock = None,
    options: flags.GameOptions = None,
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    bot: flags.BotLevel = None,
    think: flags.Think = 1.0,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Play against bots, or with others at one keyboard.

    \b
    Examples:
      scoretaker play territory-control --against hard -o deck=b
      scoretaker play coloured-space --seats 4
      scoretaker play tc --against human
    """
    from node.games.registry import GAMES
    from node.plans import Play, Settings

    seats = GAMES.find(game).game.seats[0] if seats is None else seats
    plan = Play(game, flags.typed_options(options), against.lower(), seats, clock)
    _attend(plan, Settings(home, name, bot=bot, think=think), plain, json)


def host(
    game: flags.GameName,
    seats: Annotated[
        str | None, Option("--seats", metavar="N|MIN-MAX", help="Default: all the game allows.")
    ] = None,
    clock: _Clock = None,
    options: flags.GameOptions = None,
    take_scores: _TakeScores = False,
    private: Annotated[bool, Option("--private", help="Do not announce it on the LAN.")] = False,
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    brokers: flags.Brokers = None,
    ca: flags.Authority = None,
    listen: flags.Listen = None,
    bot: flags.BotLevel = None,
    think: flags.Think = 1.0,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Open a table, print its invite, and take a seat.

    It starts when it is full, or when you type /start.

    \b
    Examples:
      scoretaker host territory-control --name Ann
      scoretaker host coloured-space --seats 3-6 --clock 30
      scoretaker host tc --broker public
    """
    from node.plans import Host, Settings

    plan = Host(game, flags.typed_options(options), _seats(seats), clock, take_scores, private)
    _attend(plan, Settings(home, name, tuple(brokers or ()), ca, listen, bot, think), plain, json)


def join(
    invite: _Invite = None,
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    brokers: flags.Brokers = None,
    ca: flags.Authority = None,
    listen: flags.Listen = None,
    bot: flags.BotLevel = None,
    think: flags.Think = 1.0,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Take a seat at someone's table.

    \b
    Examples:
      scoretaker join
      scoretaker join TMMD3-W6MZF-TMVV5-Y4D8P@192.168.1.20:40123 --name Bo
    """
    from node.plans import Join, Settings

    settings = Settings(home, name, tuple(brokers or ()), ca, listen, bot, think)
    _attend(Join(" ".join(invite or ())), settings, plain, json)


def watch(
    invite: _Invite = None,
    take_scores: _TakeScores = False,
    follow: Annotated[bool, Option("--follow", help="Go on to each rematch.")] = False,
    web: Annotated[
        str | None, Option("--web", metavar="HOST:PORT", help="Also serve a live page.")
    ] = None,
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    brokers: flags.Brokers = None,
    ca: flags.Authority = None,
    listen: flags.Listen = None,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Watch a table, from any point in its game.

    \b
    Examples:
      scoretaker watch --take-scores
      scoretaker watch TMMD3-W6MZF-TMVV5-Y4D8P --follow --web 0.0.0.0:8080
    """
    from node.plans import Settings, Watch

    settings = Settings(home, name, tuple(brokers or ()), ca, listen)
    _attend(Watch(" ".join(invite or ()), take_scores, follow), settings, plain, json, web)


def resume(
    table: Annotated[
        str | None, Argument(metavar="[TABLE]", help="Default: the latest unfinished one.")
    ] = None,
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    brokers: flags.Brokers = None,
    ca: flags.Authority = None,
    listen: flags.Listen = None,
    bot: flags.BotLevel = None,
    think: flags.Think = 1.0,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Go on with a stored table.

    \b
    Examples:
      scoretaker resume
      scoretaker resume TMMD3 --name Bo
    """
    from node.plans import Resume, Settings

    settings = Settings(home, name, tuple(brokers or ()), ca, listen, bot, think)
    _attend(Resume(table), settings, plain, json)


def menu() -> None:
    import os
    from pathlib import Path

    from node.plans import Settings

    home, brokers = os.environ.get("SCORETAKER_HOME"), os.environ.get("SCORETAKER_BROKER", "")
    _attend(None, Settings(Path(home) if home else None, brokers=tuple(brokers.split())))


def _attend(
    plan: "Plan | None",
    settings: "Settings",
    plain: bool = False,
    json: bool = False,
    web: str | None = None,
) -> None:
    from node.cli.fronts import Front, attend, run

    run(attend(plan, settings, Front(plain, json, web)))


def _seats(typed: str | None) -> tuple[int, int] | None:
    if typed is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", typed)
    if found is None:
        raise WrongCall("Write --seats as a number or a range, such as 4 or 3-6.")
    return int(found[1]), int(found[2] or found[1])


COMMANDS: dict[str, Callable[..., None]] = {
    "play": play,
    "host": host,
    "join": join,
    "watch": watch,
    "resume": resume,
}
