"""The command's options as keyword arguments."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypedDict

from ._quantities import amount, spelled, unit_of

Texts: TypeAlias = str | Sequence[str]
Named: TypeAlias = Texts | Mapping[str, Any]
Exponents: TypeAlias = Sequence[float | Fraction | str]


class Reading(TypedDict, total=False):
    units: Named
    define: Named
    sheet: str | int
    decimal: Literal["point", "comma"]
    header_line: int


class Selecting(Reading, total=False):
    target: str
    use: Texts
    ignore: Texts
    where: Texts
    let: Named
    const: Named
    sigma: Any


class Searching(Selecting, total=False):
    effort: float
    time_limit: float | None
    functions: Texts | None
    hidden_constants: bool
    ignore_units: bool
    monomial: bool
    exponents: Exponents
    seed: int
    threads: int | None


_LISTS = ("units", "define", "use", "ignore", "where", "let", "const", "sigma")
_UNSET: dict[str, Any] = dict.fromkeys(Searching.__annotations__) | dict.fromkeys(_LISTS, ())


def texts(given: Any, show: Any = amount) -> list[str]:
    """One entry, several, or a mapping, each as the command would take it."""
    if isinstance(given, Mapping):
        return [f"{name}={show(value)}" for name, value in given.items()]
    is_one = isinstance(given, str) or unit_of(given) is not None or not isinstance(given, Iterable)
    return [show(entry) for entry in ([given] if is_one else given)]


def ratios(exponents: Exponents) -> list[tuple[int, int]]:
    return [Fraction(exponent).limit_denominator(1000).as_integer_ratio() for exponent in exponents]


def converted(given: Mapping[str, Any], allowed: type) -> dict[str, Any]:
    """Every option that the extension reads, from those of `allowed` that were given."""
    options = _UNSET.copy()
    for name, value in given.items():
        if name not in allowed.__annotations__:
            close = difflib.get_close_matches(name, allowed.__annotations__, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(allowed.__annotations__)}"
            raise TypeError(f"unknown option {name!r}: {hint}")
        if value is None:
            continue
        if name == "sigma" and getattr(value, "ndim", 0) > 0:
            raise TypeError("sigma takes one size; put a size for each row in a column, and give that column's name")
        if name in _LISTS:
            value = texts(value, spelled if name == "units" else amount)
        elif name == "functions":
            value = ",".join(texts(value)).split(",")
        elif name == "exponents":
            value = ratios(value)
        elif name in ("sheet", "target"):
            value = str(value)
        options[name] = value
    return options
