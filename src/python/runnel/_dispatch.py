"""Sends NumPy's own functions to `runnel.numpy` when they are given an array on the device."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

import runnel.numpy
from runnel import _core
from runnel.numpy._files import on_host, through_host


def _counterpart(module: str, name: str) -> Any:
    parts = module.split(".")
    path = [part for part in parts[1:] if not part.startswith("_")]
    # NumPy 1 names the private modules that define its functions.
    scope: Any = runnel.numpy if parts[0] == "numpy" else None
    for part in path:
        if part in ("fft", "linalg", "scimath", "polynomial", "ma") and scope is runnel.numpy:
            scope = getattr(scope, part, None)
        elif part == "stride_tricks" and not hasattr(scope, name):
            scope = runnel.numpy.lib.stride_tricks
    function = getattr(scope, name, None)
    if function is None:
        raise _core.TypeError(
            f"runnel.numpy has no {module}.{name}; call .numpy() to copy the array to the host"
        )
    return function


def _call(
    function: Callable[..., Any], arguments: Sequence[Any], options: Mapping[str, Any]
) -> Any:
    out = options.get("out")
    target = out[0] if isinstance(out, tuple) and len(out) == 1 else out
    if not isinstance(target, np.ndarray):
        return function(*arguments, **options)
    # An `out` on the host, as in `ndarray += array`, asks for the result there.
    target[...] = function(*arguments, **{**options, "out": runnel.asarray(target)}).numpy()
    return target


def run_ufunc(
    ufunc: np.ufunc, method: str, inputs: Sequence[Any], options: Mapping[str, Any]
) -> Any:
    name = ufunc.__name__
    # Another library's ufunc, such as SciPy's, may share a name with one of NumPy's.
    function = _counterpart("numpy" if getattr(np, name, None) is ufunc else "ufunc", name)
    if method == "at" and isinstance(inputs[0], np.ndarray):
        return ufunc.at(inputs[0], *on_host(tuple(inputs[1:])))
    return _call(function if method == "__call__" else getattr(function, method), inputs, options)


# These write into their first argument, so one on the host asks for the work there.
_WRITERS = (np.copyto, np.put, np.putmask, np.place, np.put_along_axis, np.fill_diagonal)


def run_function(function: Any, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    if function in _WRITERS and arguments and isinstance(arguments[0], np.ndarray):
        return through_host(function)(*arguments, **options)
    return _call(_counterpart(function.__module__, function.__name__), arguments, options)
