"""Arrays, ops, kernels and simulations on any GPU that has an OpenGL 4.3 driver.

Each op is a function here, such as `runnel.matmul` and `runnel.fft2`; `runnel.ops` has them all. So
is each elementwise function, such as `runnel.sin` and `runnel.where`.
"""

import atexit
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from runnel import _array, _core
from runnel._array import Array, asarray
from runnel._core import Error, InputError, RunError
from runnel._host import Note
from runnel._kernels import map, reduce, scatter
from runnel._ops import load_op, ops
from runnel._ranks import rank, ranks
from runnel._simulation import Picture, Simulation
from runnel._window import Window

__all__ = [
    "Array",
    "Error",
    "InputError",
    "Note",
    "Picture",
    "RunError",
    "Simulation",
    "Window",
    "asarray",
    "device",
    "devices",
    "finish",
    "load_op",
    "map",
    "ops",
    "rank",
    "ranks",
    "reduce",
    "scatter",
    "sketches",
    "usage",
]
__version__ = _core.version

# `Array.astype` casts. As `runnel.float32`, a cast would be mistaken for a dtype.
_ELEMENTWISE = set(_core.functions()) - set(_core.dtypes())

atexit.register(_core.shut_down)


def devices() -> list[str]:
    """The names of the devices, by index."""
    return _core.devices()


def device(choice: int | str | None = None) -> str:
    """The name of the device in use. Before any other call, an index or part of a name picks it."""
    return _core.open_device(None if choice is None else str(choice))


def finish() -> None:
    """Runs the arithmetic that has been put off, and waits for the device, as timing requires."""
    _core.finish()


def usage() -> dict[str, int]:
    """The device's `bytes` in use and their `peak_bytes`, and counts since it was opened: of the
    `buffers` made for arrays, the `kernels` compiled or loaded, and their `launches`."""
    return _core.usage()


def sketches() -> list[str]:
    """The names of the built-in sketches."""
    return _core.sketches()


globals().update({name: functools.partial(_array.apply, name) for name in _ELEMENTWISE} | ops)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...
