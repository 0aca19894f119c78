"""Atomics on fields of doubles. Exact sums of Python's are the references."""

import math
import unittest

import numpy as np
from passes import PassTest


class DoubleScatters(PassTest):
    def scatter(self, kind: str, code: str, x: np.ndarray, bins: int, *flags: str) -> dict:
        toml = f"""fields.x = {{ type = "double", shape = [{len(x)}] }}
            fields.old = {{ type = "double", shape = [{len(x)}] }}
            fields.h = {{ type = "{kind}", shape = [{bins}] }}
            step = [{{ map = "pass.glsl", writes = ["old"], scatters = ["h"] }}]"""
        code = f"void update() {{ next.old = 0.0; {code} }}"
        return self.simulate(toml, code, {"x": x}, ["h", "old"], flags=flags)

    def test_all_threads_meet_in_one_cell(self) -> None:
        # Sums of these multiples of 2^-30 are exact in any order, and need all of a double.
        x = self.random.integers(-(2**35), 2**36, 60000) * 2.0**-30
        for backend in ["auto", "fragment"]:
            found = self.scatter("double", "h.add(0, x);", x, 1, f"--backend={backend}")
            self.assertEqual(found["h"][0], math.fsum(x))

    def test_one_of_the_threads_that_set_a_cell_wins_whole(self) -> None:
        x = self.random.uniform(-1, 1, 300000)
        found = self.scatter("double", "h.set(cell % 1000, x);", x, 1000)["h"]
        np.testing.assert_array_equal((x.reshape(-1, 1000) == found).sum(axis=0), 1)

    def test_a_threads_last_set_stands(self) -> None:
        x = self.random.uniform(-1, 1, 5000)
        found = self.scatter("double", "h.set(cell, 1.0 + x); h.set(cell, x);", x, len(x))
        np.testing.assert_array_equal(found["h"], x)

    def test_a_histogram_of_vectors(self) -> None:
        x = self.random.uniform(0, 1, 7000)
        code = "h.add(cell % 7, vec3(x * 1e200, x * 1e-200, 1));"
        sums = np.array([math.fsum(x[first::7]) for first in range(7)])
        expected = np.stack([sums * 1e200, sums * 1e-200, np.full(7, 1000)], axis=1)
        np.testing.assert_allclose(self.scatter("dvec3", code, x, 7)["h"], expected, rtol=1e-14)

    def test_min_and_max_tell_apart_the_last_bit(self) -> None:
        x = 1 + np.arange(9000) * 2.0**-52
        code = "h.max(0, vec2(x, -x)); h.min(1, vec2(-x, x)); h.add(2, vec2(1, 2));"
        expected = [[x[-1], 0], [-x[-1], 0], [9000, 18000]]
        np.testing.assert_array_equal(self.scatter("dvec2", code, x, 3)["h"], expected)

    def test_each_gets_the_value_before(self) -> None:
        step = 1 + 2.0**-40
        found = self.scatter("double", "next.old = h.add(0, x);", np.full(64, step), 1)
        np.testing.assert_array_equal(np.sort(found["old"]), np.arange(64) * step)

    def test_two_fields_from_a_loop(self) -> None:
        toml = """fields.h = { type = "double", shape = [1] }
            fields.most = { type = "double", shape = [1] }
            step = [{ map = "pass.glsl", over = [4000], scatters = ["h", "most"] }]"""
        code = "void update() { for (int i = 0; i < 9; ++i) { h.add(0, i); most.max(0, cell); } }"
        found = self.simulate(toml, code, outputs=["h", "most"], steps=2)
        self.assertEqual([found["h"][0], found["most"][0]], [2 * 4000 * 36, 3999])

    def test_complex_numbers(self) -> None:
        x = self.random.normal(size=50)
        found = self.scatter("dcomplex", "h.add(0, complex(1, x)); h.add(1, x);", x, 2)
        np.testing.assert_allclose(found["h"], [50 + 1j * x.sum(), x.sum()], rtol=0, atol=1e-13)

    def test_debugging_finds_an_overflow(self) -> None:
        toml = """fields.h = { type = "double", shape = [1] }
            step = [{ map = "pass.glsl", over = [2], scatters = ["h"] }]"""
        message = self.refusal(toml, "void update() { h.add(0, 1e308); }", 1, flags=["--debug"])
        self.assertIn("sets 'h' to inf; it was 1e+308", message)


if __name__ == "__main__":
    unittest.main()
