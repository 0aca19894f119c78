"""Files and text, which pass through the host and NumPy's own functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import errstate, get_printoptions, geterr, printoptions, set_printoptions, seterr

from runnel._array import Array, asarray

__all__ = [
    "array2string",
    "array_repr",
    "array_str",
    "binary_repr",
    "errstate",
    "fromfile",
    "genfromtxt",
    "get_printoptions",
    "geterr",
    "load",
    "loadtxt",
    "printoptions",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
    "set_printoptions",
    "seterr",
]


def on_host(value: Any) -> Any:
    """The value, with the arrays in it copied to the host."""
    if type(value) in (list, tuple):
        return type(value)(map(on_host, value))
    return value.numpy() if isinstance(value, Array) else value


def through_host(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        return function(*on_host(arguments), **{key: on_host(one) for key, one in options.items()})

    return call


class _Archive(dict[str, Array]):
    """The arrays of an .npz file."""

    @property
    def files(self) -> list[str]:
        return list(self)

    def close(self) -> None:
        """The file was closed once it had been read."""

    def __enter__(self) -> _Archive:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _reader(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        loaded = function(*arguments, **options)
        if not isinstance(loaded, np.lib.npyio.NpzFile):
            return asarray(loaded)
        with loaded:
            return _Archive({name: asarray(values) for name, values in loaded.items()})

    return call


load, loadtxt = _reader(np.load), _reader(np.loadtxt)
genfromtxt, fromfile = _reader(np.genfromtxt), _reader(np.fromfile)
save, savetxt = through_host(np.save), through_host(np.savetxt)
savez, savez_compressed = through_host(np.savez), through_host(np.savez_compressed)
binary_repr = through_host(np.binary_repr)
array2string = through_host(np.array2string)
array_repr, array_str = through_host(np.array_repr), through_host(np.array_str)
