"""Two mends to paho's WebSocket."""

from typing import Any

_LONG_FRAME = 0xFFFF  # beyond this, a frame's length takes eight bytes


def keep_half_sent_packets(websocket: Any) -> None:
    """It says "0 bytes sent" to be offered a packet again, and paho then drops that packet."""
    send = websocket.send

    def send_or_block(data: bytes) -> int:
        if sent := int(send(data)):
            return sent
        raise BlockingIOError

    websocket.send = send_or_block


def forget_read_part(websocket: Any) -> None:
    """It keeps a frame whole, however long. Make that a shorter frame, of what is left to read."""
    read = websocket._payload_head
    if read > _LONG_FRAME:
        frame = websocket._readbuffer
        frame[2 : 10 + read] = (int.from_bytes(frame[2:10]) - read).to_bytes(8)
        websocket._payload_head = 0
