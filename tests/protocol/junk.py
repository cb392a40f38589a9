"""Strategies for what is nearly right, since plain noise never gets past a parser's first check."""

import os

import msgpack
from hypothesis import settings
from hypothesis import strategies as st

EDGES = [-(2**63), -1, 0, 1, 2, 9999, 10_000, 2**31, 2**63, 2**64 - 1]
ODD = [None, True, False, 1.0, float("nan"), "", "\x1b[2J", "[/b]", b"", bytes(8), bytes(32)]
ODD += [bytes(64), [], {}, [[]], {1: 1}, {(1,): 1}, msgpack.ExtType(1, b""), msgpack.Timestamp(0)]

values = st.recursive(
    st.sampled_from(EDGES + ODD) | st.text(max_size=8) | st.binary(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def examples(count):
    """FUZZ=100 in the environment tries a hundred times as many."""
    return settings(max_examples=count * int(os.environ.get("FUZZ", 1)))


@st.composite
def bent(draw, value):
    """The value, with one part of it replaced or left out."""
    if type(value) not in (dict, list) or not value or draw(st.integers(0, 15)) == 15:
        return draw(st.sampled_from(EDGES) | values if type(value) is int else values)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if type(copy) is dict else range(len(copy))))
    if draw(st.integers(0, 7)) == 7:
        del copy[key]
    else:
        copy[key] = draw(bent(copy[key]))
    return copy


@st.composite
def scratched(draw, data):
    """The bytes, with a few of them overwritten, put in or cut out."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]
    return data
