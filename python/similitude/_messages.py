"""What the command writes to stderr: notes and progress."""

import sys
import warnings
from collections.abc import Callable, Iterable
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[float], object] | None

# A job that ends before this many updates, about 0.4 s, shows no bar.
_QUIET_UPDATES = 5
_BAR_WIDTH = 30


class Note(UserWarning):
    """Something that had to be guessed about a table, or rows that were left out."""


def tell(notes: Iterable[str]) -> None:
    """Warns at the line that called this function's caller."""
    for note in notes:
        warnings.warn(note, Note, stacklevel=3)


class Watch:
    """Passes the share done to the user's function, or draws it as a bar where somebody is looking."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._updates = 0
        self._drawn = ""

    def __call__(self, share: float) -> None:
        if self._progress is None:
            self._progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if callable(self._progress):
            self._progress(share)
        elif self._progress:
            self._updates += 1
            self._draw(f"{'█' * round(share * _BAR_WIDTH):░<{_BAR_WIDTH}} {share:4.0%}")

    def __enter__(self) -> "Watch":
        return self

    def __exit__(self, *_: object) -> None:
        self._draw(" " * (_BAR_WIDTH + len(" 100%")) + "\r")

    def _draw(self, text: str) -> None:
        # A notebook keeps all that was ever printed.
        if self._updates >= _QUIET_UPDATES and text != self._drawn:
            self._drawn = text
            print(f"\r{text}", end="", file=sys.stdout if "ipykernel" in sys.modules else sys.stderr, flush=True)
