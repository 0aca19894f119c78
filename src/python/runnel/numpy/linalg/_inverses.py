"""Ranks, least squares, and the inverses of matrices that are singular or have more axes."""

from __future__ import annotations

import enum
import math
from collections.abc import Sequence

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray
from runnel.numpy._arguments import checked_axes
from runnel.numpy.linalg._arguments import in_doubles, inexact, matrices
from runnel.numpy.linalg._factor import inv, solve
from runnel.numpy.linalg._norms import vector_norm
from runnel.numpy.linalg._spectral import svd

__all__ = ["lstsq", "matrix_rank", "pinv", "tensorinv", "tensorsolve"]


class _Default(enum.Enum):
    NUMPY = enum.auto()


def _standard_tolerance(array: Array) -> float:
    return max(array.shape[-2:]) * float(np.finfo(array.dtype).eps)


def _significant(values: Array, tolerance: Operand) -> Array:
    """Which singular values exceed this fraction of their matrix's largest."""
    return values > asarray(tolerance)[..., None] * values[..., :1]


def _inverted(values: Array, significant: Array) -> Array:
    """A matrix that is not finite has NaN for its values, and they must not turn into 0."""
    return apply("where", significant | rn.isnan(values), 1 / values, 0)


def matrix_rank(
    A: Operand, tol: Operand | None = None, hermitian: bool = False, *, rtol: Operand | None = None
) -> Array:
    """How many singular values exceed `tol`, or else `rtol` times the largest."""
    if tol is not None and rtol is not None:
        raise _core.InputError("matrix_rank takes tol or rtol, not both")
    array = inexact(A)
    if array.ndim < 2:
        return rn.any(array != 0).astype(np.int64)
    values = svd(in_doubles(array), compute_uv=False, hermitian=hermitian)
    if tol is not None:
        return rn.sum(values > asarray(tol)[..., None], axis=-1)
    return rn.sum(
        _significant(values, _standard_tolerance(array) if rtol is None else rtol), axis=-1
    )


def pinv(
    a: Operand,
    rcond: Operand | None = None,
    hermitian: bool = False,
    *,
    rtol: Operand | _Default | None = _Default.NUMPY,
) -> Array:
    """The pseudoinverse. Singular values up to `rcond` or `rtol` times the largest count as 0. That
    is 1e-15 by default, and the Array API's max(m, n) * eps with `rtol=None`."""
    array = inexact(matrices("pinv", a))
    if isinstance(rtol, _Default):
        tolerance = 1e-15 if rcond is None else rcond
    elif rcond is None:
        tolerance = _standard_tolerance(array) if rtol is None else rtol
    else:
        raise _core.InputError("pinv takes rcond or rtol, not both")
    u, values, vh = svd(in_doubles(array), full_matrices=False, hermitian=hermitian)
    inverted = _inverted(values, _significant(values, tolerance))
    inverse: Array = (vh.mT @ (inverted[..., None] * u.mT)).conj()
    return inverse.astype(array.dtype, copy=False)


def lstsq(a: Operand, b: Operand, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest x that minimizes `norm(b - a @ x)`, the squared residuals, and the rank and
    singular values of `a`. There are residuals only if `a` is tall and has full rank."""
    matrix, given = inexact(a), inexact(b)
    if matrix.ndim != 2 or given.ndim not in (1, 2) or len(matrix) != len(given):
        raise _core.LinAlgError(
            "lstsq takes a matrix, and a vector or matrix with as many rows, "
            f"not the shapes {matrix.shape} and {given.shape}"
        )
    dtype = np.result_type(matrix.dtype, given.dtype)
    real_dtype = np.finfo(dtype).dtype
    matrix, sides = in_doubles(matrix), in_doubles(given[:, None] if given.ndim == 1 else given)
    if rcond is None:
        rcond = _standard_tolerance(matrix)
    elif not 0 < rcond < 1:
        # LAPACK, and so NumPy, then uses the unit roundoff.
        rcond = 2.0**-53

    u, values, vh = svd(matrix, full_matrices=False)
    significant = _significant(values, rcond)
    x = vh.T.conj() @ (_inverted(values, significant)[:, None] * (u.T.conj() @ sides))
    rank = rn.sum(significant).astype(np.int32)
    rows, columns = matrix.shape
    if rows > columns and int(rank) == columns:
        residuals = (vector_norm(sides - matrix @ x, axis=0) ** 2).astype(real_dtype)
    else:
        residuals = rn.empty(0, real_dtype)
    solution = x[:, 0] if given.ndim == 1 else x
    return solution.astype(dtype), residuals, rank, values.astype(real_dtype)


def tensorinv(a: Operand, ind: int = 2) -> Array:
    """The inverse for `tensordot(..., a, ind)`, which sums over the first `ind` axes of `a`."""
    array = asarray(a)
    if ind <= 0:
        raise _core.InputError(f"tensorinv: ind must be positive, not {ind}")
    summed, kept = array.shape[:ind], array.shape[ind:]
    return inv(array.reshape(math.prod(summed), math.prod(kept))).reshape(kept + summed)


def tensorsolve(a: Operand, b: Operand, axes: Sequence[int] | None = None) -> Array:
    """The x with `tensordot(a, x, x.ndim) == b`, once `axes` of `a` have moved to the end."""
    array, sides = asarray(a), asarray(b)
    moved = () if axes is None else checked_axes(axes, array.ndim)
    array = array.transpose([axis for axis in range(array.ndim) if axis not in moved] + [*moved])
    shape = array.shape[sides.ndim :]
    size = math.prod(shape)
    if array.size != size * size:
        raise _core.LinAlgError(
            f"tensorsolve: an array of shape {array.shape} is not square "
            f"when it is split after {sides.ndim} axes"
        )
    return solve(array.reshape(size, size), sides.reshape(-1)).reshape(shape)
