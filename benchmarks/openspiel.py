"""Territory Control as an OpenSpiel game, and OpenSpiel's Python MCTS bot playing it.

Needs `pip install open_spiel`. The game is the protocol's own rules, so both sides play by them.
"""

from contextlib import suppress
from random import Random

import numpy
import pyspiel
from open_spiel.python.algorithms import mcts

from node.bots.budget import Budget
from protocol.games.contract import Position
from protocol.games.territory_control.board import NAMES
from protocol.games.territory_control.cards import CARD_TYPES, TURNS

_MOVES = [
    *(f"{c} {name} {turn}" for c in range(1, CARD_TYPES + 1) for name in NAMES for turn in TURNS),
    *(f"connect {name}" for name in NAMES),
]
_ACTIONS = {move: action for action, move in enumerate(_MOVES)}
_UCT_C = 2  # as in OpenSpiel's own example


class _Game(pyspiel.Game):
    def __init__(self) -> None:
        kinds = pyspiel.GameType
        kind = kinds(
            short_name="territory_control",
            long_name="Territory Control",
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.DETERMINISTIC,
            information=kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=2,
            min_num_players=2,
            provides_information_state_string=False,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        facts = pyspiel.GameInfo(
            num_distinct_actions=len(_MOVES),
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=22,
        )
        super().__init__(kind, facts, {})


_GAME = _Game()


class _State(pyspiel.State):
    """Its methods answer in Python: a trip through C++ and back would cost the peer playouts."""

    def __init__(self, position: Position) -> None:
        super().__init__(_GAME)
        self.position = position

    def clone(self) -> "_State":
        return _State(self.position)

    def current_player(self) -> int:
        return self.position.turn - 1 if self.position.turn else pyspiel.PlayerId.TERMINAL

    def is_chance_node(self) -> bool:
        return False

    def is_terminal(self) -> bool:
        return self.position.outcome is not None

    def legal_actions(self, player: int | None = None) -> list[int]:
        return [_ACTIONS[move] for move in self.position.legal()]

    def apply_action(self, action: int) -> None:
        self.position = self.position.play(_MOVES[action])

    def returns(self) -> list[float]:
        winners = self.position.outcome.winners if self.position.outcome else ()
        return [float((seat in winners) - (3 - seat in winners)) for seat in (1, 2)]


class _TimedBot(mcts.MCTSBot):
    """MCTSBot counts simulations and has no clock, so this stops it between two of them."""

    def __init__(self, chance: Random, budget: Budget) -> None:
        seeded = numpy.random.RandomState(chance.getrandbits(32))
        rollouts = mcts.RandomRolloutEvaluator(random_state=seeded)
        super().__init__(_GAME, _UCT_C, 10**9, rollouts, random_state=seeded)
        self._budget = budget

    def mcts_search(self, state: _State) -> mcts.SearchNode:
        with suppress(TimeoutError):
            super().mcts_search(state)
        return self._root

    def _apply_tree_policy(self, root: mcts.SearchNode, state: _State) -> object:
        self._root = root
        if root.children and self._budget.spent():
            raise TimeoutError
        return super()._apply_tree_policy(root, state)


def mcts_move(position: Position, chance: Random, budget: Budget) -> str:
    return _MOVES[_TimedBot(chance, budget).step(_State(position))]
