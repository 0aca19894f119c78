"""Cholesky, LU, QR and what is solved with them, against NumPy and SciPy, which call LAPACK."""

import numpy as np
import runnel.numpy as rn
import scipy.linalg
from reference import COMPLEXES, DTYPES, REALS, NumPyTest, main

import runnel

INEXACT = REALS + COMPLEXES
# Sizes on each side of the widths of teams, panels and blocks. Every new team compiles kernels, so
# only float32 takes them all.
SIZES = [(np.float32, size) for size in (1, 2, 4, 33, 64, 65, 127, 128, 129, 257)]
SIZES += [(np.float64, 3), (np.float64, 131), (np.complex64, 131), (np.complex128, 3)]
SIZES += [(np.complex128, 131)]


def wide(array):
    return np.asarray(array).astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def relative(difference, *scales):
    """The Frobenius norm of a difference, over the product of those of the scales."""
    return np.linalg.norm(difference) / np.prod([np.linalg.norm(scale) for scale in scales])


def lu_error(a, lu, pivots):
    swapped = wide(a)
    for row, other in enumerate(pivots):
        swapped[[row, other]] = swapped[[other, row]]
    lower = np.tril(wide(lu), -1)[:, : len(pivots)] + np.eye(len(a), len(pivots))
    return relative(lower @ np.triu(wide(lu))[: len(pivots)] - swapped, swapped)


def solve_error(a, b, x):
    return relative(wide(a) @ wide(x) - b, wide(a), wide(x))


def cholesky_error(a, lower):
    return relative(wide(lower) @ adjoint(wide(lower)) - a, wide(a))


def qr_error(a, q, r):
    identity = np.eye(q.shape[-1])
    unitary = relative(adjoint(wide(q)) @ wide(q) - identity, identity)
    return max(relative(wide(q) @ wide(r) - a, wide(a)), unitary)


def host(results):
    return [result.numpy() for result in results]


class FactorTest(NumPyTest):
    def definite(self, shape, dtype):
        a = wide(self.values(shape, dtype))
        return (a @ adjoint(a) + np.eye(shape[-1])).astype(dtype)

    def assert_as_stable(self, ours, lapacks, dtype):
        """A backward error is within a small factor of LAPACK's in the same precision."""
        self.assertLessEqual(ours, 4 * max(lapacks, np.finfo(dtype).eps))

    def check_lu(self, a):
        ours = lu_error(a, *host(runnel.lu(a)))
        (getrf,) = scipy.linalg.get_lapack_funcs(["getrf"], [a])
        self.assert_as_stable(ours, lu_error(a, *getrf(a)[:2]), a.dtype)

    def check_qr(self, a):
        q, r = host(rn.linalg.qr(a))
        np.testing.assert_array_equal(np.tril(r, -1), 0)
        lapacks = qr_error(a, *scipy.linalg.qr(a, mode="economic"))
        self.assert_as_stable(qr_error(a, q, r), lapacks, a.dtype)


class BackwardErrors(FactorTest):
    def test_lu_and_solve(self):
        for dtype, size in SIZES:
            with self.subTest(dtype=dtype, size=size):
                a, b = self.values((size, size), dtype), self.values((size, 5), dtype)
                self.check_lu(a)
                x = rn.linalg.solve(a, b).numpy()
                lapacks = solve_error(a, b, scipy.linalg.solve(a, b))
                self.assert_as_stable(solve_error(a, b, x), lapacks, dtype)

    def test_cholesky(self):
        for dtype, size in SIZES:
            with self.subTest(dtype=dtype, size=size):
                a = self.definite((size, size), dtype)
                lapacks = cholesky_error(a, scipy.linalg.cholesky(a, lower=True))
                unread = np.triu(np.full_like(a, np.nan), 1)
                lower = rn.linalg.cholesky(a + unread).numpy()
                upper = rn.linalg.cholesky(a + unread.T, upper=True).numpy()
                for factor in (lower, adjoint(upper)):
                    np.testing.assert_array_equal(np.triu(factor, 1), 0)
                    self.assert_as_stable(cholesky_error(a, factor), lapacks, dtype)

    def test_qr(self):
        for dtype, size in SIZES:
            with self.subTest(dtype=dtype, size=size):
                self.check_qr(self.values((size, size), dtype))

    def test_rectangles(self):
        # The tall ones have several rows to a thread, and the last is too tall for registers.
        for shape in [(3, 300), (130, 270), (270, 130), (1030, 11), (8200, 3)]:
            with self.subTest(shape):
                a = self.values(shape, np.float32)
                self.check_lu(a)
                self.check_qr(a)

    def test_qr_of_tall_matrices(self):
        # The parts of a column differ in scale, and one column is reduced already.
        a = self.values((8300, 6), np.complex128) * np.logspace(100, -200, 8300)[:, None]
        a[:, 0] = np.eye(8300, 1)[:, 0]
        self.check(lambda xp, a: xp.linalg.qr(a), np.stack([a, a[::-1] * 1e150]), ulps=400)
        # This one has narrower blocks, which exceed a binding of 16 MiB.
        self.check(lambda xp, a: xp.linalg.qr(a), self.values((66_000, 34)), ulps=400)

    def test_triangles(self):
        a, b = self.definite((131, 131), np.float64), self.values((131, 7))
        for side, keep in (("lower", np.tril), ("upper", np.triu)):
            given = np.where(keep(np.ones_like(a)), a, np.nan)
            x = runnel.solve(given, b, triangle=side).numpy()
            self.assert_as_stable(solve_error(keep(a), b, x), 0, np.float64)

    def test_qr_of_deficient_and_badly_scaled_matrices(self):
        a = self.values((60, 50), np.float32)
        rows = np.logspace(0, -30, 60, dtype=np.float32)[:, None]
        for matrix in (a[:, :3] @ a[:3], a * rows, a * 1e36, a * 1e-30):
            self.check_qr(matrix)
        # What is left of equal columns shrinks until its squares would underflow. Their rounding
        # errors are all alike, and so grow with the size, as LAPACK's do unless they cancel.
        ones = np.ones_like(a)
        self.assertLess(qr_error(ones, *host(rn.linalg.qr(ones))), 50 * np.finfo(a.dtype).eps)


