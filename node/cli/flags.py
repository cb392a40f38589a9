"""The arguments and flags that several commands share."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from node.errors import WrongCall

GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="coloured-space (csg), territory-control (tc), another installed game, or a prefix.",
    ),
]
HomeFolder = Annotated[
    Path | None,
    Option("--home", metavar="DIR", envvar="SCORETAKER_HOME", help="Where keys and games live."),
]
Name = Annotated[
    str | None, Option("--name", metavar="NAME", help="Your name. Default: the last one used.")
]
Brokers = Annotated[
    list[str] | None,
    Option(
        "--broker",
        metavar="B",
        envvar="SCORETAKER_BROKER",
        help="host:port, mqtt[s]://..., ws[s]://... or public. Repeatable.",
    ),
]
Authority = Annotated[
    Path | None, Option("--ca", metavar="FILE", help="Trust this private TLS authority.")
]
Listen = Annotated[
    str | None,
    Option("--listen", metavar="HOST:PORT", help="Where the embedded broker listens."),
]
BotLevel = Annotated[
    str | None, Option("--bot", metavar="LEVEL", help="random, easy or hard plays this seat.")
]
Think = Annotated[
    float, Option("--think", metavar="SECONDS", min=0.001, help="A bot's time for a move.")
]
GameOptions = Annotated[
    list[str] | None,
    Option("-o", "--option", metavar="KEY=VALUE", help="A game option. Repeatable."),
]
Plain = Annotated[bool, Option("--plain", help="Lines in, lines out, no full screen.")]
Json = Annotated[bool, Option("--json", help="One JSON object a line.")]


def in_terminal() -> bool:
    """Whether a person is there, at a terminal that can show a full screen."""
    return sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def typed_options(pairs: list[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise WrongCall(f"Write an option as KEY=VALUE, such as -o deck=b, not as {pair!r}.")
        options[key.strip().lower()] = value.strip()
    return options
