"""What a node still waits for before it leaves a table."""

import math

from node.session.place import Place

_FOR_LAST_EVENTS = 4.0  # seconds, once the game is over
_FOR_A_DEAD_LINK = 10.0  # to show and to heal, if this node ended the game and nobody else knows


def is_expecting(place: Place) -> bool:
    """Whether someone who is online is about to answer, so that to leave now would be rash."""
    state, exchange = place.state, place.exchange
    if place.rematch.go_at < math.inf:
        return True
    online = {person for person in exchange.people if exchange.peers.presence(person) == "online"}
    is_full = len(state.seating.applicants) >= state.terms.seats[1]
    awaited = {state.terms.author} if state.phase == "lobby" and is_full else set()
    awaited.update(state.seating.unrevealed)
    return bool(awaited & online) or any(map(exchange.lacks_my_last, online))


def is_settled(place: Place, over_for: float, listening: bool) -> bool:
    """Whether nothing is left to wait for, in a game that has been over for so many seconds."""
    if place.rematch.go_at < math.inf:
        return False
    if listening:
        return over_for > 2 * _FOR_LAST_EVENTS
    patience = _FOR_A_DEAD_LINK if is_untold(place) else _FOR_LAST_EVENTS
    return over_for > patience or _all_have_everything(place)


def is_untold(place: Place) -> bool:
    """Whether this node has ended the game, and no seat or broker is known to have that."""
    me = place.role.author
    if not (place.seat and place.state.result and place.state.signed <= {me}):
        return False
    feed = reversed(place.table.feeds.of(me).reached())
    last = next((event for event in feed if event.body.kind not in ("sheet", "say")), None)
    if last is None or last.body.kind not in ("move", "resign"):
        return False
    return place.exchange.delivery(last) in ("saved", "sent")


def _all_have_everything(place: Place) -> bool:
    state, exchange = place.state, place.exchange
    seating, peers = state.seating, exchange.peers
    takers = [taker for taker in seating.score_takers if peers.presence(taker) != "gone"]
    if exchange.heartbeat.is_behind() or not state.signed.issuperset((*seating.seats, *takers)):
        return False
    if not place.role.takes_part:
        return True
    waiting = filter(exchange.lacks_my_last, (*seating.seats, *takers))
    return not exchange.owes_an_answer() and all(peers.presence(p) == "gone" for p in waiting)
