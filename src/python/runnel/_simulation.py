"""Running sketches, and their pictures."""

from __future__ import annotations

import contextlib
import itertools
import math
import numbers
import operator
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from runnel import _core
from runnel._array import Array, Operand, value_of
from runnel._host import Backend, for_device, tell, to_numpy
from runnel._manifest import Manifest
from runnel._ranks import end_ranks_together
from runnel._window import Window

File: TypeAlias = "str | os.PathLike[str]"
Param: TypeAlias = "bool | int | float | str | Sequence[float] | NDArray[Any]"

# The engine has the real limit of a picture's side, and its own message.
_SIDES = range(2**31)


def _text(value: object) -> str:
    """A param's value as it would be typed after `--set NAME=`."""
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.ndim > 0):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def _texts(params: Mapping[str, Param]) -> dict[str, str]:
    return {name: _text(value) for name, value in params.items()}


def _sweep_texts(sweep: Mapping[str, Iterable[Param]]) -> list[tuple[str, list[str]]]:
    texts = []
    for name, values in sweep.items():
        # A set has no order, which the members need.
        is_list = np.iterable(values) and not isinstance(values, (str, Mapping, set, frozenset))
        if not is_list:
            raise _core.TypeError(
                f"the sweep of {name!r} takes a list of values, such as [0.1, 0.2], not {values!r}"
            )
        texts.append((_name(name, "a swept param", "rate"), [_text(value) for value in values]))
    return texts


def _param_value(numbers: list[Any]) -> Any:
    """From a list of components, or a list of those with one for each member."""
    if isinstance(numbers[0], list):
        return np.array([_param_value(member) for member in numbers])
    return tuple(numbers) if len(numbers) > 1 else numbers[0]


def _whole(value: Any, what: str, example: int, limits: range) -> int:
    """The integer, or an error that says what to pass in its place."""
    try:
        number = operator.index(value)
    except TypeError:
        if isinstance(value, numbers.Real) and math.isfinite(value):
            nearest = round(float(value))
            example = nearest if nearest in limits else example
        raise _core.TypeError(
            f"{what} must be a whole number, such as {example}, not {value!r}"
        ) from None
    if number not in limits:
        raise _core.InputError(
            f"{what} must be from {limits.start} to {limits.stop - 1}, not {number}"
        )
    return number


def _pair(value: Any, what: str, example: str) -> tuple[Any, Any]:
    if np.shape(value) != (2,) or np.asarray(value).dtype.kind not in "iuf":
        raise _core.TypeError(f"{what} must be two numbers, such as {example}, not {value!r}")
    return value[0], value[1]


