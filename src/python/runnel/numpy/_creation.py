"""New arrays. Their layout is always row-major, so `order` changes no value and is ignored."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _array, _core
from runnel._array import Array, Operand, ShapeLike, apply, shape_of
from runnel._device import Device, check_device
from runnel._host import dtype_name, supported
from runnel.numpy._arguments import coordinates, unchecked

__all__ = [
    "arange",
    "array",
    "asanyarray",
    "asarray",
    "ascontiguousarray",
    "asfortranarray",
    "copy",
    "diag",
    "diagflat",
    "empty",
    "empty_like",
    "eye",
    "from_dlpack",
    "frombuffer",
    "fromfunction",
    "fromiter",
    "full",
    "full_like",
    "geomspace",
    "identity",
    "indices",
    "linspace",
    "logspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tri",
    "tril",
    "triu",
    "vander",
    "zeros",
    "zeros_like",
]


def asarray(
    a: Operand,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: Device | None = None,
    copy: bool | None = None,
) -> Array:
    check_device(device)
    converted = _array.asarray(a, dtype)
    if copy is False and converted is not a:
        raise _core.InputError("this conversion needs a copy, and copy is False")
    return Array(converted._value.copy()) if copy and isinstance(a, Array) else converted


asanyarray = asarray


def array(
    object: Operand,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str = "K",
    subok: bool = False,
    ndmin: int = 0,
) -> Array:
    result = asarray(object, dtype, copy=copy)
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


def copy(a: Operand, order: str = "K") -> Array:
    return asarray(a, copy=True)


def ascontiguousarray(a: Operand, dtype: DTypeLike | None = None) -> Array:
    result = array(a, dtype, copy=None, ndmin=1)
    return result if result.flags.c_contiguous else result.copy()


def asfortranarray(a: Operand, dtype: DTypeLike | None = None) -> Array:
    return ascontiguousarray(asarray(a).T, dtype).T


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    if isinstance(x, Array):
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("another library's array reaches the device only as a copy")
    return asarray(np.from_dlpack(x), device=device)


def fromiter(iter: Iterable[Any], dtype: DTypeLike, count: int = -1) -> Array:
    return asarray(np.fromiter(iter, dtype, count))


def frombuffer(buffer: Any, dtype: DTypeLike = float, count: int = -1, offset: int = 0) -> Array:
    """A copy of the buffer's values, where NumPy gives a view."""
    return asarray(np.frombuffer(buffer, dtype, count, offset))


