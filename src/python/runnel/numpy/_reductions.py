"""Reductions over any axes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from runnel._array import Array, Operand, asarray, wrap
from runnel._ops import ops
from runnel.numpy._arguments import Axes, checked_axes, store

__all__ = ["all", "any", "max", "mean", "min", "sum"]


def _reduce(op: str, a: Array, axis: Axes, dtype: Any, out: Array | None, keepdims: bool) -> Array:
    axes = checked_axes(axis, a.ndim)
    kept = [other for other in range(a.ndim) if other not in axes]
    shape = [a.shape[other] for other in kept]
    lines = a.transpose([*kept, *axes]).reshape([*shape, math.prod(a.shape[i] for i in axes)])
    if a.dtype.kind == "c" and op in ("sum", "mean"):
        result = ops[op](lines.real, axis=-1) + 1j * ops[op](lines.imag, axis=-1)
    else:
        result = ops[op](lines.astype(np.float64, copy=False), axis=-1)
    if keepdims:
        result = result.reshape([1 if i in axes else n for i, n in enumerate(a.shape)])
    return store(wrap(result.astype(dtype)._value), out)


def sum(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    a = asarray(a, dtype)
    return _reduce("sum", a, axis, np.zeros(1, a.dtype).sum(dtype=dtype).dtype, out, keepdims)


def mean(
    a: Operand,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Array:
    a = asarray(a, dtype)
    return _reduce("mean", a, axis, np.zeros(1, a.dtype).mean(dtype=dtype).dtype, out, keepdims)


def min(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    a = asarray(a)
    return _reduce("min", a, axis, a.dtype, out, keepdims)


def max(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    a = asarray(a)
    return _reduce("max", a, axis, a.dtype, out, keepdims)


def any(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    return _reduce("sum", asarray(a, bool), axis, bool, out, keepdims)


def all(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    return store(~any(~asarray(a, bool), axis, keepdims=keepdims), out)
