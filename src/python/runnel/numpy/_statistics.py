"""Order statistics, averages and correlations, and their forms that skip NaNs."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, apply, asarray, wrap
from runnel.numpy._arguments import Axes, checked_axes, store

__all__ = [
    "average",
    "corrcoef",
    "cov",
    "median",
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanpercentile",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "percentile",
    "quantile",
]

# Hyndman and Fan's alpha and beta, for the methods that interpolate.
_PLOTTING_POSITIONS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (1 / 2, 1 / 2),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}
_ROUNDINGS = {"lower": "floor", "higher": "ceil", "nearest": "rint"}


def _rank(fractions: Array, counts: Array, method: str) -> Array:
    """Where each quantile lies among the sorted values, counted from 0."""
    if method in _PLOTTING_POSITIONS:
        alpha, beta = _PLOTTING_POSITIONS[method]
        return counts * fractions + (alpha + fractions * (1 - alpha - beta)) - 1
    if method == "inverted_cdf":
        return apply("ceil", counts * fractions - 1)
    rank = (counts - 1) * fractions
    if method in _ROUNDINGS:
        return apply(_ROUNDINGS[method], rank)
    if method == "midpoint":
        return (apply("floor", rank) + apply("ceil", rank)) / 2
    if method != "linear":
        raise _core.InputError(f"there is no quantile method {method!r}")
    return rank


def _quantiles(
    a: Operand,
    q: Operand,
    axis: Axes,
    method: str,
    keepdims: bool,
    skips_nan: bool,
    join: Callable[[Array, Array, Array], Array],
) -> Array:
    """`join` takes the sorted values on either side of a quantile, and the upper's weight."""
    array, fractions = asarray(a), asarray(q, np.float64)
    axes = checked_axes(axis, array.ndim)
    kept = [n for at, n in enumerate(array.shape) if at not in axes]
    shape = [1 if at in axes else n for at, n in enumerate(array.shape)] if keepdims else kept
    length = math.prod(array.shape[at] for at in axes)
    if length == 0:
        return rn.full((*fractions.shape, *shape), np.nan, rn.result_type(array, 1.0))[()]
    lines = rn.sort(rn.moveaxis(array, axes, range(-len(axes), 0)).reshape(math.prod(kept), length))
    counts = rn.sum(lines == lines, axis=-1) if skips_nan else asarray(length)
    last = apply("maximum", counts - 1, 0)
    rank = apply("clip", _rank(fractions.reshape(-1, 1), counts, method), 0, last)
    below = apply("floor", rank)
    starts = rn.arange(len(lines)) * length + lines._value.offset
    lower, upper = (
        Array(lines._value.gather((starts + place.astype(np.int64))._value))
        for place in (below, apply("ceil", rank))
    )
    is_exact = method in (*_ROUNDINGS, "inverted_cdf")
    result = lower if is_exact else join(lower, upper, rank - below)
    if not skips_nan and array.dtype.kind in "fc":
        result = apply("where", lines[:, -1] == lines[:, -1], result, np.nan)
    return wrap(result.reshape(*fractions.shape, *shape)._value)


def _midpoint(lower: Array, upper: Array, weight: Array) -> Array:
    dtype = rn.result_type(lower, 1.0)
    return apply("where", weight == 0, asarray(lower, dtype), (asarray(lower, dtype) + upper) / 2)


def _median_function(skips_nan: bool) -> Callable[..., Array]:
    def function(
        a: Operand,
        axis: Axes = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
    ) -> Array:
        return store(_quantiles(a, 0.5, axis, "linear", keepdims, skips_nan, _midpoint), out)

    return function


