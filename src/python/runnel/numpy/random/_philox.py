"""The state of a stream of random numbers."""

from __future__ import annotations

import itertools
import os
from typing import Any

from numpy.random import SeedSequence

from runnel import _core
from runnel._array import Array


class Philox:
    """A key for Philox4x32-10, and a count of the arrays that have been drawn with it.

    The count and an element's index make up the counter, so an array's first elements do not depend
    on its size. A stream that was given no seed starts afresh in a forked process.
    """

    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        given = seed.tolist() if isinstance(seed, Array) else seed
        self.seed_seq = given if isinstance(given, SeedSequence) else SeedSequence(given)
        self._key, first = map(int, self.seed_seq.generate_state(2, "uint64"))
        self._counts = itertools.count(first)
        self._unseeded_process = os.getpid() if seed is None else None

    def _reseed_after_fork(self) -> None:
        if self._unseeded_process is not None and self._unseeded_process != os.getpid():
            self.seed()

    def advance(self) -> tuple[int, int]:
        """The key and count for one array. No two threads get the same."""
        self._reseed_after_fork()
        return self._key, next(self._counts) % 2**64

    def spawn(self, n_children: int) -> list[Philox]:
        self._reseed_after_fork()
        return [Philox(child) for child in self.seed_seq.spawn(n_children)]

    @property
    def state(self) -> dict[str, Any]:
        key, count = self.advance()
        self._counts = itertools.count(count)
        return {"bit_generator": "Philox4x32", "state": {"key": key, "counter": count}}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict) or state.get("bit_generator") != "Philox4x32":
            raise _core.InputError("the state must come from a generator of runnel.numpy.random")
        self._key = int(state["state"]["key"])
        self._counts = itertools.count(int(state["state"]["counter"]))
        self._unseeded_process = None

    def __getstate__(self) -> tuple[dict[str, Any], SeedSequence]:
        return self.state, self.seed_seq

    def __setstate__(self, saved: tuple[dict[str, Any], SeedSequence]) -> None:
        self.state, self.seed_seq = saved
