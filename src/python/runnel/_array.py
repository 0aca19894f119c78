"""Arrays on the device, and arithmetic on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from runnel import _core
from runnel._host import for_device, to_numpy

Operand: TypeAlias = "Array | ArrayLike"

# A longer expression is computed at once, so that a loop does not keep all its arrays alive.
_MAX_PENDING = 32


def _binary(function: str) -> Callable[[Array, Operand], Array]:
    return lambda self, other: apply(function, self, other)


def _reflected(function: str) -> Callable[[Array, Operand], Array]:
    return lambda self, other: apply(function, other, self)


class Array:
    """An array on the device, which never changes. `asarray` makes one.

    Arithmetic is put off until its values are needed, and then runs as one kernel.
    """

    # So that NumPy leaves `ndarray + Array` to us.
    __array_priority__ = 1000

    def __init__(self, value: _core.Value, pending: int = 0) -> None:
        self._value = value
        self._pending = pending

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._value.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._value.dtype)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Array:
        return _single_result("transpose", self).astype(self.dtype)

    def compute(self) -> Array:
        """Queues the arithmetic that has been put off, and returns this array."""
        if self._pending:
            self._value = self._value.reshape(self.shape)
            self._pending = 0
        return self

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        return to_numpy(value_of(self).download()).astype(self.dtype, copy=False)

    def astype(self, dtype: DTypeLike) -> Array:
        wanted = np.dtype(dtype)
        if wanted == self.dtype:
            return self
        if wanted.kind == "b":
            return self != 0
        return _lazy(self._value.cast(wanted.name), self._pending + 1)

    def reshape(self, *shape: int | Sequence[int]) -> Array:
        """One length may be -1."""
        try:
            # This takes no memory, and works out the shape by NumPy's rules.
            lengths = np.broadcast_to(0, self.size).reshape(np.ravel(shape).astype(int)).shape
        except ValueError as error:
            raise _core.InputError(str(error)) from None
        return Array(value_of(self).reshape(lengths))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the device reaches NumPy only as a copy")
        return np.asarray(self.numpy(), dtype)

    def __reduce__(self) -> tuple[Callable[[Operand], Array], tuple[NDArray[Any]]]:
        return asarray, (self.numpy(),)

    def __repr__(self) -> str:
        return f"runnel.Array(shape={self.shape}, dtype={self.dtype})"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __int__(self) -> int:
        return int(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __complex__(self) -> complex:
        return complex(self.numpy())

    def __matmul__(self, other: Operand) -> Array:
        return _single_result("matmul", self, other)

    def __rmatmul__(self, other: Operand) -> Array:
        return _single_result("matmul", other, self)

    def __neg__(self) -> Array:
        return apply("negative", self)

    def __pos__(self) -> Array:
        return self

    def __abs__(self) -> Array:
        return apply("absolute", self)

    def __invert__(self) -> Array:
        return apply("invert", self)

    def __eq__(self, other: Operand) -> Array:  # type: ignore[override]
        return apply("equal", self, other)

    def __ne__(self, other: Operand) -> Array:  # type: ignore[override]
        return apply("not_equal", self, other)

    __lt__, __le__ = _binary("less"), _binary("less_equal")
    __gt__, __ge__ = _binary("greater"), _binary("greater_equal")
    __add__, __radd__ = _binary("add"), _reflected("add")
    __sub__, __rsub__ = _binary("subtract"), _reflected("subtract")
    __mul__, __rmul__ = _binary("multiply"), _reflected("multiply")
    __truediv__, __rtruediv__ = _binary("divide"), _reflected("divide")
    __floordiv__, __rfloordiv__ = _binary("floor_divide"), _reflected("floor_divide")
    __mod__, __rmod__ = _binary("remainder"), _reflected("remainder")
    __pow__, __rpow__ = _binary("power"), _reflected("power")
    __and__, __rand__ = _binary("bitwise_and"), _reflected("bitwise_and")
    __or__, __ror__ = _binary("bitwise_or"), _reflected("bitwise_or")
    __xor__, __rxor__ = _binary("bitwise_xor"), _reflected("bitwise_xor")
    __lshift__, __rlshift__ = _binary("left_shift"), _reflected("left_shift")
    __rshift__, __rrshift__ = _binary("right_shift"), _reflected("right_shift")


def asarray(values: Operand, dtype: DTypeLike | None = None) -> Array:
    """Copies the values to the device, unless they are there."""
    if isinstance(values, Array):
        return values if dtype is None else values.astype(dtype)
    host = np.asanyarray(values, dtype)
    uploaded = Array(_core.upload(for_device(host)))
    return uploaded != 0 if host.dtype.kind == "b" else uploaded


def value_of(operand: Operand) -> _core.Value:
    """The operand's value on the device. An `Array` keeps it, so that it is computed only once."""
    return asarray(operand).compute()._value


def apply(function: str, *operands: Operand) -> Array:
    """The elementwise function of this name in NumPy."""
    # A Python number takes the dtype of the array that it meets.
    arrays = [
        Array(_core.number(operand)) if _is_python_number(operand) else asarray(operand)
        for operand in operands
    ]
    value = _core.apply(function, [array._value for array in arrays])
    return _lazy(value, 1 + sum(array._pending for array in arrays))


def _is_python_number(operand: object) -> TypeGuard[complex]:
    return isinstance(operand, (int, float, complex)) and not isinstance(
        operand, (bool, np.generic)
    )


def _lazy(value: _core.Value, pending: int) -> Array:
    array = Array(value, pending)
    return array.compute() if pending > _MAX_PENDING else array


def _single_result(op: str, *inputs: Operand) -> Array:
    results, _ = _core.run_op(op, [value_of(operand) for operand in inputs], {}, "auto")
    return Array(results[0])
