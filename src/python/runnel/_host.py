"""NumPy's arrays on their way to and from the device."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from runnel import _core

Backend = Literal["auto", "fragment", "compute"]


class Note(UserWarning):
    """Something that Runnel did and that may be a surprise, such as rounding an input."""


def tell(notes: Iterable[str]) -> None:
    """Warns, at the line of the user's code that called into this package."""
    for note in notes:
        packages = [frame.frame.f_globals.get("__package__") for frame in inspect.stack(0)]
        inside = next((at for at, name in enumerate(packages) if name != __package__), 0)
        warnings.warn(note, Note, stacklevel=inside + 1)


def for_device(values: ArrayLike) -> NDArray[Any]:
    """The values in the nearest of Runnel's dtypes."""
    if np.ma.is_masked(values):
        raise _core.InputError("the array has masked values; fill them first")
    array = np.asarray(values)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "iu" and size > 4:
        narrow = np.iinfo(np.int32 if kind == "i" else np.uint32)
        for value in (array.min(initial=0), array.max(initial=0)):
            if not narrow.min <= int(value) <= narrow.max:
                raise _core.InputError(f"{value} does not fit {narrow.dtype}; convert to float64")
    if kind == "c" and size > 8:
        tell([f"{array.dtype.name} is rounded to complex64"])
    dtypes = {
        "b": "int32",
        "i": "int32",
        "u": "uint32" if size >= 4 else "int32",
        "f": "float64" if size > 4 else "float32",
        "c": "complex64",
    }
    if kind not in dtypes:
        raise _core.InputError(f"an array must hold numbers, not {array.dtype}")
    return np.asarray(array, dtypes[kind], order="C")


def to_numpy(values: _core.HostArray) -> NDArray[Any]:
    """A NumPy array that shares the memory of `values`."""
    if 0 in values.shape:
        return np.empty(values.shape, values.dtype)
    return np.frombuffer(memoryview(values), values.dtype).reshape(values.shape)
