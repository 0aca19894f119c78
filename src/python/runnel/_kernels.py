"""GLSL of the user's own, run over arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, value_of, wrap
from runnel._host import Backend, dtype_name


def _kernel(
    code: str,
    arguments: Mapping[str, Operand],
    gathers: Mapping[str, Operand] | None,
    shape: int | Sequence[int] | None,
) -> _core.Kernel:
    numbers = {
        name: np.asarray(value).item()
        for name, value in arguments.items()
        if np.isscalar(value) and not isinstance(value, Array)
    }
    for name, number in numbers.items():
        if not isinstance(number, (int, float)) or (
            isinstance(number, int) and abs(number) >= 2**31
        ):
            raise _core.InputError(
                f"{name} must be a float, a 32-bit int or a bool, not {number!r}"
            )
    streams = {name: value_of(value) for name, value in arguments.items() if name not in numbers}
    tables = {name: value_of(value) for name, value in (gathers or {}).items()}
    lengths = None if shape is None else np.ravel(shape).tolist()
    return _core.Kernel(code, streams, tables, numbers, lengths)


def map(
    code: str,
    dtype: DTypeLike = np.float32,
    *,
    gathers: Mapping[str, Operand] | None = None,
    shape: int | Sequence[int] | None = None,
    backend: Backend = "auto",
    **arguments: Operand,
) -> Array:
    """The array of what the code's `map()` returns for each element.

    In the code, an argument's name stands for its present element, or for its value if it is a
    number, and `index` for the flat index. `name(i)` reads one of the `gathers`. With no array
    among the arguments, `shape` gives the elements. If `dtype` or any array is float64 or
    complex128, the code computes in doubles throughout. Integers of every width are `int` there,
    except that uint32 and uint64 are `uint`. For a bool result, `map()` returns `bool`.
    """
    return Array(_kernel(code, arguments, gathers, shape).map(dtype_name(dtype), backend))


def scatter(
    code: str,
    start: Operand,
    *,
    gathers: Mapping[str, Operand] | None = None,
    shape: int | Sequence[int] | None = None,
    **arguments: Operand,
) -> Array:
    """A copy of `start`, which the code's `void scatter()` has changed.

    That runs as `map()` does, and calls `put(i, value)`, or for integers `add(i, value)`.
    """
    return Array(_kernel(code, arguments, gathers, shape).scatter(value_of(start)))


def reduce(code: str, values: Operand, axis: int | None = None) -> Array:
    """Combines the elements, in any order, by the code's `T reduce(T a, T b)`."""
    return wrap(_core.reduce(code, value_of(values), axis))
