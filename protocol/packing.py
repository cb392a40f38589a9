"""Reading msgpack that anyone may have written."""

from collections.abc import Callable
from typing import Any

import msgpack

_TOO_SHORT_TO_HURT = 400  # bytes; a move, or a frame with one move, is shorter


def unpack(
    data: bytes, make_map: Callable[[list[tuple[Any, Any]]], object], *, use_list: bool = True
) -> Any:
    """The one value in `data`, or ValueError. `make_map` gets each map's keys and values."""
    try:
        if len(data) > _TOO_SHORT_TO_HURT:
            # msgpack makes room for all that an array's header promises, so a thousand nested
            # headers with nothing behind them are dear. Skipping finds that out for free.
            stream = msgpack.Unpacker(max_buffer_size=len(data))
            stream.feed(data)
            stream.skip()
        return msgpack.unpackb(
            data,
            object_pairs_hook=make_map,
            ext_hook=_opaque,
            use_list=use_list,
            strict_map_key=False,
        )
    except (TypeError, OverflowError, msgpack.UnpackException) as error:
        raise ValueError("not one msgpack value") from error


def _opaque(code: int, data: bytes) -> tuple[int, bytes]:
    """Any extension may stand under an unknown key; msgpack's own hook refuses negative codes."""
    return code, data
