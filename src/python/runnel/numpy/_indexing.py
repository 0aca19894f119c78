"""Functions that pick and place elements by index, and that make indices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy import index_exp, ndindex, s_

import runnel.numpy as rn
from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, ShapeLike, apply, asarray, shape_of
from runnel.numpy._arguments import checked_axis, coordinates, store, unchecked, with_axis
from runnel.numpy._shapes import along

__all__ = [
    "apply_along_axis",
    "argwhere",
    "c_",
    "choose",
    "compress",
    "copyto",
    "diag_indices",
    "diag_indices_from",
    "extract",
    "fill_diagonal",
    "flatnonzero",
    "index_exp",
    "ix_",
    "mgrid",
    "ndenumerate",
    "ndindex",
    "nonzero",
    "ogrid",
    "place",
    "put",
    "put_along_axis",
    "putmask",
    "r_",
    "ravel_multi_index",
    "s_",
    "take",
    "take_along_axis",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]


def _integers(indices: Operand, length: int, mode: str = "raise") -> Array:
    """Indices along an axis of this length. Those of mode "raise" are checked on use."""
    array = asarray(indices)
    if array.dtype.kind == "b" or array.size == 0 or mode != "raise":
        array = array.astype(np.int64, copy=False)
    if mode not in ("raise", "wrap", "clip"):
        raise _core.InputError(f"the mode is 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode == "raise":
        return Array(array._value)
    return Array((array % length if mode == "wrap" else array.clip(0, length - 1))._value)


def _writable(a: object) -> Array:
    if not isinstance(a, Array):
        raise _core.TypeError(f"the target must be an array on the device, not {type(a).__name__}")
    return a


def take(
    a: Operand,
    indices: Operand,
    axis: int | None = None,
    out: Array | None = None,
    mode: str = "raise",
) -> Array:
    array, axis = with_axis(a, axis)
    return store(array[along(axis, _integers(indices, array.shape[axis], mode))[:-1]], out)


def put(a: Array, ind: Operand, v: Operand, mode: str = "raise") -> None:
    _writable(a).flat[_integers(ind, a.size, mode).reshape(-1)] = v


def _index_along(array: Array, indices: Operand, axis: int) -> tuple[Array, ...]:
    picks = asarray(indices)
    if picks.ndim != array.ndim:
        raise _core.InputError(f"the indices have {picks.ndim} axes, and the array {array.ndim}")
    return tuple(
        picks
        if at == axis
        else coordinates([n if at == other else 1 for other in range(array.ndim)], at)
        for at, n in enumerate(array.shape)
    )


def take_along_axis(arr: Operand, indices: Operand, axis: int | None = -1) -> Array:
    array, axis = with_axis(arr, axis)
    return array[_index_along(array, indices, axis)]


def put_along_axis(arr: Array, indices: Operand, values: Operand, axis: int | None) -> None:
    if axis is None:
        return put(arr, indices, values)
    _writable(arr)[_index_along(arr, indices, checked_axis(axis, arr.ndim))] = values


def copyto(dst: Array, src: Operand, casting: Any = "same_kind", where: Operand = True) -> None:
    source: Any = src if type(src) in PYTHON_NUMBERS else asarray(src)
    dtype = source.dtype if isinstance(source, Array) else rn.result_type(_writable(dst), source)
    if not np.can_cast(dtype, _writable(dst).dtype, casting):
        raise _core.TypeError(f"cannot cast {dtype} to {dst.dtype} by the rule {casting!r}")
    if where is not True:
        source = apply("where", where, asarray(source, dst.dtype), dst)
    dst[...] = unchecked(source)


def putmask(a: Array, mask: Operand, values: Operand) -> None:
    repeated = rn.resize(asarray(values, a.dtype), a.shape)
    copyto(a, repeated, where=asarray(mask).reshape(a.shape))


def place(arr: Array, mask: Operand, vals: Operand) -> None:
    put(arr, flatnonzero(mask), vals)


def fill_diagonal(a: Array, val: Operand) -> None:
    value = _writable(a)._value
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise _core.InputError(f"an array of shape {a.shape} has no main diagonal")
    Array(value.view([min(a.shape)], [sum(value.strides)], value.offset)).flat = val


def choose(a: Operand, choices: Any, out: Array | None = None, mode: str = "raise") -> Array:
    given = [one if type(one) in PYTHON_NUMBERS else asarray(one) for one in choices]
    typed = [asarray(one, rn.result_type(*given)) for one in given]
    index, *options = rn.broadcast_arrays(_integers(a, len(typed), mode), *typed)
    if (index < 0).any():
        raise _core.InputError("choose: a choice is negative")
    return store(take_along_axis(rn.stack(options), index[None], 0)[0], out)


def compress(
    condition: Operand, a: Operand, axis: int | None = None, out: Array | None = None
) -> Array:
    return take(a, flatnonzero(condition), axis, out)


def extract(condition: Operand, arr: Operand) -> Array:
    return compress(condition, arr)


def flatnonzero(a: Operand) -> Array:
    return Array(asarray(a)._value.flat_nonzero()).astype(np.int64)


def _unraveled(flat: Array, shape: Sequence[int]) -> tuple[Array, ...]:
    return tuple(
        (flat // max(math.prod(shape[axis + 1 :]), 1) % max(length, 1)).astype(np.int64, copy=False)
        for axis, length in enumerate(shape)
    )


def nonzero(a: Operand) -> tuple[Array, ...]:
    array = asarray(a)
    if array.ndim == 0:
        raise _core.InputError("nonzero needs an array with at least one axis")
    return _unraveled(Array(array._value.flat_nonzero()), array.shape)


def argwhere(a: Operand) -> Array:
    return rn.stack(nonzero(rn.atleast_1d(a)), axis=1)[:, : rn.ndim(a)]


def unravel_index(indices: Operand, shape: ShapeLike, order: str = "C") -> tuple[Array, ...]:
    flat, lengths = asarray(indices, np.int64), shape_of(shape)
    if ((flat < 0) | (flat >= math.prod(lengths))).any():
        raise _core.InputError(f"an index is out of bounds for the shape {lengths}")
    return _unraveled(flat, lengths[::-1])[::-1] if order == "F" else _unraveled(flat, lengths)


def ravel_multi_index(
    multi_index: Any, dims: ShapeLike, mode: Any = "raise", order: str = "C"
) -> Array:
    lengths = shape_of(dims)
    modes = [mode] * len(lengths) if isinstance(mode, str) else mode
    axes = list(zip(multi_index, lengths, modes, strict=True))
    flat = asarray(0)
    for given, length, rule in axes[:: -1 if order == "F" else 1]:
        index = _integers(given, length, rule).astype(np.int64, copy=False)
        if ((index < 0) | (index >= length)).any():
            raise _core.InputError(f"an index is out of bounds for the shape {lengths}")
        flat = flat * length + index
    return flat


def diag_indices(n: int, ndim: int = 2) -> tuple[Array, ...]:
    return (rn.arange(n),) * ndim


def diag_indices_from(arr: Array) -> tuple[Array, ...]:
    return diag_indices(len(arr), arr.ndim)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return nonzero(rn.tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[Array, ...]:
    return nonzero(~rn.tri(n, m, k - 1, bool))


def tril_indices_from(arr: Array, k: int = 0) -> tuple[Array, ...]:
    return tril_indices(arr.shape[-2], k, arr.shape[-1])


def triu_indices_from(arr: Array, k: int = 0) -> tuple[Array, ...]:
    return triu_indices(arr.shape[-2], k, arr.shape[-1])


def ix_(*args: Operand) -> tuple[Array, ...]:
    picks = [
        flatnonzero(one) if one.dtype.kind == "b" else _integers(one, 0)
        for one in map(asarray, args)
    ]
    return rn.meshgrid(*picks, sparse=True, indexing="ij", copy=False)


def ndenumerate(arr: Operand) -> Iterator[tuple[tuple[int, ...], Array]]:
    array = asarray(arr)
    return ((index, array[index]) for index in ndindex(array.shape))


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: Operand, *args: Any, **kwargs: Any
) -> Array:
    axis = checked_axis(axis, rn.ndim(arr))
    lines = rn.moveaxis(arr, axis, -1)
    batch = lines.shape[:-1]
    results = rn.stack([func1d(lines[index], *args, **kwargs) for index in ndindex(batch)])
    added = range(results.ndim - 1)
    return rn.moveaxis(
        results.reshape(batch + results.shape[1:]),
        [len(batch) + at for at in added],
        [axis + at for at in added],
    )


def _spanned(span: slice) -> Array:
    """The values of `start:stop:step`. An imaginary step is a count, and includes the stop."""
    start = 0 if span.start is None else span.start
    if isinstance(span.step, (complex, np.complexfloating)):
        values: Array = rn.linspace(start, span.stop, int(abs(complex(span.step))))
        return values
    return rn.arange(start, span.stop, span.step)


class _Grid:
    def __init__(self, sparse: bool) -> None:
        self._sparse = sparse

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            return _spanned(key)
        axes = [_spanned(span) for span in key]
        dtype = rn.result_type(*axes)
        grids = rn.meshgrid(
            *(asarray(one, dtype) for one in axes), sparse=self._sparse, indexing="ij", copy=False
        )
        return grids if self._sparse else rn.stack(grids)


class _Joiner:
    def __init__(self, join: Callable[[list[Array]], Array]) -> None:
        self._join = join

    def __getitem__(self, key: Any) -> Array:
        items = key if isinstance(key, tuple) else (key,)
        parts = [
            _spanned(item)
            if isinstance(item, slice)
            else item
            if type(item) in PYTHON_NUMBERS
            else asarray(item)
            for item in items
        ]
        dtype = rn.result_type(*parts)
        return self._join([rn.array(part, dtype, copy=None, ndmin=1) for part in parts])


mgrid, ogrid = _Grid(sparse=False), _Grid(sparse=True)
r_ = _Joiner(lambda parts: rn.concatenate(parts))
c_ = _Joiner(
    lambda parts: rn.concatenate([one[:, None] if one.ndim < 2 else one for one in parts], -1)
)