def empty(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    check_device(device)
    return Array(_core.empty(shape_of(shape), dtype_name(float if dtype is None else dtype)))


def full(
    shape: ShapeLike,
    fill_value: Operand,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    if dtype is None:
        fill_value = asarray(fill_value)
        dtype = fill_value.dtype
    check_device(device)
    if isinstance(fill_value, (int, float)) and not isinstance(fill_value, np.generic):
        return Array(_core.full(shape_of(shape), dtype_name(dtype), fill_value))
    result = empty(shape, dtype)
    result[...] = unchecked(fill_value)
    return result


def zeros(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    return full(shape, 0, float if dtype is None else dtype, device=device)


def ones(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    return full(shape, 1, float if dtype is None else dtype, device=device)


def empty_like(
    a: Operand,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    model = a if isinstance(a, np.ndarray) else asarray(a)
    return empty(
        model.shape if shape is None else shape,
        model.dtype if dtype is None else dtype,
        device=device,
    )


def full_like(
    a: Operand,
    fill_value: Operand,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    result = empty_like(a, dtype, shape=shape, device=device)
    result[...] = unchecked(fill_value)
    return result


def zeros_like(
    a: Operand,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    return full_like(a, 0, dtype, shape=shape, device=device)


def ones_like(
    a: Operand,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    return full_like(a, 1, dtype, shape=shape, device=device)


def _counting(count: int, dtype: DTypeLike) -> Array:
    return coordinates((count,), 0).astype(dtype, copy=False)


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    check_device(device)
    if start is None or stop is None:
        start, stop = 0, stop if start is None else start
    ends = [
        one.item() if isinstance(one, (Array, np.generic)) else one
        for one in (start, stop, 1 if step is None else step)
    ]
    start, stop, step = ends
    is_whole = all(isinstance(one, int) for one in ends)
    wanted = supported((int if is_whole else float) if dtype is None else dtype)
    count = max(0, -((start - stop) // step) if is_whole else math.ceil((stop - start) / step))
    if count < 2:
        return asarray(np.array([start][:count], wanted))
    # NumPy rounds the first two values to the dtype, and steps by their difference.
    pair = np.array([start, start + step], wanted)
    values: Array = _counting(count, wanted) * (pair[1:] - pair[:1])[0] + pair[0]
    return values.compute()


def linspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: Device | None = None,
) -> Any:
    check_device(device)
    count = operator.index(num)
    if count < 0:
        raise _core.InputError(f"the number of samples cannot be negative, and is {count}")
    ends = [one if type(one) in _array.PYTHON_NUMBERS else asarray(one) for one in (start, stop)]
    working = rn.result_type(*ends, 1.0)
    first, last = (asarray(one, working) for one in ends)
    steps = count - 1 if endpoint else count
    step = (last - first) / steps if steps > 0 else asarray(math.nan)
    rank = max(first.ndim, last.ndim)
    index = coordinates((count,) + (1,) * rank, 0)
    values = index.astype(working) * (step if steps > 0 else last - first) + first
    if endpoint and count > 1:
        values = apply("where", coordinates(index.shape, 0) == steps, last, values)
    if dtype is not None:
        is_whole = supported(dtype).kind in "iu"
        values = (apply("floor", values) if is_whole else values).astype(dtype, copy=False)
    values = rn.moveaxis(values.compute(), 0, axis)
    return (values, step) if retstep else values


def logspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    base: Operand = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    return asarray(apply("power", base, linspace(start, stop, num, endpoint, axis=axis)), dtype)


def geomspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
) -> Array:
    first, last = asarray(start) + 0.0, asarray(stop) + 0.0
    if ((first == 0) | (last == 0)).any():
        raise _core.InputError("a geometric sequence cannot include 0")
    sign = apply("sign", first)
    exponents = (apply("log10", end / sign) for end in (first, last))
    values = logspace(next(exponents), next(exponents), num, endpoint) * sign
    if endpoint:
        values[-1:] = last
    values[:1] = first
    return rn.moveaxis(asarray(values, dtype), 0, axis)


def _diagonal_numbers(rows: int, columns: int) -> Array:
    """For each element of a matrix, its column less its row."""
    return Array(_core.positions(shape_of((rows, columns)), (-1, 1), 0))


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: Device | None = None,
) -> Array:
    check_device(device)
    is_one = _diagonal_numbers(N, N if M is None else M) == k
    return is_one.astype(float if dtype is None else dtype, copy=False).compute()


def identity(n: int, dtype: DTypeLike | None = None) -> Array:
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float) -> Array:
    return (_diagonal_numbers(N, N if M is None else M) <= k).astype(dtype, copy=False)


def _triangle(m: Operand, comparison: str, k: int) -> Array:
    matrix = asarray(m)
    rows, columns = (matrix.shape * 2)[-2:]
    return apply("where", apply(comparison, _diagonal_numbers(rows, columns), k), matrix, False)


def tril(m: Operand, k: int = 0) -> Array:
    return _triangle(m, "less_equal", k)


def triu(m: Operand, k: int = 0) -> Array:
    return _triangle(m, "greater_equal", k)


def diag(v: Operand, k: int = 0) -> Array:
    values = asarray(v)
    if values.ndim == 2:
        return rn.diagonal(values, k)
    if values.ndim != 1:
        raise _core.InputError(f"diag takes a vector or a matrix, not {values.ndim} axes")
    matrix = zeros((values.size + abs(k),) * 2, values.dtype)
    rn.diagonal(matrix, k)[...] = values
    return matrix


def diagflat(v: Operand, k: int = 0) -> Array:
    return diag(asarray(v).reshape(-1), k)


def vander(x: Operand, N: int | None = None, increasing: bool = False) -> Array:
    values = asarray(x)
    powers = ones((len(values), len(values) if N is None else N), rn.result_type(values, int))
    rising = powers if increasing else powers[:, ::-1]
    rising[:, 1:] = values[:, None]
    rising[...] = rising.cumprod(axis=1)
    return powers


def meshgrid(
    *xi: Operand, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[Array, ...]:
    if indexing not in ("xy", "ij"):
        raise _core.InputError(f"indexing is 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(xi)))
    if indexing == "xy" and len(xi) > 1:
        axes[:2] = 1, 0
    grids = tuple(
        asarray(values).reshape([-1 if other == axis else 1 for other in range(len(xi))])
        for values, axis in zip(xi, axes, strict=True)
    )
    if not sparse:
        grids = rn.broadcast_arrays(*grids)
    return tuple(grid.copy() for grid in grids) if copy else grids


def indices(dimensions: ShapeLike, dtype: DTypeLike = int, sparse: bool = False) -> Any:
    shape = shape_of(dimensions)
    if sparse:
        return meshgrid(*(_counting(n, dtype) for n in shape), sparse=True, indexing="ij")
    result = empty((len(shape), *shape), dtype)
    for axis in range(len(shape)):
        result[axis] = coordinates(shape, axis)
    return result


def fromfunction(
    function: Callable[..., Any], shape: ShapeLike, *, dtype: DTypeLike = float, **options: Any
) -> Any:
    return function(*indices(shape, dtype), **options)
