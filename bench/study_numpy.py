"""Repeats the monomial study in vectorised NumPy: an independent check of every winner, and a yardstick for speed.

    python3 bench/study_numpy.py target/release/similitude

The check uses the command's own draws. For the timing, each side simulates, searches and measures the errors on one
thread. `ratio` counts neither side's start-up: the command's is taken from `--version`, and NumPy is loaded already.
"""

import argparse
import csv
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Read once, when NumPy loads its linear algebra.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

GRAMMAR = np.arange(-1.5, 2.25, 0.5)
# Exponents of mass, length and time: each input, then the target.
DIMENSIONS = {
    "drag": [(1, -3, 0), (0, 2, 0), (0, 1, -1), (0, 1, -2), (1, 1, -2)],
    "pendulum": [(0, 1, 0), (0, 1, -2), (1, 0, 0), (0, 0, 1)],
    "diffusion": [(0, 2, -1), (0, 0, 1), (1, -3, 0), (0, 1, 0)],
    "control": [(0, 0, 0)] * 4,
}
LAWS: dict[str, tuple[float, ...]] = {
    "drag": (1, 1, 2, 0),
    "pendulum": (0.5, -0.5, 0),
    "diffusion": (0.5, 0.5, 0),
    "control": (0.5, -1, 1.5),
}
NOISE = (0.05, 0.1, 0.2, 0.4)
POUND_FOOT_MINUTE = np.array([0.45359237, 0.3048, 60.0])
METHODS = ("raw", "dimensional")
REPEATS = 20


@dataclass
class Winners:
    """One method on one benchmark: a line for each trial."""

    candidates: int
    exponents: Array
    errors: Array


def read_draws(path: Path) -> list[Array]:
    """For each condition, an array of replicates by rows by columns."""
    table = np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8")
    starts = np.flatnonzero(np.any(np.diff(table[:, :2], axis=0) != 0, axis=1)) + 1
    return [part[:, 4:].reshape(-1, 2 * int(part[0, 0]), table.shape[1] - 4) for part in np.split(table, starts)]


def simulate(inputs: list[dict[str, float]], exponents: tuple[float, ...], shapes: list[Array]) -> list[Array]:
    """Fresh draws, as many as in `shapes`, which stand in order of noise."""
    generator = np.random.default_rng(0)
    low, high = np.log([[column["low"], column["high"]] for column in inputs]).T
    draws = []
    for shape, noise in zip(shapes, np.repeat(NOISE, len(shapes) // len(NOISE)), strict=True):
        logs = generator.uniform(low, high, (*shape.shape[:2], len(inputs)))
        target = logs @ np.array(exponents) + generator.normal(0, noise, shape.shape[:2])
        draws.append(np.exp(np.dstack([logs, target])))
    return draws


def search(draws: Array, candidates: Array, factors: Array) -> tuple[Array, Array]:
    """Each replicate's winning exponents, and their held-out error in SI and in other units."""
    rows = draws.shape[1] // 2
    logs = np.log(draws)
    means = logs[:, :rows].mean(axis=1, keepdims=True)
    weights = np.column_stack([-candidates, np.ones(len(candidates))])
    residuals = (logs[:, rows:] - means) @ weights.T
    best = np.einsum("rnc,rnc->rc", residuals, residuals).argmin(axis=1)
    exponents = candidates[best]
    coefficient = np.exp((means[:, 0] * weights[best]).sum(axis=1, keepdims=True))

    def error(factors: Array) -> Array:
        converted = draws[:, rows:] * factors
        predicted = coefficient * (converted[..., :-1] ** exponents[:, None]).prod(axis=2) / factors[-1]
        return np.asarray(np.abs(predicted / draws[:, rows:, -1] - 1).mean(axis=1))

    return exponents, np.column_stack([error(np.ones_like(factors)), error(factors)])


def study(draws: dict[str, list[Array]]) -> dict[tuple[str, str], Winners]:
    results = {}
    for name, conditions in draws.items():
        dimensions = np.array(DIMENSIONS[name])
        factors = (POUND_FOOT_MINUTE**-dimensions).prod(axis=1)
        raw = np.array(list(itertools.product(GRAMMAR, repeat=len(dimensions) - 1)))
        coherent = raw[(raw @ dimensions[:-1] == dimensions[-1]).all(axis=1)]
        for method, candidates in zip(METHODS, (raw, coherent), strict=True):
            exponents, errors = zip(*(search(condition, candidates, factors) for condition in conditions), strict=True)
            results[name, method] = Winners(len(candidates), np.concatenate(exponents), np.concatenate(errors))
    return results


def disagreements(path: Path, method: str, expected: Winners) -> int:
    with path.open(encoding="utf-8", newline="") as file:
        lines = [line for line in csv.DictReader(file) if line["method"] == method]
    exponents = [[float(cell) for key, cell in line.items() if key.startswith("exponent_")] for line in lines]
    errors = [[float(line["held_out_error"]), float(line["unit_shift_error"])] for line in lines]
    same = np.equal(exponents, expected.exponents).all(axis=1) & np.isclose(errors, expected.errors, 1e-9, 0).all(
        axis=1
    )
    return int((~same).sum())


def fastest(job: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the similitude command")
    command = [parser.parse_args().program, "study", "--json", "--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        printed = json.loads(subprocess.check_output([*command, "--out", folder]))
        draws = {name: read_draws(Path(folder, f"{name}-draws.csv")) for name in DIMENSIONS}
        results = study(draws)
        wrong = sum(
            disagreements(Path(folder, f"{name}-winners.csv"), method, winners)
            for (name, method), winners in results.items()
        )
    counts_agree = all(
        benchmark[f"candidates_{method}"] == results[benchmark["name"], method].candidates
        for benchmark in printed["benchmarks"]
        for method in METHODS
    )
    inputs = {benchmark["name"]: benchmark["inputs"] for benchmark in printed["benchmarks"]}
    theirs = fastest(lambda: study({name: simulate(inputs[name], LAWS[name], draws[name]) for name in LAWS}))
    ours = fastest(lambda: subprocess.check_output(command))
    start_up = fastest(lambda: subprocess.check_output([command[0], "--version"]))
    figures = {
        "winners": sum(len(winners.exponents) for winners in results.values()),
        "disagreements": wrong,
        "counts_agree": counts_agree,
        "similitude_s": round(ours, 4),
        "start_up_s": round(start_up, 4),
        "numpy_s": round(theirs, 4),
        "ratio": round(theirs / (ours - start_up), 1),
    }
    print(json.dumps(figures))
    return 0 if counts_agree and wrong == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
