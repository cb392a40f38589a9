"""A bot that wins when it can, and otherwise plays at random: python_bot.py INVITE [NAME]"""

import random
import sys

from node.api import Failure, TableState, sit


def choose(state: TableState) -> str:
    assert state.position
    for move in state.legal:
        outcome = state.position.play(move).outcome
        if outcome and state.you in outcome.winners:
            return move
    return random.choice(state.legal)


if __name__ == "__main__":
    try:
        final = sit(sys.argv[1], choose, name=sys.argv[2] if sys.argv[2:] else "Python bot")
    except Failure as failure:
        sys.exit(str(failure))
    print(final.result)
