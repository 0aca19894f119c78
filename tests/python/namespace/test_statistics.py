"""Statistics, histograms and calculus on samples give NumPy's results."""

import warnings

import numpy as np
from reference import NumPyTest, main

METHODS = (
    "lower",
    "higher",
    "nearest",
    "midpoint",
    "hazen",
    "weibull",
    "inverted_cdf",
    "interpolated_inverted_cdf",
    "median_unbiased",
    "normal_unbiased",
)

# `a` is 4x6x5, `g` is `a` with NaNs, `v` has 200 elements, and `x` has 6 that rise.
CALLS = [
    "median(a)",
    "median(a, (0, 2), keepdims=True)",
    "median(g, 1)",
    "nanmedian(g, 1)",
    "median((a * 9).astype(int), -1)",
    "percentile(a, [[0, 12.5], [60, 100]], 1)",
    "quantile(a.astype(np.float32), 0.3)",
    "nanpercentile(g, [10, 75], 0)",
    *(f"quantile(v, [0, 0.013, 0.5, 0.777, 1], method='{method}')" for method in METHODS),
    "average(a, 1, x, True)",
    "average(a, weights=a * a)",
    "cov(a[0])",
    "cov(v, v * v, bias=True)",
    "cov(a[0], rowvar=False, fweights=[1, 2, 3, 1, 1, 2], aweights=x)",
    "cov(a[0] + 1j * a[1])",
    "corrcoef(a[0], a[1])",
    "nansum(g, 0)",
    "nanmean(g, 1)",
    "nanstd(g, 1, ddof=1)",
    "nanmax(g, 1)",
    "nanargmin(g)",
    "nancumsum(g, 1)",
    "histogram(v)",
    "histogram(v, 7, (-1, 1), density=True)",
    "histogram(v, x, weights=v)",
    "histogram(v.astype(np.float32), 33)",
    "histogram((v * 5).astype(int), 'auto')",
    *(f"histogram_bin_edges(v, '{rule}')" for rule in ("fd", "sqrt", "sturges", "rice", "scott")),
    "histogram2d(v, v[::-1], [3, 4])",
    "histogram2d(v, v * v, x, density=True)",
    "histogramdd(a.reshape(-1, 3), 2)",
    "diff(a, 2, 1)",
    "diff(a > 0)",
    "diff(a, axis=0, prepend=0, append=a[:2])",
    "ediff1d(x, 9)",
    "gradient(a)",
    "gradient(a, 0.1, x, axis=(0, 1), edge_order=2)",
    "gradient(x * x, x)",
    "trapezoid(a, x, axis=1)",
    "trapezoid(v, dx=0.1)",
    "interp(v, x, a[0, :, 0], right=7)",
    "interp(x, x, x * 1j)",
    "interp(v, x, x * x, period=1.5)",
    "interp(0.5, [1], [2])",
    "interp(g, [0, 1, 2], [np.inf, np.inf, 1])",
    "unwrap(v * 5)",
    "polyval(x, v)",
    "polyder(x, 2)",
    "polyint(x)",
    "trim_zeros([0, 0, 1, 0, 2, 0])",
    "sort(np.roots([0, 2, -3, -11, 6]))",
    "sort(np.roots([1, 0, 4]).imag)",
    "polyfit(v, np.exp(v), 3)",
]


class Statistics(NumPyTest):
    def test_each_call(self):
        a, v, x = (
            self.values((4, 6, 5)),
            self.values(200),
            self.random.uniform(0.1, 0.6, 6).cumsum(),
        )
        gaps = np.where(self.random.random(a.shape) < 0.2, np.nan, a)
        gaps[0, :, 0] = np.nan
        warnings.simplefilter("ignore", RuntimeWarning)
        for call in CALLS:
            with self.subTest(call):
                self.check(eval(f"lambda np, a, g, v, x: np.{call}"), a, gaps, v, x, ulps=64)


if __name__ == "__main__":
    main()
