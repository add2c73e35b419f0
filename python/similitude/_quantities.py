"""Pint and Astropy quantities, in and out. Neither library is imported unless the user has done so.

Libraries disagree on symbols such as `G`, `P` and `ton`. So a spelling crosses over only if both sides give it the
same size; otherwise the unit is written out in base units.
"""

import sys
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from . import _core

# Each library has its own names for these.
_SCALES = ("degC", "deg_C", "degF", "delta_degC", "delta_degF")


def _is(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def unit_of(value: Any) -> Any:
    """The unit of a quantity or of an Astropy column, or None."""
    if _is(value, "pint", "Quantity"):
        return value.units
    if _is(value, "astropy.units", "Quantity") or _is(value, "astropy.table", "Column"):
        return value.unit
    return None


def magnitude(value: Any) -> Any:
    if _is(value, "pint", "Quantity"):
        return value.magnitude
    return value.value if unit_of(value) is not None else value


def _product(size: float, powers: Any) -> str:
    factors = (f"{base}^({Fraction(power).limit_denominator(1000)})" for base, power in powers)
    return " ".join([repr(float(size)), *factors])


def _size(unit: Any) -> str | None:
    """One of `unit` in base units, if its library knows them."""
    if _is(unit, "pint", "Unit"):
        one = unit._REGISTRY.Quantity(1.0, unit).to_base_units()
        return _product(one.magnitude, ((one._REGISTRY.get_symbol(name), power) for name, power in one.unit_items()))
    if not _is(unit, "astropy.units", "UnitBase") or _is(unit, "astropy.units", "UnrecognizedUnit"):
        return None
    base = unit.decompose()
    return None if str(base) in ("deg_C", "deg_F") else _product(base.scale, zip(base.bases, base.powers, strict=True))


def spelled(unit: Any) -> str:
    """A unit of either library, or a string, as `similitude` reads it."""
    if isinstance(unit, str | int):
        return str(unit)
    if _is(unit, "astropy.units", "FunctionUnitBase"):
        # `dex(cm/s2)` counts decades, and is no acceleration.
        unit = unit.function_unit
    spelling = (f"{unit:~P}" if _is(unit, "pint", "Unit") else str(unit)) or "1"
    size = _size(unit)
    is_spelled_out = size is not None and not _core.means(spelling, size) and _core.means(size, size)
    return str(size) if is_spelled_out else spelling


def amount(value: Any) -> str:
    """A quantity, a number or a string, as it would be typed on the command line."""
    unit = unit_of(value)
    return str(value) if unit is None else f"{float(magnitude(value))!r} {spelled(unit)}"


def quantity(values: Any, unit: Mapping[str, Any], like: Any) -> Any:
    """`values`, which are in a result's `unit`, in the library of the unit `like`; bare if it has no such unit."""
    is_pint = _is(like, "pint", "Unit")
    parse = like._REGISTRY.Unit if is_pint else sys.modules["astropy.units"].Unit
    bases = [(base, Fraction(*power)) for base, power in unit["dimension"].items()]
    size = _product(unit["scale"] + unit["offset"], bases)

    def attach(values: Any, unit: Any) -> Any:
        return like._REGISTRY.Quantity(values, unit) if is_pint else values << unit

    for spelling in (unit["text"], *_SCALES):
        try:
            own = parse(spelling)
        except Exception:  # Pint's parser fails in many ways.
            continue
        if _core.means(spelled(own), size) and (spelling == unit["text"] or unit["reading"] != "linear"):
            return attach(values, own)
    if not all(base in ("kg", "m", "s", "A", "K", "mol", "cd") for base, _ in bases):
        return values
    coherent = parse("")
    for base, power in bases:
        coherent *= parse(base) ** (power.numerator if power.denominator == 1 else float(power))
    return attach(values * unit["scale"] + unit["offset"], coherent)
