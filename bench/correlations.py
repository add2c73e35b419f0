"""Compares the laws that `fit` lists with published correlations, by ten-fold cross-validation.

usage: correlations.py FOLDER [EXE]. FOLDER holds the five tables, which are other people's and not in this project.
Both sides refit their constants on each fold; the listed formulas were chosen on all rows, as the published ones were.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

sys.dont_write_bytecode = True
from laws import FUNCTIONS  # noqa: E402

FOLDS = 10
KEV = 1.602176634e-16
WEIZSAECKER = "k1 - k2/(Z + N)**(1/3) - k3*Z*(Z - 1)/(Z + N)**(4/3) - k4*((N - Z)/(Z + N))**2"
# The published form, its starting constants, and the size of the target's unit in SI.
PUBLISHED = {
    "sphere_drag": ("24/Re*(1 + k1*Re**k2) + k3/(1 + k4/Re)", [0.15, 0.68, 0.4, 8700], 1),
    "nikuradse_rough": ("k1/log((k2/r_k)**1.11 + k3/Re)**2", [1.64, 0.135, 6.9], 1),
    "keyhole": ("r0*(k1*etaP/(dT*rho*cp*sqrt(alpha*Vs*r0**3)) - k2)", [0.12, 0.3], 1),
    "rayleigh_benard": ("k1*(g*alpha*dT*L**3/(nu*kappa))**k2", [0.12, 0.31], 1),
    "nuclear_binding": (WEIZSAECKER, [15700 * KEV, 17800 * KEV, 710 * KEV, 23700 * KEV], KEV),
}


def held_out_error(formula: str, start: dict[str, float], columns: dict[str, np.ndarray], y: np.ndarray) -> float:
    """The median relative error."""

    def errors(factors: np.ndarray, rows: np.ndarray) -> np.ndarray:
        constants = {name: value * factor for (name, value), factor in zip(start.items(), factors, strict=True)}
        with np.errstate(all="ignore"):
            return np.nan_to_num(eval(formula, FUNCTIONS | columns | constants) / y - 1, nan=9, posinf=9)[rows]

    folds, held_out = np.random.default_rng(0).permutation(len(y)) % FOLDS, []
    for fold in range(FOLDS):
        factors = np.ones(len(start))
        if start:
            factors = least_squares(errors, factors, args=(folds != fold,)).x
        held_out.extend(errors(factors, folds == fold))
    return float(np.median(np.abs(held_out)))


def main(folder: str, exe: str = "target/release/similitude") -> None:
    for name, (form, start, unit) in PUBLISHED.items():
        path = Path(folder, f"{name}.csv")
        names = [header.split()[0] for header in path.read_text().splitlines()[0].split(",")]
        *inputs, target = np.loadtxt(path, delimiter=",", skiprows=1).T
        table = dict(zip(names, inputs, strict=False)), target * unit
        published = held_out_error(form, {f"k{k + 1}": value for k, value in enumerate(start)}, *table)
        laws = json.loads(subprocess.run([exe, "fit", path, "--json"], capture_output=True, check=True).stdout)["laws"]
        own, text = min(
            (held_out_error(law["formula"], {k["name"]: k["value"] for k in law["constants"]}, *table), law["text"])
            for law in laws
            if len(law["constants"]) <= len(start)
        )
        print(f"{name:16} at most {len(start)} constants: published {published:.2%}, listed {own:.2%}  {text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
