"""The handling of arguments that many of NumPy's functions share."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from runnel import _core
from runnel._array import Array, Operand, Scalar, asarray, value_of

Axes: TypeAlias = "SupportsIndex | Sequence[SupportsIndex] | None"

AxisError = getattr(np, "exceptions", np).AxisError


def checked_axis(axis: SupportsIndex, ndim: int) -> int:
    """The axis, counted from the front."""
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise AxisError(index, ndim)
    return index % ndim


def checked_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    """Distinct axes, counted from the front, in the order given. None stands for all."""
    if axes is None:
        return tuple(range(ndim))
    given: Any = axes if isinstance(axes, (tuple, list, range)) else (axes,)
    checked = tuple(checked_axis(axis, ndim) for axis in given)
    if len(set(checked)) < len(checked):
        raise _core.InputError(f"an axis is repeated in {axes}")
    return checked


def with_axis(a: Operand, axis: SupportsIndex | None) -> tuple[Array, int]:
    """The array and its axis, counted from the front. With no axis, the array is flattened."""
    array = asarray(a)
    return (array.reshape(-1), 0) if axis is None else (array, checked_axis(axis, array.ndim))


def unchecked(values: Operand) -> Operand:
    """Makes a scalar an array, which wraps when it is assigned to integers that cannot hold it."""
    return Array(value_of(values)) if isinstance(values, (Scalar, np.generic)) else values


def store(result: Array, out: Array | None, casting: Any = "same_kind") -> Array:
    """The result, which goes into `out` if there is one."""
    if out is None:
        return result
    if not isinstance(out, Array):
        raise _core.TypeError(f"out must be an array on the device, not {type(out).__name__}")
    if out.shape != result.shape:
        raise _core.InputError(f"the result has the shape {result.shape}, and out {out.shape}")
    if not np.can_cast(result.dtype, out.dtype, casting):
        raise _core.TypeError(
            f"the result is {result.dtype}, which out, of {out.dtype}, cannot hold"
        )
    out[...] = unchecked(result)
    return out


def coordinates(shape: Sequence[int], axis: int, start: int = 0, step: int = 1) -> Array:
    """`start + step * i` at index i along one axis of `shape`, as int32. It fuses, and takes no
    memory."""
    strides = [step if other == axis % len(shape) else 0 for other in range(len(shape))]
    return Array(_core.positions(shape, strides, start))


def flat_indices(shape: Sequence[int]) -> Array:
    """Each element's row-major index, as int32. It fuses, and takes no memory."""
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return Array(_core.positions(shape, strides, 0))
