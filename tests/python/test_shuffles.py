"""The ops whose kernels exchange values by shuffles, where the driver has them.

scripts/check-drivers runs this at several subgroup sizes. Nothing here uses doubles, which crash
lavapipe at 16 lanes.
"""

import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import runnel


class Shuffles(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(0)

    def test_scans(self):
        for count in (1, 63, 257, 100_003):
            a = self.random.integers(0, 256, count, np.uint8)
            assert_array_equal(runnel.cumsum(a).numpy(), a.cumsum())

    def test_reductions(self):
        a = self.random.random(100_003, np.float32)
        self.assertEqual(runnel.max(a).numpy(), a.max())
        self.assertEqual(runnel.argmin(a).numpy(), a.argmin())

    def test_sorts(self):
        keys = self.random.integers(-5000, 5000, 100_003, np.int32)
        assert_array_equal(runnel.argsort(keys).numpy(), keys.argsort(kind="stable"))

    def test_pivots(self):
        a = self.random.standard_normal((150, 150), np.float32)
        x = self.random.standard_normal(150, np.float32)
        assert_allclose(runnel.solve(a, a @ x).numpy(), x, atol=2e-3)


if __name__ == "__main__":
    unittest.main()
