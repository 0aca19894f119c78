"""NumPy's arrays on their way to and from the device."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from runnel import _core

Backend = Literal["auto", "fragment", "compute"]

DTYPES = {name: np.dtype(name) for name in _core.dtypes()}
DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}


class Note(UserWarning):
    """Something that Runnel did and that may be a surprise, such as rounding an input."""


def warn(message: str, category: type[Warning]) -> None:
    """Warns, at the line of the user's code that called into this package."""
    packages = [frame.frame.f_globals.get("__package__") or "" for frame in inspect.stack(0)]
    inside = next((at for at, name in enumerate(packages) if name.split(".")[0] != "runnel"), 0)
    warnings.warn(message, category, stacklevel=inside + 1)


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        warn(note, Note)


def supported(dtype: DTypeLike) -> np.dtype[Any]:
    """The dtype, in this machine's byte order. It raises if Runnel has no such type."""
    wanted = np.dtype(dtype)
    if wanted in DTYPE_NAMES:
        return wanted
    if wanted.name not in DTYPES:
        raise _core.TypeError(f"there is no dtype {wanted}; choose from {', '.join(DTYPES)}")
    return DTYPES[wanted.name]


def dtype_name(dtype: DTypeLike) -> str:
    return DTYPE_NAMES[supported(dtype)]


def for_device(values: ArrayLike) -> NDArray[Any]:
    """The values as a contiguous array. float16 widens, and extended precision is rounded."""
    if np.ma.is_masked(values):
        raise _core.InputError("the array has masked values; fill them first")
    array = np.asarray(values)
    if array.dtype.kind not in "biufc":
        raise _core.TypeError(f"an array must hold numbers, not {array.dtype}")
    nearest = {"e": "float32", "g": "float64", "G": "complex128"}.get(array.dtype.char)
    return np.asarray(array, supported(nearest or array.dtype), order="C")


def to_numpy(values: _core.HostArray) -> NDArray[Any]:
    """A NumPy array that shares the memory of `values`."""
    return np.ndarray(values.shape, DTYPES[values.dtype], memoryview(values))
