"""Views with strides of the caller's choosing. One that repeats elements is read-only."""

from __future__ import annotations

from runnel import _core
from runnel._array import Array, Operand, ShapeLike, asarray, shape_of
from runnel.numpy._arguments import checked_axis


def as_strided(
    x: Operand,
    shape: ShapeLike | None = None,
    strides: ShapeLike | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> Array:
    """Unlike NumPy's, it refuses a view that reaches outside the array's memory."""
    array = asarray(x)
    steps = array.strides if strides is None else shape_of(strides)
    if any(step % array.itemsize for step in steps):
        raise _core.InputError(f"the strides {steps} are not multiples of {array.itemsize} bytes")
    lengths = array.shape if shape is None else shape_of(shape)
    return Array(
        array._value.view(lengths, [step // array.itemsize for step in steps], array._value.offset)
    )


def sliding_window_view(
    x: Operand, window_shape: ShapeLike, axis: ShapeLike | None = None
) -> Array:
    array, windows = asarray(x), shape_of(window_shape)
    axes = [
        checked_axis(at, array.ndim) for at in shape_of(range(array.ndim) if axis is None else axis)
    ]
    if len(axes) != len(windows):
        raise _core.InputError(
            f"the window {windows} needs one length for each of {len(axes)} axes"
        )
    lengths = list(array.shape)
    for at, window in zip(axes, windows, strict=True):
        if not 0 <= window <= lengths[at]:
            raise _core.InputError(f"a window of {window} does not fit axis {at} of {array.shape}")
        lengths[at] -= window - 1
    return as_strided(
        array, (*lengths, *windows), (*array.strides, *(array.strides[at] for at in axes))
    )
