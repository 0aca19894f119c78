"""The functions of `linalg` that are composed from the decompositions and the products."""

import numpy as np
import runnel.numpy as rn
from reference import NumPyTest, main

VECTOR_ORDERS = (None, 0, 1, 2, -1, 3.5, np.inf, -np.inf)
MATRIX_ORDERS = (None, "fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf)


class LinalgTest(NumPyTest):
    def same(self, name, *arguments, ulps=64, **options):
        with self.subTest(name, **options):
            self.check(
                lambda xp, *given: getattr(xp.linalg, name)(*given, **options),
                *arguments,
                ulps=ulps,
            )

    def of_rank(self, rank, rows, columns, dtype=np.float64):
        """Small integers make the rank exact in every dtype."""
        left, right = (self.random.integers(-4, 5, (size, rank)) for size in (rows, columns))
        return (left @ right.T).astype(dtype)


class Norms(LinalgTest):
    def test_vectors(self):
        for dtype in (np.float32, np.complex128):
            a = self.values((3, 4, 5), dtype)
            for order in VECTOR_ORDERS:
                self.same("norm", a, ord=order, axis=1)
            self.same("norm", a, keepdims=True)
        self.same("vector_norm", a, axis=(2, 0), keepdims=True, ord=1)
        self.same("norm", self.values(5, np.int8))
        self.same("norm", np.zeros(0), ord=np.inf)

    def test_matrices(self):
        a = self.values((3, 2, 4))
        for order in MATRIX_ORDERS:
            self.same("norm", a, ord=order, axis=(2, 0), keepdims=True)
            self.same("norm", a[0], ord=order)
        self.same("matrix_norm", a)

    def test_orders_and_axes_that_do_not_fit(self):
        a = rn.ones((2, 2, 2))
        for arguments in ((a, 1), (a[0], 3), (a[0, 0], "fro"), (a, None, (0, 0)), (a, None, 3)):
            self.assertRaises(ValueError, rn.linalg.norm, *arguments)

    def test_condition_numbers(self):
        a = self.values((3, 4, 4)) + 4 * np.eye(4)
        a[1] = 0
        for order in MATRIX_ORDERS[:2] + MATRIX_ORDERS[3:]:
            self.same("cond", a, p=order)
        self.same("cond", a[0, :3].astype(np.float32))
        self.assertRaises(np.linalg.LinAlgError, rn.linalg.cond, a[0, :3], 1)


class Inverses(LinalgTest):
    def test_rank(self):
        stack = np.stack([self.of_rank(rank, 6, 4, np.float32) for rank in range(5)])
        self.same("matrix_rank", stack)
        self.same("matrix_rank", stack, np.linspace(1, 30, 5))
        self.same("matrix_rank", stack, rtol=0.3)
        self.same("matrix_rank", stack.mT @ stack, hermitian=True)
        self.same("matrix_rank", self.of_rank(7, 40, 40))
        self.same("matrix_rank", np.arange(3))

    def test_pseudoinverse(self):
        self.same("pinv", self.values((2, 3, 5), np.complex128))
        self.same("pinv", self.of_rank(2, 6, 4, np.float32))
        self.same("pinv", np.diag([1, -1e-3, 0]), hermitian=True, rcond=1e-2)
        self.same("pinv", np.diag([1, 1e-9]).astype(np.float32), rtol=None)
        self.same("pinv", np.zeros((0, 3)))

    def test_least_squares(self):
        self.same("lstsq", self.values((6, 4)), self.values(6))
        self.same("lstsq", self.values((3, 5), np.complex64), self.values((3, 2), np.float32))
        self.same("lstsq", self.of_rank(2, 6, 4, np.float32), self.values(6, np.float32))
        self.same("lstsq", self.values((6, 4)), self.values((6, 2)), rcond=0.5)
        self.assertRaises(np.linalg.LinAlgError, rn.linalg.lstsq, np.ones((3, 2)), np.ones(2))

    def test_tensors(self):
        a = self.values((6, 6)) + 6 * np.eye(6)
        self.same("tensorinv", a.reshape(2, 3, 6))
        self.same("tensorinv", a.reshape(6, 3, 2), ind=1)
        self.same("tensorsolve", a.reshape(6, 2, 3), self.values(6))
        self.same("tensorsolve", a.reshape(6, 2, 3).transpose(1, 0, 2), self.values(6), axes=(0, 2))


class Products(LinalgTest):
    def test_powers(self):
        a = self.values((2, 3, 3)) + 3 * np.eye(3)
        for power in (0, 1, 2, 11, -3):
            self.same("matrix_power", a, power)
        self.same("matrix_power", np.array([[1, 1], [1, 0]]), 90)
        self.assertRaises(TypeError, rn.linalg.matrix_power, a, 1.5)

    def test_chains(self):
        factors = [self.values(shape) for shape in ((5, 2), (2, 7), (7, 3), (3, 4))]
        self.same("multi_dot", factors)
        self.same("multi_dot", [self.values(5), *factors, self.values(4)])
        self.same("multi_dot", [*factors, self.values(4)])

    def test_the_forms_of_the_array_api(self):
        a, b = self.values((2, 2, 4, 3))
        self.same("cross", a, b)
        self.same("outer", a[0, 0], b[0, :, 0])
        self.same("diagonal", a, offset=-1)
        self.same("trace", a, offset=1)
        self.same("matmul", a, b.mT)
        self.same("matrix_transpose", a)
        self.same("tensordot", a, b, axes=((0, 2), (0, 2)))
        self.same("vecdot", a, b, axis=-2)
        self.assertRaises(ValueError, rn.linalg.outer, a, b)
        self.assertRaises(ValueError, rn.linalg.cross, a[..., :2], b[..., :2])

    def test_numpy_dispatches_and_shares_its_error(self):
        self.assertIs(rn.linalg.LinAlgError, np.linalg.LinAlgError)
        self.assertEqual(set(np.linalg.__all__) - set(dir(rn.linalg)), set())
        self.assert_matches(np.linalg.norm(rn.asarray([3.0, 4.0])), 5.0)


if __name__ == "__main__":
    main()
