"""Times the command on simulated tables: its start, two threads, many rows, and each job on ten times its input.

usage: scaling.py [EXE]. Needs numpy, pandas and openpyxl, GNU time, and an otherwise idle machine.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

Columns = dict[str, np.ndarray]


def gravity(rows: int, rng: np.random.Generator) -> Columns:
    m1, m2, r = rng.uniform(1, 9, (3, rows))
    return {"m1 [kg]": m1, "m2 [kg]": m2, "r [m]": r, "F [N]": 6.674e-11 * m1 * m2 / r**2}


def resonance(rows: int, rng: np.random.Generator) -> Columns:
    """Hard enough that 30 rows take the whole default effort."""
    force, mass, own, drive = rng.uniform(1, 5, (4, rows))
    amplitude = force / mass / np.hypot(own**2 - drive**2, 1.7 * drive) + 0.013
    inputs = {"F [N]": force, "m [kg]": mass, "w0 [1/s]": own, "w [1/s]": drive}
    return inputs | {"A [m]": amplitude * rng.normal(1, 0.02, rows)}


def write(folder: str, law: Callable[[int, np.random.Generator], Columns], rows: int, suffix: str = "csv") -> Path:
    path, table = Path(folder, f"{law.__name__}{rows}.{suffix}"), pd.DataFrame(law(rows, np.random.default_rng(21)))
    table.to_excel(path, index=False) if suffix == "xlsx" else table.to_csv(path, index=False, float_format="%.8g")
    return path


def run(*command: object, repeats: int = 3) -> tuple[float, subprocess.CompletedProcess[bytes]]:
    """The least time, and the last run."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times), done


def main(folder: str, exe: str = "target/release/similitude") -> None:
    own, numpy = run(exe, "fit", write(folder, gravity, 20))[0], run(sys.executable, "-c", "import numpy")[0]
    print(f"20 clean rows: {1e3 * own:.1f} ms, `import numpy` {1e3 * numpy:.0f} ms: 1/{numpy / own:.0f}")

    few = write(folder, resonance, 30)
    (one, first), (two, second) = (run(exe, "fit", few, "--json", "--threads", threads) for threads in (1, 2))
    print(f"one thread {one:.2f} s, two {two:.2f} s: {one / two:.2f} times, same: {first.stdout == second.stdout}")
    for rows in (10_000, 100_000, 1_000_000):
        seconds, done = run("time", "-f", "%M", exe, "fit", write(folder, resonance, rows), "--threads", 2, repeats=1)
        megabytes, law = int(done.stderr.split()[-1]) // 1000, done.stdout.decode().splitlines()[0]
        print(f"{rows} rows: {seconds:.2f} s, {seconds / two:.1f} times 30 rows, {megabytes} MB   {law}")

    saved = Path(folder, "law.json")
    saved.write_bytes(run(exe, "fit", write(folder, gravity, 20), "--json")[1].stdout)
    jobs = {
        "inspect": ("csv", lambda table: ["inspect", table]),
        "inspect a workbook": ("xlsx", lambda table: ["inspect", table]),
        "check": ("csv", lambda table: ["check", table, "F = G*m1*m2/r^2"]),
        "groups": ("csv", lambda table: ["groups", table]),
        "predict": ("csv", lambda table: ["predict", saved, table]),
        "fit --report": ("csv", lambda table: ["fit", table, "--report", Path(folder, "page.html")]),
    }
    for name, (suffix, arguments) in jobs.items():
        times = [run(exe, *arguments(write(folder, gravity, rows, suffix)))[0] for rows in (30, 10_000, 100_000)]
        print(f"{name}, on 30, 10,000 and 100,000 rows: " + ", ".join(f"{1e3 * t:.0f} ms" for t in times))
    own_law = "--law", "T = 2*pi*sqrt(L/g)", "--input", "L = 20..200 cm", "--input", "g = 1.6..9.8 m/s^2", "--noise"
    studies = [(), (*own_law, "5%"), (*own_law, ",".join(f"{level}%" for level in range(1, 11)))]
    times = [run(exe, "study", *arguments)[0] for arguments in studies]
    print("study, built in and of 2,000 and 20,000 trials: " + ", ".join(f"{1e3 * t:.0f} ms" for t in times))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch, *sys.argv[1:])
