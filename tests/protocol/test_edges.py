"""Each of the protocol's limits, on it and one past it."""

import tracemalloc

import msgpack
import pytest

from eventstore.logfile import LogError, parse_log
from protocol.bodies import Malformed, decode_body
from protocol.events import decode_event
from protocol.frames import events_frames, seal, unseal, values_in
from tests.second.wire import Author, Channel, code_of, read_body, write_log

ANN = Author(bytes(32), table=bytes(32))
CHANNEL = Channel(code_of(bytes(32)))
OPEN = {"table": None, "game": "g", "rules": 1, "options": {}, "seats": [2, 2], "nonce": bytes(16)}


def body(kind="resign", **more):
    return msgpack.packb(ANN.fields(kind) | more)


def padded(size, pack=body):
    """A map of exactly this many bytes."""
    guess = size - 200
    return pack(padding=bytes(guess + size - len(pack(padding=bytes(guess)))))


def nested(depth, wrap):
    """A body with this many levels, counting itself."""
    value = 0
    for _ in range(depth - 1):
        value = wrap(value)
    return body(unknown=value)


def join(name):
    return body("join", name=name, commit=None)


def say(text):
    return body("say", text=text)


EDGES = {
    "size": (padded(4096), padded(4097)),
    "nested arrays": (nested(8, lambda v: [v]), nested(9, lambda v: [v])),
    "nested maps": (nested(8, lambda v: {"k": v}), nested(9, lambda v: {"k": v})),
    "empty array at the bottom": (nested(7, lambda v: [v or []]), nested(8, lambda v: [v or []])),
    "shortest name": (join("A"), join("")),
    "longest name": (join("A" * 32), join("A" * 33)),
    "name in characters, not bytes": (join("😀" * 32), join("😀" * 33)),
    "hash in a name": (say("#1"), join("Ann#1")),
    "shortest talk": (say(" "), say("")),
    "longest talk": (say("😀" * 500), say("a" * 501)),
    "line end after talk": (say("hi\u2028"), say("hi\n")),
    "last seq": (body(seq=9999), body(seq=10_000)),
    "first seq": (body(seq=0), body(seq=-1)),
    "false is not 0": (body(seq=0), body(seq=False)),
    "1.0 is not 1": (body(v=1), body(v=1.0)),
    "version": (body(v=1), body(v=2)),
    "shortest clock": (body("open", **OPEN, clock=1), body("open", **OPEN, clock=0)),
    "nil is not absent": (body("open", **OPEN, clock=None), body("open", **OPEN)),
    "table only outside an open": (body(), body(table=None)),
    "length of an id": (body(prev=bytes(32)), body(prev=bytes(33))),
    "text is not bin": (body(prev=b"a" * 32), body(prev="a" * 32)),
    "bin is not text": (say("hi"), say(b"hi")),
    "nothing after it": (body(), body() + b"\xc0"),
    "string keys at any depth": (body(unknown={"1": 1}), body(unknown={1: 1})),
    "bin keys": (body(unknown={"k": 1}), body(unknown={b"k": 1})),
    "repeated key at any depth": (
        body(unknown={"k1": 1, "k2": 1}),
        body(unknown={"k1": 1, "k2": 1}).replace(b"k2", b"k1"),
    ),
}


@pytest.mark.parametrize("edge", EDGES)
def test_a_body_on_a_limit_is_read_and_one_past_it_is_malformed(edge):
    on, past = EDGES[edge]
    assert decode_body(on).author == read_body(on)["author"] == ANN.public
    assert read_body(past) is None
    with pytest.raises(Malformed):
        decode_body(past)


@pytest.mark.parametrize("make", [join, say])
def test_only_control_characters_are_refused(make):
    refused = set()
    for point in [*range(0x100), 0x200B, 0x202E, 0xFEFF, 0xFFFF, 0x10FFFF]:
        try:
            decode_body(make(f"a{chr(point)}b"))
        except Malformed:
            refused.add(point)
    assert refused - {ord("#")} == {*range(0x20), *range(0x7F, 0xA0)}


def test_a_payload_may_be_256_kib():
    def payload(**more):
        return CHANNEL.seal({"t": "have", "feeds": [], **more})

    on, past = padded(256 * 1024, payload), padded(256 * 1024 + 1, payload)
    assert (len(on), len(past)) == (262_144, 262_145)
    assert unseal(CHANNEL.key, on)["t"] == "have"
    assert unseal(CHANNEL.key, past) is None


@pytest.mark.parametrize("raw", [body(), padded(256), padded(4096)], ids=len)
def test_a_long_batch_is_split_into_payloads_that_fit(raw):
    events = [decode_event(*ANN.sign(raw))] * (600_000 // len(raw))
    payloads = [seal(CHANNEL.key, bytes(24), frame) for frame in events_frames(events)]
    assert 250_000 < max(map(len, payloads)) <= 256 * 1024
    read = [value for payload in payloads for value in values_in(unseal(CHANNEL.key, payload))]
    assert read == [event.pair for event in events]


def test_a_log_may_be_64_mib():
    event = ANN.sign(body())
    log = write_log([event]).ljust(64 * 1024 * 1024, b"\xc0")
    assert next(parse_log(log, "large.stlog")) == tuple(event)
    with pytest.raises(LogError, match="64 MiB"):
        parse_log(log + b"\xc0", "large.stlog")


def test_a_log_holds_the_largest_event_in_the_widest_encodings():
    raw, signature = ANN.sign(padded(4096))
    wide = b"\xdd\0\0\0\2" + b"".join(b"\xc6" + len(b).to_bytes(4) + b for b in (raw, signature))
    assert list(parse_log(write_log([]) + wide, "wide.stlog")) == [(raw, signature)]


def test_array_headers_with_nothing_behind_them_cost_no_memory():
    hollow_body = (b"\xdc\x0f\xff" * 1000).ljust(4096, b"\0")
    hollow_frame = CHANNEL.encrypt((b"\xdd\0\3\xf0\0" * 200).ljust(260_000, b"\0"))
    tracemalloc.start()
    try:
        with pytest.raises(Malformed):
            decode_body(hollow_body)
        assert unseal(CHANNEL.key, hollow_frame) is None
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * 1024 * 1024


def test_a_frame_keeps_no_keys_that_could_be_chosen_to_hash_alike():
    payload = CHANNEL.seal({"t": "have", (-1, -2): 0, (-2, -1): 0, "feeds": []})
    assert unseal(CHANNEL.key, payload) == {"t": "have", "feeds": ()}
