"""`fit` as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._commands import fit
from ._quantities import spelled

# Any two points lie on a power law.
_FEWEST_ROWS = 3


class SimilitudeRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Finds a dimensionally coherent law from `X` to `y`. The parameters are `similitude.fit`'s.

    `random_state` is its `seed`. After `fit`, `result_` holds the whole result.
    """

    def __init__(
        self,
        *,
        effort: float = 1.0,
        time_limit: float | None = None,
        functions: Sequence[str] | None = None,
        hidden_constants: bool = True,
        const: Any = None,
        random_state: int | np.random.RandomState | None = None,
        threads: int | None = None,
    ) -> None:
        self.effort = effort
        self.time_limit = time_limit
        self.functions = functions
        self.hidden_constants = hidden_constants
        self.const = const
        self.random_state = random_state
        self.threads = threads

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        X_units: Sequence[Any] | None = None,
        y_units: Any = None,
        variable_names: Sequence[str] | None = None,
    ) -> Self:
        """Units are strings such as "m/s^2", one for each column; "" is a pure number. Headers may hold them too."""
        target = getattr(y, "name", None)
        rows, values = validate_data(self, X, y, dtype=float, y_numeric=True, ensure_min_samples=_FEWEST_ROWS)
        count = self.n_features_in_
        if variable_names is None:
            variable_names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(count)])
        if len(set(variable_names)) != count or (X_units is not None and len(X_units) != count):
            raise _core.Error(f"X has {count} columns: give one unit and one distinct name for each")
        self._headers = [str(name) for name in variable_names]
        target = target if isinstance(target, str) and target else "y"
        while target in self._headers:
            target += "_"
        self._units = {} if X_units is None else dict(zip(self._headers, map(_unit, X_units), strict=True))
        seed = self.random_state
        self.result_ = fit(
            dict(zip(self._headers, rows.T, strict=True)) | {target: values.astype(float)},
            target=target,
            units=self._units | ({} if y_units is None else {target: _unit(y_units)}),
            const=self.const,
            effort=self.effort,
            time_limit=self.time_limit,
            functions=self.functions,
            hidden_constants=self.hidden_constants,
            seed=int(seed.randint(2**31)) if isinstance(seed, np.random.RandomState) else seed or 0,
            threads=self.threads,
            progress=False,
        )
        return self

    def predict(self, X: ArrayLike, index: int = 0) -> NDArray[np.float64]:
        """The values of the law at `index` in `result_.laws`, with `X` and `y` in the units of the fit."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=float, reset=False)
        return np.asarray(self.result_.predict(dict(zip(self._headers, rows.T, strict=True)), index, units=self._units))

    def sympy(self, index: int = 0) -> Any:
        """The law, in coherent SI."""
        check_is_fitted(self)
        return self.result_.sympy(index)

    def latex(self, index: int = 0) -> str:
        check_is_fitted(self)
        return self.result_.latex(index)


def _unit(unit: Any) -> str:
    return spelled(unit) or "1"
