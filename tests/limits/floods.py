"""Floods from someone who holds the invite, each a list of payloads."""

from random import Random

import msgpack

from tests.second.peer import Listener
from tests.second.wire import Author, sha

BATCH = 50


class Pest(Listener):
    """Has a seat as `mal`, and any number of other keys."""

    def __init__(self, invite, table):
        super().__init__(*invite.split("@"))
        self._table = table
        self._chance = Random(0)
        self._sent = set()
        self.mal, self.guest = self._stranger(), self._stranger()

    def _stranger(self):
        return Author(self._chance.randbytes(32), self._table)

    def _batches(self, events):
        frames = (
            {"t": "events", "events": events[first : first + BATCH]}
            for first in range(0, len(events), BATCH)
        )
        return list(map(self.channel.seal, frames))

    def pour(self, payloads):
        """Returns once the broker has passed them all on."""
        for payload in payloads:
            self._sent.add(payload[:24])
            sent = self.publish(payload, qos=1)
        sent.wait_for_publish(60)
        assert sent.is_published()

    def say(self, *events):
        self.pour(self._batches(events))

    def frames_from_others(self, kind):
        live = [m.payload for m in list(self.heard) if m.topic.endswith("/live")]
        frames = [self.channel.unseal(p) for p in live if p[:24] not in self._sent]
        return [frame for frame in frames if frame.get("t") == kind]

    def junk(self, count):
        noise, encrypt, seal = self._chance.randbytes, self.channel.encrypt, self.channel.seal
        makers = [
            lambda: b"",
            lambda: noise(300),
            lambda: encrypt(noise(300)),
            lambda: encrypt(b"\xdc\x0f\xff" * 1500),
            lambda: seal([1, 2]),
            lambda: seal({"t": "from-a-later-version"}),
            lambda: seal({"t": "have", "feeds": "all"}),
            lambda: seal({"t": "events", "events": [[noise(99), noise(64)], None] * 20}),
            lambda: seal({"t": "events", "events": [Author(noise(32)).open()]}),
        ]
        return [makers[number % len(makers)]() for number in range(count)]

    def forgeries(self, count, victim):
        claims = (self.mal.fields("resign", author=victim, at=at) for at in range(count))
        return self._batches([self.mal.sign(msgpack.packb(fields)) for fields in claims])

    def haves(self, count):
        """From ever new newcomers, half of whom list an event that does not exist."""
        noise = self._chance.randbytes
        feeds = ([[noise(32), 0, noise(32)]] * (number % 2) for number in range(count))
        return [
            self.channel.seal(
                {"t": "have", "feeds": each, "greeting": [noise(8), 1, [], True, False, False]}
            )
            for each in feeds
        ]

    def joins(self, count):
        return self._batches([self._stranger().join("Eve") for _ in range(count)])

    def talk(self, count, author):
        return self._batches([author.write("say", text="la" * 250) for _ in range(count)])

    def forks(self, count, author):
        twins = (author.fields("say", text="no", at=at, seq=0, prev=None) for at in range(count))
        return self._batches([author.sign(msgpack.packb(fields)) for fields in twins])

    def gaps(self, count, author):
        strays = (author.fields("resign", seq=9, prev=sha(b"%d" % n)) for n in range(count))
        return self._batches([author.sign(msgpack.packb(fields)) for fields in strays])
