"""The lines that a person types at a table. A refusal is raised as a MoveError."""

from collections.abc import Callable
from contextlib import suppress

from node.messages import Now, Tell
from node.session.opening import Terms, open_table
from node.session.place import Place
from protocol import limits
from protocol.bodies import Malformed
from protocol.games.contract import AmbiguousMove, IllegalMove, MalformedMove

_LONGEST_LINE = 2000
_EVENTS_KEPT_FOR_PLAY = 1000  # talk must never use up a feed

_HELP = """\
/moves     list the legal moves
/hint      ask the hard bot
/rules     show the rulebook
/say TEXT  talk to the table
/start     as the host, begin with those who are in
/resign    give up
/claim     say that the player to move is out of time, or gone
/rematch   offer or accept another game
/quit      leave; `scoretaker resume` comes back"""


def split(line: str) -> tuple[str, str]:
    """A line's command, which is empty for a move, and the rest of it."""
    line = line.strip().lstrip("\ufeff")
    if not line.startswith("/"):
        return "", line
    command, *rest = line.split(maxsplit=1)
    return command.lower(), "".join(rest)


def obey(place: Place, line: str, now: Now) -> None:
    if len(line) > _LONGEST_LINE:
        raise MalformedMove("that line is too long to be a move or table talk")
    command, rest = split(line)
    if command not in _COMMANDS:
        raise MalformedMove(f"there is no command {command[:40]}; /help lists them")
    _COMMANDS[command](place, rest, now)


def may_sign_something(line: str) -> bool:
    return split(line)[0] in _COMMANDS.keys() - {"/help", "/trust"}


def _move(place: Place, text: str, now: Now) -> None:
    step, state = place.to_play, place.state
    if step is None:
        _check_seat(place)
        assert state.turn and state.position
        with suppress(IllegalMove, AmbiguousMove):  # text that is no move is malformed on any turn
            place.kit.parse(text, state.position, state.names)
        raise IllegalMove(f"it is seat {state.turn}'s turn")
    play(place, place.kit.parse(text, step.position, state.names), now)


def play(place: Place, move: str, now: Now) -> None:
    step = place.to_play
    assert step
    step.position.play(move)  # whatever a kit or a bot says, an illegal move is never signed
    place.sign(now, "move", after=step.head, move=move)


def _check_seat(place: Place) -> None:
    state = place.state
    if state.result:
        raise IllegalMove("the game is over")
    if state.position is None:
        raise IllegalMove("the game has not started yet")
    if place.seat is None:
        raise IllegalMove("you are watching, and have no seat at this table")
    if place.seat in state.quit or place.seat not in state.position.seats_in:
        raise IllegalMove("you are out of this game")


def _help(place: Place, rest: str, now: Now) -> None:
    place.outbox.put(Tell(f"{place.kit.how_to_move}\n{_HELP}"))


def _moves(place: Place, rest: str, now: Now) -> None:
    step = place.to_play
    if step is None:  # the other seat's moves would show its hand
        _check_seat(place)
        raise IllegalMove(f"it is seat {place.state.turn}'s turn")
    place.outbox.put(Tell(", ".join(step.position.legal())))


def _say(place: Place, text: str, now: Now) -> None:
    used = len(place.table.feeds.of(place.role.author).places)
    if used > limits.LAST_SEQ - _EVENTS_KEPT_FOR_PLAY:
        raise IllegalMove("you have said all that this table has room for")
    try:
        place.sign(now, "say", text=" ".join(text.split()))
    except Malformed:
        raise MalformedMove(
            f"table talk has 1 to {limits.TALK_CHARACTERS} characters, and no control characters"
        ) from None


def _start(place: Place, rest: str, now: Now) -> None:
    state = place.state
    if place.may_start:
        place.sign_start(now)
    elif state.phase != "lobby":
        raise IllegalMove("the game has started already")
    elif place.role.author != state.terms.author or not place.role.takes_part:
        raise IllegalMove("only the host can start the game")
    else:
        raise IllegalMove(f"this table needs {state.terms.seats[0]} players to start")


def _resign(place: Place, rest: str, now: Now) -> None:
    if place.late and place.state.result:
        place.sign_sheet(now)  # accepts the time-out
        return
    if not place.late:
        _check_seat(place)
    place.sign(now, "resign")


def _claim(place: Place, rest: str, now: Now) -> None:
    _check_seat(place)
    if refusal := place.claims.refusal(place.state):
        raise IllegalMove(refusal)
    place.sign(now, "claim", after=place.state.head)


def _rematch(place: Place, rest: str, now: Now) -> None:
    state, game = place.state, place.table.game
    if state.result is None:
        raise IllegalMove("a rematch comes after the game is over")
    if not place.rematch.offers(state):
        is_host = place.role.takes_part and place.role.author == state.terms.author
        if not state.names or not (place.seat or is_host):
            raise IllegalMove("only a player can offer a rematch")
        seats = (game.seats[0], len(state.names))
        terms = Terms(game, state.terms.options, seats, state.terms.clock)
        code = open_table(place.log.store, place.role, terms, place.outbox.entropy, now)
        place.sign(now, "rematch", code=str(code))
    place.rematch.accept(now.seconds)


def _trust(place: Place, rest: str, now: Now) -> None:
    place.exchange.caution.trust()


_COMMANDS: dict[str, Callable[[Place, str, Now], None]] = {
    "": _move,
    "/help": _help,
    "/moves": _moves,
    "/say": _say,
    "/start": _start,
    "/resign": _resign,
    "/claim": _claim,
    "/rematch": _rematch,
    "/trust": _trust,
}
