"""Start-up, beside importing the libraries and doing nothing."""

import sys
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.figures import Row, at_most, in_turns, ratio
from benchmarks.processes import SCORETAKER, scratch, seconds_for
from benchmarks.season import as_files, season

_LIBRARIES = """
import msgpack, nacl.signing, pydantic, rich.console, typer
class Model(pydantic.BaseModel):
    number: int
"""


def rows(quick: bool) -> Iterator[Row]:
    with scratch() as folder:
        log = as_files(season(1), folder / "logs") / "0.stlog"
        audit = ("audit", log, "--home", folder / "home")
        for what, arguments, imports, limit in (
            ("--help, beside importing typer", ("--help",), "import typer", 2.0),
            ("audit of one game, beside importing five libraries", audit, _LIBRARIES, 1.5),
        ):
            samplers = {
                "ours": partial(seconds_for, SCORETAKER, *arguments),
                "theirs": partial(seconds_for, sys.executable, "-c", imports),
            }
            in_turns(1, samplers)  # compiles the bytecode, as an install does
            ours, theirs = in_turns(7 if quick else 31, samplers).values()
            detail = f"{median(ours) * 1000:.0f} ms beside {median(theirs) * 1000:.0f} ms"
            yield at_most(what, detail, ratio(ours, theirs), limit)
