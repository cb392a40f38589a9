"""Standings: wins, losses and ratings by key, as a pure function of a set of finished tables."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from protocol.table import State

# openskill starts a player at 25 ± 8.3. This scale shows that as 1500 ± 500.
_SCALE = 60


class Finish(NamedTuple):
    """How one person's game ended."""

    key: bytes
    name: str
    place: int  # lower is better, and equal places are a tie
    verdict: str  # "wins", "losses" or "draws"


class Played(NamedTuple):
    """All that standings need of a finished table. These sort in the order they are rated in."""

    opened: int
    table: bytes
    game: str
    finishes: tuple[Finish, ...]
    claimed: bool = False
    void: bool = False


@dataclass(frozen=True)
class Standing:
    key: bytes
    name: str  # with the start of the key added, if someone else has it too
    rating: int
    deviation: int  # how unsure the rating is
    wins: int = 0
    losses: int = 0
    draws: int = 0
    claimed: int = 0  # how many of these results rest on a time-out
    void: int = 0  # how many of the losses are tables that this key voided


def played(state: State) -> Played | None:
    """None until the game is over."""
    result, terms, names = state.result, state.terms, state.seating.names
    if result is None:
        return None
    if state.end is None:
        host = Finish(terms.author, names.get(terms.author, ""), 0, "losses")
        return Played(terms.at, state.table, terms.game, (host,), void=True)

    lasted = Counter(seat for step in state.end.line() for seat in step.position.seats_in)
    finishes = []
    for seat, key in enumerate(state.seating.seats, 1):
        verdict = "wins" if seat in result.winners else "losses"
        if not result.winners and seat in state.end.position.seats_in:
            verdict = "draws"
        place = 1 + state.step + 1 - lasted[seat] if verdict == "losses" else 0
        finishes.append(Finish(key, names[key], place, verdict))
    claimed = result.standing == "claimed"
    return Played(terms.at, state.table, terms.game, tuple(finishes), claimed)


def standings(games: Iterable[Played]) -> list[Standing]:
    """Everyone who has finished a game, the best first."""
    from openskill.models import PlackettLuce, PlackettLuceRating

    model = PlackettLuce()
    ratings: dict[bytes, PlackettLuceRating] = {}
    counts: dict[bytes, Counter[str]] = {}
    names: dict[bytes, str] = {}
    # Ratings depend on the order of games, so it comes from the logs, not from their arrival.
    for game in sorted(set(games)):
        teams = [[ratings.get(finish.key) or model.rating()] for finish in game.finishes]
        places = [float(finish.place) for finish in game.finishes]
        if game.void:  # a loss to a newcomer, or voiding would be a way to save a rating
            teams.append([model.rating()])
            places.append(-1.0)
        rated = model.rate(teams, ranks=places) if len(teams) > 1 else teams
        for finish, (rating,) in zip(game.finishes, rated, strict=False):
            ratings[finish.key] = rating
            names[finish.key] = finish.name or names.get(finish.key, "")
            count = counts.setdefault(finish.key, Counter())
            count.update({finish.verdict: 1, "claimed": int(game.claimed), "void": int(game.void)})

    rows = [
        Standing(
            key,
            name,
            round(ratings[key].mu * _SCALE),
            round(ratings[key].sigma * _SCALE),
            **counts[key],
        )
        for key, name in _told_apart(names).items()
    ]
    return sorted(rows, key=lambda row: (-row.rating, -row.wins, row.key))


def _told_apart(names: dict[bytes, str]) -> dict[bytes, str]:
    alike = Counter(name.casefold() for name in names.values())
    return {
        key: name if name and alike[name.casefold()] == 1 else f"{name}#{key[:4].hex()}"
        for key, name in names.items()
    }
