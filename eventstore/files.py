"""Writing a file so that a crash or a full disk leaves the old one or the new one, never half."""

import os
from pathlib import Path


def write_whole(path: Path, data: bytes, *, mode: int = 0o666, replace: bool = True) -> None:
    """With `replace` off, a file that is there already stays, even if it came just now."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            _place_if_absent(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":  # the file's name is on disk only once its folder is
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _place_if_absent(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError:  # it is there, or the file system has no links
        if not path.exists():
            draft.rename(path)
