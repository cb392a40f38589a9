"""What a table costs its broker, and what it leaves there."""

from collections import Counter

import pytest

from tests.simulator.person import Person
from tests.simulator.scenes import events_sent_to, lobby, play, seated, until, watch_traffic
from tests.simulator.wire import events_in


def kept(world):
    pages = world.brokers[0].retained.values()
    return {event.id for page in pages for event in events_in(world.code.key, page)}


def log_of(person):
    return set(person.node.table.feeds.reached)


@pytest.mark.parametrize("seats", [2, 5, 16])
def test_an_idle_table_stays_under_two_messages_a_second(world, seats):
    people = seated(world, seats)
    Person(world, "Watcher", "spectator").come()
    world.time.run(10)
    sent = watch_traffic(world)
    world.time.run(30)
    assert 0 < len(sent()) / 30 < 2
    assert set(people[0].snapshot.presence.values()) == {"online"}


def test_nodes_that_wait_for_a_table_do_not_hurry_each_other(world):
    lobby(world).crash()
    for name in ("Ann", "Bo"):
        Person(world, name).come()
    world.time.run(10)
    sent = watch_traffic(world)
    world.time.run(10)
    assert 0 < len(sent()) / 10 < 2


@pytest.mark.parametrize("part", ["spectator", "score-taker"])
@pytest.mark.parametrize("broker_keeps_pages", [True, False])
def test_a_latecomer_costs_at_most_two_copies_of_the_log(world, part, broker_keeps_pages):
    people = seated(world, 4)
    play(world, people, 20)
    world.time.run(8)
    if not broker_keeps_pages:
        world.brokers[0].retained.clear()
    log = log_of(people[0])
    latecomer = Person(world, "Late", part).come()
    world.time.run(12)
    copies = Counter(event.id for event in events_sent_to(latecomer))
    assert {copies[id] for id in log} <= {1, 2}


@pytest.mark.parametrize("seats_stay", [True, False])
def test_a_hundred_spectators_do_not_stampede_to_answer(world, seats_stay):
    people = seated(world)
    play(world, people, 2)
    world.time.run(1)
    log = log_of(people[0])
    for number in range(100):
        Person(world, f"Watcher{number}", "spectator").come()
    world.time.run(1)
    if not seats_stay:
        for person in people:
            person.quit()
        world.time.run(0.1)
    world.brokers[0].retained.clear()
    world.latency = 0.02
    latecomer = Person(world, "Late", "spectator").come()
    world.time.run(5)
    assert log_of(latecomer) == log
    assert len(events_sent_to(latecomer)) <= 2 * len(log)


def test_pages_are_renewed_on_each_connect(world):
    ann, bo = seated(world)
    play(world, [ann, bo], 4)
    bo.quit()
    for saved in ({}, None):
        world.time.run(1)
        before = dict(world.brokers[0].retained)
        world.brokers[0].stop(keeping=before if saved is None else saved)
        world.brokers[0].start()
        world.time.run(1)
        assert kept(world) == log_of(ann)
        assert not set(before.values()) & set(world.brokers[0].retained.values())


def test_pages_are_cleared_only_once_every_seat_has_signed(world):
    ann, bo, cy = seated(world, 3)
    cy.quit()
    ann.type("/resign")
    bo.type("/resign")
    world.time.run(20)
    assert ann.state.result.standing == "proven"
    assert kept(world) == log_of(ann)
    cy.come()
    world.time.run(10)
    assert ann.state.result.standing == "agreed"
    assert not world.brokers[0].retained


@pytest.mark.parametrize("game", ["coloured-space", "territory-control"])
def test_people_who_are_never_online_together_join_draw_and_finish(world, game):
    host = lobby(world, game=game)
    world.time.run(1)
    host.quit()
    guest = Person(world, "Guest")
    for person in 30 * [guest, host]:
        world.time.run(3600)
        person.come(passing=True)
        until(world, lambda person=person: not person.node.session.is_listening, within=1)
        play(world, [person], 1)
        result = person.state.result
        person.quit()
        if result and result.standing == "agreed":
            break
    world.time.run(1)
    assert result.standing == "agreed"
    assert not world.brokers[0].retained
