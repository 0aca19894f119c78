"""NumPy's elementwise functions that are not ufuncs."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, apply, asarray
from runnel.numpy._arguments import store
from runnel.numpy._ufunc import ufunc

__all__ = [
    "allclose",
    "angle",
    "around",
    "array_equal",
    "array_equiv",
    "clip",
    "fix",
    "imag",
    "isclose",
    "iscomplex",
    "iscomplexobj",
    "isneginf",
    "isposinf",
    "isreal",
    "isrealobj",
    "nan_to_num",
    "piecewise",
    "real",
    "real_if_close",
    "round",
    "select",
    "sinc",
    "where",
]

_clip = ufunc("clip", 3)


def _operand(value: Operand) -> Any:
    """An array, unless it is a Python number, which takes the dtype of what it meets."""
    return value if type(value) in PYTHON_NUMBERS else asarray(value)


def where(condition: Operand, x: Operand | None = None, y: Operand | None = None, /) -> Any:
    if x is None and y is None:
        return rn.nonzero(condition)
    if x is None or y is None:
        raise _core.InputError("where takes both x and y, or neither")
    return Array(apply("where", condition, x, y)._value)


def select(
    condlist: Sequence[Operand], choicelist: Sequence[Operand], default: Operand = 0
) -> Array:
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise _core.InputError("select needs one choice for each condition, and at least one")
    conditions = [asarray(condition) for condition in condlist]
    if any(condition.dtype != bool for condition in conditions):
        raise _core.TypeError("the conditions of select must be bools")
    choices = [_operand(choice) for choice in (*choicelist, default)]
    dtype = rn.result_type(*choices)
    result = asarray(choices.pop(), dtype)
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = where(condition, asarray(choice, dtype), result)
    return result


def piecewise(x: Operand, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    x = asarray(x)
    masks = asarray(condlist, bool)
    conditions = [masks] if masks.ndim == 0 or (masks.ndim == 1 and x.ndim) else list(masks)
    if len(funclist) == len(conditions) + 1:
        conditions.append(~rn.any(asarray(conditions), axis=0))
    if len(funclist) != len(conditions):
        raise _core.InputError("piecewise needs one function for each condition, or one more")
    result = rn.zeros_like(x)
    for condition, piece in zip(conditions, funclist, strict=True):
        if not callable(piece):
            result[condition] = piece
        elif (values := x[condition]).size:
            result[condition] = piece(values, *args, **kw)
    return result


def clip(
    a: Operand,
    min: Operand | None = None,
    max: Operand | None = None,
    out: Array | None = None,
    *,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
    **options: Any,
) -> Any:
    if (min is not None and a_min is not None) or (max is not None and a_max is not None):
        raise _core.InputError("clip was given a bound twice")
    a = asarray(a)
    low, high = (a_min if min is None else min), (a_max if max is None else max)
    if a.dtype.kind in "iu":
        # A Python integer beyond the dtype's range is no bound at all.
        limits = np.iinfo(a.dtype)
        low = None if type(low) is int and low <= limits.min else low
        high = None if type(high) is int and high >= limits.max else high
    if out is not None:
        options["out"] = out
    if low is None:
        return rn.positive(a, **options) if high is None else rn.minimum(a, high, **options)
    return rn.maximum(a, low, **options) if high is None else _clip(a, low, high, **options)


def _rounded(a: Array, decimals: int) -> Array:
    if a.dtype.kind == "c":
        return apply("complex", _rounded(apply("real", a), decimals), _rounded(a.imag, decimals))
    scale = 10.0 ** abs(decimals) if abs(decimals) <= 308 else math.inf
    if decimals > 0:
        return apply("rint", a * scale) / scale
    return asarray(apply("rint", a / scale) * scale, a.dtype)


def round(a: Operand, decimals: int = 0, out: Array | None = None) -> Array:
    a, decimals = asarray(a), operator.index(decimals)
    if a.dtype.kind == "b" and decimals != 0:
        raise _core.TypeError("bools have no decimals to round to")
    if decimals == 0 or (decimals > 0 and a.dtype.kind in "iu"):
        return store(apply("rint" if a.dtype.kind == "b" else "round", a), out)
    return store(_rounded(a, decimals), out)


around = round


def fix(x: Operand, out: Array | None = None) -> Any:
    return rn.trunc(x, out)


def real(val: Operand) -> Array:
    return asarray(val).real


def imag(val: Operand) -> Array:
    return asarray(val).imag


def angle(z: Operand, deg: bool = False) -> Array:
    radians = apply("angle", z)
    return radians * (180 / math.pi) if deg else radians


def sinc(x: Operand) -> Array:
    x = asarray(x)
    # The sine of so small a number is that number, which gives the limit of 1.
    turn = math.pi * apply("where", x, x, 1e-20)
    return apply("sin", turn) / turn


def nan_to_num(
    x: Operand,
    copy: bool = True,
    nan: Operand = 0.0,
    posinf: Operand | None = None,
    neginf: Operand | None = None,
) -> Array:
    if not copy and isinstance(x, np.ndarray):
        raise _core.TypeError("nan_to_num: with copy=False, the array must be on the device")
    x = asarray(x)

    def finite(part: Array) -> Array:
        limits = np.finfo(part.dtype)
        high = asarray(limits.max if posinf is None else posinf, part.dtype)
        low = asarray(limits.min if neginf is None else neginf, part.dtype)
        bounded = where(part == math.inf, high, where(part == -math.inf, low, part))
        return apply("where", apply("isnan", part), asarray(nan, part.dtype), bounded)

    if x.dtype.kind not in "fc":
        return x.copy() if copy else x
    result = finite(x) if x.dtype.kind == "f" else apply("complex", finite(x.real), finite(x.imag))
    return store(result, None if copy else x)


def _is_infinity(x: Operand, infinity: float, out: Array | None) -> Array:
    x = asarray(x)
    if x.dtype.kind == "c":
        raise _core.TypeError("a complex infinity has no sign")
    return store(x == infinity, out)


def isposinf(x: Operand, out: Array | None = None) -> Array:
    return _is_infinity(x, math.inf, out)


def isneginf(x: Operand, out: Array | None = None) -> Array:
    return _is_infinity(x, -math.inf, out)


def isreal(x: Operand) -> Array:
    return apply("imag", x) == 0


def iscomplex(x: Operand) -> Array:
    return apply("imag", x) != 0


def iscomplexobj(x: Any) -> bool:
    if isinstance(x, (list, tuple)):
        return any(map(iscomplexobj, x))
    return x.dtype.kind == "c" if isinstance(x, Array) else bool(np.iscomplexobj(x))


def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)


def real_if_close(a: Operand, tol: float = 100) -> Array:
    a = asarray(a)
    if a.dtype.kind != "c":
        return a
    limit = tol * float(np.finfo(a.dtype).eps) if tol > 1 else tol
    return a.real if rn.all(abs(a.imag) < limit) else a


def isclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> Array:
    first, second = _operand(a), _operand(b)
    if isinstance(second, Array):
        second = asarray(second, rn.result_type(second, 1.0))
    else:
        second = second + 0.0
    bound = abs(second) * _operand(rtol) + _operand(atol)
    close: Array = (abs(apply("subtract", first, second)) <= bound) & apply("isfinite", second)
    close = close | apply("equal", first, second)
    return close | (apply("isnan", first) & apply("isnan", second)) if equal_nan else close


def allclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> bool:
    return bool(rn.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: Operand, a2: Operand, equal_nan: bool = False) -> bool:
    first, second = asarray(a1), asarray(a2)
    if first.shape != second.shape:
        return False
    same = first == second
    if equal_nan:
        same = same | (apply("isnan", first) & apply("isnan", second))
    return bool(rn.all(same))


def array_equiv(a1: Operand, a2: Operand) -> bool:
    first, second = asarray(a1), asarray(a2)
    try:
        np.broadcast_shapes(first.shape, second.shape)
    except ValueError:
        return False
    return bool(rn.all(first == second))
