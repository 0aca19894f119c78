"""The class of the elementwise functions, with NumPy's options and methods."""

from __future__ import annotations

import importlib
import inspect
import re
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import PYTHON_NUMBERS, Array, Operand, apply, asarray, operand_of, wrap
from runnel._host import supported
from runnel.numpy import _folding, _scans
from runnel.numpy._arguments import Axes, checked_axis, unchecked
from runnel.numpy._reductions import into

__all__ = ["ufunc"]

_REDUCTIONS = {
    "add": "sum",
    "multiply": "prod",
    "minimum": "min",
    "maximum": "max",
    "logical_and": "all",
    "logical_or": "any",
}
_ACCUMULATIONS = {"add": "cumsum", "multiply": "cumprod"}
# These give a dtype of their own, so `dtype=` says nothing about their inputs.
_FIXED_RESULTS = re.compile(r"is.*|logical_.*|.*equal|less|greater|signbit|bitwise_count")


class ufunc:
    """An elementwise function, with the options and methods of NumPy's."""

    def __init__(self, name: str, nin: int, *outputs: str) -> None:
        """A function with several results names the library's function for each."""
        self.__name__ = name
        self.__doc__ = f"NumPy's `{name}`, on the device."
        self.nin = nin
        self._functions = outputs or (name,)
        self.nout = len(self._functions)
        self.nargs = self.nin + self.nout
        self.identity = getattr(getattr(np, name, None), "identity", None)
        # Only a call with this many arguments, and no options, goes straight to the library.
        self._plain_count = nin if self.nout == 1 else -1

    def __repr__(self) -> str:
        return f"<runnel.numpy ufunc {self.__name__!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.__name__,)

    @property
    def __signature__(self) -> inspect.Signature:
        names = ["x"] if self.nin == 1 else ["x1", "x2"]
        inputs = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
        options = list(inspect.signature(self._call).parameters.values())[1:]
        return inspect.Signature([*inputs, *options])

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not options and len(arguments) == self._plain_count:
            return wrap(_core.apply(self.__name__, *map(operand_of, arguments)))
        if not self.nin <= len(arguments) <= self.nargs:
            raise _core.TypeError(
                f"{self.__name__} takes from {self.nin} to {self.nargs} positional arguments, "
                f"not {len(arguments)}"
            )
        if len(arguments) == self.nin:
            return self._call(arguments, **options)
        outs = (*arguments[self.nin :], *[None] * (self.nargs - len(arguments)))
        return self._call(arguments[: self.nin], outs, **options)

    def _call(
        self,
        inputs: tuple[Any, ...],
        out: Any = None,
        *,
        where: Operand = True,
        casting: Any = "same_kind",
        order: str = "K",
        dtype: DTypeLike | None = None,
        subok: bool = True,
    ) -> Any:
        outs = out if isinstance(out, tuple) else (None,) * self.nout if out is None else (out,)
        if len(outs) != self.nout:
            raise _core.TypeError(f"out must be a tuple of {self.nout} for {self.__name__}")
        operands = [one if type(one) in PYTHON_NUMBERS else asarray(one) for one in inputs]
        if dtype is not None and not _FIXED_RESULTS.fullmatch(self.__name__):
            count = 1 if self.__name__ == "ldexp" else self.nin
            operands[:count] = [self._cast(x, supported(dtype), casting) for x in operands[:count]]
        elif casting in ("no", "equiv") and self.__name__ != "ldexp":
            for operand in operands:
                self._cast(operand, rn.result_type(*operands), casting)
        results = [apply(function, *operands) for function in self._functions]
        if dtype is not None and results[0].dtype != dtype:
            raise _core.TypeError(f"{self.__name__} cannot give {np.dtype(dtype)} for these inputs")
        mask = None if where is True else self._cast(asarray(where), np.dtype(bool), "safe")
        stored = [
            self._stored(result, target, mask, casting, order)
            for result, target in zip(results, outs, strict=True)
        ]
        return stored[0] if self.nout == 1 else tuple(stored)

    def _require_cast(self, source: np.dtype[Any], target: np.dtype[Any], casting: Any) -> None:
        if source != target and not np.can_cast(source, target, casting):
            raise _core.TypeError(
                f"{self.__name__}: cannot cast {source} to {target} by the rule {casting!r}"
            )

    def _cast(self, operand: Any, dtype: np.dtype[Any], casting: Any) -> Array:
        source = operand.dtype if isinstance(operand, Array) else rn.result_type(dtype, operand)
        if self.__name__ == "absolute" and source.kind == "c":
            dtype = rn.promote_types(dtype, np.complex64)
        self._require_cast(source, dtype, casting)
        return asarray(asarray(operand, source), dtype)

    def _stored(self, result: Array, out: Any, mask: Any, casting: Any, order: str) -> Array:
        if out is None or out is ...:
            if mask is not None:
                # NumPy leaves the other elements undefined.
                result = apply("where", mask, result, False)
            if order == "F":
                return result.copy("F")
            return result if out is None else Array(result._value)
        if not isinstance(out, Array):
            raise _core.TypeError(f"out must be an array on the device, not {type(out).__name__}")
        self._require_cast(result.dtype, out.dtype, casting)
        if mask is not None:
            result = apply("where", mask, asarray(result, out.dtype), out)
        if result.ndim > out.ndim:
            raise _core.InputError(f"the result has the shape {result.shape}, and out {out.shape}")
        out[...] = unchecked(result)
        return out

    def _require_binary(self, method: str) -> None:
        if self.nin != 2 or (self.nout != 1 and method != "outer"):
            raise _core.InputError(f"{self.__name__}.{method}: it needs two inputs and one result")

    def _fold_input(self, array: Operand, dtype: DTypeLike | None, out: Array | None) -> Array:
        """The array in the dtype that the function both takes and gives when it is repeated."""
        array = asarray(array, dtype)
        if self.__name__.startswith("logical_"):
            return asarray(array, bool)
        if dtype is None and out is not None:
            array = asarray(array, rn.result_type(array, out))
        elif dtype is None and self.__name__ in _ACCUMULATIONS and array.dtype.kind in "biu":
            array = asarray(array, np.uint64 if array.dtype.kind == "u" else np.int64)
        nothing = rn.empty(0, array.dtype)
        result = self(nothing, nothing).dtype
        self._require_cast(array.dtype, result, "safe" if dtype is None else "no")
        return asarray(array, result)

    def outer(self, A: Operand, B: Operand, /, **options: Any) -> Any:
        self._require_binary("outer")
        first, second = asarray(A), asarray(B)
        return self(first[(..., *[None] * second.ndim)], second, **options)

    def at(self, a: Array, indices: Any, b: Operand | None = None, /) -> None:
        """Updates `a[indices]` in place, once for each time that an index occurs."""
        importlib.import_module("runnel.numpy._scattering").at(self.__name__, a, indices, b)

    def reduce(
        self,
        array: Operand,
        axis: Axes = 0,
        dtype: DTypeLike | None = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Operand | None = None,
        where: Operand = True,
    ) -> Array:
        self._require_binary("reduce")
        out = _lone_out(out)
        values = self._fold_input(array, dtype, out)
        if values.ndim == 0 and axis in (0, -1):
            axis = None
        if self.__name__ in _REDUCTIONS and where is True and initial is None:
            options = {"dtype": values.dtype} if self.__name__ in _ACCUMULATIONS else {}
            reduction = getattr(rn, _REDUCTIONS[self.__name__])
            result = reduction(values, axis=axis, keepdims=keepdims, **options)
        else:
            start = None if initial is None else asarray(initial, values.dtype)
            result = _folding.reduce(self, values, axis, keepdims, start, where)
        return into(out, result)

    def accumulate(
        self, array: Operand, axis: int = 0, dtype: DTypeLike | None = None, out: Any = None
    ) -> Array:
        self._require_binary("accumulate")
        out = _lone_out(out)
        values = self._fold_input(array, dtype, out)
        axis = checked_axis(axis, values.ndim)
        if self.__name__ in _ACCUMULATIONS:
            result = getattr(rn, _ACCUMULATIONS[self.__name__])(values, axis, dtype=values.dtype)
        elif self.__name__ in ("minimum", "maximum"):
            result = _scans.accumulate(_REDUCTIONS[self.__name__], values, axis)
        else:
            result = _folding.accumulate(self, values, axis)
        return into(out, result)

    def reduceat(
        self,
        array: Operand,
        indices: Operand,
        axis: int = 0,
        dtype: DTypeLike | None = None,
        out: Any = None,
    ) -> Array:
        self._require_binary("reduceat")
        out = _lone_out(out)
        values = self._fold_input(array, dtype, out)
        result = _folding.reduceat(self, values, indices, checked_axis(axis, values.ndim))
        return into(out, result)


def _named(name: str) -> Any:
    return getattr(rn, name)


def _lone_out(out: Any) -> Any:
    return out[0] if isinstance(out, tuple) and len(out) == 1 else out
