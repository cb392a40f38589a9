"""The effects that a session has yet to hand over, and the links that it can publish on."""

import math
from collections.abc import Callable, Iterable

from node.messages import Effect, Publish
from node.session.opening import Entropy
from protocol.frames import NONCE_BYTES, Frame, seal
from protocol.invite import Code


class Outbox:
    def __init__(self, code: Code, entropy: Entropy) -> None:
        self.topic = code.topic
        self.key = code.key
        self.entropy = entropy
        self.links: list[str] = []  # those that are up
        self.courier: Callable[[Effect], None] | None = None
        self._effects: list[Effect] = []

    def put(self, effect: Effect) -> None:
        self._effects.append(effect)

    def take(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects

    def hurry(self) -> None:
        """Hand over the effects so far, if someone will take them before the message is done."""
        if self.courier:
            for effect in self.take():
                self.courier(effect)

    def sealed(self, frame: Frame) -> bytes:
        return seal(self.key, self.entropy(NONCE_BYTES), frame)

    def publish(self, frame: Frame, links: Iterable[str] | None = None) -> None:
        """Send a frame to everyone, on all links unless some are named."""
        payload = self.sealed(frame)
        for link in self.links if links is None else links:
            self.put(Publish(link, f"{self.topic}/live", payload))

    def jitter(self, seconds: float) -> float:
        """Up to this long, at random. Few are early, so that even in a crowd one is well ahead."""
        return seconds * math.pow(int.from_bytes(self.entropy(2)) / 0xFFFF, 1 / 4)
