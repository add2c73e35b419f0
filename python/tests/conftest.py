import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import similitude

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def command():
    """Runs the installed command."""

    def run(*arguments):
        program = Path(sys.executable).with_name("similitude")
        return subprocess.run([program, *map(str, arguments)], capture_output=True, encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def swings():
    """Simulated: lengths in cm, and a pendulum's periods in s with 0.2 % noise."""
    lengths = np.linspace(20, 180, 15)
    return lengths, 2 * np.pi * np.sqrt(lengths / 981) * np.random.default_rng(0).normal(1, 0.002, 15)


@pytest.fixture(scope="session")
def pendulum(swings):
    return similitude.fit({"L [cm]": swings[0], "T [s]": swings[1]}, effort=0.1)


@pytest.fixture(scope="session")
def hard():
    """Simulated rows of a law that the search cannot spell, so that it never settles."""
    a, b, c, d = np.random.default_rng(1).uniform(1, 4, (4, 60))
    y = np.floor(3 * a) * b + np.sin(c * d) ** 2 / (a + np.log(b + d)) + np.abs(c - 2.2) ** 1.3
    return {"a [1]": a, "b [1]": b, "c [1]": c, "d [1]": d, "y [1]": y}
