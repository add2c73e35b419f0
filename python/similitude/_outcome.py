"""What a command prints, with the fields of its JSON as attributes."""

import json
import textwrap
from functools import cached_property
from typing import Any

from . import _core
from ._data import Path

_LINE = 100


class Record(dict[str, Any]):
    """A JSON object whose fields are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"no field {name!r}: there are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return list(self)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """One line for each field, however many outliers or branches it has."""
        printer.text("\n".join(f"{name}: {textwrap.shorten(repr(value), _LINE)}" for name, value in self.items()))


class Fields:
    """Gives the fields of `to_json` as attributes, and parses it only when one is asked for."""

    def to_json(self) -> str:
        """What the command prints with `--json`."""
        raise NotImplementedError

    @cached_property
    def _fields(self) -> Record:
        fields: Record = json.loads(self.to_json(), object_hook=Record)
        return fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._fields, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]


class Outcome(Fields):
    """The answer of `check`, `groups` or `inspect`. It prints as the command does."""

    def __init__(self, text: str, as_json: str) -> None:
        self._text, self._json = text, as_json

    def to_json(self) -> str:
        return self._json

    def __repr__(self) -> str:
        return self._text.rstrip()


class Study(Outcome):
    """The answer of `study`."""

    def __init__(self, study: _core.Study) -> None:
        super().__init__(*study.printed())
        self._study = study

    def figures(self) -> dict[str, str]:
        """Each figure's SVG, by its file name."""
        return dict(self._study.figures())

    def save(self, folder: Path) -> None:
        """Writes the figures, and the data as CSV, into a folder."""
        self._study.save(folder)
