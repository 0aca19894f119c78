"""Products of vectors, matrices and tensors."""

from __future__ import annotations

from runnel import _core
from runnel._array import Array, Operand, value_of, wrap
from runnel.numpy._arguments import store

__all__ = ["matmul"]


def matmul(x1: Operand, x2: Operand, /, out: Array | None = None) -> Array:
    return store(wrap(_core.products.matmul(value_of(x1), value_of(x2))), out)
