"""Random orders, samples of a population, and the distributions of vectors."""

from __future__ import annotations

import math
import operator
from collections.abc import MutableSequence
from typing import Any

import numpy as np

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, Operand, apply, asarray
from runnel._host import warn
from runnel.numpy._arguments import checked_axis, store
from runnel.numpy.random._distributions import Distributions
from runnel.numpy.random._draws import (
    NOT_NEGATIVE,
    PROBABILITY,
    Shape,
    Size,
    holds_anywhere,
    parameter,
    shape_for,
    whole_parameter,
)


def _population(items: Any) -> Any:
    """An array on the device, or on the host if its items are not numbers."""
    if isinstance(items, Array):
        return items
    host = np.asarray(items)
    return asarray(host) if host.dtype.kind in "biufc" else host


def _picked(population: Any, indices: Array, axis: int) -> Any:
    if isinstance(population, Array):
        return rn.take(population, indices, axis)
    return np.take(population, indices.numpy(), axis)


def _chances(p: Operand, count: int) -> Array:
    chances = asarray(parameter(p, "each of p", PROBABILITY))
    if chances.shape != (count,):
        raise _core.InputError(f"p has the shape {chances.shape}, for a population of {count}")
    given = p if isinstance(p, Array) else np.asarray(p)
    precision = np.finfo(given.dtype if given.dtype.kind == "f" else np.float64).eps
    total = float(given.sum(dtype=np.float64))
    if abs(total - 1) > math.sqrt(precision):
        raise _core.InputError(f"p adds up to {total}, not 1")
    return chances


