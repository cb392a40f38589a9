"""Monte Carlo tree search for any number of seats, which proves what it can."""

from collections import defaultdict
from math import log, sqrt
from random import Random

from node.bots.appraisal import Appraisal, Shares, shares_at_end
from node.bots.budget import Budget
from protocol.games.contract import Position

_CURIOSITY = 0.8
_LONGEST_PLAYOUT = 1_000  # a game that can go round in circles counts as drawn from here
_MOST_PLAYOUTS = 100_000  # each adds a node, so this bounds the memory of a long think


class _Node:
    __slots__ = ("children", "position", "proven", "totals", "untried", "visits")

    def __init__(self, position: Position) -> None:
        self.position = position
        self.untried: list[str] | None = None
        self.children: dict[str, _Node] = {}
        self.visits = 0
        self.totals: Shares = defaultdict(float)
        self.proven = shares_at_end(position) if position.outcome else None

    def share(self, seat: int) -> float:
        if self.proven is not None:
            return self.proven.get(seat, 0.0)
        return self.totals[seat] / self.visits if self.visits else 0.0

    def best_move(self) -> str:
        seat = self.position.turn
        assert seat is not None
        open_moves = {move: c for move, c in self.children.items() if c.proven is None}
        settled = [move for move in self.children if move not in open_moves]
        finalists = settled
        if open_moves and self.proven is None:
            # The most visited, since a high share from few playouts is mostly luck.
            favourite = max(
                open_moves, key=lambda move: (open_moves[move].visits, open_moves[move].share(seat))
            )
            finalists = [favourite, *settled]
        return max(finalists, key=lambda move: self.children[move].share(seat))

    def step(self, chance: Random) -> "_Node":
        """A new child while there is a move untried, and then the most promising one."""
        if self.untried is None:
            self.untried = list(self.position.legal())
            chance.shuffle(self.untried)
        if self.untried:
            move = self.untried.pop()
            child = self.children[move] = _Node(self.position.play(move))
            return child
        seat, doubt = self.position.turn or 0, _CURIOSITY * sqrt(log(self.visits))
        return max(
            self.children.values(),
            key=lambda child: child.share(seat) + doubt / sqrt(child.visits) * (not child.proven),
        )

    def settle(self) -> None:
        """Prove this position, if a move wins outright or every move is proven."""
        seat = self.position.turn or 0
        proofs = [child.proven for child in self.children.values() if child.proven]
        best = max(proofs, key=lambda shares: shares.get(seat, 0))
        if best.get(seat) == 1 or (not self.untried and len(proofs) == len(self.children)):
            self.proven = best


def appraise(position: Position, chance: Random, budget: Budget) -> Appraisal:
    """Search an unfinished position until it is proven or the time is up."""
    root = _Node(position)
    while not root.visits or not (root.proven or budget.spent() or root.visits > _MOST_PLAYOUTS):
        path = [root, root.step(chance)]
        while path[-1].visits and not path[-1].proven:
            path.append(path[-1].step(chance))
        shares = path[-1].proven or _playout(path[-1].position, chance, budget)
        below = None
        for node in reversed(path):
            node.visits += 1
            for seat, share in shares.items():
                node.totals[seat] += share
            if below and below.proven:
                node.settle()
            below = node
    move = root.best_move()
    shares = {seat: root.children[move].share(seat) for seat in position.seats_in}
    return Appraisal(move, shares, root.proven is not None)


def _playout(position: Position, chance: Random, budget: Budget) -> Shares:
    for _ in range(_LONGEST_PLAYOUT):
        if position.outcome or budget.spent():
            break
        position = position.play(chance.choice(position.legal()))
    return shares_at_end(position)
