"""Brokers and the links to them, with all the liberties that MQTT may take."""

from typing import NamedTuple

from node.messages import LinkDown, LinkUp, Received

NOTICED_WITHIN = 8.0  # seconds, for a link that has gone silent
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_LONGEST_DELAY = 4.0


class Weather(NamedTuple):
    """The chance of each mishap, for each message on each hop."""

    loss: float = 0.0
    repeats: float = 0.0
    delays: float = 0.0  # a delayed message is overtaken


class Broker:
    def __init__(self, name):
        self.name = name
        self.is_up = True
        self.retained = {}  # by topic
        self.connections = []

    def stop(self, keeping=()):
        """`keeping` is what it will have retained when it starts again."""
        self.is_up = False
        self.retained = dict(keeping)
        for connection in list(self.connections):
            connection.close(noticed_after=0.01)

    def start(self):
        self.is_up = True

    def take(self, topic, payload, retain):
        if retain and payload:
            self.retained[topic] = payload
        elif retain:
            self.retained.pop(topic, None)
        message = Received(self.name, topic, payload)
        for connection in self.connections:  # its sender too
            if topic.startswith(connection.link.process.code.topic):
                connection.send_down(message)


class Link:
    """One process's way to one broker. It connects again for as long as the process runs."""

    def __init__(self, world, process, broker):
        self.world, self.process, self.broker = world, process, broker
        self.connection = None
        self._pause = _FIRST_PAUSE
        world.time.after(world.latency, self._connect)

    def publish(self, topic, payload, retain=False):
        if self.connection:
            self.connection.send_up(topic, payload, retain)

    def lost(self):
        self.connection = None
        if self.process.is_running:
            self.process.handle(LinkDown(self.broker.name))
            self.world.time.after(self._pause, self._connect)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)

    def _connect(self):
        if not self.process.is_running:
            return
        if not self.broker.is_up or self.broker in self.process.person.cut_off_from:
            self.lost()
            return
        self._pause = _FIRST_PAUSE
        self.connection = connection = Connection(self)
        self.process.handle(LinkUp(self.broker.name))
        for topic, payload in self.broker.retained.items():
            if topic.startswith(self.process.code.topic):
                connection.send_down(Received(self.broker.name, topic, payload, retained=True))


class Connection:
    def __init__(self, link):
        self.link = link
        self._world = link.world
        self.is_open = True
        self.sound_since = self._world.time.now  # nothing has been lost or late since then
        link.broker.connections.append(self)

    def close(self, noticed_after):
        """Until it is noticed, the process goes on publishing into nothing."""
        if self.is_open:
            self.is_open = False
            self.link.broker.connections.remove(self)
            self._world.time.after(noticed_after, self.link.lost)

    def send_up(self, topic, payload, retain):
        if self.is_open:
            self._carry(self._reach_broker, topic, payload, retain)

    def send_down(self, message):
        self._carry(self._reach_process, message)

    def _reach_broker(self, topic, payload, retain):
        if self.link.broker.is_up:
            self.link.broker.take(topic, payload, retain)

    def _reach_process(self, message):
        if self.is_open:
            self.link.process.handle(message)

    def _carry(self, arrive, *message):
        world, delay = self._world, self._world.latency
        if any(weather := world.weather):
            chance = world.chance
            if chance.random() < weather.loss:
                self.sound_since = world.time.now
                return
            if chance.random() < weather.repeats:
                world.time.after(chance.uniform(delay, _LONGEST_DELAY), arrive, *message)
            if chance.random() < weather.delays:
                delay = chance.uniform(delay, _LONGEST_DELAY)
                self.sound_since = world.time.now
        world.time.after(delay, arrive, *message)
