"""Functions that join, repeat, pad and rearrange arrays into new ones."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, ShapeLike, apply, asarray, shape_of
from runnel.numpy._arguments import Axes, checked_axis, coordinates, store, with_axis
from runnel.numpy._shapes import along

__all__ = [
    "append",
    "block",
    "column_stack",
    "concat",
    "concatenate",
    "delete",
    "dstack",
    "hstack",
    "insert",
    "pad",
    "repeat",
    "resize",
    "roll",
    "stack",
    "tile",
    "vstack",
]


def concatenate(
    arrays: Iterable[Operand],
    /,
    axis: int | None = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    parts = [with_axis(asarray(one, dtype), axis)[0]._value for one in arrays]
    return store(Array(_core.concatenate(parts, axis or 0)), out)


concat = concatenate


def stack(
    arrays: Iterable[Operand],
    axis: int = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    parts = [asarray(one) for one in arrays]
    if len({part.shape for part in parts}) > 1:
        raise _core.InputError("stack: the arrays must all have one shape")
    return concatenate([rn.expand_dims(part, axis) for part in parts], axis, out, dtype=dtype)


def vstack(tup: Iterable[Operand], *, dtype: DTypeLike | None = None) -> Array:
    return concatenate(map(rn.atleast_2d, tup), 0, dtype=dtype)


def hstack(tup: Iterable[Operand], *, dtype: DTypeLike | None = None) -> Array:
    parts = [rn.atleast_1d(one) for one in tup]
    return concatenate(parts, int(any(part.ndim > 1 for part in parts)), dtype=dtype)


def dstack(tup: Iterable[Operand]) -> Array:
    return concatenate(map(rn.atleast_3d, tup), 2)


def column_stack(tup: Iterable[Operand]) -> Array:
    return concatenate(
        [one.reshape(-1, 1) if one.ndim < 2 else one for one in map(asarray, tup)], 1
    )


def block(arrays: Any) -> Array:
    def depth(nested: Any) -> int:
        return 1 + depth(nested[0]) if isinstance(nested, list) else 0

    def rank(nested: Any) -> int:
        return max(map(rank, nested)) if isinstance(nested, list) else rn.ndim(nested)

    ndmin = max(depth(arrays), rank(arrays))

    def joined(nested: Any) -> Array:
        if not isinstance(nested, list):
            return rn.array(nested, ndmin=ndmin)
        if len(set(map(depth, nested))) > 1:
            raise _core.InputError("block: the lists must all be nested equally deep")
        return concatenate(map(joined, nested), -depth(nested))

    return joined(arrays)


def append(arr: Operand, values: Operand, axis: int | None = None) -> Array:
    return concatenate([arr, values], axis)


def delete(arr: Operand, obj: Any, axis: int | None = None) -> Array:
    array, axis = with_axis(arr, axis)
    kept = rn.ones(array.shape[axis], bool)
    kept[obj] = False
    return array[along(axis, kept)]


def insert(arr: Operand, obj: Any, values: Operand, axis: int | None = None) -> Array:
    array, axis = with_axis(arr, axis)
    length = array.shape[axis]
    places = rn.arange(length)[obj] if isinstance(obj, slice) else asarray(obj, np.int64)
    if ((places < -length) | (places > length)).any():
        raise _core.IndexError(f"index {obj} is out of bounds for axis {axis} with size {length}")
    places = apply("where", places < 0, places + length, places)
    added = rn.array(values, array.dtype, ndmin=array.ndim)
    if places.ndim == 0:
        added = rn.moveaxis(added, 0, axis)
    if places.size == 1:
        places = rn.broadcast_to(places.reshape(1), added.shape[axis])
    # Each new element moves on by the number that are inserted before it.
    places = places + places.argsort().argsort()
    result = rn.empty(
        (*array.shape[:axis], length + places.size, *array.shape[axis + 1 :]), array.dtype
    )
    is_old = rn.ones(length + places.size, bool)
    is_old[places] = False
    result[along(axis, places)] = added
    result[along(axis, is_old)] = array
    return result


def tile(A: Operand, reps: ShapeLike) -> Array:
    counts = shape_of(reps)
    array = rn.array(A, copy=None, ndmin=len(counts))
    counts = (1,) * (array.ndim - len(counts)) + counts
    pairs = list(zip(counts, array.shape, strict=True))
    spread = array[(*(None, slice(None)) * array.ndim, ...)]
    repeated = rn.broadcast_to(spread, [length for pair in pairs for length in pair])
    return repeated.copy().reshape([math.prod(pair) for pair in pairs])


def repeat(a: Operand, repeats: Any, axis: int | None = None) -> Array:
    array, axis = with_axis(a, axis)
    before, length, after = array.shape[:axis], array.shape[axis], array.shape[axis + 1 :]
    if rn.size(repeats) == 1:
        (count,) = shape_of(repeats)
        spread = rn.broadcast_to(rn.expand_dims(array, axis + 1), (*before, length, count, *after))
        return spread.copy().reshape(*before, length * count, *after)
    counts = asarray(repeats, np.int64)
    if counts.shape != (length,) or (counts < 0).any():
        raise _core.InputError(f"repeat needs one count, or {length} that are not negative")
    ends = counts.cumsum()
    return array[along(axis, ends.searchsorted(rn.arange(ends[-1] if length else 0), "right"))]


def resize(a: Operand, new_shape: ShapeLike) -> Array:
    flat, shape = asarray(a).reshape(-1), shape_of(new_shape)
    if flat.size == 0:
        return rn.zeros(shape, flat.dtype)
    return tile(flat, -(-math.prod(shape) // flat.size))[: math.prod(shape)].reshape(shape)


def roll(a: Operand, shift: ShapeLike, axis: Axes = None) -> Array:
    array = asarray(a)
    if axis is None:
        return roll(array.reshape(-1), shift, 0).reshape(array.shape)
    amounts, axes = shape_of(shift), shape_of(axis)
    shifts = [0] * array.ndim
    for at in range(np.broadcast_shapes(len(amounts), len(axes))[0]):
        shifts[checked_axis(axes[at % len(axes)], array.ndim)] += amounts[at % len(amounts)]
    return Array(array._value.roll(shifts))


def _pairs(values: Any, ndim: int) -> Any:
    """A value for each end of each axis."""
    return np.broadcast_to(np.asarray(values), (ndim, 2)).tolist()


def _padding_sources(index: Array, length: int, mode: str) -> Array:
    """The place that each index copies, for indices that run past both ends."""
    if mode == "edge" or length == 1:
        return apply("clip", index, 0, length - 1)
    if mode == "wrap":
        return index % length
    period = 2 * length if mode == "symmetric" else 2 * length - 2
    folded = index % period
    return apply("minimum", folded, period - (mode == "symmetric") - folded)


def _copying_pad(array: Array, widths: Sequence[Sequence[int]], mode: str) -> Array:
    positions = asarray(np.int32(array._value.offset))
    for axis, (before, after) in enumerate(widths):
        length = array.shape[axis]
        if length == 0 and before + after:
            raise _core.InputError(f"pad: axis {axis} is empty, so the mode must be 'constant'")
        shape = [length + before + after if other == axis else 1 for other in range(array.ndim)]
        sources = _padding_sources(coordinates(shape, axis, -before), length, mode)
        positions = positions + sources * array._value.strides[axis]
    return Array(array._value.gather(positions._value))


def pad(
    array: Operand,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = 0,
    end_values: Any = 0,
) -> Array:
    source = asarray(array)
    widths = _pairs(pad_width, source.ndim)
    if any(not isinstance(width, int) or width < 0 for pair in widths for width in pair):
        raise _core.InputError(f"pad: the widths are integers from 0, not {pad_width}")
    if mode in ("edge", "wrap", "reflect", "symmetric"):
        return _copying_pad(source, widths, mode)
    statistics = {"maximum": "max", "minimum": "min", "mean": "mean", "median": "median"}
    if mode not in ("constant", "empty", "linear_ramp", *statistics):
        raise _core.InputError(f"pad: unknown mode {mode!r}")
    inside = [slice(pair[0], pair[0] + n) for pair, n in zip(widths, source.shape, strict=True)]
    shape = [n + sum(pair) for pair, n in zip(widths, source.shape, strict=True)]
    values = _pairs(end_values if mode == "linear_ramp" else constant_values, source.ndim)
    result = rn.full(shape, np.array(values).flat[0] if values else 0, source.dtype)
    result[tuple(inside)] = source
    if mode in ("constant", "empty") and rn.ndim(constant_values) == 0:
        return result
    for axis, kept in enumerate(inside):
        # Later axes pad the padding of earlier ones too.
        lines = rn.moveaxis(result[(..., *inside[axis + 1 :])], axis, 0)
        sides = (lines[: kept.start], lines[kept.stop :][::-1])
        for side, value, edge in zip(sides, values[axis], (kept.start, kept.stop - 1), strict=True):
            if mode == "linear_ramp":
                value = rn.linspace(value, lines[edge], len(side), False, dtype=source.dtype)
            elif mode in statistics:
                value = getattr(rn, statistics[mode])(lines[kept], axis=0)
                value = value.round() if source.dtype.kind in "iu" else value
            side[...] = value
    return result
