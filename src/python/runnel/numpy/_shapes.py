"""Functions that give views: of another shape, order of axes or extent."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from runnel import _core
from runnel._array import Array, Operand, ShapeLike, asarray, shape_of
from runnel.numpy._arguments import Axes, checked_axes, checked_axis

__all__ = [
    "array_split",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "diagonal",
    "dsplit",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "hsplit",
    "isscalar",
    "matrix_transpose",
    "may_share_memory",
    "moveaxis",
    "ndim",
    "permute_dims",
    "ravel",
    "reshape",
    "rollaxis",
    "rot90",
    "shape",
    "shares_memory",
    "size",
    "split",
    "squeeze",
    "swapaxes",
    "transpose",
    "unstack",
    "vsplit",
]


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """An index for one axis, counted from the front."""
    return (slice(None),) * axis + (index, ...)


def shape(a: Operand) -> tuple[int, ...]:
    return asarray(a).shape if isinstance(a, (Array, list, tuple)) else np.shape(a)


def ndim(a: Operand) -> int:
    return len(shape(a))


def size(a: Operand, axis: int | None = None) -> int:
    return int(np.prod(shape(a))) if axis is None else shape(a)[axis]


def isscalar(element: object) -> bool:
    return np.isscalar(element)


def may_share_memory(a: Operand, b: Operand, /) -> bool:
    return isinstance(a, Array) and isinstance(b, Array) and a._value.may_overlap(b._value)


def shares_memory(a: Operand, b: Operand, /) -> bool:
    if not may_share_memory(a, b):
        return False
    # NumPy decides it exactly from the layouts, over memory that is never read.
    origin = np.empty(1, np.complex128)
    models = []
    for one in map(asarray, (a, b)):
        start = np.lib.stride_tricks.as_strided(
            origin.view(one.dtype), (2,), (one._value.offset * one.itemsize,)
        )
        models.append(np.lib.stride_tricks.as_strided(start[1:], one.shape, one.strides))
    return np.shares_memory(models[0], models[1])


def reshape(
    a: Operand, /, shape: ShapeLike, order: str = "C", *, copy: bool | None = None
) -> Array:
    return asarray(a).reshape(shape, order=order, copy=copy)


def ravel(a: Operand, order: str = "C") -> Array:
    array = asarray(a)
    if order == "K":
        array = array.transpose(sorted(range(array.ndim), key=lambda at: -abs(array.strides[at])))
    flat = array.reshape(-1, order="C" if order == "K" else order)
    return flat if flat._value.is_dense else flat.copy()


def transpose(a: Operand, axes: ShapeLike | None = None) -> Array:
    return asarray(a).transpose(axes)


permute_dims = transpose


def matrix_transpose(x: Operand, /) -> Array:
    return asarray(x).mT


def moveaxis(a: Operand, source: Axes, destination: Axes) -> Array:
    array = asarray(a)
    sources, targets = checked_axes(source, array.ndim), checked_axes(destination, array.ndim)
    if len(sources) != len(targets):
        raise _core.InputError("moveaxis needs one destination for each source")
    moved = dict(zip(targets, sources, strict=True))
    others = (axis for axis in range(array.ndim) if axis not in sources)
    return array.transpose([moved[at] if at in moved else next(others) for at in range(array.ndim)])


def swapaxes(a: Operand, axis1: int, axis2: int) -> Array:
    array = asarray(a)
    first, second = checked_axis(axis1, array.ndim), checked_axis(axis2, array.ndim)
    return array.transpose([{first: second, second: first}.get(at, at) for at in range(array.ndim)])


def rollaxis(a: Operand, axis: int, start: int = 0) -> Array:
    array = asarray(a)
    source, before = checked_axis(axis, array.ndim), start + array.ndim * (start < 0)
    return moveaxis(array, source, before - (source < before))


def expand_dims(a: Operand, axis: Axes = 0) -> Array:
    array = asarray(a)
    rank = array.ndim + (len(axis) if isinstance(axis, (tuple, list)) else 1)
    added = checked_axes(axis, rank)
    return array[(*(None if at in added else slice(None) for at in range(rank)), ...)]


def squeeze(a: Operand, axis: Axes = None) -> Array:
    array = asarray(a)
    axes = checked_axes(axis, array.ndim)
    if axis is not None and any(array.shape[at] != 1 for at in axes):
        raise _core.InputError(f"cannot squeeze axis {axis} of {array.shape}: its length is not 1")
    return array.reshape([n for at, n in enumerate(array.shape) if n != 1 or at not in axes])


def _at_least(*indices: tuple[Any, ...]) -> Callable[..., Any]:
    """`indices[n]` adds the missing axes to an array that has n."""

    def function(*arrays: Operand) -> Any:
        results = tuple(
            one[indices[one.ndim]] if one.ndim < len(indices) else one
            for one in map(asarray, arrays)
        )
        return results[0] if len(results) == 1 else results

    return function


atleast_1d = _at_least((None,))
atleast_2d = _at_least((None, None), (None,))
atleast_3d = _at_least((None, None, None), (None, ..., None), (..., None))

broadcast_shapes = np.broadcast_shapes


def broadcast_to(array: Operand, shape: ShapeLike) -> Array:
    source, wanted = asarray(array), shape_of(shape)
    if source.ndim > len(wanted) or min(wanted, default=0) < 0:
        raise _core.InputError(f"cannot broadcast the shape {source.shape} to {wanted}")
    return Array(source._value.broadcast_to(wanted))


def broadcast_arrays(*args: Operand) -> tuple[Array, ...]:
    arrays = [asarray(one) for one in args]
    common = broadcast_shapes(*(one.shape for one in arrays))
    return tuple(one if one.shape == common else broadcast_to(one, common) for one in arrays)


def flip(m: Operand, axis: Axes = None) -> Array:
    array = asarray(m)
    axes = checked_axes(axis, array.ndim)
    return array[tuple(slice(None, None, -1 if at in axes else 1) for at in range(array.ndim))]


def fliplr(m: Operand) -> Array:
    return flip(m, 1)


def flipud(m: Operand) -> Array:
    return flip(m, 0)


def rot90(m: Operand, k: int = 1, axes: Sequence[int] = (0, 1)) -> Array:
    array = asarray(m)
    first, second = checked_axes(axes, array.ndim)
    for _ in range(k % 4):
        array = swapaxes(flip(array, second), first, second)
    return array


def diagonal(a: Operand, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    matrices = moveaxis(a, (axis1, axis2), (-2, -1))
    corner = matrices[..., max(-offset, 0) :, max(offset, 0) :]._value
    lengths = (*corner.shape[:-2], min(corner.shape[-2:]))
    strides = (*corner.strides[:-2], sum(corner.strides[-2:]))
    return Array(corner.view(lengths, strides, corner.offset))


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(moveaxis(x, axis, 0))


def array_split(ary: Operand, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    array = asarray(ary)
    axis = checked_axis(axis, array.ndim)
    if ndim(indices_or_sections):
        cuts = [0, *shape_of(indices_or_sections), array.shape[axis]]
    else:
        sections = int(indices_or_sections)
        if sections < 1:
            raise _core.InputError(f"an array cannot be split into {sections} sections")
        length, longer = divmod(array.shape[axis], sections)
        cuts = [at * length + min(at, longer) for at in range(sections + 1)]
    return [array[along(axis, slice(*ends))] for ends in itertools.pairwise(cuts)]


def split(ary: Operand, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    parts = array_split(ary, indices_or_sections, axis)
    if not ndim(indices_or_sections) and parts[0].shape != parts[-1].shape:
        raise _core.InputError(f"{operator.index(indices_or_sections)} sections would not be equal")
    return parts


def vsplit(ary: Operand, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 0)


def hsplit(ary: Operand, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, int(ndim(ary) > 1))


def dsplit(ary: Operand, indices_or_sections: Any) -> list[Array]:
    return split(ary, indices_or_sections, 2)
