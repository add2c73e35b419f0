"""The commands, as functions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, Unpack

from . import _core
from ._data import Data, Source
from ._messages import Progress, Watch, tell
from ._options import Exponents, Named, Reading, Searching, Selecting, converted, ratios, texts
from ._outcome import Outcome, Study
from ._result import Result, Rows

T = TypeVar("T")


def _unless_interrupted(outcome: T, raised: BaseException | None) -> T:
    if raised is None:
        return outcome
    vars(raised)["result"] = outcome
    raised.add_note(f"The best so far, which is this exception's `result`:\n{outcome!r}")
    raise raised


def _read(source: Source, options: Mapping[str, Any]) -> Rows:
    return Rows(source.read(options), options, source.path and os.path.abspath(source.path))


def fit(
    data: Data, *, shards: int = 1, n_jobs: int | None = None, progress: Progress = None, **options: Unpack[Searching]
) -> Result:
    """Finds the law behind a table: a path, a dict of arrays, a pandas or polars frame, or an Astropy table.

    Units come from headers such as `L [cm]`, from pint or Astropy quantities, or from `units`.

    target="T"                   the column to predict; by default the last
    units={"L": "cm"}            also `define`, `sheet`, `decimal` and `header_line`
    use=["L", "m"]               the only inputs; `ignore` leaves columns out
    where="L < 50 cm"            keeps only these rows
    let={"dT": "T1 - T2"}        derived columns
    const={"g": "9.81 m/s^2"}    known constants, or constants of nature such as "c,h,k_B"
    sigma="2%"                   error bars: a share, a size or a column's name
    effort=4, time_limit=2.5     also `functions`, `hidden_constants`, `ignore_units`, `monomial`, `exponents`,
                                 `seed` and `threads`
    shards=8, n_jobs=-1          searches with consecutive seeds through joblib, and merges the results
    progress=False               or True, or a function of the share done; by default a bar where it can be seen
    """
    source, settings = Source.of(data), converted(options, Searching)
    rows, raised = _read(source, settings), None
    if shards == 1:
        with Watch(progress) as watch:
            found, raised = rows.table.fit(settings, watch)
    else:
        found = rows.table.merge(settings, _spread(_shards(source, settings, shards), n_jobs))
    tell(found.notes())
    return _unless_interrupted(Result(found, rows), raised)


def fit_many(tables: Iterable[Data], *, n_jobs: int | None = None, **options: Unpack[Searching]) -> list[Result]:
    """Fits each table through joblib. All are read first, so that a bad file fails before any search."""
    sources, settings = [Source.of(data) for data in tables], converted(options, Searching)
    rows = [_read(source, settings) for source in sources]
    found = _spread([(source.portable(), settings) for source in sources], n_jobs)
    tell(f"Table {index}: {note}" for index, one in enumerate(found) for note in one.notes())
    return list(map(Result, found, rows))


def merge(data: Data, results: Iterable[Result], **options: Unpack[Searching]) -> Result:
    """One result from fits of `data`, in any order, that differ from `options` only in their seeds and effort."""
    rows = _read(Source.of(data), converted(options, Searching))
    return Result(rows.table.merge(rows.options, [result._fit for result in results]), rows)


def _shards(source: Source, settings: dict[str, Any], count: int) -> list[tuple[Source, dict[str, Any]]]:
    if count < 1:
        raise _core.Error("the number of shards must be at least 1")
    portable, first = source.portable(), settings["seed"] or 0
    return [(portable, settings | {"seed": seed}) for seed in range(first, first + count)]


def _search(source: Source, settings: Mapping[str, Any]) -> _core.Fit:
    found, raised = source.read(settings).fit(settings, Watch(False))
    if raised is not None:
        raise raised
    return found


def _spread(searches: Iterable[tuple[Source, Mapping[str, Any]]], n_jobs: int | None) -> list[_core.Fit]:
    from joblib import Parallel, delayed

    return list(Parallel(n_jobs=n_jobs)(delayed(_search)(*search) for search in searches))


def check(
    data: Data,
    formula: str,
    *,
    noise: Literal["absolute", "relative"] | None = None,
    progress: Progress = None,
    **options: Unpack[Searching],
) -> Outcome:
    """Tests a formula such as "F = c*rho*v^2*A". Each name that is no column is fitted. The options are `fit`'s."""
    settings = converted(options, Searching)
    with Watch(progress) as watch:
        printed, raised = Source.of(data).read(settings).check(formula, noise, settings, watch)
    outcome = Outcome(*printed)
    tell(outcome.notes)
    return _unless_interrupted(outcome, raised)


def groups(data: Data, **options: Unpack[Selecting]) -> Outcome:
    """Lists the dimensionless groups, and says which of them matter."""
    settings = converted(options, Selecting)
    outcome = Outcome(*Source.of(data).read(settings).groups(settings))
    tell(outcome.notes)
    return outcome


def inspect(data: Data, **options: Unpack[Reading]) -> Outcome:
    """Shows how a table is read: its columns, their units, and what is left out."""
    return Outcome(*Source.of(data).read(converted(options, Reading)).inspect())


def study(
    law: str | None = None,
    inputs: Named = (),
    *,
    full: bool = False,
    noise: Sequence[float] | None = None,
    exponents: Exponents | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
) -> Study:
    """Measures what dimensional constraints buy, on simulated rows of known laws or of your own power law.

    study("T = 2*pi*sqrt(L/g)", {"L": "20..200 cm", "g": "9.81 m/s^2"}, noise=[0.01, 0.03])
    """
    options = {
        "law": law,
        "inputs": texts(inputs),
        "full": full,
        "noise": noise,
        "exponents": None if exponents is None else ratios(exponents),
        "seed": seed,
        "threads": threads,
    }
    with Watch(progress) as watch:
        outcome, raised = _core.study(options, watch)
    if raised is not None:
        raise raised
    return Study(outcome)
