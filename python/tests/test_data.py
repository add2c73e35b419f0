"""Tables in, and predictions back in kind."""

import astropy.table
import astropy.units as u
import numpy as np
import pandas as pd
import pint
import polars as pl
import pytest

import similitude

ureg = pint.UnitRegistry()
ONE_METRE = pytest.approx([2.006], rel=2e-3)


def test_every_kind_of_table_gives_the_same_law(swings, pendulum):
    L, T = swings
    headed = {"L [cm]": L, "T [s]": T}
    tables = [
        pd.DataFrame(headed),
        pd.DataFrame(headed).convert_dtypes(),
        pd.DataFrame(headed).astype(object),
        pd.DataFrame({("L", "cm"): L, ("T", "s"): T}),
        pl.DataFrame(headed),
        pl.LazyFrame(headed),
        np.rec.fromarrays([L, T], names=list(headed)),
        {"L [cm]": list(L), "T [s]": T[::-1].copy()[::-1].astype(">f8")},
        {"L": L * u.cm, "T": T * u.s},
        {"L": L * ureg.cm, "T": T * ureg.s},
        astropy.table.Table({"L": L * u.cm, "T": T * u.s}),
        astropy.table.QTable({"L": L * u.cm, "T": T * u.s}),
    ]
    results = [similitude.fit(table, effort=0.1) for table in tables]
    results.append(similitude.fit({"T": T, "L": L}, target="T", units={"L": u.cm, "T": "s"}, effort=0.1))
    for result in results:
        assert result.best.formula == pendulum.best.formula
        assert result.best.constants[0].value == pytest.approx(pendulum.best.constants[0].value, rel=1e-9)


def test_predictions_come_back_in_kind(pendulum):
    series = pendulum.predict(pd.DataFrame({"who": ["me"], "L [m]": [1]}, index=[7]))
    assert (list(series.index), series.name, list(series)) == ([7], "T [s]", ONE_METRE)
    assert pendulum.predict(pl.DataFrame({"L [mm]": [1000]})).to_list() == ONE_METRE
    assert pendulum.predict({"L": 1 * ureg.m}).m_as("s") == ONE_METRE
    assert pendulum.predict(astropy.table.Table({"L": [1e-3] * u.km})).to_value("s") == ONE_METRE
    assert pendulum.predict({"L": [1]}, units={"L": "m"}) == ONE_METRE
    assert pendulum.predict(pd.Series({"who": "me", "L [m]": 1.0})) == ONE_METRE
    assert pendulum.predict({"L": ["100 cm"]}) == ONE_METRE


def test_gaps_are_left_out_and_predicted_as_nan(swings):
    L, T = swings
    gap = np.arange(len(L)) == 3
    some = [None if is_gap else value for is_gap, value in zip(gap, L, strict=True)]
    tables = [
        {"L [cm]": some, "T [s]": T},
        pd.DataFrame({"L [cm]": pd.array(some, dtype="Float64"), "T [s]": T}),
        pl.DataFrame({"L [cm]": some, "T [s]": T}),
        astropy.table.Table({"L": astropy.table.MaskedColumn(L, mask=gap, unit="cm"), "T": T * u.s}),
        astropy.table.QTable({"L": astropy.table.MaskedColumn(L, mask=gap, unit="cm"), "T": T * u.s}),
    ]
    for table in tables:
        with pytest.warns(similitude.Note):
            result = similitude.fit(table, effort=0.05)
            predicted = result.predict(table)
        assert result.rows_used == len(L) - 1
        assert list(np.isnan(np.asarray(predicted))) == list(gap)


@pytest.mark.filterwarnings("ignore::similitude.Note")
def test_rows_can_be_chosen_by_a_label(swings):
    frame = pd.DataFrame({"bob": pd.Categorical(["lead", "cork", "lead"] * 5), "L [cm]": swings[0], "T [s]": swings[1]})
    frame["when"] = pd.date_range("2020-01-01", periods=15)
    assert similitude.fit(frame, where="bob == lead", effort=0.05).rows_used == 10


@pytest.mark.parametrize(
    "unit",
    [
        *map(u.Unit, ["km/(s Mpc)", "solMass", "P", "G", "Ry", "Angstrom", "deg", "%", "", "a", "Jy", "1e-3 m(1/2)"]),
        *map(ureg.Unit, ["kg/m**3", "ton", "gallon", "hp", "rpm", "year", "delta_degF", "", "poise", "furlong/week"]),
    ],
    ids=str,
)
def test_a_unit_keeps_the_size_that_its_library_gives_it(unit):
    one = np.ones(3) * unit
    if unit == u.G:
        size = 1e-4
    else:
        size = one.decompose().value[0] if isinstance(one, u.Quantity) else one.to_base_units().magnitude[0]
    assert similitude.inspect({"x": one}).columns[0].max == pytest.approx(size, rel=1e-6, abs=0)


def test_a_logarithm_is_not_scaled_by_the_unit_inside_it():
    log_g, brightness = similitude.inspect({"g": [4.4] * u.dex(u.cm / u.s**2), "V": [9] * u.ABmag}).columns
    assert (log_g.max, log_g.dimension, brightness.dimension) == (4.4, {"dex": 1}, {"mag": 1})


@pytest.mark.filterwarnings("ignore::similitude.Note")
@pytest.mark.parametrize("library", ["pint", "astropy"])
def test_temperatures_and_odd_units_go_both_ways(library):
    make = ureg.Quantity if library == "pint" else u.Quantity
    celsius = "degC" if library == "pint" else "deg_C"
    p = np.linspace(100, 150, 12)
    result = similitude.fit({"p": make(p, "kPa"), "T": make(2.9 * p - 273.15, celsius)}, effort=0.05)
    predicted = result.predict({"p": make([1.2], "bar")})
    assert str(predicted).endswith(("Celsius", "deg_C"))
    assert getattr(predicted, "magnitude" if library == "pint" else "value") == pytest.approx([74.85])

    result = similitude.fit({"p [kPa]": p, "d [smoot]": 3 * p}, define="smoot=1.7018m", effort=0.05)
    assert float((result.predict({"p": make([1], "kPa")}) / make(1, "m"))[0]) == pytest.approx(3 * 1.7018)


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (np.ones((5, 2)), TypeError, "no table"),
        ({"x": np.ones((5, 2)), "y": np.ones(5)}, similitude.Error, "one real number"),
        ({"x": np.ones(5) * 1j, "y": np.ones(5)}, similitude.Error, "one real number"),
        ({"x": np.ones(4), "y": np.ones(5)}, similitude.Error, "has 5 values"),
        ({"x [kgg]": [1, 2, 3], "y [s]": [1, 2, 3]}, similitude.Error, "did you mean `kg`"),
        ({"x [cm]": [1, 2, 3] * u.m, "y [s]": [1, 2, 3]}, similitude.Error, "another"),
        ({}, similitude.Error, "column"),
        ("no such file.csv", similitude.Error, "cannot open"),
    ],
)
def test_bad_tables(data, error, message):
    with pytest.raises(error, match=message):
        similitude.fit(data)


def test_predict_refuses_what_does_not_convert(pendulum):
    for data, message in [({"L [kg]": [1]}, "does not convert"), ({"L": [1]}, "no unit"), ({"x [m]": [1]}, "needs")]:
        with pytest.raises(similitude.Error, match=message):
            pendulum.predict(data)
