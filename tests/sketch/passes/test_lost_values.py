"""Values that GLSL would lose or leave undefined: stray scatters, rare draws and unset arrays."""

import unittest

import numpy as np
from passes import PassTest

DEPOSIT = """void update() {
    rho.add(cell, 2, 0.5);
    rho.add(cell + step_index,
            0, 0.5);
}"""


def deposit_sketch(boundary=""):
    return f"""
        fields.rho = {{ type = "float", shape = [3, 10] {boundary} }}
        step = [{{ map = "pass.glsl", over = [10], scatters = ["rho"] }}]
        metrics.charge = {{ sum = "rho" }}"""


class LostValueTest(PassTest):
    def test_a_scatter_outside_is_an_error(self):
        for boundary in ("", ', boundary = { y = "wrap" }'):
            for backend in ("compute", "fragment"):
                flags = [f"--backend={backend}"]
                message = self.refusal(deposit_sketch(boundary), DEPOSIT, 1, steps=2, flags=flags)
                self.assertIn(
                    "pass.glsl:3: error: at step 1, cell (9) scatters to (10, 0) of 'rho'", message
                )

    def test_a_stated_boundary_wraps_or_drops(self):
        for boundary, charge in (('"wrap"', 20), ('"clamp"', 19.5), ("{ x = 0.0 }", 19.5)):
            results = self.simulate(deposit_sketch(f", boundary = {boundary}"), DEPOSIT, steps=2)
            self.assertEqual(results["charge"], charge)

    def test_threads_beyond_the_grid_may_scatter_outside(self):
        toml = """
            fields.u = { type = "int", shape = [10] }
            step = [{ compute = "pass.glsl", over = "u", scatters = ["u"] }]"""
        code = "layout(local_size_x = 16) in;\nvoid main() { u.set(cell, cell); }"
        np.testing.assert_array_equal(self.simulate(toml, code, outputs=["u"])["u"], range(10))

    def test_small_draws_keep_their_precision(self):
        toml = """
            fields.least = { type = "float", shape = [256, 256] }
            step = [{ map = "pass.glsl", writes = ["least"] }]"""
        code = """void update() {
            next.least = 1.0;
            for (int draw = 0; draw < 1024; ++draw) next.least = min(next.least, random());
        }"""
        least = self.simulate(toml, code, outputs=["least"])["least"].ravel()
        # With 24 bits, four of these 2^26 draws would be 0.
        self.assertGreater(least.min(), 1e-10)
        small = least[least < 2.0**-16]
        self.assertAlmostEqual(len(small), 1016, delta=5 * 32)
        last_bits = small.view(np.uint32)[:, None] >> np.arange(16) & 1
        np.testing.assert_allclose(last_bits.mean(axis=0), 0.5, atol=0.08)

    def test_arrays_and_structs_start_at_zero(self):
        before = """
            struct Bin { float sum; int counts[2]; };
            float dirty(int at) { float list[size]; list[at] += 5.0; return list[at]; }
            float grid(int at) { vec2[2] cells[3]; cells[at][1].y += 1.0; return cells[at][1].y; }
            float binned(int at) { Bin bins[2]; return bins[at].sum + bins[at].counts[at] + 2.0; }
            """
        cases = {
            "dirty(cell) + dirty(cell)": 10,
            "grid(cell) + grid(cell)": 2,
            "binned(cell - 1)": 2,
        }
        toml = "params.size = { default = 5, const = true }"
        self.assert_values(cases, before=before, toml=toml)

    def test_metrics_that_share_others_are_walked_once(self):
        toml = """
            fields.u = { type = "float", shape = [4] }
            step = [{ map = "pass.glsl", writes = ["u"] }]
            metrics.m0 = { sum = "u" }
            metrics.m1 = { value = "m0" }
            """
        toml += "".join(
            f'metrics.m{at} = {{ value = "m{at - 1} + m{at - 2}" }}\n' for at in range(2, 70)
        )
        # 190392490709135 is the 70th Fibonacci number, and the count of paths to m0.
        results = self.simulate(toml, "void update() { next.u = 0.25; }")
        self.assertEqual(results["m69"], 190392490709135)


if __name__ == "__main__":
    unittest.main()
