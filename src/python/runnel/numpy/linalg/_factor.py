"""The direct factorizations, and what is solved with them."""

from __future__ import annotations

from typing import Literal, NamedTuple, overload

from runnel import _core
from runnel._array import Array, Operand, value_of, wrap

__all__ = ["cholesky", "det", "inv", "qr", "slogdet", "solve"]


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def cholesky(a: Operand, /, *, upper: bool = False) -> Array:
    """The lower triangle L with `a = L @ L.conj().mT`, from the lower triangle of `a`. With
    `upper`, both triangles are the upper ones."""
    return Array(_core.factor.cholesky(value_of(a), bool(upper)))


def solve(a: Operand, b: Operand) -> Array:
    """The x with `a @ x = b`. As in NumPy 2, `b` is a vector only if it has one axis."""
    return Array(_core.factor.solve(value_of(a), value_of(b)))


def inv(a: Operand) -> Array:
    return Array(_core.factor.inv(value_of(a)))


def det(a: Operand) -> Array:
    return wrap(_core.factor.det(value_of(a)))


def slogdet(a: Operand) -> SlogdetResult:
    """The determinant's sign, and the logarithm of its magnitude."""
    return SlogdetResult(*map(wrap, _core.factor.slogdet(value_of(a))))


@overload
def qr(a: Operand, mode: Literal["reduced", "complete"] = ...) -> QRResult: ...
@overload
def qr(a: Operand, mode: Literal["r"]) -> Array: ...
@overload
def qr(a: Operand, mode: Literal["raw"]) -> tuple[Array, Array]: ...
def qr(a: Operand, mode: str = "reduced") -> Array | tuple[Array, Array]:
    """Householder QR, with the same signs as NumPy's."""
    if mode in ("reduced", "complete"):
        return QRResult(*map(Array, _core.factor.qr(value_of(a), mode == "complete")))
    if mode == "r":
        return Array(_core.factor.qr_r(value_of(a)))
    if mode == "raw":
        h, tau = _core.factor.qr_reflectors(value_of(a))
        return Array(h), Array(tau)
    raise _core.InputError(f"qr: the mode must be reduced, complete, r or raw, not {mode!r}")
