"""Fields that exceed a storage block, which in strict mode holds 16 MiB."""

import unittest

import numpy as np
from passes import PassTest


class Seams(PassTest):
    def test_an_odd_number_of_halves_wraps_round(self):
        u = self.random.integers(0, 200, (2901, 2903)).astype(np.float32)
        toml = """
            fields.u = { type = "float", shape = [2901, 2903], storage = "half", boundary = "wrap" }
            step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]"""
        code = "void update() { next.u = u(1, -1) + u(0, 1); }"
        result = self.simulate(toml, code, {"u": u}, ["u"], steps=3)["u"]
        for _ in range(3):
            u = np.roll(u, (1, -1), (0, 1)) + np.roll(u, -1, 0)
        np.testing.assert_array_equal(result, u)


if __name__ == "__main__":
    unittest.main()