def _name(value: object, what: str, example: str) -> str:
    if not isinstance(value, str):
        raise _core.TypeError(f"{what} is given by its name, such as {example!r}, not {value!r}")
    return value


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
    """A running sketch: a built-in's name, a folder, a .toml file, a Shadertoy shader, or a dict
    with the keys of a sketch.toml, whose files are relative to the working folder.

    Keywords set its params; one whose name is taken gains a `_`, as in `lambda_` or `seed_`.
    `preset` names one of the sketch's presets, which the other keywords go on top of.
    `inputs` starts fields from arrays or files, whose shapes set the params that size them.
    `resume` goes on from a checkpoint, which knows its sketch. With `debug`, `printf` writes to
    standard error, and `assert` and the bounds checks are on.

    `sweep` gives lists of values for params, or for "seed", and runs every combination as a member
    of an ensemble; the last name changes fastest. Fields and metrics gain a first axis of members.

    Under a launcher such as `mpirun`, it is split between the ranks, which must all make the same
    calls. `split=False` makes it this rank's own, and `split=True` insists on the split.
    """

    def __init__(
        self,
        sketch: File | Mapping[str, Any] | None = None,
        /,
        *,
        inputs: Mapping[str, Operand | File] | None = None,
        resume: File | None = None,
        seed: int | None = None,
        backend: Backend | None = None,
        debug: bool | None = None,
        sweep: Mapping[str, Iterable[Param]] | None = None,
        split: Param | None = None,
        **params: Param,
    ) -> None:
        # Only the sketch can tell whether this is meant for a param.
        if split is not None:
            params["split"] = split
        if sweep is not None and not isinstance(sweep, Mapping):
            if not np.isscalar(sweep):
                raise _core.TypeError("sweep takes a dict, such as {'rate': [0.1, 0.2]}")
            # The sketch may have a param of that name.
            params["sweep"], sweep = sweep, None
        if inputs is not None and not isinstance(inputs, Mapping):
            if not isinstance(inputs, numbers.Real):
                raise _core.TypeError("inputs takes a dict, such as {'u': array}")
            params["inputs"], inputs = inputs, None
        if isinstance(resume, numbers.Real):
            raise _core.TypeError("resume takes a file; a param of that name is set by resume_=")
        own = {"resume": resume, "seed": seed, "backend": backend, "debug": debug}
        files, arrays, device_arrays = {}, {}, {}
        for field, source in (inputs or {}).items():
            _name(field, "a field", "u")
            if isinstance(source, (str, os.PathLike)):
                files[field] = os.fspath(source)
            elif isinstance(source, Array):
                device_arrays[field] = value_of(source)
            else:
                arrays[field] = for_device(source)
        self._debug = debug
        manifest = self._manifest = Manifest(sketch) if isinstance(sketch, Mapping) else None
        try:
            with self._own_words():
                self._running = _core.Running(
                    None if sketch is None or isinstance(sketch, Mapping) else os.fspath(sketch),
                    None if manifest is None else (manifest.text(), manifest.chosen_files),
                    _texts(params),
                    files,
                    arrays,
                    device_arrays,
                    None if resume is None else os.fspath(resume),
                    None if seed is None else _whole(seed, "the seed", 1, range(2**64)),
                    _name("auto" if backend is None else backend, "a back end", "compute"),
                    bool(debug),
                    _sweep_texts(sweep or {}),
                    [keyword for keyword, value in own.items() if value is not None],
                )
        finally:
            end_ranks_together()
        self._sweep = dict(self._running.sweep())
        self._print()
        tell(map(self._reworded, self._running.notes))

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
    def params(self) -> Mapping[str, Any]:
        """Each param's value: a tuple for a vector, and an array for one that a sweep changes."""
        params = self._running.params().items()
        return MappingProxyType({name: _param_value(numbers) for name, numbers in params})

    @property
    def members(self) -> list[dict[str, Any]]:
        """Each member's values of the swept names. Empty unless this is an ensemble."""
        if not self._sweep:
            return []
        params = self.params
        columns = []
        for at, name in enumerate(self._sweep):
            vector, _, component = name.partition(".")
            if vector not in params:
                members = itertools.product(*self._sweep.values())
                columns.append([int(member[at]) for member in members])
            elif component:
                columns.append(params[vector][:, "xyzwrgba".index(component) % 4].tolist())
            else:
                columns.append(params[name].tolist())
        return [dict(zip(self._sweep, row, strict=True)) for row in zip(*columns, strict=True)]

    @property
    def metrics(self) -> dict[str, Any]:
        """Each is a float; or an array, with an axis for members and one for a vector's parts."""
        with self._own_words():
            measured = self._running.metrics()
        metrics = {}
        for name, group in itertools.groupby(measured, lambda entry: entry[0].partition(".")[0]):
            parts = [values for _, values in group]
            metrics[name] = self._by_member(np.stack(parts, -1) if len(parts) > 1 else parts[0])
        return dict(sorted(metrics.items()))

    @property
    def t(self) -> Any:
        """The time: a float, or an array with each member's."""
        with self._own_words():
            times = self._running.time()
        if not times:
            raise AttributeError("this sketch has no [time], and so no t; step_index counts steps")
        return self._by_member(times)

    @property
    def fields(self) -> list[str]:
        return self._running.fields()

    @property
    def is_split(self) -> bool:
        """Whether the ranks of a launcher share this simulation."""
        return self._running.is_split

    def step(self, steps: int = 1) -> None:
        """Raises `RunError` if the state blows up. Ctrl-C stops it after a whole step."""
        steps = _whole(steps, "the number of steps", 100, range(2**31))
        try:
            with self._own_words():
                self._running.step(steps)
        finally:
            self._print()

    def set(self, /, **params: Param) -> None:
        """Sets all of these params or none, and keeps the state.

        A param that sizes a field, or that only the sketch's start reads, needs `restart`.
        """
        with self._own_words():
            self._running.set(_texts(params))

    def restart(self, /, **params: Param) -> None:
        """Goes back to step 0 and the sketch's own start, without inputs, with these params set.

        Unless the sketch has a param of that name, `seed` is the seed of the random numbers.
        """
        with self._own_words():
            self._running.restart(_texts(params))
        self._print()

    def __getitem__(self, field: str) -> NDArray[Any]:
        """A NumPy copy of the field, read-only since changes would not reach the simulation."""
        with self._own_words():
            values = to_numpy(self._running.read(_name(field, "a field", "u")))
        values.flags.writeable = False
        return values

    def __setitem__(self, field: str, values: Operand) -> None:
        _name(field, "a field", "u")
        if isinstance(values, Array):
            self._running.write_on_device(field, value_of(values))
        else:
            self._running.write(field, for_device(values))

    def field(self, name: str) -> Array:
        """A copy of the field that stays on the device. Later steps do not change it."""
        with self._own_words():
            return Array(self._running.snapshot(_name(name, "a field", "u")))

    def rows(self, field: str) -> range:
        """The indices of the field's first axis that this rank has: all, unless it is split."""
        return range(*self._running.rows(_name(field, "a field", "u")))

    def slab(self, field: str) -> NDArray[Any]:
        """As `simulation[field]`, but only this rank's `rows`."""
        with self._own_words():
            values = to_numpy(self._running.read_slab(_name(field, "a field", "u")))
        values.flags.writeable = False
        return values

    def set_slab(self, field: str, values: Operand) -> None:
        """Overwrites this rank's `rows` of the field. Every rank must call it, with its own."""
        self._running.write_slab(_name(field, "a field", "u"), for_device(np.asanyarray(values)))

    def save(self, field: str | Sequence[str], path: File) -> None:
        """Saves a field, or a list of them, as `runnel run --out` does. Each rank writes its own
        rows."""
        fields = field if isinstance(field, list | tuple) else [field]
        if not fields:
            raise ValueError("save() needs a field")
        with self._own_words():
            self._running.save([_name(each, "a field", "u") for each in fields], self._path(path))

    def checkpoint(self, path: File) -> None:
        """Saves all that is needed to go on, for `resume`, the command line or the viewer.

        A file there that this run did not resume from or save is moved aside, with a `Note`.
        """
        if moved := self._running.checkpoint(self._path(path)):
            tell([moved])

    def render(
        self,
        size: tuple[int, int] | None = None,
        *,
        colormap: str | None = None,
        range: tuple[float, float] | None = None,
    ) -> Picture:
        """What the sketch's `[view]` shows. `size` is the width and height."""
        if size is not None:
            width, height = _pair(size, "the size", "(640, 480)")
            size = (
                _whole(width, "the width", 640, _SIDES),
                _whole(height, "the height", 480, _SIDES),
            )
        if colormap is not None:
            _name(colormap, "a colour map", "viridis")
        ends = None if range is None else _pair(range, "the range", "(0.0, 1.0)")
        with self._own_words():
            packed = to_numpy(self._running.render(size, colormap, ends))
        return Picture(packed[..., None].view(np.uint8))

    def view(self, field: str | None = None) -> Window:
        """Opens a window that follows the simulation as it is stepped, and returns at once.

        It shows `field`, or else the sketch's `[view]`. Without a display it raises `RunError`.
        """
        if self.is_split:
            raise _core.InputError(
                "view() cannot show a simulation that is split between ranks; render() draws it"
            )
        return Window(self._running, None if field is None else _name(field, "a field", "u"))

    def _path(self, path: File) -> str:
        """Ranks in different folders mean different files by one name, which they must notice."""
        return os.path.join(os.getcwd(), path) if self.is_split else os.fspath(path)

    def _by_member(self, values: Any) -> Any:
        return np.array(values) if self._sweep else values[0]

    def _reworded(self, message: str) -> str:
        return self._manifest.reworded(message) if self._manifest else message

    @contextlib.contextmanager
    def _own_words(self) -> Iterator[None]:
        """Makes errors name the keys of the user's dict, if there is one."""
        try:
            yield
        except _core.Error as error:
            error.args = (self._reworded(str(error)),)
            raise

    def _print(self) -> None:
        for line in self._running.take_printed() if self._debug else ():
            print(self._reworded(line), file=sys.stderr)
