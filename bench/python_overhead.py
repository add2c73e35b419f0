"""Times `similitude.fit` beside the same call in Rust, and `predict` on a million rows beside NumPy.

Run it from the root, with a release build installed: `pip install . && python bench/python_overhead.py`.
The two sides of each ratio take turns, and the ratio is of their fastest runs.
"""

import subprocess
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import similitude

ROWS = 1_000_000
SECONDS_EACH = 3.0
TABLES = ["planets", "pendulum", "drag", "gas", "discharge"]
FORMULAS = [
    "0.235*x*y**2*z",
    "5.4*x**1.5/sqrt(y)",
    "(x - y)/(x + y)*z",
    "3.1*x**3/expm1(y/z)",
    "x*exp(-y/2.5)*cos(z)",
]


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def fastest(*timers: Callable[[], float]) -> list[float]:
    runs: list[list[float]] = []
    end = time.perf_counter() + SECONDS_EACH
    while len(runs) < 3 or time.perf_counter() < end:
        runs.append([timer() for timer in timers])
    return list(np.min(runs, axis=0))


def time_fit() -> None:
    command = ["cargo", "run", "--quiet", "--release", "--package", "similitude-python", "--example", "time_fit"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:

        def in_rust(path: Path) -> float:
            print(path, file=rust.stdin, flush=True)
            return float(rust.stdout.readline())

        for name in TABLES:
            path = Path("examples", f"{name}.csv")
            own, python = fastest(partial(in_rust, path), partial(seconds, partial(similitude.fit, path)))
            print(f"fit {name:28} Rust {1e3 * own:8.2f} ms, Python {1e3 * python:8.2f} ms: {python / own - 1:+.1%}")


def time_predict() -> None:
    columns = dict(zip("xyz", np.random.default_rng(0).uniform(1, 5, (3, ROWS)), strict=True))
    headed = {f"{name} [1]": values for name, values in columns.items()}
    for formula in FORMULAS:
        few = {name: values[:100] for name, values in columns.items()}
        target = {"w [1]": eval(formula, vars(np) | few)}
        result = similitude.fit({header: values[:100] for header, values in headed.items()} | target)
        in_numpy = partial(eval, compile(result.best.si, "<law>", "eval"), vars(np) | columns)
        np.testing.assert_allclose(result.predict(headed), in_numpy(), rtol=1e-9, atol=1e-12)
        own, numpy = fastest(partial(seconds, partial(result.predict, headed)), partial(seconds, in_numpy))
        times = f"{1e3 * own:6.2f} ms, NumPy {1e3 * numpy:6.2f} ms: {numpy / own:.1f} times as fast"
        print(f"predict {result.best.formula:32} {times}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", similitude.Note)
    time_fit()
    time_predict()
