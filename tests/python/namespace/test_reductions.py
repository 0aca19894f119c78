"""Reductions and scans against NumPy."""

import numpy as np
import runnel.numpy as rn
from reference import COMPLEXES, DTYPES, NumPyTest, main, on_device

import runnel

# Lines for one thread, for a team and for several launches; along the last axis and across it.
LAYOUTS = [
    ((), None),
    ((700, 3), 1),
    ((5, 130), -1),
    ((2**18 + 3, 2), 1),
    ((17001,), None),
    ((5000, 3), 0),
    ((3, 600, 37), 1),
    ((6, 50, 7), (0, 2)),
    ((40, 5, 30, 2), (2, 0)),
    ((4, 1, 5), ()),
]


class Reductions(NumPyTest):
    def test_every_dtype(self):
        for dtype in DTYPES:
            a = self.values((70, 9), dtype)
            self.check(lambda m, a: (m.sum(a, 0), m.prod(a, 1)), a, ulps=16)
            self.check(lambda m, a: (m.max(a, 0), m.argmin(a, 0)), a)

    def test_every_layout(self):
        for shape, axis in LAYOUTS:
            a = self.values(shape, np.int64)
            for keepdims in (False, True):
                self.check(lambda m, a, s=axis, k=keepdims: m.sum(a, s, keepdims=k), a)
            if not isinstance(axis, tuple):
                ties = np.asarray(self.random.integers(50, size=shape), np.float64)
                self.check(lambda m, a, s=axis: m.argmax(a, s), ties)

    def test_views_are_read_where_they_lie(self):
        a = self.values((9, 40, 11), np.int64)
        for view in (lambda a: a.T, lambda a: a[::-2, 3:, 1], lambda a: a.transpose(1, 0, 2)):
            for axis in (None, 0, 1, (0, -1)):
                self.check(lambda m, a, v=view, s=axis: v(a).sum(s), a)
            self.check(lambda m, a, v=view: v(a).argmax(), a % 9)
        self.check(lambda m, a: m.broadcast_to(a[0, 0], (5, 11)).sum(0), a)

    def test_long_lines_of_each_kind_of_state(self):
        for name, dtype in [
            ("sum", np.complex64),
            ("min", np.complex128),
            ("argmin", np.uint64),
            ("mean", np.int64),
            ("count_nonzero", np.float32),
            ("sum", bool),
            ("min", np.int8),
        ]:
            self.check(lambda m, a, n=name: getattr(m, n)(a), self.values(20001, dtype), ulps=64)
        self.check(lambda m, a: m.prod(a), self.values(20001, np.int64) | 1)
        mask = np.arange(20001) == 19999
        self.check(lambda m, a: (m.any(a), m.all(~a), m.any(a[:-2]), m.all(a[:0])), mask)

    def test_nans_win_and_subnormals_count(self):
        a = np.float32([[0, 1e-45, -1e-45], [np.inf, np.nan, np.nan], [-0.0, 0, -np.inf]])
        for values in (a, a.astype(float) * 1e-270, a.astype(np.complex64)):
            self.check(lambda m, a: (m.max(a, 1), m.argmin(a, 1), m.all(a, 0)), values)

    def test_a_product_survives_parts_that_overflow(self):
        self.check(lambda m, a: (m.prod(a), m.cumprod(a)), np.arange(3000.0))
        self.check(lambda m, a: m.prod(a), np.tile([2.0**900, 2.0**-900], 500))
        extremes = np.array([[1e300, 1e300], [-1e-300, 1e-300], [np.inf, 0], [1e-200, 1e-100]])
        with np.errstate(all="ignore"):
            self.check(lambda m, a: m.prod(a, 1), extremes)

    def test_options(self):
        a, mask = self.values((6, 7)), self.values(7, bool)
        mask[:2] = True
        for program in [
            lambda m, a, w: m.sum(a, 1, where=w, initial=2),
            lambda m, a, w: m.max(a, where=w, initial=-1, axis=0),
            lambda m, a, w: m.min(a[:0], 0, initial=3),
            lambda m, a, w: m.mean(a, 1, where=w),
            lambda m, a, w: m.std(a, 1, where=w, ddof=1, keepdims=True),
            lambda m, a, w: m.all(a > 0, 0, where=w),
            lambda m, a, w: m.sum(a * 9, dtype=np.int8),
            lambda m, a, w: m.mean(a * 9, 0, dtype=np.int32),
            lambda m, a, w: m.sum(w, dtype=bool),
            lambda m, a, w: m.sum(a, 0, out=m.zeros(7, np.float32)),
            lambda m, a, w: (m.sum(a[:0], 0), m.prod(a[:, :0]), m.max(a[:0], 1)),
            lambda m, a, w: m.ptp(a, 0),
        ]:
            self.check(program, a, mask, ulps=4)

    def test_variance_keeps_its_digits_far_from_zero(self):
        a = 1000 + self.values((300, 5), np.float32)
        expected = a.astype(float).var(0, ddof=1).astype(np.float32)
        self.assert_matches(rn.var(on_device(a), axis=0, correction=1), expected, 1)
        self.check(lambda m, a: m.var(a), self.values(50, np.complex128), ulps=8)
        self.check(lambda m, a: m.std(a), self.values(50, np.uint8), ulps=8)

    def test_refusals(self):
        a = rn.zeros((2, 0))
        for error, text, work in [
            (ValueError, "no elements", lambda: a.max(1)),
            (IndexError, "axis 2", lambda: a.sum(2)),
            (ValueError, "repeated", lambda: a.sum((0, -2))),
            (ValueError, "initial", lambda: a.min(where=False)),
            (ValueError, "shape", lambda: a.sum(out=rn.zeros(3))),
            (ValueError, "needs an axis", lambda: rn.cumulative_sum(a)),
        ]:
            self.assertRaisesRegex(error, text, work)