class SameAsNumPy(FactorTest):
    def check_all(self, a, ulps):
        self.check(lambda xp, a: xp.linalg.inv(a), a, ulps=ulps)
        self.check(lambda xp, a: xp.linalg.det(a), a, ulps=ulps)
        self.check(lambda xp, a: xp.linalg.slogdet(a), a, ulps=ulps)
        self.check(lambda xp, a: xp.linalg.qr(a), a, ulps=ulps)

    def test_stacks(self):
        for dtype in INEXACT:
            with self.subTest(dtype):
                a = self.values((5, 9, 3, 3), dtype) + 5 * np.eye(3, dtype=dtype)[::-1]
                self.check_all(a, 16)
                definite = self.definite(a.shape, dtype)
                self.check(lambda xp, a: xp.linalg.cholesky(a), definite, ulps=16)

    def test_stacks_of_several_blocks(self):
        self.check_all(self.values((2, 131, 131)) / 9 + 3 * np.eye(131)[::-1], 400)

    def test_pivots_are_lapacks(self):
        for a in (self.values((131, 131)), np.array([[1.0, 2, 3], [-1, 5, 1], [1, -5, 2]])):
            self.assert_matches(runnel.lu(a), scipy.linalg.lu_factor(a), 1000)

    def test_modes_of_qr(self):
        for shape in [(4, 2), (2, 3, 4), (0, 3), (3, 0), (0, 2, 2)]:
            a = self.values(shape, np.complex128)
            for mode in ("reduced", "complete", "r", "raw"):
                with self.subTest(shape=shape, mode=mode):
                    self.check(lambda xp, a, mode=mode: xp.linalg.qr(a, mode), a, ulps=16)
        self.check(lambda xp, a: xp.linalg.qr(a, "complete"), self.values((140, 131)), ulps=400)

    def test_signs_of_qr_where_a_column_is_reduced_already(self):
        for a in ([[2.0, 1], [0, -3]], [[-0.0, 1], [1, 1]], [[0.0, 0], [0, 0]], [[1j]]):
            self.check(lambda xp, a: xp.linalg.qr(a), np.array(a), ulps=4)
        self.check(lambda xp, a: xp.linalg.qr(a), np.array([[1, 2], [1e-200, 3]]), ulps=4)

    def test_right_sides_broadcast(self):
        shapes = [((), (3,)), ((4,), (3,)), ((), (2, 5, 3, 2)), ((1, 1), (4, 3, 2))]
        shapes += [
            ((2, 1), (4, 3, 3)),
            ((0,), (3, 1)),
            ((), (3, 0)),
            ((), (0, 3, 2)),
            ((), (3, 200)),
        ]
        for stack, sides in shapes:
            with self.subTest(stack=stack, sides=sides):
                a = self.values((*stack, 3, 3)) + 5 * np.eye(3)
                self.check(lambda xp, a, b: xp.linalg.solve(a, b), a, self.values(sides), ulps=16)

    def test_dtypes(self):
        a = np.array([[1, 1], [0, 1]])
        for dtype in DTYPES:
            self.check(lambda xp, a: xp.linalg.inv(a), a.astype(dtype))
        for left, right in [("f4", "i1"), ("f4", "c8"), ("f8", "c8")]:
            self.check(lambda xp, a, b: xp.linalg.solve(a, b), a.astype(left), a.astype(right))

    def test_views_are_read_and_left_alone(self):
        def program(xp, a):
            return xp.linalg.solve(a[::-2, 1:4].T, a[0, :3]), xp.linalg.qr(a[:4, :2] * 2)[1], a

        self.check(program, self.values((6, 6)), ulps=200)

    def test_empty_matrices(self):
        for shape in [(0, 0), (2, 0, 0), (0, 3, 3)]:
            self.check_all(np.zeros(shape), 0)
            self.check(lambda xp, a: xp.linalg.cholesky(a), np.zeros(shape))

    def test_extreme_scales(self):
        a = self.values((3, 3), np.complex128) + 5 * np.eye(3)
        with np.errstate(all="ignore"):
            for scale in (1e-290, 1e290):
                self.check_all(a.real * scale, 16)
                self.check(lambda xp, a: xp.linalg.inv(a), a * scale, ulps=16)
                self.check(lambda xp, a: xp.linalg.qr(a), a * scale, ulps=16)
        self.assertAlmostEqual(float(rn.linalg.det(np.diag([1e300, 1e300, 1e-300, 1e-300]))), 1)

    def test_nans_and_infinities(self):
        with np.errstate(all="ignore"):
            for a in ([[1, 0], [0, np.nan]], [[np.inf, 1], [1, 2]]):
                for name in ("cholesky", "inv", "det", "slogdet"):
                    with self.subTest(a=a, name=name):
                        self.check(lambda xp, a, f=name: getattr(xp.linalg, f)(a), a, ulps=4)
        self.check(lambda xp, a: xp.linalg.qr(a), np.array([[1, np.nan], [0, 1]]))
        stack = np.stack([np.full((3, 3), np.nan), 2 * np.eye(3)])
        np.testing.assert_array_equal(rn.linalg.inv(stack).numpy()[1], np.eye(3) / 2)

    def test_more_matrices_than_one_binding_holds(self):
        a = self.values((140_000, 4, 4), np.float32) + 9 * np.eye(4, dtype=np.float32)
        self.check(lambda xp, a: xp.linalg.inv(a), a, ulps=16)


