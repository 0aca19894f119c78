"""An array's `flat` attribute."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numpy.typing import DTypeLike, NDArray

from runnel import _core
from runnel._array import Array, Operand, asarray


class Flat:
    """Reads and writes an array by row-major indices, whatever its strides."""

    def __init__(self, array: Array) -> None:
        self.base = array

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return iter(self.base.reshape(-1))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.base.reshape(-1).__array__(dtype, copy)

    def __getitem__(self, key: Any) -> Array:
        return self.base.reshape(-1)[key].copy()

    def __setitem__(self, key: Any, values: Operand) -> None:
        flat = self.base.reshape(-1)
        given = asarray(values, flat.dtype).reshape(-1)
        if given.size > 1:
            # NumPy repeats the values as often as it takes.
            shape = flat[key].shape
            order = Array(_core.positions([flat[key].size], [1], 0))
            given = given[order % given.size].reshape(shape)
        if given.size:
            flat[key] = given if given.size > 1 else given.reshape(())
        if not flat._value.shares_base(self.base._value):
            self.base[...] = flat.reshape(self.base.shape)
