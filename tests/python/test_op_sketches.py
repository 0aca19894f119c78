"""Ops that are sketches, and poisson, on arrays that stay on the device."""

import contextlib
import io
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

    def load(self, toml, **keywords):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "sketch.toml").write_text(toml)
            return runnel.load_op(folder, **keywords)

    def test_doubles_stay_doubles(self):
        decay = self.load(DECAY)
        u = self.random.random(5)
        for rate in (0.1, 0.3):
            self.assertEqual(decay(np.float32(u), rate=rate, end=1).lost.dtype, np.float32)
            lost = decay(u, rate=rate, end=1).lost
            np.testing.assert_allclose(lost, u * (1 - (1 - rate / 8) ** 8), 1e-13)

    def test_a_blow_up_raises(self):
        decay = self.load(DECAY)
        with self.assertRaisesRegex(runnel.RunError, "of 'lost' are NaN or infinite"):
            decay(np.ones(3, np.float32), rate=1e6, end=8)
        self.assertTrue(np.isnan(float(decay(np.float32([1, np.nan])).left)))

    def test_it_can_be_debugged(self):
        decay = self.load(DECAY.replace("{ next.lost", "{ assert(u > 0.0); next.lost"), debug=True)
        with self.assertRaisesRegex(runnel.RunError, r"cell \(1\).* fails assert"):
            decay(np.float32([1, -1]))
        talks = self.load(DECAY.replace("{ next.l", '{ printf(\\"%g\\", u); next.l'), debug=True)
        with contextlib.redirect_stderr(io.StringIO()) as said:
            talks(np.float32([8]), end=0.25)
        self.assertEqual([line.split()[-1] for line in said.getvalue().splitlines()], ["8", "7"])

    def test_calls_of_a_loaded_op_are_independent(self):
        decay = self.load(DECAY)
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

    def test_poisson_takes_the_sides_of_a_manifest(self):
        x = (np.arange(100) + 0.5) / 100
        for sides, expected in (
            ({"value": 1}, np.ones(100)),
            ([{"value": 1}, {"derivative": 2}], 1 + 2 * x),
            ({"x": [{"value": 0}, {"robin": [3, 8]}]}, 2 * x),
            (["mirror", {"value": 2}], np.full(100, 2)),
        ):
            u = runnel.poisson(np.zeros(100), boundary=sides, spacing=0.01).u
            np.testing.assert_allclose(u, expected, atol=1e-7)
        for sides in (1, {"valu": 1}, {"value": "x"}):
            with self.assertRaisesRegex(runnel.InputError, "boundary: a side is"):
                runnel.poisson(x, boundary=sides)
        with self.assertRaisesRegex(runnel.InputError, "spacing=.*an option is"):
            runnel.poisson(x, spacing={"x": 1})


if __name__ == "__main__":
    unittest.main()
