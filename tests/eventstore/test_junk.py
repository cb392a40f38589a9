"""Logs that are too large, or are junk, get a short report."""

from random import Random

import msgpack
import pytest

from eventstore.logfile import log_bytes
from protocol.limits import LOG_BYTES
from tests.support.command import objects, run
from tests.support.tables import Tabletop


def filled(unit, room):
    return unit * (room // len(unit))


def random_bytes(room):
    return filled(Random(0).randbytes(1 << 20), room)


def tiny_values(room):
    return filled(b"\x01", room)


def huge_array(room):
    return b"\xdd" + (room - 5).to_bytes(4) + filled(b"\x90", room - 5)


def bad_signatures(room):
    return filled(msgpack.packb([Tabletop().join("Bo").raw, bytes(64)]), room)


def foreign_events(room):
    return filled(b"".join(msgpack.packb(e.pair) for e in Tabletop(seed=1).start().events), room)


@pytest.mark.parametrize(
    ("junk", "kind"),
    [
        (random_bytes, "malformed"),
        (tiny_values, "malformed"),
        (huge_array, "malformed"),
        (bad_signatures, "bad-signature"),
        (foreign_events, "foreign"),
    ],
)
def test_64_mib_of_junk_after_a_game_is_one_fault(junk, kind, tmp_path):
    game = log_bytes(Tabletop().start().move("stack").events)
    path = tmp_path / "junk.stlog"
    path.write_bytes(game + junk(LOG_BYTES - len(game)))
    done = run("audit", path, "--json")
    path.unlink()
    [state] = objects(done)
    assert (done.returncode, state["step"]) == (1, 1)
    assert [fault["kind"] for fault in state["faults"]] == [kind]
    assert len(done.stdout + done.stderr) < 1500
    if junk in (tiny_values, bad_signatures, foreign_events):
        assert "was read only to value" in state["faults"][0]["detail"]


def test_a_log_past_the_limit_is_refused_in_one_sentence(tmp_path):
    path = Tabletop().write(tmp_path / "large.stlog")
    with path.open("r+b") as file:
        file.truncate(LOG_BYTES + 1)
    done = run("audit", path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert "larger than the 64 MiB" in done.stderr
