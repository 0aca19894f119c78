"""The elementwise functions, reductions, indexing and random draws of `runnel.numpy`."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import runnel.numpy as rnp
from runnel.numpy import _reductions, _scans
from runnel.numpy._ufunc import ufunc

import runnel
from drivers.workloads.workload import INEXACT, REAL, Workload, is_double, numbers

_SIDE = 512
_STATISTICS = ["median", "nanmean", "nansum", "std", "var"]
# Ops of these names have the same kernels.
_COVERED_BY_OPS = {"amax", "amin", "cumulative_prod", "cumulative_sum", *runnel.ops}
_NOT_DRAWS = {"bytes", "spawn", "shuffle"}
# A draw's required arguments are 2.0, except for these.
_DRAW_ARGUMENTS: dict[str, Any] = {
    "alpha": [1.0, 2.0],
    "binomial.n": 100,
    "choice.a": 100,
    "cov": [[1.0, 0.0], [0.0, 1.0]],
    "left": 1.0,
    "low": 100,
    "multinomial.n": 100,
    "multivariate_normal.mean": [0.0, 0.0],
    "p": 0.5,
    "pvals": [0.5, 0.5],
    "right": 3.0,
    "x": range(1 << 16),
}


def _matrix(dtype: str) -> runnel.Array:
    return runnel.asarray(numbers(dtype, _SIDE, _SIDE))


def _takes(function: ufunc, dtype: str) -> bool:
    name = function.__name__
    # These return their argument, and need no kernel.
    if name == "positive" or (name == "conjugate" and dtype in REAL):
        return False
    integers_only = name.startswith("bitwise") or name.endswith(("shift", "invert", "gcd", "lcm"))
    if integers_only or dtype == "int32":
        return integers_only and dtype == "int32"
    # NumPy names the dtypes that a function takes by letters, and "F" is complex64.
    types = getattr(getattr(np, name, None), "types", [])
    return dtype in REAL or any(signature.startswith("F") for signature in types)


def _elementwise(function: ufunc, dtype: str) -> object:
    dtypes = [dtype, "int32" if function.__name__ == "ldexp" else dtype]
    return function(*map(_matrix, dtypes[: function.nin]))


def _reduce(name: str, dtype: str, axis: int | None) -> object:
    return getattr(rnp, name)(_matrix(dtype), axis=axis)


def _index(dtype: str) -> object:
    a = _matrix(dtype)
    where = rnp.nonzero(a)
    a[where] = 2 * a[where]
    return a


def _draw(name: str, options: dict[str, Any]) -> object:
    method = getattr(rnp.random.default_rng(0), name)
    parameters = inspect.signature(method).parameters
    arguments = [
        _DRAW_ARGUMENTS.get(f"{name}.{key}", _DRAW_ARGUMENTS.get(key, 2.0))
        for key, parameter in parameters.items()
        if parameter.default is parameter.empty
    ]
    return method(*arguments, **options, **({"size": 1 << 16} if "size" in parameters else {}))


def _elementwise_workloads() -> Iterator[Workload]:
    functions = {one.__name__: one for one in vars(rnp).values() if isinstance(one, ufunc)}
    for name, function in sorted(functions.items()):
        for dtype in (*INEXACT, "int32"):
            if _takes(function, dtype):
                calls = [partial(_elementwise, function, dtype)]
                in_doubles = is_double(dtype) or name == "float_power"
                yield Workload(f"numpy/{name}/{dtype}", calls, in_doubles)


def _reduction_workloads() -> Iterator[Workload]:
    for name in sorted({*_reductions.__all__, *_scans.__all__, *_STATISTICS} - _COVERED_BY_OPS):
        for dtype in REAL:
            calls = [partial(_reduce, name, dtype, axis) for axis in (None, 0)]
            yield Workload(f"numpy/{name}/{dtype}", calls, is_double(dtype))


def _draw_workloads() -> Iterator[Workload]:
    for name, method in inspect.getmembers(rnp.random.Generator, inspect.isfunction):
        if name.startswith("_") or name in _NOT_DRAWS:
            continue
        # As in NumPy, a draw is made in doubles unless it is asked for float32.
        yield Workload(f"random/{name}/default", [partial(_draw, name, {})], True)
        if "dtype" in inspect.signature(method).parameters:
            dtype = "int32" if name == "integers" else "float32"
            call = partial(_draw, name, {"dtype": dtype})
            yield Workload(f"random/{name}/{dtype}", [call], False)


def workloads() -> Iterator[Workload]:
    yield from _elementwise_workloads()
    yield from _reduction_workloads()
    for dtype in REAL:
        calls = [partial(_index, dtype)]
        yield Workload(f"numpy/indexing/{dtype}", calls, is_double(dtype), reads_results=True)
    yield from _draw_workloads()
