import pickle

import numpy as np
import pandas as pd
import pytest
import sympy
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from similitude import Error, SimilitudeRegressor

pytestmark = pytest.mark.filterwarnings("ignore::similitude.Note")

X = np.random.default_rng(4).uniform(1, 5, (30, 2))
ENERGY = X[:, 0] * X[:, 1] ** 2 / 2


@parametrize_with_checks([SimilitudeRegressor(effort=0.002)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_units_are_given_as_to_pysr():
    model = SimilitudeRegressor(effort=0.05).fit(X, ENERGY, X_units=["kg", "m/s"], y_units="J", variable_names="mv")
    m, v = sympy.symbols("m v")
    assert sympy.nsimplify(model.sympy(), tolerance=1e-9) == m * v**2 / 2
    assert model.latex().startswith("y = ")
    np.testing.assert_allclose(pickle.loads(pickle.dumps(model)).predict(-X), -ENERGY)
    with pytest.raises(Error, match="2 columns"):
        model.fit(X, ENERGY, X_units=["kg"])


def test_pipelines_and_cross_validation():
    frame, energy = pd.DataFrame(X, columns=["m [g]", "y [km/h]"]), pd.Series(ENERGY, name="E [mJ]")
    pipeline = make_pipeline(FunctionTransformer(), SimilitudeRegressor(effort=0.05))
    assert cross_val_score(pipeline, frame, energy, cv=3).min() > 1 - 1e-9
    units = {"similituderegressor__X_units": ["g", ""], "similituderegressor__y_units": "g"}
    assert cross_val_score(pipeline, X, ENERGY, cv=3, params=units).min() > 1 - 1e-9
