"""Games from other packages, made visible to a command without installing anything."""

import os
import tomllib

from tests.support.paths import ROOT

NIM = ROOT / "examples" / "nim"


def plug_in(folder, package, games, source=None):
    """Lay `package` out in `folder` as an installer would. `games` maps names to entry points."""
    info = folder / f"{package}-0.1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 0.1\n")
    points = "".join(f"{name} = {target}\n" for name, target in games.items())
    (info / "entry_points.txt").write_text(f"[scoretaker.games]\n{points}")
    if source is not None:
        (folder / f"{package}.py").write_text(source)


def with_nim(folder):
    """The environment in which a command finds Nim, and whatever else is plugged into `folder`."""
    project = tomllib.loads((NIM / "pyproject.toml").read_text())["project"]
    source = (NIM / "scoretaker_nim.py").read_text()
    plug_in(folder, "scoretaker_nim", project["entry-points"]["scoretaker.games"], source)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.getenv("PYTHONPATH")]))}
