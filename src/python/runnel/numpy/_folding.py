"""`reduce`, `accumulate` and `reduceat` for any ufunc, from elementwise calls on views.

An associative function takes a number of passes that is logarithmic in the length of the axis. Any
other takes a pass for each element.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, asarray, wrap
from runnel.numpy._arguments import Axes, checked_axes

if TYPE_CHECKING:
    from runnel.numpy._ufunc import ufunc

# The associative functions, apart from those that have an identity.
_CHOICES = ("minimum", "maximum", "fmin", "fmax", "lcm")


def _is_associative(function: ufunc) -> bool:
    return function.identity is not None or function.__name__ in _CHOICES


def _folded_in_halves(function: ufunc, rows: Array) -> Array:
    rows = rows.copy()
    count = len(rows)
    while count > 1:
        half = count // 2
        function(rows[:half], rows[count - half : count], out=rows[:half])
        count -= half
    return rows[0]


def reduce(
    function: ufunc, values: Array, axis: Axes, keepdims: bool, start: Array | None, where: Operand
) -> Array:
    name = function.__name__
    axes = checked_axes(axis, values.ndim)
    kept = [other for other in range(values.ndim) if other not in axes]
    count = math.prod(values.shape[other] for other in axes)
    shape = [values.shape[other] for other in kept]
    # The identity -1 stands for all bits set, so it is cast as an array is, and wraps.
    identity = (
        None if function.identity is None else asarray(function.identity).astype(values.dtype)
    )
    start = identity if start is None else start
    if start is None and (count == 0 or where is not True):
        raise _core.InputError(f"{name} has no identity, so this reduction needs an initial value")
    if len(axes) > 1 and not _is_associative(function):
        raise _core.InputError(f"{name} depends on the order, so it reduces only one axis")

    def rows_of(array: Operand) -> Array:
        return rn.broadcast_to(array, values.shape).transpose([*axes, *kept]).reshape(count, *shape)

    rows = rows_of(values)
    result = None if start is None else rn.broadcast_to(start, shape)
    if _is_associative(function) and count > 0:
        if where is not True:
            # Without an identity, repeating the initial value changes nothing.
            filler = start if identity is None else identity
            rows = rn.where(rows_of(where), rows, filler)
        folded = _folded_in_halves(function, rows)
        result = folded if result is None else function(result, folded)
    else:
        masks = None if where is True else rows_of(where)
        for index, row in enumerate(rows):
            step = row if result is None else function(result, row)
            result = step if masks is None else rn.where(masks[index], step, result)
    if keepdims:
        shape = [1 if other in axes else length for other, length in enumerate(values.shape)]
    return wrap(rn.reshape(result, shape).copy()._value)


def accumulate(function: ufunc, values: Array, axis: int) -> Array:
    result = values.copy()
    rows = rn.moveaxis(result, axis, 0)
    if _is_associative(function):
        for level in range(max(len(rows) - 1, 0).bit_length()):
            reach = 1 << level
            function(rows[:-reach], rows[reach:], out=rows[reach:])
    else:
        for index in range(1, len(rows)):
            rows[index] = function(rows[index - 1], rows[index])
    return result


def reduceat(function: ufunc, values: Array, indices: Operand, axis: int) -> Array:
    if not _is_associative(function):
        raise _core.TypeError(f"{function.__name__}.reduceat: it takes only associative functions")
    spans = rn.moveaxis(values, axis, 0)
    count = len(spans)
    starts = asarray(indices)
    if starts.ndim != 1 or (starts.size and starts.dtype.kind not in "iu"):
        raise _core.InputError("reduceat: the indices must be a list of integers")
    starts = starts.astype(rn.int64)
    # A negative index is an error here, so it is moved to where the gather reports it.
    result = spans[rn.where(starts < 0, count, starts)]
    places = starts + 1
    left = rn.maximum(rn.concatenate([starts[1:], [count]]) - places, 0)
    # spans[i] combines the `reach` elements from i. Each bit of a segment's length takes one span.
    for level in range(max(count - 1, 0).bit_length()):
        reach = 1 << level
        taken = left & reach
        step = function(result, spans[rn.clip(places, 0, len(spans) - 1)])
        result = rn.where(taken.reshape(-1, *[1] * (spans.ndim - 1)), step, result)
        places = places + taken
        if len(spans) > reach:
            spans = function(spans[:-reach], spans[reach:])
    return rn.moveaxis(result, 0, axis)
