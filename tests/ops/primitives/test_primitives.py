"""Reductions, scans, sorting, selection and random numbers against NumPy."""

import math
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import REAL_DTYPES, ArrayTest

# Around the sizes of a thread's chunk, a group's, and a group of groups.
SHAPES = [
    ((1,), None),
    ((65,), None),
    ((4097,), None),
    ((70001,), None),
    ((3, 16385), 1),
    ((4099, 3), 0),
    ((5, 67, 7), -2),
]


class Reductions(ArrayTest):
    def cases(self, turn):
        """Each shape once, with the dtypes in turn."""
        for index, (shape, axis) in enumerate(SHAPES):
            yield self.values(shape, REAL_DTYPES[(index + turn) % 4], 100), axis

    def test_norms_whose_squares_leave_the_range_of_doubles(self):
        scales = np.array([1e-300, 1e-200, 2.0**-400, 1, 2.0**400, 1e200, 1e300, 0])[:, None]
        for length in (2, 20000):
            rows = scales * self.values((len(scales), length), np.float64)
            exact = [math.hypot(*row) for row in rows]
            np.testing.assert_allclose(self.op("norm", rows, axis=1), exact, 1e-14)
        np.testing.assert_allclose(self.op("norm", rows), math.hypot(*exact), 1e-14)
        odd = np.array([[1e-200, np.inf], [np.nan, 1e200]])
        self.assert_same(self.op("norm", odd, axis=1), [np.inf, np.nan])

    def test_sums(self):
        for turn, name in enumerate(("sum", "cumsum", "mean", "norm")):
            for a, axis in self.cases(turn):
                reference = np.linalg.norm if name == "norm" else getattr(np, name)
                dtype = a.dtype if "sum" in name or a.dtype == np.float32 else np.float64
                self.assert_close(
                    self.op(name, a, axis=axis), reference(a.astype(float), axis=axis), dtype
                )

    def test_dot_and_complex_numbers(self):
        for a, axis in self.cases(0):
            b = self.values(a.shape, a.dtype, 100)
            self.assert_close(
                self.op("dot", a, b, axis=axis), (a.astype(float) * b).sum(axis), a.dtype
            )
        z, w = self.values((2, 9001), np.complex64)
        wide = z.astype(complex)
        self.assert_close(self.op("dot", z, w), wide @ w, np.complex64)
        self.assert_close(self.op("mean", z), wide.mean(), np.complex64)
        self.assert_close(self.op("cumsum", z), wide.cumsum(), np.complex64)
        self.assert_close(self.op("norm", z), np.linalg.norm(wide), np.float32)
        square = self.values((3, 3))
        self.assert_close(self.op("dot", square, square), square @ square, np.float32)

    def test_extremes_take_the_first_nan_or_the_first_of_equals(self):
        for turn, name in enumerate(("min", "max", "argmin", "argmax")):
            for a, axis in self.cases(turn):
                if a.dtype.kind == "f":
                    a.flat[self.random.integers(0, a.size, 3 * (a.size % 2))] = np.nan
                self.assert_same(
                    self.op(name, a, axis=axis),
                    getattr(np, name)(a, axis=axis),
                    np.int32 if "arg" in name else a.dtype,
                )
        self.assert_same(self.op("argmin", np.full(600, np.inf)), 0, np.int32)

    def test_the_fragment_back_end_halves_a_texture(self):
        for turn, name in enumerate(("sum", "min", "max")):
            for a, axis in list(self.cases(turn))[::2]:
                a = np.abs(a)
                if name == "min" and a.dtype.kind == "f":
                    a.flat[-1] = np.nan
                result = self.op(name, a, axis=axis, backend="fragment")
                self.assert_close(result, getattr(np, name)(a.astype(float), axis=axis), a.dtype)
                self.assertEqual(self.report["form"], "fragment")

    def test_empty_arrays_overflow_and_bad_axes(self):
        empty = np.zeros((2, 0), np.float32)
        self.assert_same(self.op("sum", empty, axis=1), np.zeros(2, np.float32))
        self.assert_same(self.op("mean", empty), np.float32("nan"))
        self.assert_same(self.op("cumsum", empty, axis=0), empty)
        self.assertIn("no elements", self.refusal("max", empty))
        self.assertIn("no axis 2", self.refusal("sum", empty, axis=2))
        self.assert_same(self.op("min", np.complex64([2, 1 + 3j, 1 + 2j])), np.complex64(1 + 2j))
        self.assertIn("fragment", self.refusal("cumsum", empty, backend="fragment"))
        large = np.array([2**31 - 1, 5, -6], np.int32)
        for backend in ("auto", "fragment"):
            self.assert_same(self.op("sum", large, backend=backend), np.int32(2**31 - 2))
            self.assertIn(
                "does not fit int32", self.refusal("sum", large[:2], status=1, backend=backend)
            )
        self.assertIn("does not fit int32", self.refusal("cumsum", large, status=1))
        nearly = np.append(np.zeros(600, np.int32), large[0])
        self.assert_same(self.op("cumsum", nearly), nearly)

    def test_a_column_of_a_table_is_a_vector(self):
        (self.folder / "a.csv").write_text("height\n3\n1\n2\n")
        self.assert_same(self.op("sort", "a.csv"), [1.0, 2.0, 3.0])
        self.assertIn("result = 14", self.runnel("op", "dot", "a.csv", "a.csv").stdout)


