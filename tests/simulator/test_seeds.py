"""The simulator itself: it passes the product, repeats itself, and catches planted bugs."""

import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from eventstore.store import Store
from node.session.caution import Caution
from node.session.exchange import Exchange
from node.session.log import Log
from protocol.table.feeds import Feeds
from tests.simulator.disk import FailingStore
from tests.simulator.seeds import run_seed


@pytest.mark.parametrize("seed", range(30))
def test_a_seed(seed):
    outcome = run_seed(seed)
    assert not outcome.failure, outcome.report()


def test_the_command_replays_a_seed_byte_for_byte():
    outcome = run_seed(3)
    replay = subprocess.run(
        [sys.executable, "-m", "tests.simulator", "--seeds", "1", "--from", "3", "--diary"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert replay.stdout.startswith(
        "\n".join([*outcome.diary, f"Fingerprint {outcome.fingerprint}"])
    )


def publish_before_storing(monkeypatch):
    """An own event goes out, and only then is it written."""
    send, add_own, sign = Exchange.send, FailingStore.add_own, Log.sign

    def sign_without_storing(log, *arguments, **fields):
        with patch.object(FailingStore, "add_own"):
            return sign(log, *arguments, **fields)

    def send_then_store(exchange, event, now):
        send(exchange, event, now)
        add_own(exchange._log.store, event)

    monkeypatch.setattr(Log, "sign", sign_without_storing)
    monkeypatch.setattr(Exchange, "send", send_then_store)


def sign_without_listening(monkeypatch):
    monkeypatch.setattr(Caution, "may_sign", lambda caution, now: True)


def answer_without_the_oldest_event(monkeypatch):
    left_out = Feeds._left_out
    monkeypatch.setattr(Feeds, "_left_out", lambda *arguments: left_out(*arguments)[1:])


def let_two_processes_sign(monkeypatch):
    monkeypatch.setattr(Store, "add_own", lambda store, event, despite=(): store.add([event]))


@pytest.mark.parametrize(
    ("plant", "trouble", "complaint"),
    [
        (publish_before_storing, "crash", "that is not on disk"),
        (sign_without_listening, "restore", "forked after a restore"),
        (answer_without_the_oldest_event, "bad_weather", "hold different events"),
        (let_two_processes_sign, "second_process", "forked, and had lost nothing"),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, trouble, complaint):
    """Keeping to one kind of trouble only saves time."""
    with monkeypatch.context() as planted:
        plant(planted)
        outcomes = (run_seed(seed, only=(trouble,)) for seed in range(200))
        caught = next(outcome for outcome in outcomes if complaint in (outcome.failure or ""))
    assert caught.report().endswith(f"--from {caught.seed} --diary --only {trouble}")
    assert run_seed(caught.seed, only=(trouble,)).failure is None
