"""Every registered op, against NumPy and SciPy. tests/ops and tests/solvers try the edges."""

import unittest
import warnings

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, ndimage, signal, sparse, stats

import runnel

RANDOM = np.random.default_rng(2)
A = RANDOM.standard_normal((6, 8)).astype(np.float32)
V = A[0]
KEYS = RANDOM.integers(0, 4, 8)
SPD = sparse.diags([-1.0, 3.0, -1.0], [-1, 0, 1], (8, 8))
OPTION = np.float32([[100, 95, 1, 0.05, 0.2]])


def call_and_put():
    d = (np.log(100 / 95) + 0.05) / 0.2 + np.array([0.1, -0.1])
    call = stats.norm.cdf(d) @ [100, -95 * np.exp(-0.05)]
    return [[call, call - 100 + 95 * np.exp(-0.05)]]


def exact_cases():
    """The op, its inputs, its options, and what it must give."""
    for name in ("sum", "mean", "min", "max", "argmin", "argmax", "cumsum", "sort", "argsort"):
        yield name, [A], {"axis": 0}, getattr(np, name)(A, axis=0)
    for name in ("fft", "fft2", "fftn", "rfft", "rfft2", "rfftn"):
        spectrum = getattr(np.fft, name)(A)
        yield name, [A], {}, spectrum
        yield "i" + name, [spectrum.astype(np.complex64)], {}, A
    yield "matmul", [A, A], {"transpose_b": True, "alpha": 2}, 2 * A @ A.T
    square = SPD.toarray()
    yield "cholesky", [square], {"upper": True}, linalg.cholesky(square)
    yield "lu", [A], {}, linalg.lu_factor(A)
    yield "solve", [square, V], {}, np.linalg.solve(square, V)
    yield "solve", [square, V], {"triangle": "lower"}, np.linalg.solve(np.tril(square), V)
    yield "inv", [square], {}, np.linalg.inv(square)
    yield "qr", [A.T], {"mode": "complete"}, tuple(np.linalg.qr(A.T, "complete"))
    yield "transpose", [A], {}, A.T
    yield "spmv", [SPD, V], {}, SPD @ V
    yield "spmv", [A * (A > 0), V], {}, A * (A > 0) @ V
    yield "norm", [A], {"axis": None}, np.linalg.norm(A)
    yield "dot", [V, V], {}, V @ V
    yield "histogram", [A], {"bins": 4, "range": (-1, 3)}, np.histogram(A, 4, (-1, 3))
    yield (
        "searchsorted",
        [np.sort(V), A],
        {"side": "right"},
        np.searchsorted(np.sort(V), A, "right"),
    )
    yield "take", [A, KEYS], {"axis": 1}, A[:, KEYS]
    yield "compress", [V > 0, V], {}, V[V > 0]
    yield "unique", [KEYS], {}, np.unique(KEYS, return_counts=True)
    present = np.unique(KEYS)
    yield "reduce_by_key", [KEYS, V], {}, (present, np.bincount(KEYS, V)[present])
    yield "convolve", [A, A[:3, :3]], {"mode": "same"}, signal.convolve(A, A[:3, :3], "same")
    yield "gaussian", [A], {"sigma": 1.5}, ndimage.gaussian_filter(A, 1.5)
    yield "sobel", [A], {}, ndimage.sobel(A)
    yield "median", [A], {"size": 3}, ndimage.median_filter(A, 3)
    yield "label", [A > 0], {}, ndimage.label(A > 0)
    yield "distance_transform", [A > 0], {}, ndimage.distance_transform_edt(A > 0)
    yield "denoise_tv", [[[0.0, 1.0]]], {"weight": 0.25}, [[0.25, 0.75]]
    yield "poisson", [np.zeros(2)], {"x": "value=0,value=4"}, ([1, 3], 0, 1)
    yield "radon", [A, [0.0]], {}, A.sum(axis=0)[:, None]
    yield "black_scholes", [OPTION], {"no_greeks": True}, call_and_put()
    yield (
        "mri",
        [[[0.0, 0.0]], [2.0]],
        {"shape": (2, 2), "method": "direct"},
        (np.full((2, 2), 2),) * 2,
    )
    scores = {"match": 2, "mismatch": -9}
    yield "eigh", [A @ A.T], {"values_only": True}, np.linalg.eigvalsh(A @ A.T)
    yield "svd", [A], {"values_only": True}, np.linalg.svd(A, compute_uv=False)
    yield "eig", [[[0.0, -2.0], [2.0, 0.0]]], {"values_only": True}, [2j, -2j]
    yield "align", ["ACGT", ["ACGT", "TTCGA", "A"]], scores, [[8, 4, 2]]
    # From Random123's known answers.
    ones = [[0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]]
    yield "philox", [np.full((1, 4), 2**32 - 1, np.uint32)], {"key": 2**64 - 1}, ones


