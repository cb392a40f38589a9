"""The `move` command."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument

from node.cli import flags
from node.errors import FaultyInput, Unreached, WrongCall


def move(
    table: Annotated[str, Argument(metavar="TABLE", help="A code, or the start of one.")],
    text: Annotated[list[str], Argument(metavar="TEXT", help="The move, as you would type it.")],
    home: flags.HomeFolder = None,
    name: flags.Name = None,
    brokers: flags.Brokers = None,
    ca: flags.Authority = None,
    listen: flags.Listen = None,
    plain: flags.Plain = False,
    json: flags.Json = False,
) -> None:
    """Catch up, make one move, say how far it got, and exit.

    \b
    Examples:
      scoretaker move TMMD3 "3 d1 right"
      scoretaker move TMMD3 "Corner the Greens 3"
    """
    from node.cli.fronts import line_view, run
    from node.live.post import post_move
    from node.plans import Settings
    from node.views.json_view import emit
    from node.views.words import DELIVERY

    line = " ".join(" ".join(text).split())
    if not line or line.startswith("/"):
        raise WrongCall("`move` takes a move; for anything else, use `scoretaker resume`.")
    settings = Settings(home, name, tuple(brokers or ()), ca, listen, linger=float("inf"))

    before, after, refusal = run(post_move(table, line, settings))
    line_view(json).show_once(after, since=None if refusal or json else before)
    if refusal:
        kind, message = refusal
        if json:
            emit({"type": "error", "kind": kind, "message": message})
        raise FaultyInput(message)
    delivery = after.delivery
    if delivery is None or delivery in ("saved", "sent"):
        raise Unreached(
            "Your move is saved, but no other node or lasting broker has it; "
            "`scoretaker resume` sends it."
        )
    if json:
        emit({"type": "delivery", "delivery": delivery, "message": DELIVERY[delivery]})
    else:
        print(DELIVERY[delivery])


COMMANDS: dict[str, Callable[..., None]] = {"move": move}
