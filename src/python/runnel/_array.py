"""The array class, and the conversion of other values to it."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import numbers
import operator
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from runnel import _core
from runnel._device import Device, check_device
from runnel._host import DTYPES, dtype_name, for_device, supported, to_numpy, warn

Operand: TypeAlias = "Array | ArrayLike"
ShapeLike: TypeAlias = "SupportsIndex | Sequence[SupportsIndex] | Array"
_Operator: TypeAlias = "Callable[[Array, Operand], Array]"

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
PYTHON_NUMBERS = (bool, int, float, complex)
_PLAIN_OPERANDS = (*PYTHON_NUMBERS, list, tuple, range)
_BASIC_INDICES = (int, slice, type(None), type(...))
# DLPack's codes for the host, and for a device that only its own library knows.
_DLPACK_HOST, _DLPACK_OTHER = 1, 12

ComplexWarning = getattr(np, "exceptions", np).ComplexWarning


@dataclasses.dataclass(frozen=True)
class Flags:
    c_contiguous: bool
    f_contiguous: bool
    writeable: bool

    def __getitem__(self, name: str) -> bool:
        return bool(dataclasses.asdict(self)[name.lower()])


@functools.cache
def _module(name: str = "runnel.numpy") -> ModuleType:
    """A module that is built on this one, and so cannot be imported at the top."""
    return importlib.import_module(name)


def _defers_to(other: object) -> bool:
    """Whether an operator leaves the work to this operand, as it does to a SciPy matrix."""
    return not hasattr(other, "__array__") and not isinstance(other, _PLAIN_OPERANDS)


def _binary(function: str) -> _Operator:
    def method(self: Array, other: Operand) -> Any:
        if isinstance(other, Array):
            return wrap(_core.apply(function, self._value, other._value))
        if _defers_to(other):
            return NotImplemented
        return wrap(_core.apply(function, self._value, operand_of(other)))

    return method


def _equality(function: str) -> _Operator:
    compare = _binary(function)

    def method(self: Array, other: Operand) -> Any:
        # As in NumPy, no element equals None or a string.
        if other is None or isinstance(other, str):
            return wrap(_core.full(self.shape, "bool", function == "not_equal"))
        return compare(self, other)

    return method


def _reflected(function: str) -> _Operator:
    def method(self: Array, other: Operand) -> Any:
        if _defers_to(other):
            return NotImplemented
        return wrap(_core.apply(function, operand_of(other), self._value))

    return method


def _in_place(function: str) -> _Operator:
    def method(self: Array, other: Operand) -> Any:
        # Python then falls back on the plain operator, which is what a NumPy scalar does.
        if type(self) is Scalar or _defers_to(other):
            return NotImplemented
        self._value.update(function, operand_of(other))
        return self

    return method


def _operators(function: str) -> tuple[_Operator, _Operator, _Operator]:
    return _binary(function), _reflected(function), _in_place(function)


def _method(function: str) -> Callable[..., Any]:
    """A method that is the function of this name in `runnel.numpy`."""
    return lambda self, *arguments, **options: getattr(_module(), function)(
        self, *arguments, **options
    )


class Array:
    """An array on the device, with the behaviour of NumPy's. `asarray` makes one.

    Arithmetic is put off until its values are needed, and then runs as one kernel.
    """

    __slots__ = ("__weakref__", "_value")

    def __init__(self, shape: _core.Value | ShapeLike, dtype: DTypeLike = float) -> None:
        """As `numpy.ndarray(shape, dtype)`, an array with undefined contents."""
        if not isinstance(shape, _core.Value):
            shape = _core.empty(shape_of(shape), dtype_name(dtype))
        self._value = shape

    def __class_getitem__(cls, _: object) -> type[Array]:
        return cls

    @property
    def shape(self) -> tuple[int, ...]:
        return self._value.shape

    @shape.setter
    def shape(self, shape: ShapeLike) -> None:
        self._value = self.reshape(shape, copy=False)._value

    @property
    def dtype(self) -> np.dtype[Any]:
        return DTYPES[self._value.dtype]

    @property
    def ndim(self) -> int:
        return self._value.ndim

    @property
    def size(self) -> int:
        return self._value.size

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(stride * self.itemsize for stride in self._value.strides)

    @property
    def flags(self) -> Flags:
        return Flags(self._value.is_dense, self.T._value.is_dense, self._value.is_writable)

    @property
    def device(self) -> Device:
        return Device()

    @property
    def T(self) -> Array:
        return self.transpose()

    @property
    def mT(self) -> Array:
        if self.ndim < 2:
            raise _core.InputError(f"a matrix has at least two axes, not {self.ndim}")
        return self.transpose(*range(self.ndim - 2), -1, -2)

    @property
    def real(self) -> Array:
        return self._part(0) if self.dtype.kind == "c" else self

    @real.setter
    def real(self, values: Operand) -> None:
        self.real[...] = values

    @property
    def imag(self) -> Array:
        return self._part(1) if self.dtype.kind == "c" else apply("imag", self)

    @imag.setter
    def imag(self, values: Operand) -> None:
        if self.dtype.kind != "c":
            raise _core.TypeError(f"an array of {self.dtype} has no imaginary part to set")
        self.imag[...] = values

    def _part(self, index: int) -> Array:
        pairs = self._value.get((..., None)).reinterpret(f"float{4 * self.itemsize}")
        return type(self)(pairs.get((..., index)))

    @property
    def flat(self) -> Any:
        return _module("runnel._flat").Flat(self)

    @flat.setter
    def flat(self, values: Operand) -> None:
        self.flat[:] = values

    def compute(self) -> Array:
        """Queues the arithmetic that has been put off, and returns this array."""
        self._value.compute()
        return self

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        return to_numpy(self._value.download())

    # Matplotlib looks for this name.
    to_numpy = numpy

    def item(self, *index: Any) -> Any:
        if len(index) == 1 and not isinstance(index[0], tuple):
            return self.flat[index[0]].item()
        return (self[index[0] if len(index) == 1 else index] if index else self)._value.item()

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        return self.numpy().tobytes(order)

    def to_device(self, device: Device, /, *, stream: None = None) -> Array:
        check_device(device)
        return self

    def astype(
        self,
        dtype: DTypeLike,
        order: str = "K",
        casting: Any = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Array:
        wanted = supported(dtype)
        if casting != "unsafe" and not np.can_cast(self.dtype, wanted, casting):
            raise _core.TypeError(f"cannot cast {self.dtype} to {wanted} by the rule {casting!r}")
        if wanted == self.dtype:
            return self.copy(order) if copy else self
        return type(self)(_castable(self, wanted)._value.cast(dtype_name(wanted)))

    def copy(self, order: str = "C") -> Array:
        return self.T.copy().T if order == "F" else type(self)(self._value.copy())

    def view(self, dtype: DTypeLike | None = None) -> Array:
        return Array(self._value.reinterpret(dtype_name(self.dtype if dtype is None else dtype)))

    def reshape(self, *shape: ShapeLike, order: str = "C", copy: bool | None = None) -> Array:
        """A view where strides allow one, and otherwise a copy. One length may be -1."""
        lengths = shape_of(shape[0] if len(shape) == 1 else shape)  # type: ignore[arg-type]
        if order == "F" or (order == "A" and self.T._value.is_dense and not self._value.is_dense):
            return self.T.reshape(lengths[::-1], copy=copy).T
        if order not in ("C", "A"):
            raise _core.InputError(f"the order is 'C', 'F' or 'A', not {order!r}")
        value = (self._value.copy() if copy or type(self) is Scalar else self._value).reshape(
            lengths
        )
        if copy is False and type(self) is not Scalar and not value.shares_base(self._value):
            raise _core.InputError(f"this array cannot take the shape {lengths} without a copy")
        return Array(value)

    def transpose(self, *axes: ShapeLike | None) -> Array:
        given: Any = axes[0] if len(axes) == 1 else axes or None
        order = range(self.ndim)[::-1] if given is None else shape_of(given)
        return type(self)(self._value.transpose(tuple(order)))

    def flatten(self, order: str = "C") -> Array:
        return self.reshape(-1, order=order, copy=True)

    def fill(self, value: Operand) -> None:
        self[...] = value

    def sort(self, axis: int = -1, **options: Any) -> None:
        self[...] = _module().sort(self, axis=axis, **options)

    def partition(self, kth: Any, axis: int = -1, **options: Any) -> None:
        self[...] = _module().partition(self, kth, axis=axis, **options)

    def compress(self, condition: Operand, axis: int | None = None) -> Any:
        return _module().compress(condition, self, axis=axis)

    all, any, sum, prod = _method("all"), _method("any"), _method("sum"), _method("prod")
    min, max, mean = _method("min"), _method("max"), _method("mean")
    std, var, trace = _method("std"), _method("var"), _method("trace")
    argmin, argmax = _method("argmin"), _method("argmax")
    cumsum, cumprod = _method("cumsum"), _method("cumprod")
    argsort, argpartition = _method("argsort"), _method("argpartition")
    nonzero, searchsorted = _method("nonzero"), _method("searchsorted")
    clip, round, dot = _method("clip"), _method("round"), _method("dot")
    conj = conjugate = _method("conj")
    ravel, squeeze, swapaxes = _method("ravel"), _method("squeeze"), _method("swapaxes")
    diagonal, repeat = _method("diagonal"), _method("repeat")
    take, put, choose = _method("take"), _method("put"), _method("choose")

    def __getitem__(self, key: Any) -> Array:
        index = _index_of(key)
        value = self._value.get(index)
        if value.ndim > 0 or ... in index:
            return Array(value)
        # A single element is a copy, as NumPy's scalar is.
        return Scalar(value.cast(value.dtype))

    def __setitem__(self, key: Any, values: Operand) -> None:
        index = _index_of(key)
        if isinstance(values, (list, tuple)):
            values = asarray(values, self.dtype)
        elif isinstance(values, (Array, np.ndarray, np.generic)) and values.dtype.kind == "c":
            values = _castable(asarray(values), self.dtype)
        elif isinstance(values, (Scalar, np.generic)) and _checks_range(values, self.dtype, index):
            values = int(values.item())
        self._value.set(index, operand_of(values))

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a scalar has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool((self == value).any())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on the device reaches NumPy only as a copy")
        return np.asarray(self.numpy(), dtype)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise _core.InputError(f"there is no version {api_version!r} of the Array API")
        return _module()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _module("runnel._dispatch").run_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return _module("runnel._dispatch").run_function(function, arguments, options)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Other libraries cannot read OpenGL's memory, so they get a copy on the host."""
        if copy is False or (dl_device is not None and dl_device[0] != _DLPACK_HOST):
            raise BufferError("an array on the device can be exported only as a copy on the host")
        # NumPy 1 has no max_version.
        if np.lib.NumpyVersion(np.__version__) < "2.1.0":
            return self.numpy().__dlpack__(stream=stream)
        return self.numpy().__dlpack__(stream=stream, max_version=max_version)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_OTHER, 0

    def __reduce__(self) -> tuple[Callable[[Operand], Array], tuple[NDArray[Any]]]:
        return asarray, (self.numpy(),)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, _: object) -> Array:
        return self.copy()

    def __repr__(self) -> str:
        return str(_module("runnel._printing").representation(self))

    def __str__(self) -> str:
        return str(_module("runnel._printing").text(self))

    def __format__(self, specification: str) -> str:
        return format(self.numpy()[()], specification) if specification else str(self)

    def __bool__(self) -> bool:
        if self.size != 1:
            raise _core.InputError(
                f"the truth of an array of shape {self.shape} is ambiguous; use any() or all()"
            )
        return bool(self._value.item())

    def __int__(self) -> int:
        return int(self._value.item())

    def __float__(self) -> float:
        return float(self._value.item())

    def __complex__(self) -> complex:
        return complex(self._value.item())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise _core.TypeError("only an array with no axes, of integers, can be an index")
        return int(self)

    def __matmul__(self, other: Operand) -> Any:
        return NotImplemented if _defers_to(other) else _module().matmul(self, other)

    def __rmatmul__(self, other: Operand) -> Any:
        return NotImplemented if _defers_to(other) else _module().matmul(other, self)

    def __imatmul__(self, other: Operand) -> Array:
        _module().matmul(self, other, out=self)
        return self

    def __divmod__(self, other: Operand) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand) -> tuple[Array, Array]:
        return apply("floor_divide", other, self), apply("remainder", other, self)

    def __neg__(self) -> Array:
        return apply("negative", self)

    def __pos__(self) -> Array:
        return self.copy()

    def __abs__(self) -> Array:
        return apply("absolute", self)

    def __invert__(self) -> Array:
        return apply("invert", self)

    __eq__, __ne__ = _equality("equal"), _equality("not_equal")  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]
    __lt__, __le__ = _binary("less"), _binary("less_equal")
    __gt__, __ge__ = _binary("greater"), _binary("greater_equal")
    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("power")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("right_shift")


