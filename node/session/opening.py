"""Opening a table, and asking for a place at one."""

from collections.abc import Callable
from typing import NamedTuple

from eventstore.restores import clear_doubt
from eventstore.store import Store
from node.messages import Now
from node.session.role import Role
from protocol.bodies import Malformed
from protocol.events import sign_event
from protocol.games.contract import Game, Options
from protocol.invite import Code
from protocol.table import NoTable, Table
from protocol.table.draw import commitment

Entropy = Callable[[int], bytes]  # such as os.urandom


class Terms(NamedTuple):
    game: Game
    options: Options
    seats: tuple[int, int]
    clock: int | None = None


def open_table(store: Store, host: Role, terms: Terms, entropy: Entropy, now: Now) -> Code:
    """Sign and store a new table with its host's join. Raises NoTable for forbidden terms."""
    try:
        opening = sign_event(
            host.signer,
            None,
            None,
            now.unix_ms,
            "open",
            game=terms.game.name,
            rules=terms.game.rules,
            options=dict(terms.options),
            seats=terms.seats,
            clock=terms.clock,
            nonce=entropy(16),
        )
    except Malformed as flaw:
        raise NoTable(f"These terms do not fit in a table ({flaw}); change them.") from None
    table = Table(opening, {terms.game.name: terms.game}).id
    join = sign_event(host.signer, table, opening, now.unix_ms, "join", **join_fields(host, table))
    with store.transaction():
        store.add_own(opening)
        store.add_own(join)
        clear_doubt(store, table, host.author)
    return Code.of(table)


def join_fields(role: Role, table: bytes) -> dict[str, object]:
    commit = commitment(table, role.author, role.signer.secret_for(table))
    return {"name": role.name, "commit": commit if role.part == "player" else None}