class Ordering(ArrayTest):
    def keys(self, shape, dtype):
        """With many ties, and every awkward value."""
        if np.issubdtype(dtype, np.integer):
            info = np.iinfo(dtype)
            pool = [info.min, info.max, 0, *self.random.integers(info.min, info.max, 300)]
        else:
            pool = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, 1e-40, *self.values(300, dtype)]
        return self.random.choice(np.array(pool, dtype), shape)

    def test_sorting_is_stable_with_nans_last(self):
        shapes = [
            ((0,), -1),
            ((1,), -1),
            ((4095,), -1),
            ((12289,), -1),
            ((300, 17), -1),
            ((3, 50, 5), 1),
        ]
        for dtype in REAL_DTYPES:
            for shape, axis in shapes[dtype != np.float32 and 3 :]:
                keys = self.keys(shape, dtype)
                order = np.argsort(keys, axis, kind="stable")
                self.assert_same(self.op("argsort", keys, axis=axis), order, np.int32)
                result = self.op("sort", keys, axis=axis)
                self.assertEqual(result.shape, shape)
                self.assertEqual(result.tobytes(), np.take_along_axis(keys, order, axis).tobytes())

    def test_values_move_with_their_keys(self):
        keys = self.keys(5001, np.int32)
        order = np.argsort(keys, kind="stable")
        for values in (self.values(5001, np.complex64), self.values((5001, 3))):
            results = self.op("sort", keys, values, results=("keys", "values"))
            self.assert_same(results[0], keys[order])
            self.assert_same(results[1], values[order])
        self.assertIn("each key needs one", self.refusal("sort", keys, keys[1:]))

    def test_searchsorted_and_take(self):
        ordered, wanted = np.sort(self.keys(999, np.float64)), self.keys((7, 40), np.float64)
        for side, backend in (("left", "auto"), ("right", "fragment")):
            self.assert_same(
                self.op("searchsorted", ordered, wanted, side=side, backend=backend),
                np.searchsorted(ordered, wanted, side),
                np.int32,
            )
        a, indices = self.values((4, 9, 3)), self.values((2, 5), np.int32, 9)
        for axis, backend in ((None, "fragment"), (1, "auto")):
            self.assert_same(
                self.op("take", a, indices, axis=axis, backend=backend), np.take(a, indices, axis)
            )
        self.assertIn(
            "outside the 4 places", self.refusal("take", a, np.int32([4]), axis=0, status=1)
        )

    def test_compress_and_unique(self):
        for size, dtype in zip((0, 1, 257, 20011), REAL_DTYPES[::-1], strict=True):
            a = self.keys(size, dtype)
            for condition in (self.random.random(size) < 0.3, np.zeros(size)):
                self.assert_same(self.op("compress", condition, a), a[condition != 0])
            values, counts = self.op("unique", a, results=("values", "counts"))
            self.assert_same(values, np.unique(a))
            self.assert_same(counts, np.unique(a, return_counts=True)[1], np.int32)
        rows, condition = self.values((50, 3)), self.values(50) > 0
        self.assert_same(self.op("compress", condition, rows, axis=0), rows[condition])

    def test_reduce_by_key(self):
        # One key has most of the values.
        keys = np.where(
            self.random.random(90001) < 0.9, 5, self.values(90001, np.int32, 200)
        ).astype(np.int32)
        for how, dtype in zip(
            ("sum", "mean", "min", "max"),
            (np.int32, np.float32, np.float64, np.uint32),
            strict=True,
        ):
            values = self.values(keys.size, dtype)
            found, reduced = self.op(
                "reduce-by-key", keys, values, results=("keys", "values"), reduce=how
            )
            self.assert_same(found, np.unique(keys))
            self.assert_close(
                reduced,
                [getattr(np, how)(values[keys == key].astype(float)) for key in found],
                dtype,
            )
        runs = self.op(
            "reduce-by-key",
            np.int32([1, 1, 2, 1]),
            np.float32([1, 2, 4, 8]),
            results=("values",),
            consecutive=True,
        )
        self.assert_same(runs[0], np.float32([3, 4, 8]))

    def test_histogram(self):
        whole = self.values(40001, np.int32, 50)
        for a, options in [
            (whole, {}),
            (whole / 10, {"bins": 70, "range": (-3, 4)}),
            (self.values(70001, np.float64), {"bins": 5000}),
            (np.full(99999, 2.5, np.float32), {"bins": 4}),
            (np.zeros(0), {}),
        ]:
            flags = options | {"range": ",".join(map(str, options.get("range", ()))) or None}
            counts, edges = self.op("histogram", a, results=("counts", "edges"), **flags)
            self.assert_same(counts, np.histogram(a, **options)[0], np.int32)
            self.assert_same(edges, np.histogram(a, **options)[1])
        edges, a = np.float32([-1, 0, 0.001, 0.5, 3]), self.keys(5000, np.float32)
        self.assert_same(
            self.op("histogram", a, edges), np.histogram(a[~np.isnan(a)], edges)[0], np.int32
        )
        self.assertIn("give a range", self.refusal("histogram", a, status=1))
        self.assertIn("must not fall", self.refusal("histogram", a, edges[::-1], status=1))


