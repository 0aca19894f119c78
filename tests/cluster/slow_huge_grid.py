"""A grid of more than 2^32 cells, which takes a GPU with 40 GiB."""

import unittest

from ranks import RanksTest

SIDE = 65536
SKETCH = f"""
fields.u = {{ type = "float", shape = [{SIDE + 64}, {SIDE}], boundary = "wrap" }}
init = [{{ map.code = "void update() {{ next.u = random(); }}", writes = ["u"] }}]
step = [{{ stencil.code = "void update() {{ next.u = u(0, -1); }}", radius = 1, writes = ["u"] }}]
[metrics]
mean = {{ mean = "u" }}
first = {{ max = "cell == ivec2(5, step_index) ? u : 0.0" }}
beyond = {{ max = "cell == ivec2(5, ({SIDE} + step_index) % grid_size.y) ? u : 0.0" }}
"""


class HugeGrid(RanksTest):
    def test_cells_past_2_to_the_32_draw_their_own_numbers_and_wrap_round(self):
        devices = self.report("devices")
        device = devices["devices"][devices["default"]]
        if device["software"] or (device["memory_bytes"] or 0) < 40 << 30:
            self.skipTest("there is no GPU of that size")
        sketch = self.write_sketch("huge", SKETCH)
        start, moved = (
            self.report("run", sketch, "--steps", n, ranks=2)["metrics"] for n in (0, 96)
        )
        self.assertAlmostEqual(start["mean"], 0.5, delta=1e-4)
        self.assertNotEqual(start["first"], start["beyond"])
        for name in ("first", "beyond"):
            self.assertGreater(start[name], 0)
            self.assertEqual(moved[name], start[name])


if __name__ == "__main__":
    unittest.main()
