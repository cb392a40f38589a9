"""Faults: what someone did wrong, and the events that prove it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from protocol.games.contract import MoveError
from protocol.table.feeds import Feed
from protocol.table.line import Line, Plays, Step

_QUOTED_CHARACTERS = 80


class Fault(NamedTuple):
    kind: str
    author: bytes | None  # None for what anyone could have made
    detail: str  # goes on from the author's name: "signed two starts"
    proof: tuple[bytes, ...] = ()  # event ids
    step: int | None = None  # the position on the line that it was for


def once_each(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    """The earliest fault of each kind and author, whatever order they were found in."""
    earliest: dict[tuple[str, bytes | None], Fault] = {}
    for fault in sorted(faults, key=lambda f: (f.step or 0, f.kind, f.proof)):
        earliest.setdefault((fault.kind, fault.author), fault)
    return tuple(earliest.values())


def in_feed(author: bytes, feed: Feed, line: Line | None) -> Iterator[Fault]:
    if feed.forked_at is not None:
        both = sorted(feed.places[feed.forked_at], key=lambda event: event.id)[:2]
        heads = [getattr(event.body, "after", None) for event in both]
        steps = [line.steps[head].number for head in heads if line and head in line.steps]
        detail = f"signed two different events as number {feed.forked_at} of their feed"
        proof = tuple(event.id for event in both)
        yield Fault("fork", author, detail, proof, min(steps, default=None))
    if feed.waiting:
        seq, id = min((event.body.seq, event.id) for event in feed.waiting.values())
        detail = f"has an event, number {seq} of their feed, that follows none in this log"
        yield Fault("gap", author, detail, (id,))


def at_step(
    step: Step, line: Line, plays: Plays, seats: Sequence[bytes], names: Sequence[str]
) -> Iterator[Fault]:
    """The illegal moves and false sheets for one position on the line."""
    for move in plays.moves.get(step.head, ()):
        author = move.body.author
        if move.id not in line.steps and (
            flaw := _flaw_in_move(step, author, move.body.move, seats, names)
        ):
            detail = f"signed the move {_quoted(move.body.move)}, but {flaw}"
            yield Fault("illegal-move", author, detail, (move.id,), step.number)
    if sheets := plays.sheets.get(step.head):
        true_sheet = step.position.sheet()
        for sheet in sheets:
            if sheet.body.sheet != true_sheet:
                detail = f'signed the sheet {_quoted(sheet.body.sheet)}, but it was "{true_sheet}"'
                yield Fault("false-sheet", sheet.body.author, detail, (sheet.id,), step.number)


def _flaw_in_move(
    step: Step, author: bytes, move: str, seats: Sequence[bytes], names: Sequence[str]
) -> str | None:
    turn = step.position.turn
    if turn is None:
        return "the game was over"
    if seats[turn - 1] != author:
        return f"it was {names[turn - 1]}'s turn"
    try:
        step.position.play(move)
    except MoveError as error:
        return error.naming(names)
    return None


def _quoted(text: str) -> str:
    return f'"{text[:_QUOTED_CHARACTERS]}{"..." if len(text) > _QUOTED_CHARACTERS else ""}"'