class Random(ArrayTest):
    def test_philox_gives_the_published_answers(self):
        # From Random123's known-answer tests, by D. E. Shaw Research.
        for counter, key, answer in [
            ([0] * 4, 0, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
            ([2**32 - 1] * 4, 2**64 - 1, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
            (
                [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
                0x299F31D0A4093822,
                [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
            ),
        ]:
            self.assert_same(self.op("philox", np.uint32(counter), key=key), np.uint32(answer))

    def test_uniform_and_normal_follow_from_it(self):
        counters = np.zeros((35 * 301, 4), np.uint32)
        counters[:, 0], counters[:, 2] = np.arange(len(counters)), 3
        words = self.op("philox", counters, key=2**63 + 1).astype(np.uint64).reshape(35, 301, 4)
        for dtype, bits, backend in (("float32", 24, "fragment"), ("float64", 52, "auto")):
            first, second = (
                ((words[..., k] << np.uint64(32) | words[..., k + 2]) >> np.uint64(64 - bits))
                / 2**bits
                for k in (0, 1)
            )
            options = {
                "shape": "35,301",
                "seed": 2**63 + 1,
                "step": 3,
                "dtype": dtype,
                "backend": backend,
            }
            uniform = first
            if dtype == "float32":
                # The draw is the float just below a fraction of 56 bits.
                low_bytes = words[..., 1:] % 256 @ np.uint64([2**16, 2**8, 1])
                digits = [int(value) for value in (words[..., 0] * 2**24 + low_bytes).flat]
                drop = [max(value.bit_length() - 24, 0) for value in digits]
                kept = [value >> count << count for value, count in zip(digits, drop, strict=True)]
                uniform = np.reshape(kept, first.shape) / 2**56
                self.assert_same(np.floor(uniform * 2**24) / 2**24, first)
            self.assert_same(self.op("uniform", **options), uniform.astype(dtype))
            self.assert_close(
                self.op("normal", **options),
                np.sqrt(-2 * np.log(1 - first)) * np.cos(2 * np.pi * (second - 0.5)),
                dtype,
            )


if __name__ == "__main__":
    unittest.main()
