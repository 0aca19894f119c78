"""Distinct elements, and arrays as sets. A result whose length depends on the data waits for it."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray, wrap
from runnel.numpy._arguments import checked_axis
from runnel.numpy._sorting import picked

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


class _Runs:
    """The runs of equal items in a sorted array. `heads` marks the first of each."""

    def __init__(self, heads: Array) -> None:
        self._heads = heads.compute()
        self.starts = Array(heads._value.flat_nonzero())

    def counts(self) -> Array:
        ends = rn.full(self.starts.shape, self._heads.size, np.int64)
        ends[:-1] = self.starts[1:]
        return ends - self.starts

    def inverse(self, order: Array) -> Array:
        """The run of each item of the array that `order` sorts."""
        runs = rn.empty(order.shape, np.int64)
        runs[order] = rn.cumsum(self._heads) - 1
        return runs


def _sorted_elements(flat: Array, needs_order: bool, equal_nan: bool) -> tuple[Array, Any, _Runs]:
    order = Array(_core.primitives.argsort(flat._value, 0)) if needs_order else None
    ordered = rn.sort(flat) if order is None else picked(flat, order)
    heads = Array(_core.primitives.run_heads(ordered._value))
    runs = _Runs(
        heads if equal_nan or flat.dtype.kind not in "fc" else heads | apply("isnan", ordered)
    )
    return picked(ordered, runs.starts).compute(), order, runs


def _sorted_slices(a: Array, axis: int) -> tuple[Array, Array, _Runs]:
    moved = rn.moveaxis(a, axis, 0)
    rows = moved.reshape(len(moved), math.prod(moved.shape[1:]))
    order = rn.lexsort(rows.T[::-1]) if rows.size else rn.arange(len(rows))
    ordered = rows[order]
    heads = rn.ones(len(rows), bool)
    heads[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    runs = _Runs(heads)
    return rn.moveaxis(moved[picked(order, runs.starts)], 0, axis), order, runs


def unique(
    ar: Operand,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The values are always in order."""
    a = asarray(ar)
    along = None if axis is None else checked_axis(axis, a.ndim)
    if along is None or a.ndim == 1:
        values, order, runs = _sorted_elements(
            a.reshape(-1), return_index or return_inverse, equal_nan
        )
    else:
        values, order, runs = _sorted_slices(a, along)
    results = [values]
    if return_index:
        results.append(picked(order, runs.starts).astype(np.int64, copy=False))
    if return_inverse:
        results.append(runs.inverse(order).reshape(a.shape if along is None else order.shape))
    if return_counts:
        results.append(runs.counts())
    return values if len(results) == 1 else tuple(results)


def unique_all(x: Operand, /) -> UniqueAllResult:
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: Operand, /) -> UniqueCountsResult:
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Operand, /) -> UniqueInverseResult:
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: Operand, /) -> Array:
    return asarray(unique(x, equal_nan=False))


def isin(
    element: Operand,
    test_elements: Operand,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    if kind not in (None, "sort", "table"):
        raise _core.InputError(f"the kind is 'sort', 'table' or None, not {kind!r}")
    a, known = asarray(element), asarray(test_elements).reshape(-1)
    common = np.promote_types(a.dtype, known.dtype)
    if common.kind == "f" and {a.dtype.kind, known.dtype.kind} == {"i", "u"}:
        # No dtype holds both exactly, so the test drops what the elements' dtype cannot hold.
        common = a.dtype
        known = known[known.astype(common) == known]
    if known.size == 0:
        return wrap(rn.full(a.shape, bool(invert))._value)
    ordered = rn.sort(known.astype(common, copy=False))
    places = Array(_core.primitives.searchsorted(ordered._value, a._value, False))
    nearest = Array(ordered._value.gather(apply("minimum", places, known.size - 1)._value))
    return apply("not_equal" if invert else "equal", nearest, a)


def _as_set(ar: Operand, assume_unique: bool) -> Array:
    return asarray(ar).reshape(-1) if assume_unique else asarray(unique(ar))


def intersect1d(
    ar1: Operand, ar2: Operand, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    if not return_indices:
        both = rn.sort(rn.concatenate([_as_set(ar1, assume_unique), _as_set(ar2, assume_unique)]))
        return both[:-1][both[1:] == both[:-1]]
    values, indices = zip(
        unique(ar1, return_index=True), unique(ar2, return_index=True), strict=True
    )
    both = rn.concatenate(values)
    order = rn.argsort(both)
    both, origins = both[order], rn.concatenate(indices)[order]
    pairs = rn.flatnonzero(both[1:] == both[:-1])
    return both[pairs], origins[pairs], origins[pairs + 1]


def union1d(ar1: Operand, ar2: Operand) -> Array:
    return asarray(unique(rn.concatenate([ar1, ar2], axis=None)))


def setdiff1d(ar1: Operand, ar2: Operand, assume_unique: bool = False) -> Array:
    first = _as_set(ar1, assume_unique)
    return first[isin(first, ar2, invert=True)]


def setxor1d(ar1: Operand, ar2: Operand, assume_unique: bool = False) -> Array:
    values, counts = unique_counts(
        rn.concatenate([_as_set(ar1, assume_unique), _as_set(ar2, assume_unique)])
    )
    return values[counts == 1]
