"""Whatever holds a table, as columns for the extension; and predictions back in the same kind."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from . import _core
from ._quantities import magnitude, quantity, spelled, unit_of

# A path, a mapping of arrays, a pandas or polars frame, an Astropy table or a structured array.
Data: TypeAlias = Any
Path: TypeAlias = str | os.PathLike[str]


class Column(NamedTuple):
    header: str
    unit: str
    # Floats, or for any other column the array as it came.
    cells: Any

    @property
    def is_numeric(self) -> bool:
        return bool(self.cells.dtype.kind == "f")

    def converted(self) -> tuple[str, str, Any]:
        import numpy as np

        # An array that came over the network may be misaligned.
        cells = np.require(self.cells, float, ["C", "A"]) if self.is_numeric else _texts(self.cells)
        return self.header, self.unit, cells


def _library(data: object) -> set[str]:
    return {kind.__module__.partition(".")[0] for kind in type(data).__mro__}


def _named(data: Data) -> list[tuple[Any, Any]]:
    if isinstance(data, Mapping) or "pandas" in _library(data):
        return list(data.items())
    if "polars" in _library(data) and hasattr(data, "collect_schema"):
        return [(series.name, series) for series in data.lazy().collect()]
    names = getattr(data, "colnames", None) or getattr(getattr(data, "dtype", None), "names", None)
    if names is None:
        raise TypeError(
            f"give a path, a frame, or a dict such as {{'L [cm]': lengths}}: this {type(data).__name__} is no table"
        )
    return [(name, data[name]) for name in names]


def _column(name: Any, values: Any) -> Column:
    # The command, and a fit of a file, start sooner without NumPy.
    import numpy as np

    # A frame with a row of units under its names has both in each header.
    header, unit = map(str, name) if isinstance(name, tuple) and len(name) == 2 else (str(name), "")
    if (own := unit_of(values)) is not None:
        unit, values = spelled(own), magnitude(values)
    elif "pandas" in _library(values) and values.dtype.kind in "iuf" and not isinstance(values.dtype, np.dtype):
        values = values.to_numpy(dtype=float, na_value=np.nan)
    cells = np.asarray(values)
    if cells.ndim > 1 or cells.dtype.kind == "c":
        raise _core.Error(f"column `{header}` must hold one real number in each row")
    if cells.dtype.kind == "m":
        unit, cells = "s", cells / np.timedelta64(1, "s")
    is_numeric = cells.dtype.kind in "iuf"
    if isinstance(values, np.ndarray) and np.any(mask := getattr(values, "mask", False)):
        cells = np.where(mask, np.nan, cells if is_numeric else cells.astype(object))
    return Column(header, unit, cells.astype(float, copy=False) if is_numeric else cells)


def _columns(data: Data) -> list[Column]:
    import numpy as np

    columns = [_column(name, values) for name, values in _named(data)]
    # A single number stands for every row.
    rows = next((len(column.cells) for column in columns if column.cells.ndim), 1)
    return [it if it.cells.ndim else it._replace(cells=np.full(rows, it.cells)) for it in columns]


def _texts(cells: Any) -> list[str]:
    if cells.dtype.kind == "S":
        cells = cells.astype(str)
    texts = map(str, cells if cells.dtype.kind == "M" else cells.tolist())
    return ["" if text in ("None", "<NA>", "NaT") else text for text in texts]


@dataclass(frozen=True)
class Source:
    """A table before it is read. Unlike the table, it can be sent to another process."""

    path: str | None = None
    contents: bytes | None = None
    columns: list[Column] | None = None

    @staticmethod
    def of(data: Data) -> Source:
        return Source(path=os.fspath(data)) if isinstance(data, str | os.PathLike) else Source(columns=_columns(data))

    def portable(self) -> Source:
        """For a machine that does not have the file."""
        if self.path is None:
            return self
        with open(self.path, "rb") as file:
            return Source(self.path, file.read())

    def read(self, options: Mapping[str, Any]) -> _core.Table:
        if self.columns is not None:
            return _core.Table.from_columns([column.converted() for column in self.columns], options)
        if self.contents is not None:
            return _core.Table.from_bytes(self.contents, str(self.path), options)
        return _core.Table.from_path(str(self.path), options)


def in_kind(values: Any, target: Mapping[str, Any], data: Data) -> Any:
    """Quantities for quantities, a series for a frame, and otherwise the array."""
    if "pandas" in _library(data) and data.ndim == 2:
        return sys.modules["pandas"].Series(values, index=data.index, name=target["header"], copy=False)
    if "polars" in _library(data):
        return sys.modules["polars"].Series(target["header"], values)
    if isinstance(data, str | os.PathLike):
        return values
    like = next((unit for _, column in _named(data) if (unit := unit_of(column)) is not None), None)
    return values if like is None else quantity(values, target["unit"], like)
