"""Arrays, operators and kernels, against NumPy."""

import operator
import pickle
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import runnel

RANDOM = np.random.default_rng(1)
A = RANDOM.uniform(1, 2, (5, 7)).astype(np.float32)
B = RANDOM.uniform(1, 2, 7).astype(np.float32)
WHOLE = RANDOM.integers(1, 9, (5, 7), np.int32)


class Arrays(unittest.TestCase):
    def assert_like(self, actual, expected):
        self.assertIsInstance(actual, runnel.Array)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        self.assertEqual(actual.numpy().dtype, expected.dtype)
        assert_allclose(np.asarray(actual) * 1, expected * 1, rtol=2e-6)

    def test_values_come_back_whatever_their_layout(self):
        for values in (A, A.T, A[::-1, ::2], A[:0], A[0, 0], A.astype(">f8"), A > 1.5, A * 1j):
            assert_array_equal(runnel.asarray(values).numpy(), values)
            self.assertEqual(runnel.asarray(values).shape, values.shape)
        assert_array_equal(pickle.loads(pickle.dumps(runnel.asarray(A))), A)

    def test_dtypes_are_kept_and_what_is_not_numbers_is_refused(self):
        for given, kept in {"i1": "i1", "u2": "u2", "i8": "i8", "c16": "c16", "f2": "f4"}.items():
            self.assert_like(runnel.asarray(WHOLE.astype(given)), WHOLE.astype(kept))
        for bad in ([2**64], ["a"], [None], np.ma.masked_less(A, 1.5)):
            self.assertRaises(runnel.InputError, runnel.asarray, bad)

    def test_operators_from_either_side(self):
        real = "add sub mul truediv floordiv mod pow lt le gt ge eq ne"
        for names, a, b, number in (
            (real, A, B, 1.25),
            ("and_ or_ xor lshift rshift", WHOLE, WHOLE[0], 3),
        ):
            for name in names.split():
                with self.subTest(name):
                    apply = getattr(operator, name)
                    self.assert_like(apply(runnel.asarray(a), number), apply(a, number))
                    self.assert_like(apply(b, runnel.asarray(a)), apply(b, a))
        self.assert_like(abs(-runnel.asarray(A)), A)
        self.assert_like(runnel.asarray(A) @ B, A @ B)
        self.assert_like(B @ runnel.asarray(A).T, A @ B)

    def test_functions_casts_and_shapes(self):
        a = runnel.asarray(A)
        self.assert_like(runnel.where(a > 1.5, runnel.sqrt(a), B), np.where(A > 1.5, np.sqrt(A), B))
        self.assert_like((a * 10).astype(np.int32), (A * 10).astype(np.int32))
        self.assert_like((a + 1).reshape(-1, 5), (A + 1).reshape(-1, 5))
        self.assert_like(runnel.sum(a).reshape(1).reshape(()), A.sum())
        self.assertEqual((len(a), a.size, a.ndim, float(runnel.max(a))), (5, 35, 2, A.max()))
        self.assertRaises(runnel.InputError, a.reshape, 6, -1)
        self.assertRaises(ValueError, bool, a > 1)

    def test_a_mask_stays_one_once_it_is_computed(self):
        mask = (runnel.asarray(A) > 1.5).compute()
        self.assert_like(~mask, A <= 1.5)
        self.assert_like(~mask.T, A.T <= 1.5)
        self.assert_like(mask * A, (A > 1.5) * A)

    def test_a_long_loop_never_nests_too_deeply(self):
        total = runnel.asarray(WHOLE)
        for _ in range(3000):
            total += 1
        self.assert_like(total, WHOLE + 3000)

    def test_kernels_of_the_users_own(self):
        code = "float map() { return gain * x + table(index % table_size); }"
        for backend in ("auto", "fragment"):
            result = runnel.map(code, x=A, gain=2.0, gathers={"table": B}, backend=backend)
            self.assert_like(result, 2 * A + B)
        squares = runnel.map("int map() { return index * index; }", np.int32, shape=4)
        assert_array_equal(squares, [0, 1, 4, 9])
        start = runnel.asarray(np.ones(9, np.int32))
        counts = runnel.scatter("void scatter() { add(k, 1); }", start, k=WHOLE)
        assert_array_equal(counts, 1 + np.bincount(WHOLE.ravel(), minlength=9))
        assert_array_equal(start, 1)
        products = runnel.reduce("float reduce(float a, float b) { return a * b; }", A, axis=0)
        self.assert_like(products, A.prod(axis=0))

    def test_a_float64_kernel_keeps_its_numbers_precision(self):
        x = np.array([1.0, 3.0])
        scaled = runnel.map("double map() { return gain * x; }", np.float64, x=x, gain=0.1)
        assert_array_equal(scaled, 0.1 * x)

    def test_errors_come_from_the_call_that_caused_them(self):
        with self.assertRaisesRegex(ValueError, "5x7 and 3 do not broadcast"):
            runnel.asarray(A) + np.ones(3)
        with self.assertRaisesRegex(runnel.InputError, ":2: error"):
            runnel.map("float map() {\n return y; }", x=A)
        with self.assertRaisesRegex(runnel.RunError, "outside the 7 places"):
            runnel.take(B, [7])
        self.assertRaises(runnel.InputError, runnel.map, "float map() { return x; }", x=1j, shape=1)
        self.assertRaises(AttributeError, getattr, runnel, "sine")
        self.assert_like(runnel.take(B, [6]), B[6:])


if __name__ == "__main__":
    unittest.main()
