"""The result of a fit, and all that can be done with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Unpack

from . import _core
from ._data import Data, Path, Source, in_kind
from ._messages import tell
from ._options import Reading, converted
from ._outcome import Fields, Record


class Prediction(NamedTuple):
    """With `upper`, `lower` bounds the 95 % interval for a new measurement, if the law is the right one."""

    values: Any
    lower: Any
    upper: Any
    extrapolated: Any


class Rows(NamedTuple):
    """What a result was fitted on."""

    table: _core.Table
    options: Mapping[str, Any]
    # No output may replace this file.
    path: str | None


class Svg(str):
    """SVG text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text("<SVG plot>")


class Result(Fields):
    """The laws found in a table, and how far to believe them. Each field of `fit --json` is an attribute.

    Where a method takes `law`, that is an index into `laws`: 0 is the answer.
    """

    target: str
    verdict: Literal["law", "ambiguous", "approximate", "none"]
    rows_used: int
    laws: list[Record]
    columns: list[Record]
    remarks: list[Record]
    notes: list[str]

    def __init__(self, fit: _core.Fit, rows: Rows | None = None) -> None:
        self._fit, self._rows = fit, rows

    @property
    def best(self) -> Record:
        """The answer: its `formula`, `si`, `probability`, `constants` and more."""
        return self.laws[0]

    def predict(self, data: Data, law: int = 0, **options: Unpack[Reading]) -> Any:
        """The law's values on new rows in any units. They are in the target's unit, and in the kind of `data`."""
        import numpy as np

        source, reading, law = Source.of(data), converted(options, Reading), self._index(law)
        numeric = [column.converted() for column in source.columns or () if column.is_numeric]
        values = None
        if numeric:
            try:
                values = np.empty(len(numeric[0][-1]))
                notes = self._fit.predict_into(law, numeric, reading, values)
            except _core.Error:
                # A column that is missing may be among those of text, as `12 cm` is.
                values = None
        if values is None:
            values, *_, notes = self._fit.predict(law, source.read(reading))
        tell(notes)
        return in_kind(values, self.columns[-1], data)

    def predict_interval(self, data: Data, law: int = 0, **options: Unpack[Reading]) -> Prediction:
        """As `predict`, with 95 % intervals and a mark on each row that lies outside the fitted range."""
        table = Source.of(data).read(converted(options, Reading))
        *arrays, extrapolated, notes = self._fit.predict(self._index(law), table)
        tell(notes)
        values, lower, upper = (in_kind(array, self.columns[-1], data) for array in arrays)
        return Prediction(values, lower, upper, extrapolated)

    def sympy(self, law: int = 0, *, symbolic: bool = False, positive: bool = False) -> Any:
        """The law in coherent SI. `symbolic` keeps the constants' names; `positive` writes odd roots as powers."""
        from ._symbolic import expression

        chosen = self.laws[law]
        values = {} if symbolic else {constant.name: constant.value for constant in chosen.constants}
        return expression(chosen.structure, values, positive)

    def latex(self, law: int = 0) -> str:
        """The bare equation. `export("latex")` adds the constants."""
        return self._fit.latex(self._index(law))

    def export(
        self,
        language: Literal["latex", "python", "c", "spreadsheet"],
        path: Path | None = None,
        *,
        law: int = 0,
        si: bool = False,
    ) -> str:
        """The law as code, in the table's own units or in SI. Also written to `path`, if there is one."""
        return self._written(self._fit.export(self._index(law), language, si), path)

    def plot(self, path: Path | None = None) -> Svg:
        """The rows and the answer's curve, as SVG. Also written to `path`, if there is one."""
        return Svg(self._written(self._draw("plot"), path))

    def report(self, path: Path) -> None:
        """Writes one self-contained HTML page with the law, its plots and its rivals."""
        self._written(self._draw("page"), path)

    def save(self, path: Path) -> None:
        """Writes the JSON that `load` and the command read."""
        self._written(self.to_json(), path)

    def to_json(self) -> str:
        return self._fit.json()

    def __repr__(self) -> str:
        return self._fit.text().rstrip()

    def _repr_html_(self) -> str:
        return self._fit.html() if self._rows is None else self._draw("fragment")

    def __reduce__(self) -> tuple[type[Result], tuple[_core.Fit]]:
        return Result, (self._fit,)

    def _index(self, law: int) -> int:
        return range(len(self.laws))[law] if law < 0 else law

    def _draw(self, part: str) -> str:
        if self._rows is None:
            raise _core.Error("a saved result has no rows to draw: add them with similitude.merge(data, [result])")
        return self._fit.draw(part, self._rows.table, self._rows.options)

    def _written(self, contents: str, path: Path | None) -> str:
        if path is not None:
            _core.write_file(path, contents, self._rows.path if self._rows else None)
        return contents


def load(path: Path) -> Result:
    """Opens what `Result.save` or `similitude fit --json` wrote."""
    return Result(_core.Fit.load(path))
