"""Finds the compact, dimensionally coherent law behind a table of measurements.

result = similitude.fit(frame, target="T", units={"L": "cm", "T": "s"})
result.predict(new_frame)
"""

from typing import TYPE_CHECKING, Any

from . import _core
from ._commands import check, fit, fit_many, groups, inspect, merge, study
from ._core import Error
from ._messages import Note
from ._outcome import Outcome, Record, Study
from ._result import Prediction, Result, load

if TYPE_CHECKING:
    from ._regressor import SimilitudeRegressor as SimilitudeRegressor

__version__ = _core.VERSION
__all__ = [
    "Error",
    "Note",
    "Outcome",
    "Prediction",
    "Record",
    "Result",
    "Study",
    "check",
    "fit",
    "fit_many",
    "groups",
    "inspect",
    "load",
    "merge",
    "study",
]


def __getattr__(name: str) -> Any:
    # Only the regressor needs scikit-learn.
    if name == "SimilitudeRegressor":
        from ._regressor import SimilitudeRegressor

        return SimilitudeRegressor
    raise AttributeError(f"module 'similitude' has no attribute {name!r}")