def _quantile_function(whole: int, skips_nan: bool) -> Callable[..., Array]:
    def function(
        a: Operand,
        q: Operand,
        axis: Axes = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Array:
        array = asarray(a)
        if array.dtype.kind == "c":
            raise _core.TypeError("complex numbers have no quantiles")
        given = np.asarray(q)
        if not np.all((given >= 0) & (given <= whole)):
            raise _core.InputError(f"q must be from 0 to {whole}")
        dtype = rn.result_type(array, q if type(q) in PYTHON_NUMBERS else given, 1.0)

        # Starting from the nearer end keeps the result monotonic, and exact at both ends.
        def interpolated(lower: Array, upper: Array, weight: Array) -> Array:
            low, high = asarray(lower, dtype), asarray(upper, dtype)
            is_low = weight < 0.5
            share = asarray(apply("where", is_low, weight, weight - 1), dtype)
            return apply("where", is_low, low, high) + (high - low) * share

        fractions = asarray(given) / whole
        return store(
            _quantiles(array, fractions, axis, method, keepdims, skips_nan, interpolated), out
        )

    return function


median, nanmedian = _median_function(False), _median_function(True)
quantile, nanquantile = _quantile_function(1, False), _quantile_function(1, True)
percentile, nanpercentile = _quantile_function(100, False), _quantile_function(100, True)


def average(
    a: Operand,
    axis: Axes = None,
    weights: Operand | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    array = asarray(a)
    axes = checked_axes(axis, array.ndim)
    if weights is None:
        mean = rn.mean(array, axis, keepdims=keepdims)
        count = math.prod(array.shape[at] for at in axes)
        return (mean, rn.full_like(mean, count)[()]) if returned else mean
    factors = asarray(weights)
    if factors.shape != array.shape:
        if axis is None or factors.shape != tuple(array.shape[at] for at in axes):
            raise _core.InputError(
                f"weights of shape {factors.shape} do not suit axis {axis} of {array.shape}"
            )
        spread = factors[(..., *(None,) * (array.ndim - len(axes)))]
        factors = rn.moveaxis(spread, range(len(axes)), axes)
    dtype = rn.result_type(array, factors, *([] if array.dtype.kind in "fc" else [np.float64]))
    total = rn.sum(factors, axis, dtype, keepdims=keepdims)
    if (total == 0).any():
        raise ZeroDivisionError("the weights sum to zero")
    mean = rn.sum(asarray(array, dtype) * factors, axis, keepdims=keepdims) / total
    return (mean, rn.broadcast_to(total, mean.shape).copy()[()]) if returned else mean


def cov(
    m: Operand,
    y: Operand | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Operand | None = None,
    aweights: Operand | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    given = [asarray(one) for one in (m, y) if one is not None]
    if any(one.ndim > 2 for one in given):
        raise _core.InputError("cov takes arrays of at most two axes")
    rows = [one.T if one.ndim == 2 and not rowvar else rn.atleast_2d(one) for one in given]
    values = rn.concatenate(
        rows, dtype=rn.result_type(*given, np.float64) if dtype is None else dtype
    )
    ddof = int(not bias) if ddof is None else ddof
    weights: Array | None = None
    for factors in (asarray(one, np.float64) for one in (fweights, aweights) if one is not None):
        if factors.shape != values.shape[1:] or (factors < 0).any():
            raise _core.InputError("cov needs a weight that is not negative for each observation")
        weights = factors if weights is None else weights * factors
    centered = values - average(values, 1, weights, keepdims=True).astype(values.dtype)
    freedom: Any = values.shape[1] - ddof
    weighted = centered
    if weights is not None:
        total = weights.sum()
        freedom = total - ddof * (1 if aweights is None else (weights * aweights).sum() / total)
        weighted = centered * weights
    product = centered @ weighted.T.conj() / apply("maximum", freedom, 0.0)
    return rn.squeeze(asarray(product, None if weights is not None else values.dtype))


def corrcoef(
    x: Operand, y: Operand | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
) -> Array:
    covariances = cov(x, y, rowvar, dtype=dtype)
    if covariances.ndim == 0:
        return covariances / covariances
    spreads = apply("sqrt", covariances.diagonal().real)
    result = covariances / spreads[:, None] / spreads
    for part in (result.real, result.imag) if result.dtype.kind == "c" else (result,):
        part[...] = apply("clip", part, -1, 1)
    return result


def _replacing_nan(name: str, neutral: float) -> Callable[..., Any]:
    def function(a: Operand, *arguments: Any, **options: Any) -> Any:
        array = asarray(a)
        if array.dtype.kind in "fc":
            array = apply("where", array == array, array, neutral)
        return getattr(rn, name)(array, *arguments, **options)

    return function


nansum, nanprod = _replacing_nan("sum", 0), _replacing_nan("prod", 1)
nancumsum, nancumprod = _replacing_nan("cumsum", 0), _replacing_nan("cumprod", 1)


def _extreme(name: str, neutral: float) -> Callable[..., Array]:
    def function(
        a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False
    ) -> Array:
        array = asarray(a)
        result = _replacing_nan(name, neutral)(array, axis, keepdims=keepdims)
        if array.dtype.kind not in "fc":
            return store(result, out)
        has_number = rn.any(array == array, axis, keepdims=keepdims)
        if not name.startswith("arg"):
            return store(apply("where", has_number, result, np.nan), out)
        if not has_number.all():
            raise _core.InputError(f"nan{name}: a slice has only NaNs")
        return store(result, out)

    return function


nanmin, nanmax = _extreme("min", np.inf), _extreme("max", -np.inf)
nanargmin, nanargmax = _extreme("argmin", np.inf), _extreme("argmax", -np.inf)


def nanmean(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    array = asarray(a)
    return asarray(rn.mean(array, axis, dtype, out, keepdims, where=array == array))


def nanvar(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    array = asarray(a)
    variance = rn.var(array, axis, dtype, None, ddof, keepdims, where=array == array)
    has_enough = rn.sum(array == array, axis, keepdims=keepdims) > ddof
    return store(apply("where", has_enough, variance, np.nan), out)


def nanstd(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    return store(apply("sqrt", nanvar(a, axis, dtype, None, ddof, keepdims)), out)
