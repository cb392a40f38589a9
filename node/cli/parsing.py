"""Where the command line is more forgiving than typer."""

import re
from typing import Any

from typer.core import TyperCommand

# A script may pass these to every command. Each is followed by so many values.
_SHARED = {"--home": 1, "--name": 1, "--listen": 1, "--plain": 0}
_NEGATIVE_NUMBER = re.compile(r"-\d\.?")


class Command(TyperCommand):
    """Passes over a shared flag that has no bearing on it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own = {spelling for parameter in self.params for spelling in parameter.opts}
        kept: list[str] = []
        words = iter(args)
        for word in words:
            flag, equals, _ = word.partition("=")
            if word == "--":
                kept += [word, *words]
            elif flag in _SHARED and flag not in own:
                if _SHARED[flag] and not equals:
                    next(words, None)
            else:  # the -1 of "Corner the Greens (Points) -1" is no flag
                kept.append(f" {word}" if _NEGATIVE_NUMBER.fullmatch(word) else word)
        return super().parse_args(ctx, kept)
