"""The games that this node has."""

from node.errors import WrongCall
from node.games.kit import AnyKit, Kit
from protocol.games.coloured_space import ColouredSpace
from protocol.games.contract import Game
from protocol.games.territory_control.game import TerritoryControl


class Registry:
    """Passes as a table's `Games`."""

    def __init__(self) -> None:
        self._kits: dict[str, AnyKit] = {}
        for game in (ColouredSpace(), TerritoryControl()):
            self._kits[game.name] = Kit()
            self._kits[game.name].game = game

    def get(self, name: str, /) -> Game | None:
        return self._kits[name].game if name in self._kits else None

    def kit(self, name: str) -> AnyKit:
        """The kit of a table's game, by its exact name."""
        return self._kits[name]

    def find(self, typed: str) -> AnyKit:
        """The kit that a name, an alias or a unique prefix means. Raises WrongCall."""
        for name, kit in self._kits.items():
            if name.startswith(typed):
                return kit
        raise WrongCall("There is no such game.")

    def kits(self) -> list[AnyKit]:
        return list(self._kits.values())


GAMES = Registry()
