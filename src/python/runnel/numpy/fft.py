"""Fourier transforms, as in `numpy.fft`.

They work in single precision on float32 and complex64, and in double precision on other dtypes.
"""

from __future__ import annotations

import enum
import operator
from collections.abc import Sequence
from typing import Literal, SupportsIndex, TypeAlias

from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray
from runnel._device import Device, check_device
from runnel._host import supported
from runnel.numpy._arguments import Axes, checked_axes, store

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm: TypeAlias = 'Literal["backward", "ortho", "forward"] | None'
Lengths: TypeAlias = "Sequence[SupportsIndex | None] | None"

_NORMS = ("backward", "ortho", "forward")


class _Kind(enum.IntEnum):
    """The library's FftKind."""

    FORWARD = 0
    INVERSE = 1
    FROM_REAL = 2
    TO_REAL = 3


def _checked_norm(norm: Norm) -> int:
    if norm is not None and norm not in _NORMS:
        raise _core.InputError(f"the norm is 'backward', 'ortho' or 'forward', not {norm!r}")
    return _NORMS.index(norm or "backward")


def _opposite_norm(norm: Norm) -> int:
    """The norm that gives a transform in the other direction the same scale."""
    return len(_NORMS) - 1 - _checked_norm(norm)


def _along_axes(kind: _Kind, a: Operand, s: Lengths, axes: Axes, norm: int) -> Array:
    array = asarray(a)
    chosen = checked_axes(range(-len(s), 0) if axes is None and s is not None else axes, array.ndim)
    if s is not None and len(s) != len(chosen):
        raise _core.InputError(f"there are {len(s)} lengths for {len(chosen)} axes")
    if not chosen and kind in (_Kind.FORWARD, _Kind.INVERSE):
        return array
    lengths = [
        (axis, None if n is None else array.shape[axis] if n == -1 else operator.index(n))
        for axis, n in zip(chosen, [None] * len(chosen) if s is None else s, strict=True)
    ]
    return Array(_core.signals.transform(kind, array._value, lengths, norm))


def _one_length(n: SupportsIndex | None) -> Lengths:
    """In `s`, -1 stands for the input's length, but an `n` must be positive."""
    if n is not None and operator.index(n) < 1:
        raise _core.InputError(f"a transform has at least 1 point, not {n}")
    return [n]


def fftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    return store(_along_axes(_Kind.FORWARD, a, s, axes, _checked_norm(norm)), out)


def fft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return fftn(a, s, axes, norm, out)


def fft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return fftn(a, _one_length(n), [axis], norm, out)


def ifftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    return store(_along_axes(_Kind.INVERSE, a, s, axes, _checked_norm(norm)), out)


def ifft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return ifftn(a, s, axes, norm, out)


def ifft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return ifftn(a, _one_length(n), [axis], norm, out)


def rfftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    return store(_along_axes(_Kind.FROM_REAL, a, s, axes, _checked_norm(norm)), out)


def rfft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return rfftn(a, s, axes, norm, out)


def rfft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return rfftn(a, _one_length(n), [axis], norm, out)


def irfftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    return store(_along_axes(_Kind.TO_REAL, a, s, axes, _checked_norm(norm)), out)


def irfft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return irfftn(a, s, axes, norm, out)


def irfft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return irfftn(a, _one_length(n), [axis], norm, out)


def hfftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    """The real spectrum of a signal with Hermitian symmetry, of which `a` is the first half."""
    array = asarray(a)
    conjugate = apply("conj", array) if array.dtype.kind == "c" else array
    return store(_along_axes(_Kind.TO_REAL, conjugate, s, axes, _opposite_norm(norm)), out)


def hfft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return hfftn(a, s, axes, norm, out)


def hfft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return hfftn(a, _one_length(n), [axis], norm, out)


def ihfftn(
    a: Operand, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Array | None = None
) -> Array:
    spectrum = _along_axes(_Kind.FROM_REAL, a, s, axes, _opposite_norm(norm))
    return store(apply("conj", spectrum), out)


def ihfft2(
    a: Operand,
    s: Lengths = None,
    axes: Axes = (-2, -1),
    norm: Norm = None,
    out: Array | None = None,
) -> Array:
    return ihfftn(a, s, axes, norm, out)


def ihfft(
    a: Operand, n: int | None = None, axis: int = -1, norm: Norm = None, out: Array | None = None
) -> Array:
    return ihfftn(a, _one_length(n), [axis], norm, out)


def _frequencies(bins: Array, n: int, d: float, dtype: DTypeLike | None) -> Array:
    wanted = supported(float if dtype is None else dtype)
    if wanted.kind != "f":
        raise _core.TypeError(f"frequencies are float32 or float64, not {wanted}")
    return (bins * (1.0 / (n * d))).astype(wanted, copy=False)


def _checked_count(n: int) -> int:
    if not hasattr(n, "__index__") or n < 0:
        raise _core.InputError(f"n is a number of samples, so it cannot be {n!r}")
    return operator.index(n)


def fftfreq(
    n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    check_device(device)
    n = _checked_count(n)
    bins = rn.arange(n, dtype=float)
    return _frequencies(apply("where", bins < (n + 1) // 2, bins, bins - n), n, d, dtype)


def rfftfreq(
    n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    check_device(device)
    n = _checked_count(n)
    return _frequencies(rn.arange(n // 2 + 1, dtype=float), n, d, dtype)


def _shifted(x: Operand, axes: Axes, direction: int) -> Array:
    array = asarray(x)
    chosen = checked_axes(axes, array.ndim)
    if not chosen:
        return array.copy()
    return rn.roll(array, [direction * (array.shape[axis] // 2) for axis in chosen], chosen)


def fftshift(x: Operand, axes: Axes = None) -> Array:
    return _shifted(x, axes, 1)


def ifftshift(x: Operand, axes: Axes = None) -> Array:
    return _shifted(x, axes, -1)