class Ops(unittest.TestCase):
    def test_none_is_left_out_here(self):
        tested = {name.removeprefix("test_") for name in dir(self)}
        self.assertLessEqual(set(runnel.ops), tested | {case[0] for case in exact_cases()})

    def test_exact_cases(self):
        for name, inputs, options, expected in exact_cases():
            with self.subTest(name):
                results = getattr(runnel, name)(*inputs, **options)
                if not isinstance(expected, tuple):
                    results, expected = (results,), (expected,)
                for result, wanted in zip(results, expected, strict=True):
                    self.assertEqual(result.shape, np.shape(wanted))
                    assert_allclose(result.numpy(), wanted, rtol=0, atol=2e-5)

    def test_cg(self):
        x = runnel.cg(SPD, V.astype(float), tol=1e-12).x
        assert_allclose(x.numpy(), np.linalg.solve(SPD.toarray(), V), atol=1e-10)

    def test_uniform(self):
        self.assertGreater(
            stats.kstest(runnel.uniform(shape=9999, seed=0).numpy(), "uniform").pvalue, 0.01
        )

    def test_normal(self):
        self.assertGreater(
            stats.kstest(runnel.normal(shape=9999, seed=0).numpy(), "norm").pvalue, 0.01
        )

    def test_iradon(self):
        y, x = np.mgrid[:48, :48]
        blob = np.exp(-((x - 20) ** 2 + (y - 27) ** 2) / 40, dtype=np.float32)
        assert_allclose(
            runnel.iradon(runnel.radon(blob, detectors=70), size=48).numpy(), blob, atol=0.03
        )

    def test_monte_carlo(self):
        prices = runnel.monte_carlo(OPTION, paths=20000, dates=1, seed=3).numpy()
        self.assertLess(abs(prices[0, 0] - call_and_put()[0][0]), 4 * prices[0, 1])

    def test_kmeans(self):
        labels, centers, inertia, _ = runnel.kmeans([[0.0], [2.0], [10.0], [12.0]], k=2)
        assert_array_equal(centers.numpy()[labels.numpy(), 0], [1, 1, 11, 11])
        self.assertEqual(float(inertia), 4)

    def test_help_notes_and_misuse(self):
        self.assertIn("lambda_=", runnel.mri.__doc__)
        self.assertRaisesRegex(runnel.InputError, "'axis'", runnel.sum, A, axes=0)
        self.assertRaisesRegex(runnel.InputError, "takes 1 input", runnel.sum, A, 0)
        self.assertRaisesRegex(runnel.InputError, "fragment", runnel.sort, V, backend="fragment")
        self.assertWarnsRegex(runnel.Note, "single precision", runnel.iradon, np.eye(4))


