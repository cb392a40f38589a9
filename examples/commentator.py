"""Print a table's score sheet whenever it changes: commentator.py INVITE"""

import sys

from node.api import Failure, TableState, watch


def comment(state: TableState) -> None:
    print(f"{state.phase}, step {state.step}: {state.sheet or 'no score yet'}", flush=True)


if __name__ == "__main__":
    try:
        print(watch(sys.argv[1], comment).result)
    except Failure as failure:
        sys.exit(str(failure))
