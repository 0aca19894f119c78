"""Eigenvalues and singular values."""

from __future__ import annotations

from typing import Literal, NamedTuple, overload

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, value_of

__all__ = ["eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"]


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _is_upper(triangle: str) -> bool:
    if triangle.upper() not in ("L", "U"):
        raise _core.InputError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    return triangle.upper() == "U"


def eigh(a: Operand, UPLO: str = "L") -> EighResult:
    """The ascending eigenvalues of a Hermitian matrix, and its eigenvectors, from one triangle.
    Each vector's largest entry is real and positive."""
    return EighResult(*map(Array, _core.spectral.eigh(value_of(a), _is_upper(UPLO), True)))


def eigvalsh(a: Operand, UPLO: str = "L") -> Array:
    return Array(_core.spectral.eigh(value_of(a), _is_upper(UPLO), False)[0])


def eig(a: Operand) -> EigResult:
    """As the Array API asks, the results are complex even if every eigenvalue is real. Their
    imaginary parts are then exactly 0."""
    return EigResult(*map(Array, _core.spectral.eig(value_of(a), True)))


def eigvals(a: Operand) -> Array:
    return Array(_core.spectral.eig(value_of(a), False)[0])


def _hermitian_svd(a: Operand) -> SVDResult:
    values, vectors = eigh(a)
    order = rn.argsort(-abs(values), axis=-1)
    values = rn.take_along_axis(values, order, axis=-1)
    u = rn.take_along_axis(vectors, order[..., None, :], axis=-1)
    return SVDResult(u, abs(values), rn.where(values[..., None] < 0, -u.mT, u.mT).conj())


@overload
def svd(
    a: Operand, full_matrices: bool = ..., compute_uv: Literal[True] = ..., hermitian: bool = ...
) -> SVDResult: ...
@overload
def svd(
    a: Operand, full_matrices: bool = ..., *, compute_uv: Literal[False], hermitian: bool = ...
) -> Array: ...
@overload
def svd(
    a: Operand, full_matrices: bool, compute_uv: Literal[False], hermitian: bool = ...
) -> Array: ...
def svd(
    a: Operand, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> SVDResult | Array:
    """`a = U @ diag(S) @ Vh`, with S descending."""
    if not compute_uv:
        return -rn.sort(-abs(eigvalsh(a)), axis=-1) if hermitian else svdvals(a)
    if hermitian:
        return _hermitian_svd(a)
    return SVDResult(*map(Array, _core.spectral.svd(value_of(a), bool(full_matrices), True)))


def svdvals(x: Operand, /) -> Array:
    return Array(_core.spectral.svd(value_of(x), False, False)[0])
