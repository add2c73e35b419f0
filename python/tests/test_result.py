import json
import pickle

import numpy as np
import pytest
import sympy

import similitude

pytestmark = pytest.mark.filterwarnings("ignore::similitude.Note", "ignore::RuntimeWarning")

LAWS = [lambda x, z: 2 * np.cbrt(x) * z, lambda x, z: z * np.exp(-x / 2) + 1, lambda x, z: x**2 / (1 + z)]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("least", [-3, 0.5])
def test_every_listed_law_survives_saving_and_sympy(law, least, tmp_path):
    random = np.random.default_rng(2)
    x, z = random.uniform(least, 4, 30), random.uniform(1, 3, 30)
    result = similitude.fit({"x [m]": x, "z [s]": z, "y [kg]": law(x, z) * random.normal(1, 0.02, 30)}, effort=0.05)
    result.save(tmp_path / "law.json")
    loaded = similitude.load(tmp_path / "law.json")
    assert loaded.to_json() == result.to_json() == pickle.loads(pickle.dumps(result)).to_json()
    x, z = random.uniform(-4, 4, (2, 50))
    new = {"x [m]": x, "z [s]": z}
    for index in range(len(result.laws)):
        predicted = result.predict(new, index)
        np.testing.assert_array_equal(loaded.predict(new, index), predicted)
        symbolic = sympy.lambdify(sympy.symbols("x z"), loaded.sympy(index), "numpy")(x, z) + np.zeros(50)
        np.testing.assert_allclose(np.where(np.isfinite(symbolic), symbolic, np.nan), predicted, rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("options", [{}, {"const": "R=8.314 J/mol/K"}, {"let": "c = n/V", "use": "c,T"}])
def test_the_values_are_those_of_the_intervals(examples, options):
    result = similitude.fit(examples / "gas.csv", effort=0.05, **options)
    n, T, V = np.random.default_rng(3).uniform(1, 90, (3, 20_000))
    V[5] = np.nan
    new = {"empty [m]": n * np.nan, "V [mL]": V, "T [°F]": T, "n [mmol]": n}
    for table in (new, {name: new[name] for name in list(new)[1:]}):
        values, lower, upper, extrapolated = result.predict_interval(table)
        np.testing.assert_allclose(result.predict(table), values, rtol=1e-13)
        assert np.nanmin(values - lower) > 0 and np.nanmin(upper - values) > 0 and extrapolated.any()


def test_no_rows_give_no_predictions(pendulum):
    assert len(pendulum.predict({"L [m]": np.array([])})) == 0
    assert np.isnan(pendulum.predict({"L [m]": [np.nan]})).all()


def test_a_notebook_shows_the_law_and_a_plot(pendulum, swings):
    assert "<math" in pendulum._repr_html_() and "<svg" in pendulum._repr_html_()
    assert pendulum.latex().startswith("T = ") and repr(pendulum).startswith("T = ")
    assert pendulum.sympy(symbolic=True) == sympy.Symbol("k1") * sympy.sqrt(sympy.Symbol("L"))

    rowless = pickle.loads(pickle.dumps(pendulum))
    assert "<math" in rowless._repr_html_()
    with pytest.raises(similitude.Error, match="no rows"):
        rowless.plot()
    assert "<svg" in similitude.merge({"L [cm]": swings[0], "T [s]": swings[1]}, [rowless]).plot()


def test_an_edited_result_is_never_run_as_code(pendulum, tmp_path):
    saved = json.loads(pendulum.to_json())
    saved["laws"][0]["si"] = saved["laws"][0]["formula"] = "1/0"
    (tmp_path / "law.json").write_text(json.dumps(saved))
    assert similitude.load(tmp_path / "law.json").sympy() == pendulum.sympy()
