"""Telling a mistyped move from talk about a move."""

import re
from collections.abc import Sequence
from functools import lru_cache

from node.games.common.typed import folded

_LEAD_IN = re.compile(
    r"(?:(?:ok|okay|right|alright|well|then|so|and|now|fine|um|er|hmm|oh|ha|aha|yes|just|my move"
    r"|take that|i think|i guess|i have|i will|i|i've|ive|i'll|i'm|am|going to|gonna|let's|let me"
    r"|(?:go|goes|going)(?: with| for)?|plays?|played|playing|uses?|used|chooses?|do|try|put|puts"
    r"|places?|another|time for|it's|say)\b(?!')\W* (?=.*\w))*"
)
# With one of these after it, a move is being talked about, and not made.
_PROSE = re.compile(
    r"is|isn't|was|wasn't|are|were|has|had|does|did|would|could|should|will|can|might|always|never"
    r"|means?|takes|took|gives|gave|adds|removes|costs?|hurts?|wins|won|loses|lost|looks|seems"
    r"|next|later|soon|earlier"
)
_PERSONAL = {"i", "me", "my", "you", "your", "that", "it"}


@lru_cache(maxsize=4096)
def is_like(text: str, phrases: tuple[str, ...], closeness: float = 0.75) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(text, phrases, 1, closeness))


def without_lead_in(words: str) -> str:
    """What follows "OK, I'll" and its like."""
    found = _LEAD_IN.match(words)
    return words[found.end() :] if found else words


def is_afterthought(words: Sequence[str], whole: str) -> bool:
    """Whether the words that follow a move leave it a move, rather than make a sentence of it."""
    if not words:
        return True
    is_sentence = any(map(_PROSE.fullmatch, words))
    if re.search(rf"[,;.!(\[-] ?{re.escape(words[0])}", folded(whole)):  # set apart from the move
        return not is_sentence or not _PERSONAL.isdisjoint(words)
    return len(words) <= 4 and "?" not in whole and not is_sentence


def resembles_any(text: str, phrases: Sequence[str]) -> bool:
    """Whether text is close to one of the phrases, whatever its numbers."""
    shapes = {re.sub(r"[0-9]+", "0", folded(phrase)) for phrase in phrases}
    return is_like(re.sub(r"[0-9]+", "0", folded(text)), tuple(shapes))
