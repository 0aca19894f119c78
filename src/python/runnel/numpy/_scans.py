"""Running sums, products, mins and maxes."""

from __future__ import annotations

from typing import SupportsIndex

from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, asarray
from runnel._host import dtype_name
from runnel.numpy._arguments import checked_axis
from runnel.numpy._reductions import IDENTITIES, into, total_input

__all__ = ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum"]


def accumulate(
    function: str,
    a: Operand,
    axis: SupportsIndex | None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The running "sum", "prod", "min" or "max". Only the first two take a dtype."""
    a, dtype = total_input(a, dtype, out if function in IDENTITIES else None)
    a = a if a.ndim else a.reshape(1)
    along = None if axis is None else checked_axis(axis, a.ndim)
    name = None if dtype is None else dtype_name(dtype)
    return into(out, Array(_core.primitives.accumulate(function, a._value, along, name)))


def cumsum(
    a: Operand,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    return accumulate("sum", a, axis, dtype, out)


def cumprod(
    a: Operand,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    return accumulate("prod", a, axis, dtype, out)


def _cumulative(
    function: str,
    x: Array,
    axis: SupportsIndex | None,
    dtype: DTypeLike | None,
    out: Array | None,
    include_initial: bool,
) -> Array:
    if axis is None and x.ndim > 1:
        raise _core.InputError(f"an array with {x.ndim} axes needs an axis to run along")
    if not include_initial:
        return accumulate(function, x, axis, dtype, out)
    x, dtype = total_input(x, dtype, out)
    running = accumulate(function, x, axis, dtype)._value
    along = checked_axis(0 if axis is None else axis, running.ndim)
    shape = [1 if index == along else length for index, length in enumerate(running.shape)]
    first = _core.full(shape, running.dtype, IDENTITIES[function])
    return into(out, Array(_core.concatenate([first, running], along)))


def cumulative_sum(
    x: Operand,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    return _cumulative("sum", asarray(x), axis, dtype, out, include_initial)


def cumulative_prod(
    x: Operand,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    return _cumulative("prod", asarray(x), axis, dtype, out, include_initial)
