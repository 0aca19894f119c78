"""Ops that are sketches, and poisson, on arrays that stay on the device."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage

import runnel

DECAY = """format = 1
params.n = { default = 4 }
params.rate = { default = 1.0 }
params.end = { default = "1 / rate", type = "float" }
time.dt = 0.125
fields.u = { type = "float", shape = ["n"] }
fields.lost = { type = "float", shape = ["n"] }
metrics.left = { sum = "u" }
[op]
inputs = ["u"]
results = ["lost", "left", "t"]
options = ["rate", "end"]
until = "t >= end"
[[step]]
map.code = "void update() { next.lost += dt * rate * u; next.u -= dt * rate * u; }"
writes = ["u", "lost"]
"""


class OpSketches(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(5)

    def assert_reuses(self, call):
        """Once it is warm, the call compiles and allocates nothing."""
        call()
        kernels = runnel.usage()["kernels"]
        call()
        buffers = runnel.usage()["buffers"]
        call()
        self.assertEqual((runnel.usage()["kernels"], runnel.usage()["buffers"]), (kernels, buffers))

    def test_calls_of_a_loaded_op_are_independent(self):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "sketch.toml").write_text(DECAY)
            decay = runnel.load_op(folder)
        calls = []
        for size, options, steps in (
            (7, {"rate": 2}, 4),
            (7, {}, 8),
            (3, {"end": 2}, 16),
            (7, {}, 8),
        ):
            u = self.random.random(size, np.float32)
            share = (1 - options.get("rate", 1) / 8) ** steps
            calls.append((decay(runnel.asarray(u), **options), u, share, steps))
        for result, u, share, steps in calls:
            np.testing.assert_allclose(result.lost, u * (1 - share), 1e-5)
            np.testing.assert_allclose(result.left, u.sum() * share, 1e-5)
            self.assertEqual(float(result.t), steps / 8)
        self.assert_reuses(lambda: decay(u, rate=self.random.uniform(1, 2)))
        with self.assertRaisesRegex(runnel.InputError, "unknown option 'n'"):
            decay(u, n=3)
        with self.assertRaisesRegex(runnel.RunError, "did not converge"):
            decay(u, end=1e9)
        np.testing.assert_allclose(decay(u).lost, u * (1 - share), 1e-5)

    def test_built_in_ones_are_functions(self):
        for _ in range(3):
            mask = self.random.random((23, 31)) < 0.5
            labels, count = runnel.label(runnel.asarray(mask))
            np.testing.assert_array_equal(labels, ndimage.label(mask)[0])
            self.assertEqual(int(count), ndimage.label(mask)[1])
        self.assert_reuses(lambda: runnel.label(mask))

    def test_poisson_takes_a_pair_of_sides(self):
        f = runnel.asarray(np.zeros(100))
        u = runnel.poisson(f, x=["value=1", "derivative=2"], spacing=0.01).u
        np.testing.assert_allclose(u, 1 + 2 * (np.arange(100) + 0.5) / 100, 1e-8)
        self.assert_reuses(lambda: runnel.poisson(f, x="value=1"))


if __name__ == "__main__":
    unittest.main()
