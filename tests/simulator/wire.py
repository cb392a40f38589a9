"""Reading and writing what goes over the simulated network."""

from functools import lru_cache

from protocol.events import decode_event
from protocol.frames import NONCE_BYTES, seal, unseal, values_in

frame_in = lru_cache(maxsize=4096)(unseal)
_event = lru_cache(maxsize=4096)(decode_event)


def events_in(key, payload):
    """The events in a payload that an honest node wrote."""
    return [_event(*pair) for pair in values_in(frame_in(key, payload) or {})]


def sealed(world, frame):
    return seal(world.code.key, world.chance.randbytes(NONCE_BYTES), frame)
