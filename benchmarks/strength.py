"""How `hard` fares at Territory Control: python -m benchmarks.strength --help

Thinking is measured in CPU time, so other work on the machine favours neither side.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from random import Random

from node.bots.budget import Budget
from node.games.registry import GAMES as INSTALLED
from node.games.territory_control.bots import appraise
from node.games.territory_control.bots_judge import judge
from node.games.territory_control.bots_model import after, board_of, plays_on
from protocol.games.territory_control.position import TerritoryPosition

Player = Callable[[TerritoryPosition, Random, Budget], str]
Row = tuple[str, str, str, bool]  # what, measured, target, met

GAMES, THINK = 200, 0.05
QUICK_GAMES, QUICK_THINK = 12, 0.03


def hard(position: TerritoryPosition, chance: Random, budget: Budget) -> str:
    return appraise(position, chance, budget).move


def by_pieces(position: TerritoryPosition, chance: Random, budget: Budget) -> str:
    """Tries every move, and takes a win or else the greatest lead in pieces."""
    seat = position.turn or 0

    def merit(move: str) -> tuple[bool, int, float]:
        played = position.play(move)
        mine, theirs = (played.sides[s - 1].pieces.bit_count() for s in (seat, 3 - seat))
        wins = bool(played.outcome and seat in played.outcome.winners)
        return wins, mine - theirs, chance.random()

    return max(position.legal(), key=merit)


def by_judgement(position: TerritoryPosition, chance: Random, budget: Budget) -> str:
    """Tries every move, and judges each as `hard` does: all that it lacks is the search."""
    board = board_of(position)
    plays = plays_on(board)
    chance.shuffle(plays)
    return min(plays, key=lambda play: judge(after(board, play), position.territory_each)).move


def at_random(position: TerritoryPosition, chance: Random, budget: Budget) -> str:
    return chance.choice(position.legal())


def match(rival: Player, games: int, think: float) -> Counter[tuple[str, str]]:
    """`hard`'s results by deck. Seats swap every game, and decks every second game."""
    kit = INSTALLED.find("territory-control")
    results: Counter[tuple[str, str]] = Counter()
    for game in range(games):
        chance, seat, deck = Random(game), 1 + game % 2, "ab"[game // 2 % 2]
        position = kit.game.start(kit.options({"deck": deck}), 2, chance.randbytes(32))
        while position.outcome is None:
            player = hard if position.turn == seat else rival
            position = position.play(player(position, chance, Budget(think, time.process_time)))
        winners = position.outcome.winners
        results[deck, "won" if seat in winners else "lost" if winners else "drawn"] += 1
    return results


def rows(quick: bool) -> Iterator[Row]:
    return _rows(QUICK_GAMES, QUICK_THINK) if quick else _rows(GAMES, THINK)


def _rows(games: int, think: float) -> Iterator[Row]:
    rivals: list[tuple[str, Player | None, int]] = [
        ("OpenSpiel's MCTS", _openspiel(), 85),
        ("a one-move search by pieces", by_pieces, 85),
        ("random", at_random, 99),
        ("a one-move search by its own judgement", by_judgement, 85),
    ]
    for name, rival, percent in rivals:
        what = f"hard against {name}, {think:g} s a move"
        target = f"wins >= {percent}%"
        if rival is None:
            yield what, "skipped: open_spiel is not installed", target, True
            continue
        results = match(rival, games, think)
        won = results["a", "won"] + results["b", "won"]
        decks = ", ".join(
            f"deck {deck} " + "-".join(str(results[deck, end]) for end in ("won", "lost", "drawn"))
            for deck in "ab"
        )
        measured = f"wins {won / games:.1%} of {games} ({decks})"
        yield what, measured, target, 100 * won >= percent * games


def _openspiel() -> Player | None:
    if find_spec("open_spiel") is None:
        return None
    from benchmarks.openspiel import mcts_move

    return mcts_move


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.strength", description=__doc__)
    parser.add_argument("--games", type=int, metavar="N", help=f"for each rival; default {GAMES}")
    parser.add_argument("--think", type=float, metavar="S", help=f"a move; default {THINK}")
    parser.add_argument("--quick", action="store_true", help="a few short games")
    asked = parser.parse_args()
    if any(number is not None and not number > 0 for number in (asked.games, asked.think)):
        parser.error("--games and --think must be above 0")
    games, think = (QUICK_GAMES, QUICK_THINK) if asked.quick else (GAMES, THINK)
    all_met = True
    for what, measured, target, met in _rows(asked.games or games, asked.think or think):
        print(f"{what}: {measured}; target: {target}{'' if met else '; MISSED'}", flush=True)
        all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
