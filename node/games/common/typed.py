"""What people type, without the differences that keyboards and word processors make."""

import unicodedata
from collections.abc import Sequence

LONGEST_MOVE = 200  # characters

STRAIGHT = str.maketrans(
    dict.fromkeys("‘’‚‛′`´ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)


def folded(text: str) -> str:
    """In lower case, with straight quotes, plain dashes and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(STRAIGHT))
    return " ".join(text.replace("`", "'").casefold().split())


def seats_called(typed: str, names: Sequence[str]) -> list[int]:
    """The seats with this very name. Punctuation after it counts only if a name has it too."""
    typed, known = folded(typed), [folded(name) for name in names]
    for wanted in (typed, typed.rstrip(".!"), typed.strip(" .,!\"'()[]")):
        if seats := [seat for seat, name in enumerate(known, 1) if wanted and name == wanted]:
            return seats
    return []


def seats_starting(typed: str, names: Sequence[str]) -> list[int]:
    """The seats whose names begin so, accents aside."""
    wanted = _unaccented(typed).strip(" .,!\"'()[]")
    known = [_unaccented(name) for name in names]
    if wanted and wanted in known:
        return [seat for seat, name in enumerate(known, 1) if name == wanted]
    return [seat for seat, name in enumerate(known, 1) if wanted and name.startswith(wanted)]


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", folded(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
