"""Known bytes: one key, one `open`, and all that follows from them."""

import json

import msgpack
import pytest

from protocol.bodies import decode_body
from protocol.events import decode_event, sign_event
from protocol.frames import events_frames, seal, unseal, values_in
from protocol.invite import Code
from protocol.signing import Signer
from tests.second import wire as second
from tests.support.paths import SHARED, VECTORS, needs_shared

KNOWN = json.loads((VECTORS / "wire.json").read_text())
BYTES = {key: bytes.fromhex(text) for key, text in KNOWN.items() if key not in ("code", "topic")}
OPENING = BYTES["open_body"], BYTES["open_signature"]
PAYLOAD = BYTES["payload_with_zero_nonce"]


def test_the_key_signs_the_known_open():
    signer = Signer(BYTES["private_seed"])
    terms = {"game": "coloured-space", "rules": 1, "options": {}, "seats": [2, 2], "clock": None}
    event = sign_event(signer, None, None, 1_800_000_000_000, "open", **terms, nonce=bytes(16))
    assert (signer.author, event.pair, event.id) == (BYTES["author"], OPENING, BYTES["table"])
    assert event.is_authentic()


def test_the_table_gives_the_known_code_topic_and_key():
    code = Code.of(BYTES["table"])
    assert (str(code), code.topic, code.key) == (KNOWN["code"], KNOWN["topic"], BYTES["key"])
    assert Code.parse(KNOWN["code"]) == code


def test_the_known_payload_is_written_and_read():
    [frame] = events_frames([decode_event(*OPENING)])
    assert seal(BYTES["key"], bytes(24), frame) == PAYLOAD
    assert values_in(unseal(BYTES["key"], PAYLOAD)) == (OPENING,)


def test_a_payload_that_is_altered_or_cut_anywhere_is_no_frame():
    for place, byte in enumerate(PAYLOAD):
        altered = PAYLOAD[:place] + bytes([byte ^ 1]) + PAYLOAD[place + 1 :]
        assert unseal(BYTES["key"], altered) is None
        assert unseal(BYTES["key"], PAYLOAD[:place]) is None


def test_the_second_implementation_has_the_same_bytes():
    channel = second.Channel(second.code_of(BYTES["table"]))
    assert (channel.topic, channel.key) == (KNOWN["topic"], BYTES["key"])
    assert channel.unseal(PAYLOAD) == {"t": "events", "events": [list(OPENING)]}
    assert second.Author(BYTES["private_seed"]).sign(OPENING[0]) == list(OPENING)


def with_unknown_key(packed_map, encoding):
    """Adds one entry to a map of fewer than 15."""
    return bytes([packed_map[0] + 1]) + packed_map[1:] + msgpack.packb("unknown") + encoding


@needs_shared
def test_every_encoding_of_the_msgpack_test_suite_may_stand_under_an_unknown_key():
    suite = json.loads((SHARED / "vectors" / "msgpack-test-suite.json").read_text("utf-8"))
    encodings = [text for group in suite.values() for case in group for text in case["msgpack"]]
    assert len(encodings) > 200
    channel, have = second.Channel(KNOWN["code"]), msgpack.packb({"t": "have", "feeds": []})
    for text in encodings:
        encoding = bytes.fromhex(text.replace("-", ""))
        assert decode_body(with_unknown_key(OPENING[0], encoding)) == decode_body(OPENING[0]), text
        payload = channel.encrypt(with_unknown_key(have, encoding))
        assert unseal(channel.key, payload)["feeds"] == (), text


@pytest.mark.parametrize("code", [0, 127, 0x80, 0xFE])
def test_any_extension_may_stand_under_an_unknown_key(code):
    body = with_unknown_key(OPENING[0], bytes([0xD4, code, 0]))
    assert decode_body(body) == decode_body(OPENING[0])
