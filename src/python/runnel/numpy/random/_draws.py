"""The draws that are kernels, and the handling of parameters, on which all distributions build."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, ShapeLike, asarray, operand_of, shape_of, wrap
from runnel._host import dtype_name
from runnel.numpy._arguments import store
from runnel.numpy.random._philox import Philox

Size: TypeAlias = "ShapeLike | None"
Shape: TypeAlias = "tuple[int, ...]"
# A Python number, which reaches a kernel as a uniform, or an array on the device.
Parameter: TypeAlias = "float | Array"
# What a parameter must be, and the test for a value that is not.
Rule: TypeAlias = "tuple[str, Callable[[Any], Any]]"

NOT_NEGATIVE: Rule = "at least 0", lambda x: x < 0
POSITIVE: Rule = "above 0", lambda x: x <= 0
COUNTABLE: Rule = "from 0 to 9.2e18", lambda x: (x < 0) | (x > 9.2e18) | (x != x)
PROBABILITY: Rule = "from 0 to 1", lambda x: (x < 0) | (x > 1) | (x != x)
POSITIVE_PROBABILITY: Rule = "above 0 and at most 1", lambda x: (x <= 0) | (x > 1) | (x != x)


def holds_anywhere(condition: Any) -> bool:
    """It waits for the device if the condition is there."""
    return bool(condition.any() if isinstance(condition, (Array, np.ndarray)) else condition)


def _kept_where_it_is(value: Any) -> Any:
    """An array on the device if any part of the value is there, and otherwise on the host."""
    if isinstance(value, (list, tuple)) and any(isinstance(part, Array) for part in value):
        return asarray(value)
    return value if isinstance(value, Array) else np.asarray(value)


def parameter(value: Operand, name: str = "", rule: Rule | None = None) -> Parameter:
    """The value in float64. One that is on the host is checked there, which needs no wait."""
    checked: Any = value
    if type(value) not in (int, float):
        checked = _kept_where_it_is(value).astype(np.float64, casting="same_kind", copy=False)
    if rule is not None and holds_anywhere(rule[1](checked)):
        raise _core.InputError(f"{name} must be {rule[0]}")
    return asarray(checked) if isinstance(checked, Array) or np.ndim(checked) else float(checked)


def whole_parameter(value: Operand) -> Parameter:
    """The value as integers of any dtype, or as a Python int. A fraction is dropped."""
    whole = _kept_where_it_is(value)
    if not isinstance(whole, Array) and whole.ndim == 0:
        return int(whole)
    if whole.dtype.kind in "iu":
        return asarray(whole)
    if isinstance(whole, Array):
        return whole.astype(np.int64)
    # NumPy makes floats of a list that has integers on both sides of 2^63, which would round them.
    return asarray(np.array(value, np.uint64 if whole.max(initial=0) >= 2**63 else np.int64))


def shape_for(size: Size, *parameters: Parameter) -> Shape:
    """The shape of a draw: `size`, to which the parameters must broadcast, or else theirs."""
    shapes = [one.shape for one in parameters if isinstance(one, Array)]
    if size is None:
        return np.broadcast_shapes(*shapes) if shapes else ()
    shape = shape_of(size)
    if min(shape, default=0) < 0:
        raise _core.InputError(f"the size {shape} has a negative length")
    if shapes and np.broadcast_shapes(shape, *shapes) != shape:
        raise _core.InputError(f"parameters of the shapes {shapes} do not fit the size {shape}")
    return shape


def real_dtype_name(dtype: DTypeLike) -> str:
    name = dtype_name(dtype)
    if name not in ("float32", "float64"):
        raise _core.TypeError(f"these random numbers are float32 or float64, not {name}")
    return name


def fill(
    draw: Callable[[Shape], Array], size: Size, out: Array | None, *parameters: Parameter
) -> Array:
    """Draws an array of the given size, or into `out`."""
    result = draw(shape_for(out.shape if size is None and out is not None else size, *parameters))
    if out is not None and out.dtype != result.dtype:
        raise _core.TypeError(f"the numbers are {result.dtype}, and out is {out.dtype}")
    return store(result, out)


class Draws:
    """Each method runs one kernel, and moves the stream on by one."""

    _bit_generator: Philox

    def _draw(self, kernel: Callable[..., _core.Value], shape: Shape, *arguments: Any) -> Array:
        return wrap(kernel(self._bit_generator.advance(), shape, *arguments))

    def _uniform(self, shape: Shape, dtype: DTypeLike = np.float64) -> Array:
        return self._draw(_core.random.uniform, shape, real_dtype_name(dtype))

    def _open_uniform(self, shape: Shape) -> Array:
        """Never 0 or 1: the middles of the steps that `_uniform` takes."""
        return self._uniform(shape) + 2.0**-53

    def _normal(self, shape: Shape, dtype: DTypeLike = np.float64) -> Array:
        return self._draw(_core.random.normal, shape, real_dtype_name(dtype))

    def _gamma(self, shape: Shape, alpha: Parameter, dtype: DTypeLike = np.float64) -> Array:
        return self._draw(_core.random.gamma, shape, real_dtype_name(dtype), operand_of(alpha))

    def _log_gamma(self, shape: Shape, alpha: Parameter) -> Array:
        return self._draw(_core.random.log_gamma, shape, "float64", operand_of(alpha))

    def _poisson(self, shape: Shape, mean: Parameter) -> Array:
        return self._draw(_core.random.poisson, shape, operand_of(mean))

    def _binomial(self, shape: Shape, trials: Parameter, chance: Parameter) -> Array:
        return self._draw(_core.random.binomial, shape, operand_of(trials), operand_of(chance))

    def _between(
        self, shape: Shape, low: Parameter, high: Parameter, dtype: str = "int64"
    ) -> Array:
        """Integers with both ends included. The ends must be in order, and fit the dtype."""
        return self._draw(_core.random.integers, shape, dtype, operand_of(low), operand_of(high))

    def _integers(
        self, low: Operand, high: Operand | None, size: Size, dtype: DTypeLike, endpoint: bool
    ) -> Array:
        kind = np.dtype(dtype).kind
        if kind not in "biu":
            raise _core.TypeError(f"random integers cannot be {np.dtype(dtype)}")
        first, end = map(whole_parameter, (0, low) if high is None else (low, high))
        shape = shape_for(size, first, end)
        if 0 in shape:
            return self._between(shape, 0, 0, dtype_name(dtype))
        limits: Any = None if kind == "b" else np.iinfo(np.dtype(dtype).name)
        least, most = (0, 1) if limits is None else (limits.min, limits.max)
        excluded = 0 if endpoint else 1
        if holds_anywhere(first < least) or holds_anywhere(end > most + excluded):
            raise _core.InputError(f"the range of integers does not fit {np.dtype(dtype)}")
        if holds_anywhere(first > end if endpoint else first >= end):
            raise _core.InputError(f"low must be {'at most' if endpoint else 'below'} high")
        # In the widest type, the end of a narrow array cannot wrap.
        last = (end.astype(np.int64) if isinstance(end, Array) else end) - excluded
        return self._between(shape, first, last, dtype_name(dtype))
