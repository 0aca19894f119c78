"""Dtypes and their promotion. The types are NumPy's own, so `float32(1)` is a host number."""

from __future__ import annotations

import builtins
import dataclasses
import functools
from typing import Any

import numpy as np
from numpy import (
    bool_,
    byte,
    cdouble,
    complex64,
    complex128,
    complexfloating,
    csingle,
    double,
    dtype,
    float32,
    float64,
    floating,
    generic,
    inexact,
    int8,
    int16,
    int32,
    int64,
    int_,
    intc,
    integer,
    intp,
    issubdtype,
    longlong,
    number,
    short,
    signedinteger,
    single,
    ubyte,
    uint,
    uint8,
    uint16,
    uint32,
    uint64,
    uintc,
    uintp,
    ulonglong,
    unsignedinteger,
    ushort,
)
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, asarray
from runnel._device import Device, check_device
from runnel._host import DTYPES, dtype_name, supported

__all__ = [
    "__array_namespace_info__",
    "astype",
    "bool",
    "bool_",
    "byte",
    "can_cast",
    "cdouble",
    "common_type",
    "complex64",
    "complex128",
    "complexfloating",
    "csingle",
    "double",
    "dtype",
    "finfo",
    "float32",
    "float64",
    "floating",
    "generic",
    "iinfo",
    "inexact",
    "int8",
    "int16",
    "int32",
    "int64",
    "int_",
    "intc",
    "integer",
    "intp",
    "isdtype",
    "issubdtype",
    "longlong",
    "number",
    "promote_types",
    "result_type",
    "short",
    "signedinteger",
    "single",
    "ubyte",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintc",
    "uintp",
    "ulonglong",
    "unsignedinteger",
    "ushort",
]

bool = bool_

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_RANKS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 3}


def _dtype_of(value: Any) -> np.dtype[Any]:
    return supported(value.dtype if isinstance(value, (Array, np.ndarray, np.generic)) else value)


def promote_types(first: DTypeLike, second: DTypeLike, /) -> np.dtype[Any]:
    return DTYPES[_core.promoted(dtype_name(first), dtype_name(second))]


def result_type(*arrays_and_dtypes: Any) -> np.dtype[Any]:
    """A Python number never widens an array of its own kind or a higher one."""
    if not arrays_and_dtypes:
        raise _core.InputError("result_type needs at least one array or dtype")
    weak = [np.dtype(type(one)) for one in arrays_and_dtypes if type(one) in PYTHON_NUMBERS]
    strong = [_dtype_of(one) for one in arrays_and_dtypes if type(one) not in PYTHON_NUMBERS]
    # With the floats first, the order does not matter: int16 and uint16 each fit a float32.
    result = functools.reduce(promote_types, sorted(strong or weak, key=lambda d: -_RANKS[d.kind]))
    for kind in weak:
        if _RANKS[kind.kind] > _RANKS[result.kind]:
            result = promote_types(result, complex64 if result.kind == "f" else kind)
    return result


def common_type(*arrays: Any) -> Any:
    """The inexact scalar type that holds them all. Integers count as float64."""
    return np.common_type(*(np.empty(0, array.dtype) for array in arrays))


def can_cast(from_: Any, to: DTypeLike, /, casting: Any = "safe") -> builtins.bool:
    return builtins.bool(np.can_cast(_dtype_of(from_), supported(to), casting))


def isdtype(dtype: DTypeLike, kind: Any) -> builtins.bool:
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return builtins.bool(np.dtype(dtype) == np.dtype(kind))
    if kind not in _KINDS:
        raise _core.InputError(f"unknown kind {kind!r}; choose from {', '.join(_KINDS)}")
    return np.dtype(dtype).kind in _KINDS[kind]


def astype(
    x: Operand, dtype: DTypeLike, /, *, copy: builtins.bool = True, device: Device | None = None
) -> Array:
    check_device(device)
    return asarray(x).astype(dtype, copy=copy)


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    """NumPy's `finfo`, in Python's floats, as the Array API asks."""

    dtype: np.dtype[Any]
    bits: int
    nmant: int
    nexp: int
    minexp: int
    maxexp: int
    precision: int
    eps: float
    epsneg: float
    max: float
    min: float
    resolution: float
    tiny: float
    smallest_normal: float
    smallest_subnormal: float


def finfo(type: Any, /) -> FloatInfo:
    info = np.finfo(_dtype_of(type))
    values = [getattr(info, field.name) for field in dataclasses.fields(FloatInfo)]
    # A float64 is a Python float already, and must still widen a float32 array as in NumPy.
    plain: list[Any] = [one.item() if isinstance(one, np.float32) else one for one in values]
    return FloatInfo(*plain)


def iinfo(type: Any, /) -> np.iinfo[Any]:
    return np.iinfo(_dtype_of(type))


class __array_namespace_info__:
    """The Array API's inspection functions."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return (Device(),)

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, np.dtype[Any]]:
        check_device(device)
        return {
            "real floating": DTYPES["float64"],
            "complex floating": DTYPES["complex128"],
            "integral": DTYPES["int64"],
            "indexing": DTYPES["int64"],
        }

    def dtypes(self, *, device: Device | None = None, kind: Any = None) -> dict[str, np.dtype[Any]]:
        check_device(device)
        return {name: one for name, one in DTYPES.items() if kind is None or isdtype(one, kind)}
