"""The distributions of one variable, which `Generator` and `RandomState` share."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike

from runnel import _core
from runnel._array import Array, Operand, apply
from runnel.numpy.random._draws import (
    COUNTABLE,
    NOT_NEGATIVE,
    POSITIVE,
    POSITIVE_PROBABILITY,
    PROBABILITY,
    Draws,
    Parameter,
    Shape,
    Size,
    fill,
    holds_anywhere,
    parameter,
    real_dtype_name,
    shape_for,
    whole_parameter,
)

# The largest float64 that int64 holds.
_MAX_COUNT = 2.0**63 - 1024


class Distributions(Draws):
    def _exponential(self, shape: Shape, dtype: str = "float64") -> Array:
        if dtype == "float32":
            # A small float32 draw has 56 random bits, and this is half of its least step.
            return -apply("log", self._uniform(shape, dtype) + 2.0**-57)
        return -apply("log", self._open_uniform(shape))

    def _chisquare(self, shape: Shape, df: Parameter) -> Array:
        return 2 * self._gamma(shape, df / 2)

    def _noncentral_chisquare(self, shape: Shape, df: Parameter, nonc: Parameter) -> Array:
        return self._chisquare(shape, df + 2 * self._poisson(shape, nonc / 2))

    def random(
        self, size: Size = None, dtype: DTypeLike = np.float64, out: Array | None = None
    ) -> Array:
        return fill(lambda shape: self._uniform(shape, dtype), size, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike = np.float64, out: Array | None = None
    ) -> Array:
        return fill(lambda shape: self._normal(shape, dtype), size, out)

    def standard_exponential(
        self,
        size: Size = None,
        dtype: DTypeLike = np.float64,
        method: str = "zig",
        out: Array | None = None,
    ) -> Array:
        """Every `method` inverts the distribution function."""
        name = real_dtype_name(dtype)
        return fill(lambda shape: self._exponential(shape, name), size, out)

    def standard_gamma(
        self,
        shape: Operand,
        size: Size = None,
        dtype: DTypeLike = np.float64,
        out: Array | None = None,
    ) -> Array:
        name, alpha = real_dtype_name(dtype), parameter(shape, "shape", NOT_NEGATIVE)
        return fill(lambda dims: self._gamma(dims, alpha, name), size, out, alpha)

    def standard_cauchy(self, size: Size = None) -> Array:
        return apply("tan", math.pi * (self._open_uniform(shape_for(size)) - 0.5))

    def standard_t(self, df: Operand, size: Size = None) -> Array:
        # Past this, the distribution is normal to the last bit, and infinity would give NaN.
        max_df = 1e100
        half = apply("minimum", parameter(df, "df", POSITIVE), max_df) / 2
        shape = shape_for(size, half)
        return self._normal(shape) * apply("sqrt", half / self._gamma(shape, half))

    def uniform(self, low: Operand = 0.0, high: Operand = 1.0, size: Size = None) -> Array:
        start = parameter(low)
        width = parameter(high) - start
        if holds_anywhere(width - width != 0):
            raise _core.OverflowError("uniform: high - low must be finite")
        return start + width * self._uniform(shape_for(size, width))

    def normal(self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None) -> Array:
        centre, width = parameter(loc), parameter(scale, "scale", NOT_NEGATIVE)
        return centre + width * self._normal(shape_for(size, centre, width))

    def lognormal(self, mean: Operand = 0.0, sigma: Operand = 1.0, size: Size = None) -> Array:
        centre, width = parameter(mean), parameter(sigma, "sigma", NOT_NEGATIVE)
        return apply("exp", centre + width * self._normal(shape_for(size, centre, width)))

    def exponential(self, scale: Operand = 1.0, size: Size = None) -> Array:
        width = parameter(scale, "scale", NOT_NEGATIVE)
        return width * self._exponential(shape_for(size, width))

    def gamma(self, shape: Operand, scale: Operand = 1.0, size: Size = None) -> Array:
        alpha = parameter(shape, "shape", NOT_NEGATIVE)
        width = parameter(scale, "scale", NOT_NEGATIVE)
        return width * self._gamma(shape_for(size, alpha, width), alpha)

    def beta(self, a: Operand, b: Operand, size: Size = None) -> Array:
        first, second = parameter(a, "a", POSITIVE), parameter(b, "b", POSITIVE)
        shape = shape_for(size, first, second)
        # With small parameters both gamma variates may underflow, but their logarithms do not.
        return 1 / (
            1 + apply("exp", self._log_gamma(shape, second) - self._log_gamma(shape, first))
        )

    def chisquare(self, df: Operand, size: Size = None) -> Array:
        freedom = parameter(df, "df", POSITIVE)
        return self._chisquare(shape_for(size, freedom), freedom)

    def noncentral_chisquare(self, df: Operand, nonc: Operand, size: Size = None) -> Array:
        freedom, shift = parameter(df, "df", POSITIVE), parameter(nonc, "nonc", NOT_NEGATIVE)
        return self._noncentral_chisquare(shape_for(size, freedom, shift), freedom, shift)

    def f(self, dfnum: Operand, dfden: Operand, size: Size = None) -> Array:
        above, below = parameter(dfnum, "dfnum", POSITIVE), parameter(dfden, "dfden", POSITIVE)
        shape = shape_for(size, above, below)
        return self._chisquare(shape, above) * below / (self._chisquare(shape, below) * above)

    def noncentral_f(
        self, dfnum: Operand, dfden: Operand, nonc: Operand, size: Size = None
    ) -> Array:
        above, below = parameter(dfnum, "dfnum", POSITIVE), parameter(dfden, "dfden", POSITIVE)
        shift = parameter(nonc, "nonc", NOT_NEGATIVE)
        shape = shape_for(size, above, below, shift)
        top = self._noncentral_chisquare(shape, above, shift)
        return top * below / (self._chisquare(shape, below) * above)

    def laplace(self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None) -> Array:
        centre, width = parameter(loc), parameter(scale, "scale", NOT_NEGATIVE)
        draw = self._uniform(shape_for(size, centre, width))
        side = 2 * draw - (1 - 2.0**-52)
        return centre + width * apply("copysign", apply("log", 1 - abs(side)), side)

    def logistic(self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None) -> Array:
        centre, width = parameter(loc), parameter(scale, "scale", NOT_NEGATIVE)
        draw = self._open_uniform(shape_for(size, centre, width))
        return centre + width * apply("log", draw / (1 - draw))

    def gumbel(self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None) -> Array:
        centre, width = parameter(loc), parameter(scale, "scale", NOT_NEGATIVE)
        return centre - width * apply("log", self._exponential(shape_for(size, centre, width)))

    def weibull(self, a: Operand, size: Size = None) -> Array:
        power = parameter(a, "a", NOT_NEGATIVE)
        logarithm = apply("log", self._exponential(shape_for(size, power)))
        return apply("where", power == 0, 0.0, apply("exp", logarithm / power))

    def rayleigh(self, scale: Operand = 1.0, size: Size = None) -> Array:
        width = parameter(scale, "scale", NOT_NEGATIVE)
        return width * apply("sqrt", 2 * self._exponential(shape_for(size, width)))

    def pareto(self, a: Operand, size: Size = None) -> Array:
        """The Lomax distribution, which starts at 0."""
        power = parameter(a, "a", POSITIVE)
        return apply("expm1", self._exponential(shape_for(size, power)) / power)

    def power(self, a: Operand, size: Size = None) -> Array:
        power = parameter(a, "a", POSITIVE)
        return apply("exp", -self._exponential(shape_for(size, power)) / power)

    def triangular(self, left: Operand, mode: Operand, right: Operand, size: Size = None) -> Array:
        start, peak, end = parameter(left), parameter(mode), parameter(right)
        if holds_anywhere((start > peak) | (peak > end) | (start == end)):
            raise _core.InputError("triangular: it needs left <= mode <= right, and left < right")
        width = end - start
        along = width * self._uniform(shape_for(size, start, peak, end))
        rising = start + apply("sqrt", along * (peak - start))
        falling = end - apply("sqrt", (width - along) * (end - peak))
        return apply("where", along <= peak - start, rising, falling)

    def wald(self, mean: Operand, scale: Operand, size: Size = None) -> Array:
        """By the method of Michael, Schucany and Haas (1976)."""
        centre, width = parameter(mean, "mean", POSITIVE), parameter(scale, "scale", POSITIVE)
        shape = shape_for(size, centre, width)
        spread = apply("square", self._normal(shape)) * centre / (2 * width)
        ratio = 1 + spread + apply("sqrt", spread * (spread + 2))
        return centre * apply(
            "where", self._uniform(shape) * (1 + ratio) <= ratio, 1 / ratio, ratio
        )

    def poisson(self, lam: Operand = 1.0, size: Size = None) -> Array:
        mean = parameter(lam, "lam", COUNTABLE)
        return self._poisson(shape_for(size, mean), mean)

    def binomial(self, n: Operand, p: Operand, size: Size = None) -> Array:
        trials, chance = whole_parameter(n), parameter(p, "p", PROBABILITY)
        if holds_anywhere(trials < 0):
            raise _core.InputError("n must be at least 0")
        return self._binomial(shape_for(size, trials, chance), trials, chance)

    def negative_binomial(self, n: Operand, p: Operand, size: Size = None) -> Array:
        successes, chance = parameter(n, "n", POSITIVE), parameter(p, "p", POSITIVE_PROBABILITY)
        shape = shape_for(size, successes, chance)
        return self._poisson(shape, self._gamma(shape, successes) * ((1 - chance) / chance))

    def geometric(self, p: Operand, size: Size = None) -> Array:
        chance = parameter(p, "p", POSITIVE_PROBABILITY)
        trials = apply(
            "ceil", self._exponential(shape_for(size, chance)) / -apply("log1p", -chance)
        )
        return apply("minimum", apply("maximum", trials, 1), _MAX_COUNT).astype(np.int64)

    def bytes(self, length: int) -> bytes:
        return self._between(shape_for(length), 0, 255, "uint8").tobytes()
