"""Histograms. As in NumPy, a bin holds its lower edge, and the last one its upper edge too."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray

__all__ = ["histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _freedman_diaconis(values: Array, spread: float) -> float:
    lower, upper = rn.percentile(values, [25, 75]).tolist()
    return float(2 * (upper - lower) * values.size ** (-1 / 3))


def _automatic(values: Array, spread: float) -> float:
    bounded = max(_freedman_diaconis(values, spread), _WIDTHS["sqrt"](values, spread) / 2)
    return min(bounded, _WIDTHS["sturges"](values, spread))


# Each rule gives a bin's width, from the values and their spread.
_WIDTHS: dict[str, Callable[[Array, float], float]] = {
    "auto": _automatic,
    "fd": _freedman_diaconis,
    "sqrt": lambda values, spread: spread / math.sqrt(values.size),
    "sturges": lambda values, spread: spread / (math.log2(values.size) + 1),
    "rice": lambda values, spread: spread / (2 * values.size ** (1 / 3)),
    "scott": lambda values, _: (
        (24 * math.sqrt(math.pi) / values.size) ** (1 / 3) * float(values.std())
    ),
}


def _count_by_rule(values: Array, rule: str, low: Any, high: Any) -> int:
    if rule not in _WIDTHS:
        raise _core.InputError(
            f"there is no rule {rule!r} for bins; choose from {', '.join(_WIDTHS)}"
        )
    inside = values[(values >= low) & (values <= high)]
    width = _WIDTHS[rule](inside, float(inside.max()) - float(inside.min())) if inside.size else 0
    if width and values.dtype.kind in "iu":
        width = max(width, 1)
    return math.ceil((float(high) - float(low)) / width) if width else 1


def _edges(values: Array, bins: Any, ends: Sequence[Any] | None) -> Array:
    if rn.ndim(bins):
        edges = asarray(bins)
        if edges.ndim > 1 or (edges[1:] < edges[:-1]).any():
            raise _core.InputError("the edges of bins must be a vector that never falls")
        return edges
    if ends is None:
        ends = (values.min(), values.max()) if values.size else (0, 1)
    low, high = (end.numpy()[()] if isinstance(end, Array) else end for end in ends)
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise _core.InputError(
            f"the range of a histogram must be finite and rising, not {low} to {high}"
        )
    if low == high:
        low, high = low - 0.5, high + 0.5
    count = (
        _count_by_rule(values, bins, low, high) if isinstance(bins, str) else operator.index(bins)
    )
    if count < 1:
        raise _core.InputError(f"a histogram needs at least one bin, not {count}")
    return asarray(rn.linspace(low, high, count + 1, dtype=rn.result_type(values, low, high, 1.0)))


def _samples(a: Operand) -> Array:
    values = asarray(a).reshape(-1)
    return values.astype(np.uint8) if values.dtype.kind == "b" else values


def histogram_bin_edges(
    a: Operand, bins: Any = 10, range: Sequence[Any] | None = None, weights: Operand | None = None
) -> Array:
    return _edges(_samples(a), bins, range)


def _tally(
    columns: Sequence[Array], edges: Sequence[Array], weights: Operand | None, density: bool | None
) -> Array:
    # Each axis has a further bin at both ends, for the values outside its edges.
    shape = [len(marks) + 1 for marks in edges]
    cells = asarray(0)
    for values, marks, length in zip(columns, edges, shape, strict=True):
        place = rn.searchsorted(marks, values, side="right")
        cells = cells * length + apply("where", values == marks[-1], length - 2, place)
    factors = None if weights is None else asarray(weights).reshape(-1)
    counts: Array = rn.bincount(cells, factors, math.prod(shape)).reshape(shape)
    counts = counts[(slice(1, -1),) * len(shape)].copy()
    if not density:
        return counts
    total = counts.sum()
    for axis, marks in enumerate(edges):
        counts = counts / rn.diff(marks).astype(float).reshape(-1, *(1,) * (len(edges) - axis - 1))
    return asarray(counts / total)


def histogram(
    a: Operand,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Array, Array]:
    values = _samples(a)
    if weights is not None and rn.shape(weights) != rn.shape(a):
        raise _core.InputError("a histogram needs one weight for each value")
    edges = _edges(values, bins, range)
    counts = _tally([values], [edges], weights, density)
    return (
        counts if weights is None or density else asarray(counts, asarray(weights).dtype)
    ), edges


def histogramdd(
    sample: Any,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Array, list[Array]]:
    points = asarray(sample)
    columns = list(rn.atleast_2d(points.T if hasattr(sample, "shape") else points))
    per_axis = bins if isinstance(bins, (list, tuple)) or rn.ndim(bins) else [bins] * len(columns)
    axes = zip(columns, per_axis, [None] * len(columns) if range is None else range, strict=True)
    edges = [_edges(values, given, ends) for values, given, ends in axes]
    return asarray(_tally(columns, edges, weights, density), np.float64), edges


def histogram2d(
    x: Operand,
    y: Operand,
    bins: Any = 10,
    range: Sequence[Any] | None = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Array, Array, Array]:
    is_shared = (isinstance(bins, (list, tuple)) or rn.ndim(bins)) and len(bins) > 2
    counts, edges = histogramdd(
        [x, y], [bins, bins] if is_shared else bins, range, density, weights
    )
    return counts, edges[0], edges[1]
