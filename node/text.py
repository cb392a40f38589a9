"""Other people's text, made fit to show."""

import re
from collections.abc import Sequence

from protocol.games.contract import MoveError

# Controls, line separators, lone surrogates, and the marks that reorder the text around them.
_UNRULY = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def tame(text: str) -> str:
    """Text that cannot steer a terminal or a line's direction. Put it in a rich `Text`."""
    return _UNRULY.sub("\ufffd", text)


def listed(words: Sequence[str], joint: str = "and") -> str:
    """Ann, Bo and Cy."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"


def refusal(error: MoveError, names: Sequence[str]) -> str:
    """A refused move as a sentence. A name, or a square such as d4, keeps its small letter."""
    clause, first = error.naming(names), str(error).partition(" ")[0]
    opening = clause[:1].upper() if first.isalpha() and first != "seat" else clause[:1]
    return opening + clause[1:] + ("" if clause.endswith((".", "?", "!")) else ".")