class Sampling(Distributions):
    def _order(self, count: int) -> Array:
        return rn.argsort(self._uniform(shape_for(count)))

    def _distinct(self, population: int, count: int) -> Array:
        """`count` different indices, in random order."""
        min_to_skip_sorting = 1 << 16
        if population < max(min_to_skip_sorting, 8 * count):
            return self._order(population)[:count].copy()
        while True:
            drawn = self._between((2 * count + 16,), 0, population - 1)
            order = rn.argsort(drawn, stable=True)
            ordered = drawn[order]
            is_first = rn.ones(drawn.shape, bool)
            is_first[order[1:]] = ordered[1:] != ordered[:-1]
            firsts = drawn[is_first]
            if firsts.size >= count:
                return firsts[:count]

    def _weighted(self, shape: Shape, chances: Array, replace: bool) -> Array:
        if replace:
            # Sums of integers are exact, so an item whose chance is 0 has no share at all.
            ends = rn.cumsum((chances * 2.0**62).astype(np.int64))
            return rn.searchsorted(ends, self._between(shape, 0, ends[-1] - 1), side="right")
        count = math.prod(shape)
        if int(rn.sum(chances > 0)) < count:
            raise _core.InputError(f"fewer than {count} of p are above 0")
        # Each item arrives after an exponential time, at the rate of its chance.
        arrivals = rn.log(self._exponential(chances.shape)) - rn.log(chances)
        return rn.argsort(arrivals)[:count].reshape(shape, copy=True)

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: Operand | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        """The sample is in random order, whatever `shuffle` says."""
        items = None if isinstance(a, (int, np.integer)) else _population(a)
        if items is None or items.ndim == 0:
            items, population = None, operator.index(a)
        else:
            population = items.shape[checked_axis(axis, items.ndim)]
        shape = shape_for(size)
        count = math.prod(shape)
        if count > 0 and (population <= 0 or (count > population and not replace)):
            raise _core.InputError(f"cannot take {count} from a population of {population}")
        if count == 0:
            indices = rn.empty(shape, np.int64)
        elif p is not None:
            indices = self._weighted(shape, _chances(p, population), replace)
        elif replace:
            indices = self._between(shape, 0, population - 1)
        else:
            indices = self._distinct(population, count).reshape(shape)
        if size is None:
            indices = indices[()]
        return indices if items is None else _picked(items, indices, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        items = None if isinstance(x, (int, np.integer)) else _population(x)
        if items is None or (items.ndim == 0 and items.dtype.kind in "iu"):
            return self._order(max(0, operator.index(x)))
        return _picked(items, self._order(items.shape[checked_axis(axis, items.ndim)]), axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """A list or a NumPy array is rearranged where it is, in an order from the device."""
        if isinstance(x, (Array, np.ndarray)):
            x[...] = _picked(x, self._order(x.shape[checked_axis(axis, x.ndim)]), axis)
            return
        if not isinstance(x, MutableSequence):
            raise _core.TypeError(f"cannot shuffle a {type(x).__name__} in place")
        checked_axis(axis, 1)
        items = list(x)
        for place, index in enumerate(self._order(len(items)).tolist()):
            x[place] = items[index]

    def permuted(self, x: Operand, *, axis: int | None = None, out: Array | None = None) -> Array:
        x = asarray(x)
        if axis is None:
            return store(self.permutation(x.reshape(-1)).reshape(x.shape), out)
        order = rn.argsort(self._uniform(x.shape), axis=axis)
        return store(rn.take_along_axis(x, order, axis), out)

    def dirichlet(self, alpha: Operand, size: Size = None) -> Array:
        weights = asarray(parameter(alpha, "alpha", NOT_NEGATIVE))
        if weights.ndim != 1:
            raise _core.InputError(f"alpha must have one axis, not {weights.ndim}")
        logarithms = self._log_gamma(shape_for(size) + weights.shape, weights)
        shares = apply("exp", logarithms - rn.max(logarithms, axis=-1, keepdims=True))
        return shares / rn.sum(shares, axis=-1, keepdims=True)

    def multinomial(self, n: Operand, pvals: Operand, size: Size = None) -> Array:
        """The outcomes are halved again and again, and a binomial draw shares out each count."""
        trials, chances = whole_parameter(n), asarray(parameter(pvals, "pvals", PROBABILITY))
        if chances.ndim == 0 or chances.shape[-1] == 0:
            raise _core.InputError("pvals needs a last axis with at least one chance")
        # The last outcome takes what the others leave.
        rest = 1 - rn.sum(chances[..., :-1], axis=-1)
        if holds_anywhere(rest < -1e-12) or holds_anywhere(trials < 0):
            raise _core.InputError("n must be at least 0, and pvals[:-1] add up to at most 1")
        shape, outcomes = shape_for(size, trials, rest), chances.shape[-1]
        levels = [rn.zeros((*rest.shape, 1 << (outcomes - 1).bit_length()))]
        levels[0][..., :outcomes] = chances
        levels[0][..., outcomes - 1] = rn.maximum(rest, 0)
        while levels[-1].shape[-1] > 1:
            levels.append(levels[-1][..., ::2] + levels[-1][..., 1::2])

        counts = rn.full(shape, trials, np.int64)[..., None]
        while len(levels) > 1:
            whole, first_half = levels.pop(), levels[-1][..., ::2]
            chance = rn.where(whole > 0, rn.minimum(first_half / whole, 1), 0)
            first = self._binomial(counts.shape, counts, chance)
            counts = rn.stack([first, counts - first], axis=-1).reshape(*shape, 2 * whole.shape[-1])
        return counts[..., :outcomes].copy()

    def multivariate_normal(
        self,
        mean: Operand,
        cov: Operand,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
    ) -> Array:
        """The method "svd" uses eigenvectors, which are a covariance's singular vectors."""
        centre, covariance = asarray(parameter(mean)), asarray(parameter(cov))
        if centre.ndim != 1 or covariance.shape != centre.shape * 2:
            raise _core.InputError(
                f"a mean of shape {centre.shape} does not go with a cov of {covariance.shape}"
            )
        if method not in ("svd", "eigh", "cholesky"):
            raise _core.InputError(f"the method is 'svd', 'eigh' or 'cholesky', not {method!r}")
        if check_valid not in ("warn", "raise", "ignore"):
            raise _core.InputError(
                f"check_valid is 'warn', 'raise' or 'ignore', not {check_valid!r}"
            )
        if method == "cholesky":
            factor = rn.linalg.cholesky(covariance)
        else:
            variances, directions = rn.linalg.eigh(covariance)
            factor = directions * apply("sqrt", abs(variances))
            error = abs(factor @ factor.T - covariance)
            if check_valid != "ignore" and holds_anywhere(error > tol * (1 + abs(covariance))):
                problem = "the covariance is not symmetric and positive semidefinite"
                if check_valid == "raise":
                    raise _core.InputError(problem)
                warn(problem, RuntimeWarning)
        return centre + rn.matmul(self._normal(shape_for(size) + centre.shape), factor.T)
