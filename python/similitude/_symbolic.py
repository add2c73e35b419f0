"""A law's saved structure as a SymPy expression. No text of a result is ever evaluated."""

from collections.abc import Mapping
from typing import Any

import sympy

_FUNCTIONS = {"abs": sympy.Abs, "expm1": lambda x: sympy.exp(x) - 1, "log1p": lambda x: sympy.log(1 + x)}


def expression(node: Any, values: Mapping[str, float], positive: bool) -> Any:
    """`values` replace the constants of those names. `positive` lets odd roots be plain powers."""

    def convert(node: Any) -> Any:
        match node:
            case "pi":
                return sympy.pi
            case {"number": value}:
                return sympy.Float(value, 17)
            case {"exact": [numerator, denominator]}:
                return sympy.Rational(numerator, denominator)
            case {"name": name}:
                return sympy.Float(values[name], 17) if name in values else sympy.Symbol(name)
            case {"sum": terms}:
                return sympy.Add(*map(convert, terms))
            case {"product": factors}:
                return sympy.Mul(*map(convert, factors))
            case {"power": [base, {"exact": [p, q]}]} if q > 1 and q % 2 and not positive:
                # SymPy's odd roots of a negative number are complex.
                return sympy.sign(convert(base)) ** (p % 2) * sympy.Abs(convert(base)) ** sympy.Rational(p, q)
            case {"power": [base, exponent]}:
                return convert(base) ** convert(exponent)
            case _:
                function, argument = node["call"]
                return (_FUNCTIONS.get(function) or getattr(sympy, function))(convert(argument))

    return convert(node)
