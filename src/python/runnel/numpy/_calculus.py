"""Differences, integrals, interpolation and polynomials of sampled functions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, apply, asarray
from runnel.numpy._arguments import Axes, checked_axes, checked_axis
from runnel.numpy._shapes import along

__all__ = [
    "diff",
    "ediff1d",
    "gradient",
    "interp",
    "polyder",
    "polyfit",
    "polyint",
    "polyval",
    "roots",
    "trapezoid",
    "trim_zeros",
    "unwrap",
]


def diff(
    a: Operand,
    n: int = 1,
    axis: int = -1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    array = asarray(a)
    if n < 0:
        raise _core.InputError(f"the order of a difference cannot be negative, and is {n}")
    if n == 0:
        return array
    axis = checked_axis(axis, array.ndim)
    if prepend is not None or append is not None:
        one_row = (*array.shape[:axis], 1, *array.shape[axis + 1 :])
        parts = [asarray(part) for part in (prepend, array, append) if part is not None]
        array = rn.concatenate(
            [part if part.ndim else rn.broadcast_to(part, one_row) for part in parts], axis
        )
    function = "not_equal" if array.dtype.kind == "b" else "subtract"
    for _ in range(n):
        array = apply(function, array[along(axis, slice(1, None))], array[along(axis, slice(-1))])
    return array


def ediff1d(ary: Operand, to_end: Operand | None = None, to_begin: Operand | None = None) -> Array:
    steps = diff(asarray(ary).reshape(-1))
    return rn.concatenate(
        [part for part in (to_begin, steps, to_end) if part is not None], None, dtype=steps.dtype
    )


def _end_slope(f: Array, near: Any, far: Any, order: int) -> Array:
    """The slope at f[0] of the line or parabola through points `near` and then `far` apart."""
    slope: Array = (f[1] - f[0]) / near
    if order == 1:
        return slope
    return asarray(slope - ((f[2] - f[1]) / far - slope) * (near / (near + far)))


def _derivative(array: Array, spacing: Any, axis: int, order: int) -> Array:
    if array.shape[axis] <= order:
        raise _core.InputError(f"gradient needs at least {order + 1} elements along axis {axis}")
    result = rn.empty_like(array)
    f, slopes = rn.moveaxis(array, axis, 0), rn.moveaxis(result, axis, 0)
    if rn.ndim(spacing) == 0:
        slopes[1:-1] = (f[2:] - f[:-2]) / (2 * spacing)
        gaps: Any = [spacing] * 2
    else:
        if rn.shape(spacing) != f.shape[:1]:
            raise _core.InputError(f"gradient needs a coordinate for each place along axis {axis}")
        gaps = diff(asarray(spacing) + 0.0).reshape(-1, *(1,) * (f.ndim - 1))
        back, ahead = gaps[:-1], gaps[1:]
        slopes[1:-1] = (
            (f[1:-1] - f[:-2]) * (ahead / back) + (f[2:] - f[1:-1]) * (back / ahead)
        ) / (back + ahead)
    slopes[0] = _end_slope(f, gaps[0], gaps[order - 1], order)
    slopes[-1] = _end_slope(f[::-1], -gaps[-1], -gaps[-order], order)
    return result


def gradient(f: Operand, *varargs: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    array = asarray(f)
    array = asarray(array, rn.result_type(array, 1.0))
    axes = checked_axes(axis, array.ndim)
    spacings = varargs or (1.0,)
    if len(spacings) == 1 and rn.ndim(spacings[0]) == 0:
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise _core.TypeError(f"gradient needs one spacing, or one for each of {len(axes)} axes")
    if edge_order not in (1, 2):
        raise _core.InputError(f"edge_order is 1 or 2, not {edge_order}")
    slopes = tuple(
        _derivative(array, step, at, edge_order) for step, at in zip(spacings, axes, strict=True)
    )
    return slopes[0] if len(slopes) == 1 else slopes


def trapezoid(y: Operand, x: Operand | None = None, dx: Operand = 1.0, axis: int = -1) -> Array:
    values = asarray(y)
    back = checked_axis(axis, values.ndim) - values.ndim
    if x is not None:
        dx = diff(x).reshape(-1, *(1,) * (-1 - back)) if rn.ndim(x) == 1 else diff(x, axis=axis)
    ends = (values[along(values.ndim + back, part)] for part in (slice(1, None), slice(-1)))
    return asarray(rn.sum((next(ends) + next(ends)) * dx / 2.0, back))


def interp(
    x: Operand,
    xp: Operand,
    fp: Operand,
    left: Operand | None = None,
    right: Operand | None = None,
    period: float | None = None,
) -> Array:
    places, knots, values = asarray(x, np.float64), asarray(xp, np.float64), asarray(fp)
    values = asarray(values, rn.promote_types(values.dtype, np.float64))
    if knots.ndim != 1 or knots.shape != values.shape or knots.size == 0:
        raise _core.InputError("interp needs two vectors of one length, which is not 0")
    if period is not None:
        if period == 0:
            raise _core.InputError("the period cannot be 0")
        places, knots, left, right = places % abs(period), knots % abs(period), None, None
        order = knots.argsort()
        knots, values = knots[order], values[order]
        knots = rn.concatenate([knots[-1:] - abs(period), knots, knots[:1] + abs(period)])
        values = rn.concatenate([values[-1:], values, values[:1]])

    def at(array: Array, index: Array) -> Array:
        return Array(
            array._value.gather((index * array._value.strides[0] + array._value.offset)._value)
        )

    lower = apply("maximum", rn.searchsorted(knots, places, side="right") - 1, 0).compute()
    upper = apply("minimum", lower + 1, len(knots) - 1).compute()
    slope = (at(values, upper) - at(values, lower)) / (at(knots, upper) - at(knots, lower))
    result = slope * (places - at(knots, lower)) + at(values, lower)
    # An infinite value makes that NaN, so NumPy tries the other end, and then the value itself.
    from_upper = slope * (places - at(knots, upper)) + at(values, upper)
    is_flat = (at(values, lower) == at(values, upper)) & (places == places)
    fallback = apply("where", is_flat, at(values, lower), from_upper)
    result = apply("where", result == result, result, fallback)
    result = apply("where", places == at(knots, lower), at(values, lower), result)
    result = apply("where", places < knots[0], values[0] if left is None else left, result)
    return apply("where", places > knots[-1], values[-1] if right is None else right, result)


def unwrap(
    p: Operand, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> Array:
    phases = asarray(p)
    result = rn.array(phases, rn.result_type(phases, period))
    steps = diff(result, axis=axis)
    half = period // 2 if result.dtype.kind in "iu" else period / 2
    wrapped = (steps + half) % period - half
    if 2 * half == period:
        wrapped = apply("where", (wrapped == -half) & (steps > 0), half, wrapped)
    is_small = abs(steps) < (period / 2 if discont is None else discont)
    corrections = apply("where", is_small, 0, wrapped - steps)
    result[along(checked_axis(axis, result.ndim), slice(1, None))] += corrections.cumsum(axis)
    return result


def polyval(p: Operand, x: Operand) -> Array:
    places: Any = x if type(x) in PYTHON_NUMBERS else asarray(x)
    total = rn.zeros_like(places)[()]
    for coefficient in asarray(p):
        total = total * places + coefficient
    return total


def polyder(p: Operand, m: int = 1) -> Array:
    coefficients = asarray(p)
    for _ in range(m):
        coefficients = coefficients[:-1] * rn.arange(len(coefficients) - 1, 0, -1)
    return coefficients


def polyint(p: Operand, m: int = 1) -> Array:
    coefficients = asarray(p)
    for _ in range(m):
        coefficients = rn.append(coefficients / rn.arange(len(coefficients), 0, -1), 0.0)
    return coefficients


def trim_zeros(filt: Operand, trim: str = "fb") -> Array:
    values = asarray(filt)
    if values.ndim != 1:
        raise _core.InputError("trim_zeros takes a vector")
    kept = rn.flatnonzero(values)
    if kept.size == 0:
        return values[:0]
    ends = trim.lower()
    return values[kept[0] if "f" in ends else 0 : kept[-1] + 1 if "b" in ends else None]


def roots(p: Operand) -> Array:
    """The eigenvalues of the companion matrix. They are real if all of them can be."""
    coefficients = trim_zeros(asarray(p) + 0.0, "f")
    companion = rn.eye(max(len(coefficients) - 1, 0), k=-1, dtype=coefficients.dtype)
    if companion.size == 0:
        return companion.reshape(0)
    companion[0] = -coefficients[1:] / coefficients[0]
    values: Array = rn.linalg.eigvals(companion)
    return values if coefficients.dtype.kind == "c" or values.imag.any() else values.real


def polyfit(
    x: Operand, y: Operand, deg: int, rcond: float | None = None, *, w: Operand | None = None
) -> Array:
    places, values = asarray(x) + 0.0, asarray(y) + 0.0
    if places.ndim != 1 or values.shape[:1] != places.shape or deg < 0:
        raise _core.InputError(
            "polyfit needs a vector x, a row of y for each x, and a degree from 0"
        )
    powers = rn.vander(places, deg + 1)
    if w is not None:
        powers, values = (powers.T * w).T, (values.T * w).T
    # Columns of equal length make the problem better conditioned.
    lengths = rn.linalg.norm(powers, axis=0)
    cutoff = len(places) * rn.finfo(places).eps if rcond is None else rcond
    return asarray((rn.linalg.lstsq(powers / lengths, values, cutoff)[0].T / lengths).T)
