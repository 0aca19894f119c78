"""Sorting, searching, sets and scattering against NumPy."""

import numpy as np
import runnel.numpy as rn
from reference import DTYPES, NumPyTest, main, on_device

import runnel


class OrderingTest(NumPyTest):
    def keys(self, shape, dtype):
        """With many ties, and every awkward value."""
        pool = self.values(40, dtype)
        if pool.dtype.kind in "fc":
            parts = pool.view(pool.real.dtype)
            odd = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1e-40, 1]
            parts[: len(parts) // 2] = self.random.choice(odd, len(parts) // 2)
        elif pool.dtype.kind in "iu":
            pool[:4] = np.iinfo(dtype).min, np.iinfo(dtype).max, 0, pool[5] ^ 1
        return self.random.choice(pool, shape)


class Sorting(OrderingTest):
    def test_every_dtype_in_short_lines_and_long_ones(self):
        for dtype in DTYPES:
            for length in (77, 4100):
                self.check(lambda m, a: m.argsort(a, stable=True), self.keys(length, dtype))

    def test_every_layout(self):
        for shape, axis in [
            ((1,), 0),
            ((0, 3), 0),
            ((2048,), 0),
            ((900, 5), 1),
            ((3, 33, 70), 1),
            ((2050, 3), 0),
            ((4, 5), None),
        ]:
            a = self.keys(shape, np.float64)
            self.check(lambda m, a, s=axis: (m.sort(a, s), m.argsort(a, s, "stable")), a)

    def test_descending_keeps_ties_in_order(self):
        a = self.random.integers(5, size=(30, 3))
        order = np.argsort(-a, 0, "stable")
        self.assert_matches(rn.argsort(on_device(a), axis=0, descending=True), order)
        self.assert_matches(rn.sort(on_device(a), axis=0, descending=True), -np.sort(-a, 0))

    def test_lexsort_and_partition(self):
        keys = self.random.integers(3, size=(3, 4, 50))
        self.check(lambda m, k: (m.lexsort(k), m.lexsort((k[0], k[1] / 2), 0)), keys)
        a = self.values(50)
        self.check(lambda m, a: (m.partition(a, 7)[7], m.argpartition(a, (3, -2))[-2]), a)
        self.assertRaisesRegex(ValueError, "kth is 50", rn.partition, a, 50)

    def test_searching(self):
        for dtype, other in [
            (np.int64, np.int64),
            (np.uint8, np.int16),
            (np.float32, np.float64),
            (np.complex128, np.complex128),
        ]:
            a = self.keys(99, dtype)
            wanted = np.concatenate([a, self.keys(20, other)])
            for side in ("left", "right"):
                self.check(lambda m, a, v, s=side: m.searchsorted(a, v, s), np.sort(a), wanted)
        a, bins = self.random.integers(9, size=30), np.array([1, 3, 3, 7])
        self.check(lambda m, a: m.searchsorted(a, 4, sorter=m.argsort(a)), a)
        self.check(lambda m, a, b: (m.digitize(a, b), m.digitize(a, b[::-1], True)), a, bins)
        self.assertRaisesRegex(ValueError, "throughout", rn.digitize, a, [1, 3, 2])

    def test_nonzero_across_tiles(self):
        for size, share in [(0, 1), (33, 0), (8192, 1), (20011, 0.3)]:
            self.check(lambda m, a, s=share: m.flatnonzero(a < s), self.random.random(size))


class Sets(OrderingTest):
    def test_unique(self):
        for shape, dtype in [((9, 11), np.float64), ((), bool), (0, np.int64), (3000, np.int64)]:
            a = np.asarray(self.keys(shape, dtype))
            self.check(lambda m, a: (m.unique(a, True, True, True), m.unique_all(a)), a)
        self.check(lambda m, a: m.unique(a, return_counts=True)[1], self.keys(99, np.complex64))
        rows = self.random.integers(2, size=(2, 30, 2))
        self.check(lambda m, a: m.unique(a, True, True, True, axis=1), rows)

    def test_arrays_as_sets(self):
        a, b = self.random.integers(40, size=(2, 5, 6))
        for name in ("isin", "intersect1d", "union1d", "setdiff1d", "setxor1d"):
            self.check(lambda m, a, b, n=name: getattr(m, n)(a, b), a, b)
        self.check(lambda m, a, b: m.intersect1d(a, b, return_indices=True), a, b)
        self.check(lambda m, a: (m.isin(3, a), m.isin(a, [], invert=True)), a)
        self.check(lambda m, a: m.isin(a, a[:9], invert=True), self.keys(50, np.float64))
        found = rn.isin(np.int64([2**60, 2**60 + 1, -1]), np.uint64([2**60 + 1, 2**64 - 1]))
        self.assert_matches(found, np.array([False, True, False]))


class Scattering(OrderingTest):
    def check_at(self, name, a, indices, b, view=lambda a: a):
        target = on_device(a)
        getattr(rn, name).at(view(target), on_device(indices), on_device(b))
        getattr(np, name).at(view(a), indices, b)
        self.assert_matches(target, a, 64, name)

    def test_repeated_indices(self):
        indices = self.random.integers(-9, 9, 5000) // 2 * 2
        for name, dtype in [
            ("add", np.float64),
            ("subtract", np.uint8),
            ("multiply", np.int64),
            ("maximum", np.int64),
            ("add", np.complex128),
            ("minimum", bool),
        ]:
            self.check_at(name, self.values(11, dtype), indices, self.values(5000, dtype))
        self.check_at("multiply", self.values(11), indices[:30], 2)
        a, few = self.values((11, 11)), indices[:40]
        self.check_at("add", a, (few, few[::-1]), 1, lambda a: a.T[::-1])
        self.check_at("add", a, (slice(2, 5), few), self.values(40))
        self.check_at("add", a, few[:0], 1)
        self.assertRaisesRegex(IndexError, "index 11", self.check_at, "add", a, [11], 1)
        self.assertRaisesRegex(TypeError, "in place", self.check_at, "add", few, [0], 0.5)

    def test_bincount(self):
        for dtype, top in ((np.int64, 9000), (np.uint8, 7)):
            a = self.random.integers(top, size=3000, dtype=dtype)
            self.check(
                lambda m, a, w: (m.bincount(a, minlength=10), m.bincount(a, w)),
                a,
                self.values(3000),
                ulps=16,
            )
        self.check(lambda m, a: m.bincount(a), np.zeros(0, int))
        self.assertRaisesRegex(ValueError, "-1, which is negative", rn.bincount, [1, -1])


class Ops(OrderingTest):
    """The top-level ops on the dtypes that have no plain type in GLSL."""

    def test_selection_keeps_the_dtype(self):
        for dtype, index_dtype in [
            (bool, np.int64),
            (np.int16, np.uint8),
            (np.uint64, np.uint64),
            (np.complex128, np.int8),
        ]:
            a, indices = self.values(50, dtype), np.array([3, 49, 3], index_dtype)
            self.assert_matches(runnel.take(a, indices), a[indices])
            self.assert_matches(runnel.compress(a, a), a[a != 0])
            self.assert_matches(runnel.unique(a).values, np.unique(a))
            self.assert_matches(runnel.max(a, backend="fragment"), a.max())
            self.assert_matches(runnel.sum(a, backend="fragment"), a.sum(), 8)
            self.assert_matches(runnel.dot(a, a), a @ a, 8)
        for index in (np.int64([2**32]), np.uint64([2**64 - 1]), np.uint32([2**32 - 1])):
            self.assertRaisesRegex(runnel.RunError, "outside", runnel.take, a, index)

    def test_norms(self):
        self.assert_matches(runnel.norm(np.array([3e200j, 4e200])), 5e200, 2)
        self.assert_matches(runnel.norm(np.int64([3 << 40, -4 << 40])), 5.0 * 2**40)

    def test_reduce_by_key(self):
        keys = self.random.integers(3, size=3000) << 40
        for how, dtype in [
            ("sum", np.int8),
            ("min", np.uint64),
            ("mean", np.complex64),
            ("max", bool),
        ]:
            values = self.values(keys.size, dtype)
            expected = [getattr(np, how)(values[keys == key]) for key in np.unique(keys)]
            self.assert_matches(
                tuple(runnel.reduce_by_key(keys, values, reduce=how)),
                (np.unique(keys), np.array(expected)),
                16,
            )

    def test_histogram(self):
        a = 2**60 + self.random.integers(9, size=500)
        for values, bins in [
            (a, 2**60 + np.array([0, 1, 5, 7])),
            (a - 2**60 << 40, 5),
            (self.values(500, np.int8), 7),
        ]:
            counts, edges = (
                runnel.histogram(values, bins=bins)
                if np.isscalar(bins)
                else runnel.histogram(values, bins)
            )
            expected = np.histogram(values, bins)
            self.assert_matches((counts, edges), (expected[0].astype(np.int32), expected[1]))


if __name__ == "__main__":
    main()
