"""Running sketches, and their pictures."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from runnel import _core
from runnel._array import Array, Operand, value_of
from runnel._host import Backend, for_device, tell, to_numpy

File: TypeAlias = "str | os.PathLike[str]"
Param: TypeAlias = bool | int | float | str


def _texts(params: Mapping[str, Param]) -> dict[str, str]:
    return {
        name: str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)
        for name, value in params.items()
    }


class Picture:
    """A picture that a notebook can show. `pixels` is uint8, height by width by RGBA."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels

    def save(self, path: File) -> None:
        """Saves the picture as PNG or JPEG."""
        packed = np.ascontiguousarray(self.pixels).view(np.uint32)[..., 0]
        _core.save_picture(os.fspath(path), packed)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "picture.png"))
            return path.read_bytes()


class Simulation:
    """A running sketch: a built-in's name, a folder, a .toml file or a Shadertoy shader.

    Keywords set its params. `inputs` starts fields from arrays or files, whose shapes set the
    params that size them. `resume` goes on from a checkpoint, which knows its sketch. With
    `debug`, `printf` writes to standard error, and `assert` and the bounds checks are on.
    """

    def __init__(
        self,
        sketch: File | None = None,
        /,
        *,
        inputs: Mapping[str, Operand | File] | None = None,
        resume: File | None = None,
        seed: int | None = None,
        backend: Backend = "auto",
        debug: bool = False,
        **params: Param,
    ) -> None:
        files, arrays, device_arrays = {}, {}, {}
        for field, source in (inputs or {}).items():
            if isinstance(source, (str, os.PathLike)):
                files[field] = os.fspath(source)
            elif isinstance(source, Array):
                device_arrays[field] = value_of(source)
            else:
                arrays[field] = for_device(source)
        self._debug = debug
        self._running = _core.Running(
            None if sketch is None else os.fspath(sketch),
            _texts(params),
            files,
            arrays,
            device_arrays,
            None if resume is None else os.fspath(resume),
            seed,
            backend,
            debug,
        )
        self._print()
        tell(self._running.notes)

    def __setattr__(self, name: str, value: object) -> None:
        """Refuses an attribute that would seem to change the simulation, and would not."""
        if not name.startswith("_"):
            started = hasattr(self, "_running")
            if started and name in self.fields:
                raise AttributeError(f"{name!r} is a field: assign to simulation[{name!r}]")
            if started and name in self.params:
                raise AttributeError(f"{name!r} is a param: call simulation.set({name}=...)")
            # A subclass may have attributes of its own.
            if type(self) is Simulation:
                raise AttributeError(f"cannot assign to {name!r}; set() changes the params")
        super().__setattr__(name, value)

    @property
    def step_index(self) -> int:
        """The steps taken so far."""
        return self._running.step_index()

    @property
    def params(self) -> Mapping[str, Param]:
        return MappingProxyType(self._running.params())

    @property
    def metrics(self) -> dict[str, float]:
        return self._running.metrics()

    @property
    def fields(self) -> list[str]:
        return self._running.fields()

    def step(self, steps: int = 1) -> None:
        """Raises `RunError` if the state blows up. Ctrl-C stops it after a whole step."""
        try:
            self._running.step(steps)
        finally:
            self._print()

    def set(self, /, **params: Param) -> None:
        """Sets all of these params or none, and keeps the state.

        A param that sizes a field, or that only the sketch's start reads, needs `restart`.
        """
        self._running.set(_texts(params))

    def restart(self, /, **params: Param) -> None:
        """Goes back to step 0 and the sketch's own start, without inputs, with these params set."""
        self._running.restart(_texts(params))
        self._print()

    def __getitem__(self, field: str) -> NDArray[Any]:
        """A NumPy copy of the field, read-only since changes would not reach the simulation."""
        values = to_numpy(self._running.read(field))
        values.flags.writeable = False
        return values

    def __setitem__(self, field: str, values: Operand) -> None:
        if isinstance(values, Array):
            self._running.write_on_device(field, value_of(values))
        else:
            self._running.write(field, for_device(values))

    def field(self, name: str) -> Array:
        """A copy of the field that stays on the device. Later steps do not change it."""
        return Array(self._running.snapshot(name))

    def checkpoint(self, path: File) -> None:
        """Saves all that is needed to go on, for `resume`, the command line or the viewer.

        A file there that this run did not resume from or save is moved aside, with a `Note`.
        """
        if moved := self._running.checkpoint(os.fspath(path)):
            tell([moved])

    def render(
        self,
        size: tuple[int, int] | None = None,
        *,
        colormap: str | None = None,
        range: tuple[float, float] | None = None,
    ) -> Picture:
        """What the sketch's `[view]` shows. `size` is the width and height."""
        packed = to_numpy(self._running.render(size, colormap, range))
        return Picture(packed[..., None].view(np.uint8))

    def _print(self) -> None:
        for line in self._running.take_printed() if self._debug else ():
            print(line, file=sys.stderr)
