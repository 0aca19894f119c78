"""Reductions over any axes. Each fuses the arithmetic it is given."""

from __future__ import annotations

import builtins
import math
import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, apply, asarray, wrap
from runnel._host import dtype_name
from runnel.numpy._arguments import Axes, checked_axes, store

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "mean",
    "min",
    "prod",
    "ptp",
    "std",
    "sum",
    "var",
]

# The elementwise function that joins a reduction's result to its initial value.
_JOINS = {"sum": "add", "prod": "multiply", "min": "minimum", "max": "maximum"}
IDENTITIES = {"sum": 0, "prod": 1}


def _axes_of(a: Array, axis: Axes) -> tuple[int, ...]:
    # NumPy lets a reduction name axis 0 or -1 of an array that has none.
    return () if not a.ndim and axis in (0, -1) else checked_axes(axis, a.ndim)


def _reduce(
    function: str, a: Array, axis: Axes, keepdims: bool, dtype: DTypeLike | None = None
) -> Array:
    axes = None if axis is None else _axes_of(a, axis)
    name = None if dtype is None else dtype_name(dtype)
    return wrap(_core.primitives.reduce(function, a._value, axes, bool(keepdims), name))


def into(out: Array | None, result: Array) -> Array:
    """Unlike an elementwise function, a reduction casts its result to whatever `out` is."""
    return store(result, out, "unsafe")


def _mask_for(a: Array, where: Operand) -> Array:
    mask = asarray(where)
    if mask.dtype != bool:
        raise _core.TypeError(f"where must hold bools, not {mask.dtype}")
    return mask if mask.shape == a.shape else Array(mask._value.broadcast_to(a.shape))


def _masked(a: Array, where: Operand, filler: Operand) -> Array:
    """The array, with `filler` in place of the elements that `where` leaves out."""
    return a if where is True else apply("where", _mask_for(a, where), a, asarray(filler, a.dtype))


def _count(a: Array, axis: Axes, keepdims: bool, where: Operand) -> Array | int:
    if where is True:
        return math.prod(a.shape[index] for index in _axes_of(a, axis))
    return count_nonzero(_mask_for(a, where), axis, keepdims=keepdims)


def total_input(
    a: Operand, dtype: DTypeLike | None, out: Array | None
) -> tuple[Array, DTypeLike | None]:
    """The elements of a sum or a product, and the dtype to work in if it is not the default."""
    a = asarray(a)
    if dtype is None and isinstance(out, Array):
        return a, np.promote_types(a.dtype, out.dtype)
    if dtype is not None and a.dtype.kind == "c":
        a = a.astype(dtype, copy=False)
    return a, dtype


def _with_initial(function: str, result: Array, initial: Operand | None) -> Array:
    if initial is None:
        return result
    start = asarray(initial, result.dtype)
    if start.ndim:
        raise _core.InputError(f"initial is one number, not an array of shape {start.shape}")
    return apply(_JOINS[function], result, start)


def _total(
    function: str,
    a: Operand,
    axis: Axes,
    dtype: DTypeLike | None,
    out: Array | None,
    keepdims: bool,
    initial: Operand | None,
    where: Operand,
) -> Array:
    a, dtype = total_input(a, dtype, out)
    total = _reduce(function, _masked(a, where, IDENTITIES[function]), axis, keepdims, dtype)
    return into(out, _with_initial(function, total, initial))


def sum(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Operand = True,
) -> Array:
    return _total("sum", a, axis, dtype, out, keepdims, initial, where)


def prod(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Operand = True,
) -> Array:
    return _total("prod", a, axis, dtype, out, keepdims, initial, where)


def _extreme(
    function: str, a: Array, axis: Axes, keepdims: bool, initial: Operand | None, where: Operand
) -> Array:
    if initial is None:
        if where is not True:
            raise _core.InputError(f"{function} has no identity, so where needs an initial value")
        return _reduce(function, a, axis, keepdims)
    if a.size == 0:
        return _with_initial("sum", _reduce("sum", a, axis, keepdims, a.dtype), initial)
    return _with_initial(
        function, _reduce(function, _masked(a, where, initial), axis, keepdims), initial
    )


def min(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Operand = True,
) -> Array:
    return into(out, _extreme("min", asarray(a), axis, keepdims, initial, where))


def max(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Operand = True,
) -> Array:
    return into(out, _extreme("max", asarray(a), axis, keepdims, initial, where))


amin, amax = min, max


def ptp(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    a = asarray(a)
    return into(out, _reduce("max", a, axis, keepdims) - _reduce("min", a, axis, keepdims))


def argmin(
    a: Operand,
    axis: SupportsIndex | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
) -> Array:
    return into(out, _reduce("argmin", asarray(a), _one_axis(axis), keepdims))


def argmax(
    a: Operand,
    axis: SupportsIndex | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
) -> Array:
    return into(out, _reduce("argmax", asarray(a), _one_axis(axis), keepdims))


def _one_axis(axis: SupportsIndex | None) -> int | None:
    return None if axis is None else operator.index(axis)


def any(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Operand = True,
) -> Array:
    return into(out, _reduce("any", _masked(asarray(a), where, False), axis, keepdims))


def all(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Operand = True,
) -> Array:
    return into(out, _reduce("all", _masked(asarray(a), where, True), axis, keepdims))


def count_nonzero(a: Operand, axis: Axes = None, *, keepdims: bool = False) -> Array:
    return _reduce("count_nonzero", asarray(a), axis, keepdims)


def _inexact(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.kind in "fc" else np.dtype(np.float64)


def mean(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Operand = True,
) -> Array:
    a = asarray(a)
    a, dtype = total_input(a, dtype, out if a.dtype.kind in "fc" else None)
    if where is True and (dtype is None or np.dtype(dtype).kind in "fc"):
        return into(out, _reduce("mean", a, axis, keepdims, dtype))
    total = sum(
        a, axis, _inexact(a.dtype) if dtype is None else dtype, keepdims=keepdims, where=where
    )
    return into(out, (total / _count(a, axis, keepdims, where)).astype(total.dtype, copy=False))


def _variance(
    a: Operand,
    axis: Axes,
    dtype: DTypeLike | None,
    keepdims: bool,
    where: Operand,
    center: Operand | None,
    ddof: float,
    correction: float | None,
) -> tuple[Array, DTypeLike]:
    """The variance in float64, and the dtype that the result should have."""
    if correction is not None:
        if ddof != 0:
            raise _core.InputError("give ddof or correction, not both")
        ddof = correction
    # The array is read twice: for its mean, and for the squares about that.
    a = asarray(a).compute()
    if dtype is not None and np.dtype(dtype).kind not in "fc":
        raise _core.TypeError(f"the dtype of a variance is a float, not {np.dtype(dtype)}")
    wide = np.promote_types(a.dtype, np.float64)
    center = (
        mean(a, axis, wide, keepdims=True, where=where) if center is None else asarray(center, wide)
    )
    squares = _reduce("sum_of_squares", _masked(a - center, where, 0), axis, keepdims)
    count = _count(a, axis, keepdims, where) - ddof
    freedom = apply("maximum", count, 0) if isinstance(count, Array) else builtins.max(count, 0)
    return squares / freedom, np.finfo(_inexact(a.dtype)).dtype if dtype is None else dtype


def var(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Operand = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    variance, dtype = _variance(a, axis, dtype, keepdims, where, mean, ddof, correction)
    return into(out, variance.astype(dtype, copy=False))


def std(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Operand = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    variance, dtype = _variance(a, axis, dtype, keepdims, where, mean, ddof, correction)
    return into(out, apply("sqrt", variance).astype(dtype, copy=False))
