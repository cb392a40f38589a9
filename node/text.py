"""Other people's text, made fit to show."""

import re
from collections.abc import Sequence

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