class Scalar(Array):
    """A result with no axes. It stands for a NumPy scalar: `s += 1` makes a new one."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.item())

    def __getitem__(self, key: Any) -> Array:
        return Array(self._value.copy())[key]

    def __mul__(self, other: Any) -> Any:
        """An integer repeats a list, as in `[0] * n`."""
        if isinstance(other, (list, tuple, str)) and self.dtype.kind in "iu":
            return other * int(self)
        return Array.__mul__(self, other)

    __rmul__ = __mul__

    def __round__(self, digits: int | None = None) -> Any:
        number: Any = self.numpy()[()]
        return round(number, digits)

    def __floor__(self) -> int:
        return int(self.item() // 1)

    def __ceil__(self) -> int:
        return -int(-self.item() // 1)

    def __trunc__(self) -> int:
        return int(self)

    def is_integer(self) -> bool:
        return float(self).is_integer()


# `numpy.isscalar` asks for this, and with it much of SciPy.
numbers.Number.register(Scalar)


def wrap(value: _core.Value) -> Array:
    """The result of a computation, which as in NumPy is a scalar if it has no axes."""
    result = object.__new__(Array if value.ndim else Scalar)
    result._value = value
    return result


def shape_of(shape: ShapeLike) -> tuple[int, ...]:
    if isinstance(shape, (Array, np.ndarray)):
        shape = shape.tolist()
    lengths: Any = shape if hasattr(shape, "__iter__") else (shape,)
    return tuple(map(operator.index, lengths))


def _castable(array: Array, dtype: np.dtype[Any]) -> Array:
    if array.dtype.kind != "c" or dtype.kind in "bc":
        return array
    warn("Casting complex values to real discards the imaginary part", ComplexWarning)
    return array.real


def _checks_range(scalar: Scalar | np.generic, target: np.dtype[Any], index: list[Any]) -> bool:
    """Whether NumPy would refuse to assign a scalar of this dtype that is out of range."""
    return (
        target.kind == "i"
        and not np.can_cast(scalar.dtype, target)
        and not any(isinstance(entry, _core.Value) for entry in index)
    )


def _has_device_arrays(values: object) -> bool:
    if not isinstance(values, (list, tuple)):
        return isinstance(values, Array)
    kinds = set(map(type, values))
    return not kinds.issubset(PYTHON_NUMBERS) and any(map(_has_device_arrays, values))


def asarray(values: Operand, dtype: DTypeLike | None = None) -> Array:
    """Copies the values to the device, unless they are there."""
    if isinstance(values, Array):
        return values if dtype is None else values.astype(dtype, copy=False)
    if _has_device_arrays(values):
        parts = [asarray(part, dtype) for part in values]  # type: ignore[union-attr]
        if len({part.shape for part in parts}) > 1:
            raise _core.InputError("the parts of an array must all have one shape")
        return Array(_core.concatenate([part._value.get((None,)) for part in parts], 0))
    host = for_device(np.asanyarray(values, dtype))
    if host.ndim:
        return Array(_core.upload(host))
    # A number reaches kernels as a uniform, so it needs no upload.
    name = dtype_name(host.dtype)
    return Array(_core.apply(name, _core.number(host.item(), name)))


def value_of(operand: Operand) -> _core.Value:
    return (operand if isinstance(operand, Array) else asarray(operand))._value


def operand_of(operand: Operand) -> _core._Operand:
    """Like `value_of`, but a Python number stays one, and takes the dtype of what it meets."""
    if isinstance(operand, Array):
        return operand._value
    if type(operand) in PYTHON_NUMBERS:
        return operand  # type: ignore[return-value]
    if isinstance(operand, np.generic):
        host = for_device(operand)
        return _core.number(host.item(), dtype_name(host.dtype))
    return value_of(operand)


def apply(function: str, *operands: Operand) -> Array:
    """The elementwise function of this name in NumPy."""
    return wrap(_core.apply(function, *map(operand_of, operands)))


def _index_entry(entry: Any) -> Any:
    if isinstance(entry, (np.integer, Scalar)) and entry.dtype.kind in "iu":
        return int(entry)
    if isinstance(entry, (list, tuple, range)) and not _has_device_arrays(entry):
        entry = np.asarray(entry)
        # An empty list has no dtype of its own.
        return value_of(entry if entry.size else entry.astype(np.int64))
    if isinstance(entry, (Array, np.ndarray, list, tuple, bool, np.bool_)):
        return value_of(entry)
    if isinstance(entry, SupportsIndex):
        return operator.index(entry)
    raise _core.IndexError(
        f"{entry!r} is not an index: use integers, slices, ..., None, masks or arrays of integers"
    )


def _index_of(key: Any) -> list[Any]:
    entries = key if isinstance(key, tuple) else (key,)
    return [entry if type(entry) in _BASIC_INDICES else _index_entry(entry) for entry in entries]
