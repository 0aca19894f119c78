"""Convolution of lines, and window functions."""

from __future__ import annotations

from collections.abc import Callable
from math import pi

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray

__all__ = ["bartlett", "blackman", "convolve", "correlate", "hamming", "hanning"]

# In the order of the library's ConvolveMode.
_MODES = ("full", "same", "valid")


def _line(values: Operand) -> Array:
    array = asarray(values)
    if array.ndim > 1 or array.size == 0:
        raise _core.InputError(f"a signal has one axis and is not empty, but this is {array.shape}")
    return array.reshape(-1)


def convolve(a: Operand, v: Operand, mode: str = "full") -> Array:
    if mode not in _MODES:
        raise _core.InputError(f"the mode is 'full', 'same' or 'valid', not {mode!r}")
    longer, shorter = sorted((_line(a), _line(v)), key=len, reverse=True)
    return Array(_core.signals.convolve(longer._value, shorter._value, _MODES.index(mode)))


def correlate(a: Operand, v: Operand, mode: str = "valid") -> Array:
    signal, pattern = _line(a), _line(v)
    if pattern.dtype.kind == "c":
        pattern = apply("conj", pattern)
    # Where "same" cannot be centred, NumPy's choice depends on which of the two is longer.
    if len(pattern) > len(signal):
        return convolve(pattern, signal[::-1], mode)[::-1].copy()
    return convolve(signal, pattern[::-1], mode)


def _window(points: float, shape: Callable[[Array], Array]) -> Array:
    """Samples a function evenly from -1 to 1."""
    if points <= 1:
        return rn.ones(int(points == 1))
    return shape(rn.arange(1 - points, points, 2, dtype=float) / (points - 1))


def hanning(M: float) -> Array:
    return _window(M, lambda x: 0.5 + 0.5 * rn.cos(pi * x))


def hamming(M: float) -> Array:
    return _window(M, lambda x: 0.54 + 0.46 * rn.cos(pi * x))


def blackman(M: float) -> Array:
    return _window(M, lambda x: 0.42 + 0.5 * rn.cos(pi * x) + 0.08 * rn.cos(2 * pi * x))


def bartlett(M: float) -> Array:
    return _window(M, lambda x: 1 - abs(x))
