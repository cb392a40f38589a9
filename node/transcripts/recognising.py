"""Telling which lines of a transcript are moves, or were meant as moves, and whose."""

import re

from node.games.common.likeness import is_like, resembles_any
from node.games.common.typed import folded
from node.games.kit import AnyKit
from node.transcripts.lines import (
    LONGEST_LINE,
    Saying,
    reason_for_leaving,
    sayings,
)
from node.transcripts.score import Score
from protocol.games.contract import MalformedMove, MoveError

_NO_PART_OF_A_NAME = re.compile(
    r"is|was|are|say|says|said|to|you|this|that|example|moves?|with|by|like|follows|then|were"
    r"|have|could|should|would"
)


def saying_in(line: str, score: Score, kit: AnyKit) -> Saying | None:
    """The reading of a line that is a move, or else one that was meant as a move."""
    position, names = score.position, score.names
    readings = sayings(line, score.seats) if len(line) <= LONGEST_LINE else ()
    malformed = []
    for saying in readings:
        if not saying.words or _is_narration(saying, score):
            continue
        if reason_for_leaving(saying.words):
            return saying
        try:
            kit.parse(saying.words, position, names)
        except MalformedMove:
            malformed.append(saying)
            continue
        except MoveError:
            # Once it is over, a game may refuse any text at all as illegal.
            if position.turn is None and _is_talk_after_the_end(saying.words, score, kit):
                continue
        return saying
    for saying in malformed:
        if kit.resembles_move(saying.words, position, names) and not _is_title(saying, score, kit):
            return saying
    return None


def _is_title(saying: Saying, score: Score, kit: AnyKit) -> bool:
    """Before the first move, "Snizzle and Whip night" is a title, and "stak" is a slip."""
    if saying.speaker or score.step or re.search(r"(?<![0-9])[0-9]{1,2}(?![0-9])", saying.words):
        return False
    legal = score.position.legal()
    phrases = [kit.phrase(move, score.position, score.names) for move in legal]
    return not resembles_any(saying.words, [*legal, *phrases])


def _is_talk_after_the_end(words: str, score: Score, kit: AnyKit) -> bool:
    last = score.before or score
    try:
        kit.parse(words, last.position, last.names)
    except MalformedMove:
        return not kit.resembles_move(words, last.position, last.names)
    except MoveError:
        pass
    return False


def _is_narration(saying: Saying, score: Score) -> bool:
    """As in "What she should have said: ...", where the label is nobody's name."""
    words = folded(saying.speaker or "").split()
    if len(words) < 3 or not any(map(_NO_PART_OF_A_NAME.fullmatch, words)):
        return False
    if ":" in str(saying.speaker):  # one player reports another's move
        return False
    return not is_like(" ".join(words), tuple(map(folded, score.names)))
