"""Updates and counts at indices that may repeat. Their results have the same bits on every run."""

from __future__ import annotations

import operator
from typing import Any, SupportsIndex

import numpy as np

from runnel import _core
from runnel._array import Array, Operand, Scalar, asarray, operand_of

__all__ = ["bincount"]


def at(function: str, a: Array, indices: Any, b: Operand | None = None) -> None:
    """The method `at` of the ufunc of this name."""
    if not isinstance(a, Array) or isinstance(a, Scalar):
        raise _core.TypeError(
            f"{function}.at changes an array on the device, not one of type {type(a).__name__}"
        )
    if b is None:
        raise _core.InputError(f"{function}.at is supported only with a second operand")
    value = a._value
    positions = Array(_core.positions(value.shape, value.strides, value.offset))[indices]
    _core.primitives.apply_at(value, function, positions._value, operand_of(b))


def bincount(x: Operand, /, weights: Operand | None = None, minlength: SupportsIndex = 0) -> Array:
    """It waits for the device, to learn the result's length."""
    # An empty list has no dtype of its own.
    x = asarray(x, np.int64 if isinstance(x, (list, tuple)) and not x else None).compute()
    if x.dtype.kind in "fc":
        raise _core.TypeError(f"bincount counts integers, not {x.dtype}")
    if x.ndim != 1:
        raise _core.InputError(f"bincount takes an array with one axis, not {x.ndim}")
    length = operator.index(minlength)
    if length < 0:
        raise _core.InputError(f"minlength cannot be negative, and it is {length}")
    if x.size:
        lowest, highest = x.min(), x.max()
        if lowest < 0:
            raise _core.InputError(f"bincount cannot count {int(lowest)}, which is negative")
        length = max(length, int(highest) + 1)
    if length >= 2**31:
        raise _core.InputError(f"bincount would need {length} bins, which is too many")
    if weights is None:
        return Array(_core.primitives.bincount(x._value, length).cast("int64"))
    weights = asarray(weights)
    if weights.shape != x.shape:
        raise _core.InputError(f"there are {x.size} values, and weights of shape {weights.shape}")
    totals = _core.full((length,), "float64", 0)
    _core.primitives.apply_at(totals, "add", x._value.cast("int32"), weights._value)
    return Array(totals)
