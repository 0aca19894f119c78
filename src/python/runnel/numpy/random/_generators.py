"""NumPy's two interfaces to the same distributions."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, Scalar
from runnel.numpy.random._draws import Size
from runnel.numpy.random._philox import Philox
from runnel.numpy.random._sampling import Sampling

_Sampler = TypeVar("_Sampler", bound=Sampling)


def _single_draw_on_host(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*arguments: Any, **options: Any) -> Any:
        result = method(*arguments, **options)
        if not isinstance(result, Scalar):
            return result
        keeps_dtype = method.__name__ in ("integers", "choice")
        return result.numpy()[()] if keeps_dtype else result.item()

    return call


def _with_single_draws_on_host(cls: type[_Sampler]) -> type[_Sampler]:
    """As in NumPy, a draw with no size is a Python number, which does not widen an array."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            setattr(cls, name, _single_draw_on_host(method))
    return cls


@_with_single_draws_on_host
class Generator(Sampling):
    def __init__(self, bit_generator: Philox) -> None:
        if not isinstance(bit_generator, Philox):
            raise _core.TypeError("a Generator needs runnel.numpy.random.Philox; see default_rng")
        self._bit_generator = bit_generator

    def __repr__(self) -> str:
        return "Generator(Philox)"

    @property
    def bit_generator(self) -> Philox:
        return self._bit_generator

    def spawn(self, n_children: int) -> list[Generator]:
        return [Generator(child) for child in self._bit_generator.spawn(n_children)]

    def integers(
        self,
        low: Operand,
        high: Operand | None = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        return self._integers(low, high, size, dtype, endpoint)


@_with_single_draws_on_host
class RandomState(Sampling):
    def __init__(self, seed: Any = None) -> None:
        self._bit_generator = seed if isinstance(seed, Philox) else Philox(seed)

    def __repr__(self) -> str:
        return "RandomState(Philox)"

    def seed(self, seed: Any = None) -> None:
        self._bit_generator.seed(seed)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """A dictionary, as in NumPy for every generator but the Mersenne Twister."""
        return self._bit_generator.state

    def set_state(self, state: dict[str, Any]) -> None:
        self._bit_generator.state = state

    def rand(self, *shape: int) -> Array:
        return self.random(shape)

    def randn(self, *shape: int) -> Array:
        return self.standard_normal(shape)

    def random_sample(self, size: Size = None) -> Array:
        return self.random(size)

    def randint(
        self, low: Operand, high: Operand | None = None, size: Size = None, dtype: DTypeLike = int
    ) -> Array:
        return self._integers(low, high, size, dtype, endpoint=False)


def default_rng(seed: Any = None) -> Generator:
    """With no seed, the stream starts from the operating system's entropy."""
    if isinstance(seed, Generator):
        return seed
    if isinstance(seed, RandomState):
        return Generator(seed._bit_generator)
    return Generator(seed if isinstance(seed, Philox) else Philox(seed))
