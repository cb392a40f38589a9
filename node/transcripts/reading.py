"""Scoring a whole transcript, which stops at its first fault."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from node.errors import FaultyInput, WrongCall
from node.games.kit import AnyKit
from node.text import tame
from node.transcripts.score import Score
from node.transcripts.scorer import Scorer
from node.transcripts.setup import Setup, setup_in
from protocol.games.contract import MoveError

MOST_BYTES = 1024 * 1024
MOST_LINES = 20_000  # comments and empty lines aside; the longest game needs under half


def scorer_for(lines: Sequence[str], kit: AnyKit, flags: Setup) -> Scorer:
    """A scorer at the first position, which knows who is going to play. Raises WrongCall."""
    if sum(line.lstrip()[:1] not in "#" for line in lines) > MOST_LINES:
        raise WrongCall(f"A transcript may have {MOST_LINES:,} lines; check that this is one.")
    setup = flags.over(setup_in(lines, kit))
    scorer = Scorer(kit, setup)
    if not setup.players:
        with suppress(MoveError):  # the reading proper meets it again, with its line number
            for line in lines:
                scorer.hear(line, read_outs=False)
                if None not in scorer.score.seats and scorer.score.step > len(scorer.score.seats):
                    break
        scorer.restart(scorer.score.seats)
    return scorer


def scores(lines: Sequence[str], scorer: Scorer, source: str) -> Iterator[Score]:
    """The first score, and one after each move. Raises FaultyInput."""
    yield scorer.score
    for number, line in enumerate(lines, 1):
        try:
            heard = scorer.hear(line)
        except MoveError as error:
            cause = error.naming(scorer.score.names)
            raise FaultyInput(tame(f"{source}, line {number}: {cause}.")) from None
        if heard in ("act", "undo"):
            yield scorer.score
