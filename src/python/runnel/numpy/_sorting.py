"""Sorting and searching. Every sort is stable, whatever `kind` asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from runnel import _core
from runnel._array import Array, Operand, asarray, shape_of, wrap
from runnel.numpy._arguments import checked_axis, with_axis
from runnel.numpy._shapes import flip

__all__ = [
    "argpartition",
    "argsort",
    "digitize",
    "lexsort",
    "partition",
    "searchsorted",
    "sort",
    "sort_complex",
]

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def _lines(
    a: Operand, axis: SupportsIndex | None, kind: str | None, order: object
) -> tuple[Array, int]:
    if kind not in _KINDS:
        raise _core.InputError(f"the kind of a sort is one of {_KINDS[1:]}, not {kind!r}")
    if order is not None:
        raise _core.InputError("order names fields, which an array on the device does not have")
    return with_axis(a, axis)


def sort(
    a: Operand,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = False,
) -> Array:
    """With `descending`, NaNs come first."""
    a, axis = _lines(a, axis, kind, order)
    if not descending:
        return Array(_core.primitives.sort(a._value, axis))
    return flip(sort(flip(a, axis), axis), axis).copy()


def argsort(
    a: Operand,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = False,
) -> Array:
    a = asarray(a)
    a, axis = _lines(a if a.ndim else a.reshape(1), axis, kind, order)
    if not descending:
        return Array(_core.primitives.argsort(a._value, axis).cast("int64"))
    # Reversing before and after keeps equal elements in their order.
    places = Array(_core.primitives.argsort(flip(a, axis)._value, axis))
    return (a.shape[axis] - 1 - flip(places, axis)).astype(np.int64)


def sort_complex(a: Operand) -> Array:
    ordered = sort(a)
    if ordered.dtype.kind == "c":
        return ordered
    is_narrow = ordered.dtype.kind in "iu" and ordered.itemsize <= 2
    return ordered.astype(np.complex64 if is_narrow else np.complex128)


def lexsort(keys: Operand | Sequence[Operand], axis: SupportsIndex = -1) -> Array:
    """The indices that sort by the last key, then by the one before it, and so on."""
    given: Any = keys if isinstance(keys, (list, tuple)) else asarray(keys)  # type: ignore[arg-type]
    arrays = [asarray(key) for key in given]
    if not arrays:
        raise _core.TypeError("lexsort needs at least one key")
    if any(key.shape != arrays[0].shape for key in arrays):
        raise _core.InputError("the keys must all have one shape")
    if not arrays[0].ndim:
        return wrap(asarray(0, np.int64)._value)
    axis = checked_axis(axis, arrays[0].ndim)
    order = Array(_core.primitives.argsort(arrays[0]._value, axis))
    for key in arrays[1:]:
        order = Array(
            _core.primitives.sort_by_key(picked(key, order, axis)._value, order._value, axis)[1]
        )
    return order.astype(np.int64)


def picked(a: Array, places: Array, axis: int = 0) -> Array:
    """Like `take_along_axis`, for int32 places known to be in range, so it need not wait."""
    value = a._value
    strides = [0 if index == axis else stride for index, stride in enumerate(value.strides)]
    starts = Array(_core.positions(places.shape, strides, value.offset))
    return Array(value.gather((starts + places * value.strides[axis])._value))


def _partitioned_lines(
    a: Operand, kth: Any, axis: SupportsIndex | None, kind: str, order: object
) -> tuple[Array, int]:
    if kind != "introselect":
        raise _core.InputError(f"the kind of a partition is 'introselect', not {kind!r}")
    a, axis = _lines(a, axis, None, order)
    length = a.shape[axis]
    for place in shape_of(kth):
        if a.size and not -length <= place < length:
            raise _core.InputError(f"kth is {place}, which is outside the {length} places")
    return a, axis


def partition(
    a: Operand,
    kth: Any,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Array:
    """It sorts wholly, which puts every element in its place."""
    return sort(*_partitioned_lines(a, kth, axis, kind, order))


def argpartition(
    a: Operand,
    kth: Any,
    axis: SupportsIndex | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Array:
    return argsort(*_partitioned_lines(a, kth, axis, kind, order))


def searchsorted(
    a: Operand, v: Operand, side: str = "left", sorter: Operand | None = None
) -> Array:
    if side not in ("left", "right"):
        raise _core.InputError(f"the side is 'left' or 'right', not {side!r}")
    a = asarray(a)
    if sorter is not None:
        sorter = asarray(sorter)
        if sorter.dtype.kind not in "iu" or sorter.shape != a.shape:
            raise _core.InputError(f"the sorter needs an integer for each of the {a.size} elements")
        a = a[sorter]
    return wrap(
        _core.primitives.searchsorted(a._value, asarray(v)._value, side == "right").cast("int64")
    )


def digitize(x: Operand, bins: Operand, right: bool = False) -> Array:
    """It waits for the device, to learn whether the bins rise or fall."""
    x, bins = asarray(x), asarray(bins)
    if "c" in (x.dtype.kind, bins.dtype.kind):
        raise _core.TypeError("digitize takes real numbers")
    if bins.ndim != 1:
        raise _core.InputError(f"the bins have one axis, not {bins.ndim}")
    side = "left" if right else "right"
    if not (bins[1:] < bins[:-1]).any():
        return searchsorted(bins, x, side)
    if (bins[1:] > bins[:-1]).any():
        raise _core.InputError("the bins must rise throughout, or fall throughout")
    return len(bins) - searchsorted(bins[::-1], x, side)
