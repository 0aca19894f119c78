"""A sketch's manifest that is given as a dict."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from runnel import _core

# The name by which the engine's messages refer to the dict as a whole.
_ROOT = "<dict>"
_MAX_DEPTH = 32
_MAX_QUOTE = 200


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_assignments(value)) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return _quoted(value) if isinstance(value, str) else repr(value).lower()


def _assignments(table: dict[str, Any]) -> list[str]:
    return [f"{_key(name)} = {_inline(value)}" for name, value in table.items()]


class Manifest:
    """A dict as the TOML that the engine reads, and the engine's messages in the dict's terms."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        # The files that the program named by path objects, which no parsed text can hold.
        self.chosen_files: set[str] = set()
        # Each value by the path of its key, such as step[0].writes.
        self._values: dict[str, Any] = {}
        self._root = {"format": 1} | self._plain(keys, "", 0)

    def text(self) -> str:
        tables = {name: value for name, value in self._root.items() if isinstance(value, dict)}
        lines = _assignments({k: v for k, v in self._root.items() if k not in tables})
        for name, table in tables.items():
            lines += ["", f"[{_key(name)}]", *_assignments(table)]
        return "\n".join(lines) + "\n"

    def reworded(self, message: str) -> str:
        """Turns each "PATH:LINE" into the key's path, with the value that the user gave it."""
        paths = "|".join(map(re.escape, sorted([_ROOT, *self._values], key=len, reverse=True)))

        def place(found: re.Match[str]) -> str:
            path, line, ending = found[1], found[2], ": " if found[3] else ""
            value = self._values.get(path, {})
            if path == _ROOT:
                return "the sketch's dict" + ending
            if isinstance(value, str) and "\n" in value:
                return f"{path}, line {line}{ending}"
            if isinstance(value, dict) or len(repr(value)) > _MAX_QUOTE:
                return path + ending
            return f"{path} = {value!r}{ending}"

        message = re.sub(rf"(?<![\w./])({paths}):(\d+)(: error: )?", place, message)
        return message.replace(" in sketch.toml", " in the sketch's dict")

    def _plain(self, value: Any, path: str, depth: int) -> Any:
        """The value as dicts, lists, strings and Python's numbers. A key set to None is dropped."""
        if depth > _MAX_DEPTH:
            raise _core.InputError(f"{path}: dicts and lists nest at most {_MAX_DEPTH} deep")
        plain: Any
        if isinstance(value, Mapping):
            for name in value:
                if not isinstance(name, str):
                    raise _core.TypeError(f"{path or 'the sketch'}: a key is a str, not {name!r}")
            plain = {
                name: self._plain(entry, f"{path}.{name}" if path else name, depth + 1)
                for name, entry in value.items()
                if entry is not None
            }
        elif isinstance(value, np.ndarray) and value.ndim == 0:
            plain = self._scalar(value[()], path)
        elif isinstance(value, np.ndarray) and value.size > _MAX_QUOTE:
            raise _core.TypeError(f"{path}: a field's values go in inputs={{NAME: array}}")
        elif isinstance(value, (Sequence, np.ndarray)) and not isinstance(value, (str, bytes)):
            plain = [self._plain(v, f"{path}[{at}]", depth + 1) for at, v in enumerate(value)]
        else:
            plain = self._scalar(value, path)
        if path:
            self._values[path] = plain
        return plain

    def _scalar(self, value: object, path: str) -> bool | int | float | str:
        if isinstance(value, os.PathLike):
            value = os.fsdecode(value)
            self.chosen_files.add(value)
        if isinstance(value, str):
            if re.search("[\ud800-\udfff]", value):
                raise _core.InputError(f"{path} = {value!r}: the text is not valid Unicode")
            return str.__str__(value)
        if isinstance(value, (bool, np.bool_)):
            return bool(value)
        if isinstance(value, (int, np.integer)):
            if abs(int(value)) >= 2**63:
                raise _core.InputError(f"{path} = {value}: the number is too large")
            return int(value)
        if isinstance(value, (float, np.floating)):
            # By its digits, a float32 0.1 stays 0.1, as it does in a keyword.
            return float(str(value))
        raise _core.TypeError(
            f"{path} = {value!r}: a sketch holds numbers, bools, strings, paths, lists and dicts, "
            f"not values of type {type(value).__name__}"
        )
