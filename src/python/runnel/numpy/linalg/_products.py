"""Chains of products, and the Array API's stricter forms of NumPy's products."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, asarray
from runnel.numpy._arguments import checked_axis, store
from runnel.numpy.linalg._arguments import matrices
from runnel.numpy.linalg._factor import inv

__all__ = [
    "cross",
    "diagonal",
    "matmul",
    "matrix_power",
    "matrix_transpose",
    "multi_dot",
    "outer",
    "tensordot",
    "trace",
    "vecdot",
]


def matrix_power(a: Operand, n: int) -> Array:
    """By repeated squaring. A negative power is one of the inverse."""
    square = matrices("matrix_power", a, square=True)
    power = operator.index(n)
    if power == 0:
        return rn.broadcast_to(rn.eye(square.shape[-1], dtype=square.dtype), square.shape).copy()
    if power < 0:
        square = inv(square)
    result = square
    for digit in f"{abs(power):b}"[1:]:
        result = result @ result
        if digit == "1":
            result = result @ square
    return result


def _cheapest_splits(sides: Sequence[int]) -> dict[tuple[int, int], int]:
    """Where to split each run of factors, for the fewest multiplications. Factor i is `sides[i]` by
    `sides[i + 1]`, and a run is its first factor and its end."""
    count = len(sides) - 1
    costs = {(first, first + 1): 0 for first in range(count)}
    splits = {}
    for length in range(2, count + 1):
        for first in range(count - length + 1):
            end = first + length
            costs[first, end], splits[first, end] = min(
                (costs[first, at] + costs[at, end] + sides[first] * sides[at] * sides[end], at)
                for at in range(first + 1, end)
            )
    return splits


def multi_dot(arrays: Sequence[Operand], *, out: Array | None = None) -> Array:
    """The product of matrices, in the cheapest order. The first and the last may be vectors."""
    factors = [asarray(array) for array in arrays]
    if len(factors) < 2:
        raise _core.InputError(f"multi_dot takes at least two arrays, not {len(factors)}")
    if len(factors) == 2:
        return store(rn.dot(factors[0], factors[1]), out)
    shapes = [factor.shape for factor in factors]
    if len(shapes[0]) == 1:
        shapes[0] = (1, *shapes[0])
    if len(shapes[-1]) == 1:
        shapes[-1] = (*shapes[-1], 1)
    for shape in shapes:
        if len(shape) != 2:
            raise _core.LinAlgError(f"multi_dot takes matrices, not an array of shape {shape}")
    splits = _cheapest_splits([shapes[0][0], *(shape[1] for shape in shapes)])

    def product(first: int, end: int) -> Array:
        if end == first + 1:
            return factors[first]
        return rn.matmul(product(first, splits[first, end]), product(splits[first, end], end))

    return store(product(0, len(factors)), out)


def cross(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    a, b = asarray(x1), asarray(x2)
    lengths = [array.shape[checked_axis(axis, array.ndim)] for array in (a, b)]
    if lengths != [3, 3]:
        raise _core.InputError(f"linalg.cross takes vectors of length 3, not of lengths {lengths}")
    return rn.cross(a, b, axis=axis)


def outer(x1: Operand, x2: Operand, /) -> Array:
    a, b = asarray(x1), asarray(x2)
    if a.ndim != 1 or b.ndim != 1:
        raise _core.InputError(
            f"linalg.outer takes vectors, not the shapes {a.shape} and {b.shape}"
        )
    return rn.outer(a, b)


def diagonal(x: Operand, /, *, offset: int = 0) -> Array:
    """The diagonals of the matrices along the last two axes."""
    return rn.diagonal(x, offset, -2, -1)


def trace(x: Operand, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The traces of the matrices along the last two axes."""
    return rn.trace(x, offset, -2, -1, dtype)


def matmul(x1: Operand, x2: Operand, /) -> Array:
    return rn.matmul(x1, x2)


def matrix_transpose(x: Operand, /) -> Array:
    return asarray(x).mT


def tensordot(x1: Operand, x2: Operand, /, *, axes: Any = 2) -> Array:
    return rn.tensordot(x1, x2, axes)


def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    return rn.vecdot(x1, x2, axis=axis)