class Fusion(NumPyTest):
    def test_an_expression_is_reduced_without_being_stored(self):
        a, b = on_device([self.values(1000), self.values(1000)])
        for work in (
            lambda: rn.sum(a * b),
            lambda: abs(a - b).max(),
            lambda: runnel.sum(a * a),
            lambda: rn.cumsum(a * b),
        ):
            self.assertEqual(self.counted("launches", work), 1)
        self.check(
            lambda m, a, b: m.sum(a * b, (0, 2)), self.values((4, 5, 6)), self.values(6), ulps=8
        )

    def test_new_lengths_compile_nothing(self):
        a = on_device(self.values((40, 3000)))
        a[1:, 1:].sum(1)
        sums = lambda: [a[1:n, 1 : 70 * n].sum(1) for n in range(3, 40)]  # noqa: E731
        self.assertEqual(self.counted("kernels", sums), 0)

    def test_an_op_names_the_error_that_happened(self):
        a = on_device(np.int32([2**15, 2**15]))
        self.assertRaisesRegex(
            runnel.RunError, "does not fit int32", lambda: runnel.sum(a ** (a // 2**14))
        )
        self.assertRaisesRegex(runnel.InputError, "negative power", lambda: runnel.sum(a**-a))


class Scans(NumPyTest):
    def test_every_dtype(self):
        for dtype in DTYPES:
            self.check(lambda m, a: m.cumsum(a), self.values(100, dtype), ulps=16)

    def test_every_layout(self):
        for shape, axis in [*LAYOUTS[:7], ((300, 200), 1), ((0, 3), 1)]:
            self.check(lambda m, a, s=axis: m.cumsum(a, s), self.values(shape, np.int64))

    def test_long_products_and_extremes(self):
        self.check(lambda m, a: m.cumprod(a), self.values(4097, np.int32) | 1)
        turns = np.exp(1j * self.values(2049))
        self.check(lambda m, a: m.cumprod(a), turns.astype(COMPLEXES[1]), ulps=256)
        a = self.values(5000, np.float32)
        a[4000] = np.nan
        self.check(lambda m, a: m.maximum.accumulate(a), a)

    def test_options(self):
        a = self.values((3, 4), np.int8)
        self.check(lambda m, a: m.cumulative_sum(a, axis=1, include_initial=True), a)
        self.check(lambda m, a: m.cumulative_prod(a[0], dtype=np.int8, include_initial=True), a)
        self.check(lambda m, a: m.cumsum(a, 0, out=m.zeros((3, 4))), a)


if __name__ == "__main__":
    main()
