"""Norms and condition numbers."""

from __future__ import annotations

import math

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply
from runnel.numpy._arguments import Axes, checked_axes
from runnel.numpy.linalg._arguments import in_doubles, inexact, matrices
from runnel.numpy.linalg._factor import inv, slogdet
from runnel.numpy.linalg._spectral import svdvals

__all__ = ["cond", "matrix_norm", "norm", "vector_norm"]


def _extreme(values: Array, largest: bool, axes: Axes, keepdims: bool = False) -> Array:
    """The values are not negative, so the largest of none is 0."""
    if not largest:
        return rn.min(values, axis=axes, keepdims=keepdims)
    return (rn.max if values.size else rn.sum)(values, axis=axes, keepdims=keepdims)


def vector_norm(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, ord: float | str | None = 2
) -> Array:
    array = inexact(x)
    axes = checked_axes(axis, array.ndim)
    if isinstance(ord, str):
        raise _core.InputError(f"a vector has no norm of the order {ord!r}")
    if ord is None or ord == 2:
        if array.dtype.kind == "c":
            squares = array.real * array.real + array.imag * array.imag
        else:
            squares = array * array
        return apply("sqrt", rn.sum(squares, axis=axes, keepdims=keepdims))
    # A Python number keeps the array's dtype, and one of NumPy's would not.
    power = float(ord)
    sizes = abs(array)
    if math.isinf(power):
        return _extreme(sizes, power > 0, axes, keepdims)
    if power == 0:
        return rn.sum((array != 0).astype(sizes.dtype), axis=axes, keepdims=keepdims)
    if power == 1:
        return rn.sum(sizes, axis=axes, keepdims=keepdims)
    return rn.sum(sizes**power, axis=axes, keepdims=keepdims) ** (1 / power)


def _matrix_norm(array: Array, ord: float | str | None) -> Array:
    if ord in (None, "fro", "f"):
        return vector_norm(array, axis=(-2, -1))
    if ord == "nuc":
        return rn.sum(svdvals(array), axis=-1)
    if ord in (2, -2):
        return _extreme(svdvals(array), ord == 2, -1)
    if ord in (1, -1):
        return _extreme(rn.sum(abs(array), axis=-2), ord == 1, -1)
    if ord in (math.inf, -math.inf):
        return _extreme(rn.sum(abs(array), axis=-1), ord == math.inf, -1)
    raise _core.InputError(f"a matrix has no norm of the order {ord!r}")


def norm(
    x: Operand, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False
) -> Array:
    """A vector's norm along one axis, or a matrix's along two. With neither `ord` nor `axis`, it is
    the 2-norm of all the elements."""
    array = inexact(x)
    axes = checked_axes(axis, array.ndim)
    if len(axes) == 1 or (axis is None and ord is None):
        return vector_norm(array, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise _core.InputError(f"a norm is taken along one axis or two, not {len(axes)}")
    result = _matrix_norm(rn.moveaxis(array, axes, (-2, -1)), ord)
    return rn.expand_dims(result, axes) if keepdims else result


def matrix_norm(x: Operand, /, *, keepdims: bool = False, ord: float | str | None = "fro") -> Array:
    return norm(x, ord, (-2, -1), keepdims)


def cond(x: Operand, p: float | str | None = None) -> Array:
    """The condition number in the norm `p`, by default 2. A singular matrix's is infinite."""
    by_values = p in (None, 2, -2)
    given = inexact(matrices("cond", x, square=not by_values))
    if 0 in given.shape[-2:]:
        raise _core.LinAlgError("an empty matrix has no condition number")
    array = in_doubles(given)
    if by_values:
        values = svdvals(array)
        ratio = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    else:
        singular = slogdet(array).sign == 0
        inverse = inv(rn.where(singular[..., None, None], rn.eye(array.shape[-1]), array))
        ratio = rn.where(singular, math.inf, _matrix_norm(array, p) * _matrix_norm(inverse, p))
    has_nan = rn.any(rn.isnan(array), axis=(-2, -1))
    return apply("where", rn.isnan(ratio) & ~has_nan, math.inf, ratio).astype(given.real.dtype)
