"""Products of vectors, matrices and tensors. Those that add up terms all come down to matmul."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, asarray, value_of, wrap
from runnel.numpy._arguments import Axes, checked_axes, store

__all__ = [
    "cross",
    "dot",
    "inner",
    "kron",
    "matmul",
    "matvec",
    "outer",
    "tensordot",
    "trace",
    "vdot",
    "vecdot",
    "vecmat",
]


def _conjugate(x: Array) -> Array:
    return x.conj() if x.dtype.kind == "c" else x


def _with_axes(function: str, x: Operand, count: int) -> Array:
    x = asarray(x)
    if x.ndim < count:
        raise _core.InputError(f"{function}: an operand has {x.ndim} axes, and needs {count}")
    return x


def matmul(
    x1: Operand,
    x2: Operand,
    /,
    out: Array | None = None,
    *,
    casting: Any = "same_kind",
    dtype: DTypeLike | None = None,
) -> Array:
    if dtype is not None or casting != "same_kind":
        x1, x2 = asarray(x1), asarray(x2)
        dtype = np.promote_types(x1.dtype, x2.dtype) if dtype is None else dtype
        x1, x2 = (x.astype(dtype, casting=casting, copy=False) for x in (x1, x2))
    product = wrap(_core.products.matmul(value_of(x1), value_of(x2)))
    return product if out is None else store(product, out)


def dot(a: Operand, b: Operand, out: Array | None = None) -> Array:
    a, b = asarray(a), asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return store(a * b, out)
    return matmul(a, b, out) if b.ndim <= 2 else store(tensordot(a, b, (-1, -2)), out)


def vdot(a: Operand, b: Operand, /) -> Array:
    return matmul(_conjugate(asarray(a).reshape(-1)), asarray(b).reshape(-1))


def inner(a: Operand, b: Operand, /) -> Array:
    a, b = asarray(a), asarray(b)
    return a * b if a.ndim == 0 or b.ndim == 0 else wrap(tensordot(a, b, (-1, -1))._value)


def outer(a: Operand, b: Operand, out: Array | None = None) -> Array:
    return store(asarray(a).reshape(-1)[:, None] * asarray(b).reshape(-1), out)


def tensordot(a: Operand, b: Operand, axes: SupportsIndex | Sequence[Axes] = 2) -> Array:
    a, b = asarray(a), asarray(b)
    if isinstance(axes, (Array, np.ndarray)):
        axes = axes.tolist()
    if not isinstance(axes, Sequence):
        count = operator.index(axes)
        if count < 0:
            raise _core.InputError(f"tensordot: cannot sum over {count} axes")
        axes = range(-count, 0), range(count)
    a_axes, b_axes = (given.tolist() if isinstance(given, np.ndarray) else given for given in axes)
    a_summed, b_summed = checked_axes(a_axes, a.ndim), checked_axes(b_axes, b.ndim)
    lengths = [a.shape[axis] for axis in a_summed]
    if lengths != [b.shape[axis] for axis in b_summed]:
        raise _core.InputError(
            f"tensordot: the axes {a_summed} of {a.shape} do not match {b_summed} of {b.shape}"
        )
    a = a.transpose([*(axis for axis in range(a.ndim) if axis not in a_summed), *a_summed])
    b = b.transpose([*b_summed, *(axis for axis in range(b.ndim) if axis not in b_summed)])
    rows, columns = a.shape[: a.ndim - len(lengths)], b.shape[len(lengths) :]
    terms = math.prod(lengths)
    product = matmul(a.reshape(math.prod(rows), terms), b.reshape(terms, math.prod(columns)))
    return product.reshape(rows + columns)


def vecdot(
    x1: Operand,
    x2: Operand,
    /,
    out: Array | None = None,
    *,
    axis: SupportsIndex = -1,
    keepdims: bool = False,
    dtype: DTypeLike | None = None,
) -> Array:
    x1, x2 = (rn.moveaxis(_with_axes("vecdot", x, 1), axis, -1) for x in (x1, x2))
    if x1.shape[-1] != x2.shape[-1]:
        raise _core.InputError(f"vecdot: the lengths {x1.shape[-1]} and {x2.shape[-1]} differ")
    sums = matmul(_conjugate(x1)[..., None, :], x2[..., None], dtype=dtype)[..., 0]
    return store(rn.moveaxis(sums, -1, axis) if keepdims else wrap(sums[..., 0]._value), out)


def matvec(
    x1: Operand, x2: Operand, /, out: Array | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    columns = _with_axes("matvec", x2, 1)[..., None]
    return store(matmul(_with_axes("matvec", x1, 2), columns, dtype=dtype)[..., 0], out)


def vecmat(
    x1: Operand, x2: Operand, /, out: Array | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    rows = _conjugate(_with_axes("vecmat", x1, 1))[..., None, :]
    return store(matmul(rows, _with_axes("vecmat", x2, 2), dtype=dtype)[..., 0, :], out)


def kron(a: Operand, b: Operand) -> Array:
    a, b = asarray(a), asarray(b)
    ndim = max(a.ndim, b.ndim)
    if ndim == 0:
        return a * b
    a_shape, b_shape = ((1,) * (ndim - x.ndim) + x.shape for x in (a, b))
    blocks = a.reshape([n for length in a_shape for n in (length, 1)])
    within = b.reshape([n for length in b_shape for n in (1, length)])
    return (blocks * within).reshape([m * n for m, n in zip(a_shape, b_shape, strict=True)])


def cross(
    a: Operand,
    b: Operand,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> Array:
    """A vector of two elements lies in the plane, so two of them give only the third component."""
    if axis is not None:
        axisa = axisb = axisc = axis
    a = rn.moveaxis(_with_axes("cross", a, 1), axisa, -1)
    b = rn.moveaxis(_with_axes("cross", b, 1), axisb, -1)
    if not {a.shape[-1], b.shape[-1]} <= {2, 3}:
        raise _core.InputError(
            f"cross: vectors have 2 or 3 elements, not {a.shape[-1]} and {b.shape[-1]}"
        )

    def component(i: int, j: int) -> Array:
        if j >= a.shape[-1] or i >= b.shape[-1]:
            return a[..., i] * b[..., j]
        if i >= a.shape[-1] or j >= b.shape[-1]:
            return -(a[..., j] * b[..., i])
        return a[..., i] * b[..., j] - a[..., j] * b[..., i]

    if a.shape[-1] == b.shape[-1] == 2:
        return component(0, 1)
    shape = np.broadcast_shapes(a.shape[:-1], b.shape[:-1])
    product = rn.empty((*shape, 3), np.promote_types(a.dtype, b.dtype))
    for index in range(3):
        product[..., index] = component((index + 1) % 3, (index + 2) % 3)
    return rn.moveaxis(product, -1, axisc)


def trace(
    a: Operand,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    return rn.sum(rn.diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype, out=out)
