"""An array prints, converts and dispatches as a NumPy array does, in other libraries too."""

import copy
import io
import os
import pickle

import numpy as np
from reference import DTYPES, NumPyTest, main, on_device, rn

import runnel

os.environ["SCIPY_ARRAY_API"] = "1"


class Manners(NumPyTest):
    def test_text_is_numpys(self):
        for host in (
            self.values(3),
            self.values((40, 7, 9), np.int8),
            np.float32(0.1),
            np.zeros(0),
        ):
            self.assertEqual(str(runnel.asarray(host)), str(host))
        self.assertEqual(repr(rn.arange(3.0)), "Array([0., 1., 2.], dtype=float64)")
        total = rn.arange(4).sum()
        self.assertEqual(f"{total:03d} {total / 4:.2f} {total}", "006 1.50 6")

    def test_a_scalar_serves_as_a_python_number(self):
        n = rn.arange(4).max()
        self.assertEqual(
            (list(range(n)), "abcd"[n], {3: "x"}[n], round(n / 2)), ([0, 1, 2], "d", "x", 2)
        )
        self.assertRaisesRegex(ValueError, "ambiguous", bool, rn.ones(2))

    def test_idioms_of_scalars_and_comparisons(self):
        def program(np, k, single):
            repeated = np.array([0] * k[0] + k.max() * [1])
            return repeated, k == None, k != "x", single * np.finfo(float).eps  # noqa: E711

        self.check(program, np.array([2, 3]), np.ones(2, np.float32))
        self.assertEqual(rn.ndarray((2, 3), dtype=np.int8).shape, (2, 3))
        self.assertEqual((rn.ones(2, np.float32) * rn.random.rand()).dtype, np.float32)
        self.assertIs(type(rn.random.randint(3)), int)

    def test_copies_and_pickles_keep_every_dtype(self):
        for dtype in DTYPES:
            host = self.values((3, 5), dtype)
            view = on_device(host)[::-1, 1:]
            for made in (pickle.loads(pickle.dumps(view)), copy.deepcopy(view)):
                self.assert_matches(made, host[::-1, 1:])

    def test_promotion_is_numpys(self):
        for first in DTYPES:
            for second in (*DTYPES, True, 1, 1.0, 1j):
                expected = np.result_type(first, second)
                other = rn.empty(0, second) if isinstance(second, np.dtype) else second
                self.assertEqual((rn.empty(0, first) * other).dtype, expected, (first, second))
                self.assertEqual(rn.result_type(first, second), expected, (first, second))

    def test_numpys_functions_dispatch(self):
        host = self.values((3, 3))
        for call in (
            np.sin,
            np.add.reduce,
            np.median,
            np.linalg.inv,
            np.fft.fft,
            lambda a: np.concatenate([a, host]),
            lambda a: host * a,
            lambda a: np.float32(2) * a,
            lambda a: host @ a,
        ):
            self.assert_matches(call(on_device(host)), call(host), ulps=64)

    def test_a_host_array_can_be_the_target(self):
        host = np.ones(3)
        alias = host
        host += rn.arange(3)
        np.add.at(host, rn.array([0, 0]), 1)
        self.assertEqual(alias.tolist(), [3, 2, 3])

    def test_what_is_missing_raises(self):
        self.assertRaisesRegex(TypeError, "no numpy.i0", np.i0, rn.ones(3))
        self.assertRaisesRegex(TypeError, "float16", rn.zeros, 3, np.float16)
        self.assertFalse(hasattr(rn, "i0"))


class Libraries(NumPyTest):
    def test_matplotlib_draws_the_same_picture(self):
        os.environ["MPLCONFIGDIR"] = str(self.folder)
        from matplotlib.figure import Figure

        def picture(np):
            x = np.arange(20) / 8
            grid = x[:, None] * x
            figure = Figure(figsize=(6, 4))
            axes = figure.subplots(2, 3).flat
            axes[0].plot(x * x)
            axes[0].plot(x, grid[:, :3], label=f"{x.max():.1f}")
            axes[1].imshow(grid, vmax=grid.max())
            axes[2].scatter(x, x * x, c=x)
            axes[3].hist(x * x)
            axes[4].contourf(*np.meshgrid(x, x), grid)
            axes[5].fill_between(x, x, x * x)
            figure.savefig(saved := io.BytesIO(), format="raw")
            return saved.getvalue()

        self.assertTrue(picture(rn) == picture(np))

    def test_scikit_learn(self):
        import sklearn
        from sklearn.decomposition import PCA
        from sklearn.linear_model import Ridge

        def program(_, x, y):
            pca, ridge = PCA(3, svd_solver="full").fit(x), Ridge(solver="svd").fit(x, y)
            by_covariance = PCA(2, svd_solver="covariance_eigh").fit_transform(x)
            return pca.transform(x), pca.explained_variance_, by_covariance, ridge.predict(x)

        with sklearn.config_context(array_api_dispatch=True):
            self.check(program, self.values((50, 6)) * np.arange(1, 7), self.values(50), ulps=1000)

    def test_scipy_builds_a_sparse_matrix_from_diagonals(self):
        from scipy.sparse import diags

        def matrices(np):
            bands = [np.ones(2, np.int32), np.arange(3.0)]
            return diags(bands, [-1, 0]).toarray(), diags(np.arange(3.0)).toarray()

        np.testing.assert_array_equal(matrices(rn), matrices(np))

    def test_scipy(self):
        from scipy import fft, stats

        def program(_, a):
            return (
                stats.zscore(a),
                stats.skew(a),
                stats.kurtosis(a, axis=1),
                stats.sem(a),
                stats.gmean(abs(a)),
                stats.ttest_ind(a[0], a[1]).pvalue,
                stats.pearsonr(a[0], a[1])[0],
                fft.fft(a),
                fft.irfft(fft.rfft(a)),
                fft.fftshift(fft.fftn(a)),
            )

        self.check(program, self.values((5, 12)), ulps=1000)


if __name__ == "__main__":
    main()
