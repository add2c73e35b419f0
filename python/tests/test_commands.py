"""Each function gives what the command gives."""

import json
import subprocess
import sys

import pytest

import similitude


@pytest.mark.parametrize(
    ("table", "options", "arguments"),
    [
        ("planets", {}, []),
        ("pendulum", {"target": "L", "ignore": "m", "seed": 3}, ["--target=L", "--ignore=m", "--seed=3"]),
        ("pendulum", {"const": {"g": "9.81 m/s^2"}, "sigma": "0.3%"}, ["--const=g=9.81 m/s^2", "--sigma=0.3%"]),
        (
            "pendulum",
            {"where": ["L > 15 cm"], "units": {"T": "ms"}, "functions": [], "ignore_units": True},
            ["--where=L > 15 cm", "--unit=T=ms", "--functions=none", "--ignore-units"],
        ),
        (
            "drag",
            {"let": {"q": "rho*v^2"}, "use": ["q", "A"], "hidden_constants": False},
            ["--let=q=rho*v^2", "--use=q,A", "--no-hidden-constants"],
        ),
        ("drag", {"monomial": True, "exponents": [1, 2, 1 / 3, "1/2"]}, ["--monomial", "--exponents=1,2,1/3,1/2"]),
    ],
)
@pytest.mark.filterwarnings("ignore::similitude.Note")
def test_fit(command, examples, table, options, arguments):
    path = examples / f"{table}.csv"
    result = similitude.fit(path, effort=0.05, **options)
    assert result.to_json() == command("fit", path, "--json", "--effort=0.05", *arguments).stdout


def test_check(command, examples):
    path = examples / "drag.csv"
    checked = similitude.check(path, "F = c*rho*v^2*A", noise="relative", effort=0.05)
    assert checked.coherence == "coherent"
    assert f"{checked}\n" == command("check", path, "F = c*rho*v^2*A", "--noise=relative", "--effort=0.05").stdout
    assert similitude.check(path, "F = rho*v*A", effort=0.05).coherence == "incoherent"


@pytest.mark.parametrize("name", ["groups", "inspect"])
def test_groups_and_inspect(command, examples, name):
    outcome = getattr(similitude, name)(examples / "drag.csv")
    assert outcome.to_json() == command(name, examples / "drag.csv", "--json").stdout


def test_study(command, tmp_path):
    law = "T = 2*pi*sqrt(L/g)"
    study = similitude.study(law, {"L": "20..200 cm", "g": "9.81 m/s^2"}, noise=[0.05])
    printed = command("study", "--json", "--law", law, "--input=L=20..200 cm", "--input=g=9.81 m/s^2", "--noise=5%")
    assert study.to_json() == printed.stdout
    study.save(tmp_path)
    assert (tmp_path / "recovery.svg").read_text(encoding="utf-8") == study.figures()["recovery.svg"]


def test_files_and_exports(command, examples, tmp_path):
    result = similitude.fit(examples / "planets.csv", effort=0.05)
    command("fit", examples / "planets.csv", "--effort=0.05", "--report", tmp_path / "theirs.html")
    result.report(tmp_path / "ours.html")
    assert (tmp_path / "ours.html").read_bytes() == (tmp_path / "theirs.html").read_bytes()
    result.save(tmp_path / "law.json")
    assert result.export("c", si=True) == command("export", tmp_path / "law.json", "c", "--si").stdout
    assert result.laws == json.loads(result.to_json())["laws"]


def test_errors_carry_the_commands_message(command, examples):
    with pytest.raises(similitude.Error) as raised:
        similitude.fit(examples / "planets.csv", target="period")
    refused = command("fit", examples / "planets.csv", "--target=period")
    assert (refused.returncode, refused.stderr) == (2, f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"unit": {"a": "km"}}, TypeError, "did you mean 'units'"),
        ({"effort": 0}, similitude.Error, "effort"),
        ({"time_limit": -1}, similitude.Error, "seconds"),
        ({"functions": "erf"}, similitude.Error, "unknown function"),
        ({"shards": 0}, similitude.Error, "shards"),
        ({"seed": "x"}, TypeError, "seed"),
    ],
)
def test_bad_options(examples, options, error, message):
    with pytest.raises(error, match=message):
        similitude.fit(examples / "planets.csv", **options)


def test_no_output_replaces_the_table(examples, tmp_path):
    path, rows = tmp_path / "planets.csv", (examples / "planets.csv").read_bytes()
    path.write_bytes(rows)
    result = similitude.fit(path, effort=0.05)
    for write in (result.save, result.report, result.plot):
        with pytest.raises(similitude.Error, match="is an input"):
            write(path)
    assert path.read_bytes() == rows


def test_importing_loads_no_other_library():
    code = "import sys, similitude; print({'numpy', 'pandas', 'sklearn', 'joblib', 'sympy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
