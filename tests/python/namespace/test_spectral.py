"""eigh, svd and eig: their values against NumPy's, and their vectors by what they must satisfy."""

import numpy as np
import runnel.numpy as rn
from reference import COMPLEXES, REALS, NumPyTest, main

import runnel

INEXACT = [*REALS, *COMPLEXES]


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def in_doubles(*arrays):
    return [np.asarray(array).astype(np.result_type(array.dtype, float)) for array in arrays]


def singular_values(a):
    """Through a Hermitian matrix, since LAPACK's SVD lets close values be off by 100 roundings."""
    rows, columns = a.shape[-2:]
    joined = np.zeros((*a.shape[:-2], rows + columns, rows + columns), a.dtype)
    joined[..., columns:, :columns] = a
    return np.linalg.eigvalsh(joined)[..., ::-1][..., : min(rows, columns)]


class SpectralTest(NumPyTest):
    def unitary(self, size, dtype):
        return np.linalg.qr(self.values((size, size), np.result_type(dtype, float)))[0]

    def spectra(self, size):
        """Values that are graded, repeated, nearly repeated and mostly 0."""
        index = np.arange(size)
        return [
            np.logspace(0, -18, size),
            np.ones(size),
            (index % 2) * 2.0 - 1,
            1 + 1e-15 * index,
            index // 4 + 1e-9 * index,
            (index < 2) * 1.0,
        ]

    def hard_matrices(self, size, dtype, hermitian):
        """A stack, whose matrices converge at different times and have very different scales."""
        left = self.unitary(size, dtype)
        right = left if hermitian else self.unitary(size, dtype)
        noise = self.values((size, size), dtype)
        grades = np.logspace(0, -12, size)
        huge = 1e200 if np.finfo(dtype).bits == 64 else 1e30
        chain = np.eye(size, k=1) + np.eye(size, k=-1)
        stack = [(left * values) @ adjoint(right) for values in self.spectra(size)]
        stack += [noise, noise * huge, noise / huge, grades[:, None] * noise, noise * grades[::-1]]
        stack += [0 * noise, np.ones((size, size)), np.diag(np.arange(size) - 2.0), chain]
        stack += [chain + np.diag(abs(np.arange(size) - size // 2))]
        matrices = np.array(stack).astype(dtype)
        return matrices + adjoint(matrices) if hermitian else matrices

    def assert_small(self, error, a, dtype, what):
        """Each matrix's error is within a few roundings for each row, beside its norm."""
        size = max(a.shape[-2:])
        scale = np.linalg.norm(a, 2, (-2, -1)) if a.size else 0
        worst = abs(error).reshape(*a.shape[:-2], -1).max(-1, initial=0)
        limit = (8 + size) * np.finfo(dtype).eps * scale
        self.assertTrue(np.all(worst <= limit), (what, a.shape, dtype, worst, limit))

    def assert_orthonormal(self, columns, dtype):
        identity = np.broadcast_to(np.eye(columns.shape[-1]), (adjoint(columns) @ columns).shape)
        self.assert_small(adjoint(columns) @ columns - identity, identity, dtype, "orthogonality")

    def assert_oriented(self, vectors):
        largest = abs(vectors) >= 0.999 * abs(vectors).max(-2, keepdims=True)
        self.assertTrue((largest & (vectors.real > 0) & (vectors.imag == 0)).any(-2).all())


class Eigh(SpectralTest):
    def check_eigh(self, given):
        result = rn.linalg.eigh(rn.asarray(given))
        self.assertEqual(result.eigenvalues.dtype, given.real.dtype)
        self.assertEqual(result.eigenvectors.dtype, given.dtype)
        a, values, vectors = in_doubles(given, *result)
        self.assert_small(values - np.linalg.eigvalsh(a), a, given.dtype, "values")
        self.assert_small(a @ vectors - vectors * values[..., None, :], a, given.dtype, "residual")
        self.assert_orthonormal(vectors, given.dtype)
        self.assert_oriented(vectors)
        self.assertTrue((np.diff(values) >= 0).all())
        self.assert_matches(rn.linalg.eigvalsh(given), result.eigenvalues.numpy())

    def test_hard_spectra_in_shared_memory_and_by_reduction(self):
        for dtype in INEXACT:
            for size in (1, 2, 3, 9, 22, 37):
                self.check_eigh(self.hard_matrices(size, dtype, True))

    def test_sizes_at_the_limits_of_a_method_and_a_panel(self):
        for size in (32, 33, 64, 65, 131):
            a = self.values((size, size))
            self.check_eigh(a + a.T)

    def test_a_stack_that_is_decomposed_in_parts(self):
        a = self.values((3, 3000, 2, 2))
        self.check_eigh(a + adjoint(a))

    def test_one_triangle_is_read(self):
        a = self.values((2, 5, 5), np.complex128)
        for triangle, unread in (("L", np.triu), ("u", np.tril)):
            spoiled = np.where(unread(np.ones((5, 5))) > np.eye(5), np.nan, a)
            self.check(lambda xp, a, uplo=triangle: xp.linalg.eigvalsh(a, uplo), spoiled, ulps=16)
        self.assertRaises(ValueError, rn.linalg.eigh, a, "X")

    def test_a_matrix_that_is_not_finite_gives_nans_and_spares_the_others(self):
        for size in (3, 40):
            a = np.stack([np.eye(size)] * 3)
            a[0, 2, 1], a[2, 0, 0] = np.nan, np.inf
            values, vectors = map(np.asarray, rn.linalg.eigh(a))
            self.assertTrue(np.isnan(values[::2]).all() and np.isnan(vectors[::2]).all())
            np.testing.assert_array_equal(vectors[1], np.eye(size))

    def test_other_sizes_compile_nothing(self):
        rn.linalg.eigh(self.values((4, 4)))
        a = rn.asarray(self.values((7, 13, 13)))
        self.assertEqual(self.counted("kernels", lambda: rn.linalg.eigh(a)), 0)


class Svd(SpectralTest):
    def check_svd(self, given, full_matrices=False, **options):
        result = rn.linalg.svd(rn.asarray(given), full_matrices, **options)
        for got, wanted in zip(result, np.linalg.svd(given, full_matrices), strict=True):
            self.assertEqual((got.shape, got.dtype), (wanted.shape, wanted.dtype))
        a, u, s, vh = in_doubles(given, *result)
        count = s.shape[-1]
        self.assert_small(s - singular_values(a), a, given.dtype, "values")
        product = (u[..., :count] * s[..., None, :]) @ vh[..., :count, :]
        self.assert_small(product - a, a, given.dtype, "residual")
        self.assert_orthonormal(u, given.dtype)
        self.assert_orthonormal(adjoint(vh), given.dtype)
        self.assertTrue((np.diff(s) <= 0).all() and (s >= 0).all())
        if not options:
            self.assert_oriented(u if a.shape[-2] < a.shape[-1] else adjoint(vh))
        self.assert_matches(rn.linalg.svd(given, compute_uv=False, **options), result.S.numpy())

    def test_hard_spectra_in_shared_memory_and_by_reduction(self):
        for dtype in INEXACT:
            for size in (3, 22, 37):
                self.check_svd(self.hard_matrices(size, dtype, False))

    def test_tall_and_wide_matrices_of_any_rank(self):
        for rows, columns in ((1, 1), (4, 1), (2, 4), (40, 34), (34, 40)):
            a = self.values((3, rows, columns))
            a[1] = 0
            a[2] = a[2, :1]
            for full_matrices in (False, True):
                self.check_svd(a, full_matrices)
        self.check_svd(self.values((2, 4), np.complex128), True)

    def test_hermitian(self):
        self.check_svd(self.hard_matrices(4, np.complex128, True), hermitian=True)

    def test_nan_raises_and_infinity_gives_nans(self):
        a = np.eye(3)
        a[0, 1] = np.nan
        for function in (rn.linalg.svd, rn.linalg.svdvals):
            self.assertRaisesRegex(np.linalg.LinAlgError, "did not converge", function, a)
        a[0, 1] = np.inf
        self.assertTrue(all(np.isnan(part.numpy()).all() for part in rn.linalg.svd(a)))


class Eig(SpectralTest):
    def check_eig(self, given):
        """Returns the eigenvalues, which may be far from NumPy's if they are ill conditioned."""
        result = rn.linalg.eig(rn.asarray(given))
        for part in result:
            self.assertEqual(part.dtype, np.result_type(given.dtype, np.complex64))
        a, values, vectors = in_doubles(given, *result)
        # Balancing can enlarge a graded matrix's residual, in NumPy too.
        ours, numpys = (
            abs(a @ v - v * w[..., None, :]).max((-2, -1))
            for w, v in ((values, vectors), np.linalg.eig(a))
        )
        self.assert_small(np.maximum(ours - 10 * numpys, 0), a, given.dtype, "residual")
        np.testing.assert_allclose(
            np.linalg.norm(vectors, axis=-2), 1, 8 * np.finfo(given.dtype).eps
        )
        self.assert_oriented(vectors)
        self.assert_matches(rn.linalg.eigvals(given), result.eigenvalues.numpy())
        if given.dtype.kind == "f":
            np.testing.assert_array_equal(np.sort(values), np.sort(values.conj()))
            self.assertFalse(np.signbit(values.imag[values.imag == 0]).any())
            self.assertFalse((vectors.imag * (values.imag == 0)[..., None, :]).any())
        return values

    def assert_same_sets(self, values, expected, tolerance):
        distances = abs(values[..., :, None] - expected[..., None, :])
        self.assertLessEqual(max(distances.min(-1).max(), distances.min(-2).max()), tolerance)

    def test_random_matrices(self):
        for dtype in INEXACT:
            for shape in ((1, 1), (40, 2, 2), (2, 9, 3, 3), (3, 8, 8), (45, 45)):
                a = self.values(shape, dtype)
                tolerance = 1000 * np.finfo(dtype).eps
                self.assert_same_sets(self.check_eig(a), np.linalg.eigvals(a), tolerance)

    def test_hard_spectra(self):
        for dtype in (np.float64, np.complex128):
            for hermitian in (False, True):
                self.check_eig(self.hard_matrices(9, dtype, hermitian))

    def test_cyclic_shifts_which_stall_the_usual_shifts(self):
        for size in (3, 4, 7, 16):
            values = self.check_eig(np.roll(np.eye(size), 1, 0))
            self.assert_same_sets(values, np.exp(2j * np.pi * np.arange(size) / size), 1e-14)

    def test_a_permuted_triangle_has_exact_eigenvalues(self):
        order = self.random.permutation(30)
        a = np.tril(self.values((30, 30)), -1) + np.diag(np.arange(30) // 15 + 0.1)
        values = self.check_eig(a[order][:, order])
        np.testing.assert_array_equal(np.sort(values), np.diag(a))

    def test_balancing_recovers_a_badly_scaled_matrix(self):
        a = self.values((6, 6))
        scales = 10.0 ** (30 * np.arange(6))
        values = self.check_eig(a * scales / scales[:, None])
        self.assert_same_sets(values, np.linalg.eigvals(a), 1e-13)

    def test_a_matrix_that_is_not_finite_raises(self):
        for value in (np.nan, -np.inf):
            with self.assertRaisesRegex(np.linalg.LinAlgError, "infs or NaNs"):
                rn.linalg.eigvals([[1, value], [0, 1]])


class Arguments(SpectralTest):
    def test_integers_and_bools_become_doubles(self):
        for dtype in (bool, np.int8, np.uint64):
            a = (self.random.integers(0, 5, (3, 3))).astype(dtype)
            self.check(lambda xp, a: (xp.linalg.eigvalsh(a), xp.linalg.svdvals(a)), a, ulps=8)

    def test_empty_matrices_and_stacks(self):
        for shape in ((0, 0), (0, 3, 3), (2, 0, 0)):
            self.check(lambda xp, a: xp.linalg.eigh(a), np.zeros(shape, np.complex64))
            self.check(lambda xp, a: xp.linalg.eig(a), np.zeros(shape, np.complex64))
        for shape in ((0, 3), (2, 3, 0), (0, 2, 3)):
            self.check(lambda xp, a: (xp.linalg.svd(a), xp.linalg.svd(a, False)), np.zeros(shape))

    def test_bad_shapes(self):
        for function in (rn.linalg.eigh, rn.linalg.eigvalsh, rn.linalg.eig, rn.linalg.eigvals):
            self.assertRaises(np.linalg.LinAlgError, function, np.ones((2, 3)))
        self.assertRaises(np.linalg.LinAlgError, rn.linalg.svd, np.ones(3))

    def test_the_argument_is_left_as_it_was(self):
        given = self.values((40, 40))
        a = rn.asarray(given)
        for function in (rn.linalg.eigh, rn.linalg.svd, rn.linalg.eig):
            function(a)
        self.assert_matches(a, given)

    def test_the_ops(self):
        a = self.values((4, 4))
        self.assert_matches(runnel.eigh(a, upper=True).values, np.linalg.eigvalsh(a, "U"), 16)
        self.assert_matches(runnel.svd(a, values_only=True), np.linalg.svdvals(a), 16)
        s, u, vh = map(np.asarray, runnel.svd(a[:3], reduced=True))
        np.testing.assert_allclose(u * s @ vh, a[:3], atol=1e-14)
        values, vectors = map(np.asarray, runnel.eig(a))
        np.testing.assert_allclose(a @ vectors, vectors * values, atol=1e-14)


if __name__ == "__main__":
    main()
