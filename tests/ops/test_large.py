"""Arrays past 2^24 elements, and past the 16 MiB block of RUNNEL_STRICT=1."""

import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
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

    def test_sums_and_scans_cross_storage_blocks(self):
        a = self.values(2**22 + 2**21 + 5)
        wide, b = a.astype(float), self.values(a.size, np.float64)
        a_file = self.file_of("a", a)
        self.assert_close(self.op("norm", a_file), np.linalg.norm(wide), np.float32)
        self.assert_close(self.op("dot", a_file, b), wide @ b, np.float64)
        self.assert_close(self.op("cumsum", a_file), wide.cumsum(), np.float32)
        self.assert_close(self.op("cumsum", b), b.cumsum(), np.float64)
        self.assert_same(self.op("argmax", b), b.argmax(), np.int32)
        self.assert_same(self.op("cumsum", a > 0), np.cumsum(a > 0), np.int64)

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


class Solvers(ArrayTest):
    """Under RUNNEL_STRICT, their arrays are larger than a storage block."""

    def test_options(self):
        terms = np.tile(np.float32([42, 40, 0.5, 0.1, 0.2]), (900_001, 1))
        prices = self.op("black-scholes", terms)
        self.assert_close(
            prices[:, :2], np.tile([4.759422, 0.808599], (len(terms), 1)), np.float32, 1e-5
        )

    def test_kmeans(self):
        truth = self.random.integers(3, size=600_001)
        points = self.values((len(truth), 8)) + np.float32(20 * truth[:, None])
        start = np.float32(np.outer([0, 20, 40], np.ones(8)))
        labels, centers = self.op("kmeans", points, start, results=["labels", "centers"])
        self.assert_same(labels, truth, np.int32)
        self.assert_close(
            centers, [points[truth == at].mean(0, float) for at in range(3)], np.float32
        )

    def test_a_large_image_from_a_few_samples(self):
        k, data = self.random.uniform(-300, 300, (5, 2)), self.values(5, np.complex64)
        across, down = (
            np.exp(2j * np.pi * np.outer(k[:, at], np.arange(-n // 2, n // 2) / n))
            for at, n in enumerate((1500, 1440))
        )
        exact = (down.T * data) @ across
        for method, tolerance in (("direct", 2e-6), ("gridding", 5e-5)):
            image = self.op("mri", k, data, np.ones(5), shape="1440,1500", method=method)
            self.assert_close(image, exact, np.complex64, tolerance)

    def test_projections(self):
        image = self.values((2101, 2101))
        sinogram = self.op("radon", image, angles=2, interpolation="exact")
        self.assert_close(sinogram[:, 0], image.sum(0, float), np.float32, 1e-5)


if __name__ == "__main__":
    unittest.main()
