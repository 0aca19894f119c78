"""A workload, and the arrays that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

REAL = ("float32", "float64")
INEXACT = (*REAL, "complex64", "complex128")
# Enough elements that scans, sorts and reductions take several launches.
LONG = 1 << 22


class MissingWorkload(Exception):
    """The program has a sketch or op that this package cannot run."""


@dataclass(frozen=True)
class Workload:
    name: str
    calls: Sequence[Callable[[], object]]
    asks_for_doubles: bool
    # The host chooses later kernels by what earlier ones computed.
    reads_results: bool = False
    # Less of the same work, for a software renderer that has to do it.
    brief_calls: Sequence[Callable[[], object]] = ()


def is_double(dtype: str) -> bool:
    return dtype in ("float64", "complex128")


def numbers(dtype: str, *shape: int) -> NDArray[Any]:
    """Random numbers from 1 up to 2, or for integers up to 1000."""
    values = np.random.default_rng(0).random(shape, np.float32) + 1
    if "int" in dtype:
        return (500 * values).astype(dtype)
    return (values + 1j * values[::-1] if "complex" in dtype else values).astype(dtype)
