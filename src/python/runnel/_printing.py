"""Arrays as text, in NumPy's layout."""

from __future__ import annotations

from typing import Any

import numpy as np

from runnel._array import Array


def _formatted(array: Array, **options: Any) -> str:
    """Downloads only the elements that NumPy would show."""
    settings = np.get_printoptions()
    if array.size <= settings["threshold"]:
        return np.array2string(array.numpy(), **options)
    edge = settings["edgeitems"]
    for axis, length in enumerate(array.shape):
        # One element in the middle stays, so that NumPy still prints "..." in its place.
        if length > 2 * edge + 1:
            array = array[(slice(None),) * axis + ([*range(edge + 1), *range(-edge, 0)],)]
    return np.array2string(array.numpy(), threshold=0, **options)


def text(array: Array) -> str:
    return _formatted(array) if array.ndim else str(array.numpy())


def representation(array: Array) -> str:
    values = _formatted(array, separator=", ", prefix="Array(")
    is_cut = array.size > np.get_printoptions()["threshold"] or (array.size == 0 and array.ndim > 1)
    shape = f", shape={array.shape}" if is_cut else ""
    return f"Array({values}{shape}, dtype={array.dtype})"
