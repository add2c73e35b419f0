"""Times `inspect` beside pandas.read_csv, or with --limits reads huge files under a 2 GB cap on memory."""

import argparse
import resource
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import pandas as pd

import similitude
from python_overhead import seconds

MEMORY_CAP = 2 << 30
COLUMNS = 10
BLOCK_ROWS = 10_000
REPEATS = 10


def write_table(path: Path, cells: int, number_format: str) -> None:
    block = np.random.default_rng(0).lognormal(size=(BLOCK_ROWS, COLUMNS))
    text = "".join(",".join(number_format % value for value in row) + "\n" for row in block)
    with path.open("w") as file:
        file.write(",".join(f"x{column} [cm]" for column in range(COLUMNS)) + "\n")
        file.writelines(repeat(text, cells // block.size))


def write_archive(path: Path, part: str, chunks: Iterable[bytes]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(part, "w", force_zip64=True) as file:
            file.writelines(chunks)


def compare_speed(exe: str, path: Path) -> None:
    for number_format in ["%.3f", "%.6e", "%.17g"]:
        write_table(path, 5_000_000, number_format)
        readers = (
            lambda: pd.read_csv(path),
            lambda: similitude.inspect(path),
            lambda: subprocess.run([exe, "inspect", path], check=True, capture_output=True),
        )
        theirs, call, process = np.min([[seconds(reader) for reader in readers] for _ in range(REPEATS)], axis=0)
        print(
            f"5 million cells as {number_format}: pandas {theirs:.3f} s; from Python {call / theirs:.2f} times that, "
            f"and the whole command {process / theirs:.2f}"
        )


def show_limits(exe: str, path: Path) -> None:
    repeated = (
        b'<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">'
        b'<table:table-cell table:number-columns-repeated="4000" office:value-type="float" office:value="1"/>'
        b"</table:table-row></table:table>"
    )
    sheet, strings = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
    cases: dict[str, Callable[[], None]] = {
        "100 million cells": lambda: write_table(path, 100_000_000, "%.1f"),
        "130 million cells": lambda: write_table(path, 130_000_000, "%.0f"),
        "a sheet that unpacks to 1.2 GB": lambda: write_archive(path, sheet, repeat(b"<c/>" * 300_000, 1000)),
        "60 million shared strings": lambda: write_archive(path, strings, repeat(b"<si/>" * 100_000, 600)),
        "one text of 500 MB": lambda: write_archive(path, sheet, chain([b"<t>"], repeat(b"a" * 1_000_000, 500))),
        "one cell repeated 4 billion times": lambda: write_archive(path, "content.xml", [repeated]),
    }
    for name, write in cases.items():
        write()
        start = time.perf_counter()
        done = subprocess.run(
            [exe, "inspect", path],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        said = (done.stderr or done.stdout).partition("\n")[0].replace(str(path), "FILE")
        print(f"{name}: exit {done.returncode} after {time.perf_counter() - start:.1f} s\n  {said}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exe", default="target/release/similitude")
    parser.add_argument("--limits", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (show_limits if options.limits else compare_speed)(options.exe, Path(folder) / "table")


if __name__ == "__main__":
    main()
