"""Merge players' logs, and say who won and who cheated: referee.py LOG..."""

import sys

from node.api import Failure, audit

if __name__ == "__main__":
    try:
        tables = audit(*sys.argv[1:])
    except Failure as failure:
        sys.exit(str(failure))
    for state in tables:
        print(f"{state.game}, step {state.step}: {state.result or 'not over'}")
        for fault in state.faults:
            print(f"  {fault.kind}: {fault.author or 'someone'} {fault.detail}")
