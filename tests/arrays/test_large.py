"""Arrays past 2^24 elements, and past the 16 MiB block of RUNNEL_STRICT=1."""

import unittest

import numpy as np
from harness import ArrayTest


class Large(ArrayTest):
    def test_the_sum_of_2_to_the_25_ones_is_exact(self):
        ones = self.file_of("ones", np.ones(2**25 + 4, np.float32))
        for backend in ("auto", "fragment"):
            self.assert_same(self.op("sum", ones, backend=backend), np.float32(2**25 + 4))

    def test_indices_are_exact_past_2_to_the_24(self):
        size = 2**24 + 4099
        a = np.zeros(size, np.float32)
        a[size - 2] = -1
        self.assert_same(self.op("argmin", a), size - 2, np.int32)
        self.assert_same(
            self.op("cumsum", np.ones(size, np.int32)), np.arange(1, size + 1), np.int32
        )
        self.assert_same(
            self.op("searchsorted", np.arange(size, dtype=np.int32), np.int32([size - 2])),
            np.int32([size - 2]),
        )
        self.assert_same(self.op("histogram", a, bins=2), np.int32([1, size - 1]))
        self.assert_same(self.op("argsort", a), np.argsort(a, kind="stable"), np.int32)

    def test_gathers_and_scatters_cross_storage_blocks(self):
        a = self.values((1031, 4099))
        flat = a.ravel()
        self.assert_same(self.evaluate("a * b + 1", a=a, b=a[0]), a * a[0] + 1)
        self.assert_same(self.op("sort", flat), np.sort(flat))
        self.assert_same(self.op("compress", flat > -3, flat), flat[flat > -3])
        self.assert_close(self.op("cumsum", a, axis=0), a.cumsum(0, float), np.float32)
        self.assert_close(
            self.op("fft", flat[: 3 * 2**20]),
            np.fft.fft(flat[: 3 * 2**20].astype(float)),
            np.complex64,
        )
        keys = np.arange(flat.size, dtype=np.int32) // 3
        sums = self.op("reduce-by-key", keys, flat, results=("values",), consecutive=True)[0]
        self.assert_close(sums, np.bincount(keys, flat), np.float32)


if __name__ == "__main__":
    unittest.main()