class Refusals(FactorTest):
    def test_singular_matrices(self):
        for dtype in INEXACT:
            a = self.values((20, 3, 3), dtype)
            a[:, 2] = a[:, 0]
            self.assert_matches(rn.linalg.det(a), np.zeros(20, dtype))
            sign, logarithm = host(rn.linalg.slogdet(a))
            self.assertTrue((sign == 0).all() and (logarithm == -np.inf).all())
            a[1:] = np.eye(3)
            with self.assertRaisesRegex(np.linalg.LinAlgError, "Singular matrix"):
                rn.linalg.inv(a)
        a = self.values((131, 131))
        a[:, 129] = 0
        with self.assertRaisesRegex(np.linalg.LinAlgError, "Singular matrix"):
            rn.linalg.solve(a, a[0])
        self.check_lu(a)

    def test_indefinite_matrices(self):
        late = np.eye(131)
        late[130, 130] = -1
        for a in (late, np.zeros((1, 1)), np.array([np.eye(2), [[1, 2], [2, 1]]])):
            with self.assertRaisesRegex(np.linalg.LinAlgError, "not positive definite"):
                rn.linalg.cholesky(a)

    def test_shapes(self):
        for function in (rn.linalg.cholesky, rn.linalg.inv, rn.linalg.det, rn.linalg.slogdet):
            with self.assertRaisesRegex(np.linalg.LinAlgError, "must be square"):
                function(np.ones((2, 3)))
        with self.assertRaisesRegex(np.linalg.LinAlgError, "two axes"):
            rn.linalg.qr(np.ones(3))
        for b in (np.ones(3), np.ones((3, 2)), 1.0):
            with self.assertRaisesRegex(ValueError, "as many rows"):
                rn.linalg.solve(np.eye(2), b)
        with self.assertRaisesRegex(ValueError, "mode"):
            rn.linalg.qr(np.eye(2), "thin")


class Costs(FactorTest):
    def test_launches_do_not_grow_with_the_stack(self):
        def launches(count):
            a = rn.asarray(self.values((count, 3, 3)))
            return self.counted("launches", lambda: (rn.linalg.inv(a), rn.linalg.qr(a)))

        self.assertEqual(launches(2000), launches(2))


if __name__ == "__main__":
    main()
