"""The checks and casts that the functions of `linalg` share."""

from __future__ import annotations

import numpy as np

from runnel import _core
from runnel._array import Array, Operand, asarray


def matrices(function: str, a: Operand, *, square: bool = False) -> Array:
    """The argument, which must be a matrix or a stack of them."""
    array = asarray(a)
    if array.ndim < 2 or (square and array.shape[-1] != array.shape[-2]):
        kind = "square matrices" if square else "matrices"
        raise _core.LinAlgError(f"{function} takes {kind}, not an array of shape {array.shape}")
    return array


def inexact(a: Operand) -> Array:
    """The argument, as float64 if it holds integers or bools."""
    array = asarray(a)
    return array if array.dtype.kind in "fc" else array.astype(np.float64)


def in_doubles(array: Array) -> Array:
    """NumPy decomposes floats as doubles. Its rules for which singular values count as 0 rely on
    that, so the functions that apply one do the same."""
    return array.astype(np.result_type(array.dtype, np.float64), copy=False)
