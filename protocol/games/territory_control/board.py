"""The 8×8 board. A square is 0 (a1), 1 (b1) … 63 (h8), and a set of squares is a bit for each."""

from collections.abc import Iterator

NAMES = tuple(file + row for row in "12345678" for file in "abcdefgh")
SQUARES = {name: square for square, name in enumerate(NAMES)}

EVERYWHERE = (1 << 64) - 1
HOME_ROWS = (0xFF, 0xFF << 56)
CENTRE = sum(1 << SQUARES[name] for name in ("d4", "d5", "e4", "e5"))
_FILE_A = 0x0101010101010101
_FILE_H = _FILE_A << 7


def beside(squares: int) -> int:
    """All that is up, down, left or right of one of `squares`."""
    sideways = (squares & ~_FILE_A) >> 1 | (squares & ~_FILE_H) << 1
    return (sideways | squares << 8 | squares >> 8) & EVERYWHERE


def each(squares: int) -> Iterator[int]:
    """The squares of a set, in the order a1, b1 … h8."""
    while squares:
        lowest = squares & -squares
        yield lowest.bit_length() - 1
        squares ^= lowest
