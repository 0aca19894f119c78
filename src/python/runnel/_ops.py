"""The registered ops, as functions."""

from __future__ import annotations

import collections
import functools
import keyword
import os
import sys
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runnel import _core
from runnel._array import value_of, wrap
from runnel._host import Backend, tell
from runnel._sides import with_sides_as_text


def python_name(name: str) -> str:
    return name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")


def _character_codes(sequences: str | Sequence[str]) -> NDArray[Any]:
    """A row of character codes for each sequence, padded with zeros."""
    texts = np.array([sequences] if isinstance(sequences, str) else sequences, str)
    return texts.view(np.uint32).reshape(len(texts), texts.dtype.itemsize // 4)


def _compressed_rows(matrix: Any) -> tuple[list[NDArray[Any]], int]:
    """The offsets, columns and values of a SciPy or dense matrix, and its width."""
    if hasattr(matrix, "tocsr"):
        rows = matrix.tocsr(copy=True)
        rows.sum_duplicates()
        return [rows.indptr, rows.indices, rows.data], rows.shape[1]
    dense = np.asarray(matrix)
    if dense.ndim != 2:
        raise _core.InputError(f"a matrix has two axes, not {dense.ndim}")
    offsets = np.concatenate([[0], np.cumsum(np.count_nonzero(dense, axis=1))])
    return [offsets, dense.nonzero()[1], dense[dense.nonzero()]], dense.shape[1]


def _option(name: str, value: Any) -> bool | float | str | list[float]:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    # A float would round a large seed.
    if isinstance(value, (str, os.PathLike)) or (
        isinstance(value, Integral) and int(value) > 2**53
    ):
        return str(value)
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        raise _core.TypeError(
            f"{name}={value!r}: an option is a bool, a string, a number or a list of numbers"
        ) from None
    return numbers.ravel().tolist() if numbers.ndim else float(numbers)


@functools.cache
def _named_tuple(names: tuple[str, ...]) -> Any:
    return collections.namedtuple("Results", names, rename=True)


class Op:
    """One of the ops. It returns an `Array`, or a named tuple of them if it has several results."""

    def __init__(self, op: _core.Op, log: _core.DebugLog | None = None) -> None:
        declaration = op.declaration()
        self._op = op
        self._log = log
        self._has_sides = declaration["has_sides"]
        self.name = declaration["name"]
        self._inputs = declaration["inputs"]
        self._takes_only_arrays = not any(one["sparse"] or one["text"] for one in self._inputs)
        self._outputs = tuple(python_name(output) for output in declaration["outputs"])
        self._options = {python_name(option): option for option in declaration["options"]}
        self._fresh_seed = declaration["fresh_seed"]
        lines = [declaration["help"] + ".", ""]
        lines += [f"{entry['name']}: {entry['help']}" for entry in self._inputs]
        lines += [f"{python_name(key)}=: {text}" for key, text in declaration["options"].items()]
        if self._fresh_seed is not None:
            lines += ["", f"Without {self._fresh_seed}=, each call gives new numbers."]
        self.__doc__ = "\n".join([*lines, "", "Results: " + ", ".join(declaration["outputs"])])

    def __repr__(self) -> str:
        return f"<runnel op {self.name}>"

    def _as_arrays(self, inputs: Sequence[Any], options: dict[str, Any]) -> list[Any]:
        """Turns sparse matrices and text into arrays. A sparse matrix sets an option too."""
        arrays = []
        for declared, operand in zip(self._inputs, inputs, strict=False):
            if declared["sparse"]:
                parts, width = _compressed_rows(operand)
                options["columns"] = float(width)
                arrays += parts
            else:
                arrays.append(_character_codes(operand) if declared["text"] else operand)
        return [*arrays, *inputs[len(self._inputs) :]]

    def __call__(self, *inputs: Any, backend: Backend = "auto", **options: Any) -> Any:
        if self._has_sides:
            options = with_sides_as_text(options)
        given = {}
        for name, value in options.items():
            if value is not None:
                given[self._options.get(name, name)] = _option(name, value)
        if self._fresh_seed is not None and self._fresh_seed not in given:
            given[self._fresh_seed] = str(int.from_bytes(os.urandom(8), "little"))
        arrays = inputs if self._takes_only_arrays else self._as_arrays(inputs, given)
        try:
            values, notes = self._op.run(list(map(value_of, arrays)), given, backend)
        finally:
            for line in self._log.take_printed() if self._log else ():
                print(line, file=sys.stderr)
        if notes:
            tell(notes)
        if len(values) == 1:
            return wrap(values[0])
        return _named_tuple(self._outputs[: len(values)])(*map(wrap, values))


def load_op(path: str | os.PathLike[str], *, debug: bool = False) -> Op:
    """The op in a sketch's folder, whose manifest has an `[op]` table. Its files are read now.

    With `debug`, `printf` writes to standard error, and `assert` and the bounds checks are on.
    """
    log = _core.DebugLog() if debug else None
    return Op(_core.load_op(os.fspath(path), log), log)


ops = {python_name(op.name): op for op in map(Op, _core.ops())}