class SolverDTypes(unittest.TestCase):
    """A solver gives the same for the same numbers, whichever dtype they arrive in."""

    def assert_alike(self, solve, values, codes, reference=np.float64):
        def results(dtype):
            made = solve(np.asarray(values).astype(dtype))
            return [one.numpy() for one in (made if isinstance(made, tuple) else (made,))]

        with warnings.catch_warnings(action="ignore", category=runnel.Note):
            expected = results(reference)
            for code in codes:
                with self.subTest(np.dtype(code).name):
                    for result, wanted in zip(results(code), expected, strict=True):
                        self.assertEqual(result.dtype, wanted.dtype)
                        assert_array_equal(result, wanted)

    def test_spmv(self):
        dense = RANDOM.integers(0, 3, (40, 90)) * (RANDOM.random((40, 90)) < 0.9)
        x = RANDOM.integers(0, 100, 90)
        for of_matrix, of_x in ("??", "Bl", "lL", "hf", "lD", "DF", "Fd"):
            with self.subTest(of_matrix + of_x):
                a, b = (
                    (values * (1 - 2j) if code in "FD" else values).astype(code)
                    for values, code in ((dense, of_matrix), (x, of_x))
                )
                matrix = sparse.csr_matrix(a)
                dtype = np.result_type(a, b) if of_x in "fdFD" else np.float64
                y = runnel.spmv(matrix, b).numpy()
                self.assertEqual(y.dtype, dtype)
                assert_array_equal(y, a.astype(dtype) @ b)
        assert_array_equal(runnel.spmv([[2**40, 1]], [3, -(2**33)]), [3 * 2**40 - 2**33])
        assert_array_equal(runnel.spmv([[0.1j]], [1 / 3]), [0.1j * (1 / 3)])

    def test_cg(self):
        self.assert_alike(lambda b: runnel.cg(SPD, b), KEYS > 1, "?hlL")
        self.assert_alike(lambda a: runnel.cg(a, KEYS), SPD.toarray(), "bl")
        self.assertEqual(runnel.cg(SPD, KEYS).iterations.dtype, np.int32)
        self.assertRaisesRegex(TypeError, "complex128", runnel.cg, SPD, KEYS * 1j)

    def test_sparse_indices_that_do_not_fit(self):
        # Cut to 32 bits, this column would be 0.
        parts = [0, 1], [2**32], [1.0], [5.0]
        values = [runnel.asarray(part)._value for part in parts]
        with self.assertRaisesRegex(runnel.InputError, "columns.*4294967296"):
            runnel.spmv._op.run(values, {}, "auto")

    def test_kmeans(self):
        points = RANDOM.integers(0, 2, (30, 5))
        self.assert_alike(lambda x: runnel.kmeans(x, k=3, restarts=1), points, "?BlL")
        self.assert_alike(lambda start: runnel.kmeans(points, start), np.eye(2, 5), "?l")
        self.assertRaises(TypeError, runnel.kmeans, points * 1j, k=2)
        self.assertRaises(runnel.InputError, runnel.kmeans, points, np.eye(2, 5) * 1j)

    def test_pricing(self):
        terms = [[100, 95, 2, 0, 1]]
        self.assert_alike(lambda t: runnel.black_scholes(t, no_greeks=True), terms, "Bl")
        self.assert_alike(lambda t: runnel.monte_carlo(t, paths=100), terms, "hl")
        self.assertRaises(TypeError, runnel.black_scholes, np.array(terms, complex))

    def test_tomography(self):
        image, degrees = RANDOM.integers(0, 2, (8, 8)), np.arange(0, 120, 15)
        self.assert_alike(lambda a: runnel.radon(a, detectors=14), image, "?Bl")
        self.assert_alike(lambda angles: runnel.iradon(image, angles), degrees, "blL")
        self.assertRaises(TypeError, runnel.radon, image * 1j)
        self.assertRaises(TypeError, runnel.iradon, image, degrees * 1j)

    def test_mri(self):
        k, data = RANDOM.integers(-4, 4, (20, 2)), RANDOM.integers(0, 2, (20, 2))
        z = data @ [1, 1j]

        def image(*inputs):
            return runnel.mri(*inputs, shape=(8, 8), method="direct")

        self.assert_alike(lambda rows: image(rows, z), k, "bl")
        self.assert_alike(lambda plane: image(plane, z), k @ [1, 1j], "D", np.complex64)
        self.assert_alike(lambda samples: image(k, samples), z, "D", np.complex64)
        self.assert_alike(lambda parts: image(k, parts), data, "?l")
        self.assert_alike(lambda weights: image(k, z, weights), data[:, 0], "?l")
        self.assertWarnsRegex(runnel.Note, "single precision", image, k, z)
        self.assertRaisesRegex(runnel.RunError, "single precision", image, k, z * 1e-60)
        self.assertRaisesRegex(runnel.InputError, "weights", image, k, z, z)

    def test_philox(self):
        counters = [[0, 1, 100, 127]]
        self.assert_alike(runnel.philox, counters, "bHlL", np.uint32)
        self.assert_alike(runnel.philox, [[0, 1, 2, 2**32 - 1]], "L", np.uint32)
        self.assertRaises(runnel.Error, runnel.philox, [[0, 0, 0, 2**32]])


if __name__ == "__main__":
    unittest.main()
