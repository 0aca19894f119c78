"""Boundaries as a manifest spells them, for the op that takes them as text."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any

from runnel import _core

_AXES = ("x", "y", "z")


def _side_text(option: str, side: Any) -> str:
    if isinstance(side, str):
        return side
    if isinstance(side, Mapping) and len(side) == 1:
        ((kind, given),) = side.items()
        if kind in ("value", "derivative") and isinstance(given, Real):
            return f"{kind}={float(given)}"
        is_pair = isinstance(given, (list, tuple)) and len(given) == 2
        if kind == "robin" and is_pair and all(isinstance(one, Real) for one in given):
            return f"robin={float(given[0])}:1:{float(given[1])}"
    raise _core.TypeError(
        f"{option}: a side is 'wrap', 'mirror', {{'value': 1}}, {{'derivative': 0}} or "
        f"{{'robin': [2, 1]}}, with plain numbers; not {side!r}"
    )


def _sides_text(option: str, sides: Any) -> str:
    each = sides if isinstance(sides, (list, tuple)) else [sides]
    return ",".join(_side_text(option, side) for side in each)


def with_sides_as_text(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with `boundary`, `x`, `y` and `z` as they would be typed."""
    given = {name: value for name, value in options.items() if value is not None}
    boundary = given.get("boundary")
    if isinstance(boundary, Mapping) and boundary and all(key in _AXES for key in boundary):
        for axis, sides in given.pop("boundary").items():
            if axis in given:
                raise _core.InputError(f"the sides of {axis} are given twice")
            given[axis] = sides
    for name in ("boundary", *_AXES):
        if name in given:
            given[name] = _sides_text(name, given[name])
    return given
