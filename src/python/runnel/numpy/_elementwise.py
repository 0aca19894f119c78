"""NumPy's elementwise functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray
from runnel.numpy._arguments import store


def _function(name: str) -> Callable[..., Array]:
    return lambda *operands, out=None: store(apply(name, *operands), out)


def _logical(name: str) -> Callable[..., Array]:
    return lambda *operands, out=None: store(
        apply(name, *(asarray(operand, bool) for operand in operands)), out
    )


def where(condition: Operand, *choices: Operand) -> Any:
    return asarray(apply("where", condition, *choices)) if choices else rn.nonzero(condition)


def clip(a: Operand, min: Any = None, max: Any = None, out: Array | None = None) -> Array:
    a = asarray(a).copy() if min is None else apply("maximum", a, min)
    return store(a if max is None else apply("minimum", a, max), out)


_functions = {name: _function(name) for name in _core.functions() if name not in _core.dtypes()}
_functions |= {f"logical_{name}": _logical(f"bitwise_{name}") for name in ("and", "or", "xor")}
_functions |= {"logical_not": _logical("invert"), "where": where, "clip": clip}
_functions |= {"square": lambda x: apply("multiply", x, x), "true_divide": _function("divide")}
globals().update(_functions)
__all__ = list(_functions)
