"""The Inspector page."""

import unittest

import numpy as np
from desktop import wait_for

from viewer import ViewerTest, floats_of

CHAIN = """
fields.a = { type = "float", shape = [6, 16], boundary = "wrap" }
fields.b = { type = "vec2", shape = [6, 16] }
fields.items = { type = "float[6]", shape = [6, 16] }
init = [{ map = "start.glsl", writes = ["a", "items"] }]
metrics.level = { mean = "a" }
[[step]]
stencil = "first.glsl"
radius = 1
writes = ["b"]
[[step]]
repeat = 2
group = [{ map = "second.glsl", writes = ["a"] }]
"""
CODE = {
    "start": """void update() {
        next.a = float(cell.x * cell.x + cell.y);
        for (int i = 0; i < 6; ++i) next.items[i] = float(i + cell.x);
    }""",
    "first": "void update() { next.b = vec2(a(1, 0) + a(0, -1), 7.0); }",
    "second": "void update() { next.a = a + b.y; }",
}
START = np.arange(16.0) ** 2 + np.arange(6.0)[:, None]


class Inspecting(ViewerTest):
    def inspect(self, *arguments, manifest=CHAIN, **code):
        self.sketch = self.write_sketch("live", manifest, **(CODE | code))
        viewer = self.view("live", *arguments)
        viewer.click("Inspector")
        return viewer

    def value_in(self, viewer, side):
        viewer.move(viewer.point(f"panel:{side} canvas", 0.3, 0.5))
        viewer.move(viewer.point(f"panel:{side} canvas", 0.31, 0.5))
        return viewer.status["probe"]

    def test_thumbnails_are_live_and_choose_the_two_fields(self):
        viewer = self.inspect("--steps", "0")
        for field in ("a", "b", "items"):
            viewer.box(f"thumbnail picture:{field}")
        before = viewer.pixels("thumbnail picture:b")
        viewer.press("s")
        self.assertTrue(wait_for(lambda: viewer.pixels("thumbnail picture:b") != before))
        viewer.click("thumbnail:b")
        viewer.drag(viewer.point("thumbnail:items"), button=3)
        self.assertEqual(viewer.status["inspector"], {"left": "b", "right": "items"})
        self.assertRegex(self.value_in(viewer, "left"), r"^b at \(\d+, \d+\) = \(\d+, 7\)")
        viewer.choose("right component", "[5]")
        self.assertTrue(self.value_in(viewer, "right").startswith("items at"))
        self.assertEqual(viewer.status["errors"], [])

    def test_the_histogram_is_numpy_s(self):
        start = CODE["start"].replace("next.a =", "next.a = cell == ivec2(2) ? 1.0 / 0.0 :")
        viewer = self.inspect("--steps", "0", start=start)
        finite = np.delete(START.ravel(), 2 * 16 + 2)
        shown = viewer.until(lambda status: status.get("histogram"))["histogram"]
        self.assertEqual(shown["counts"], np.histogram(finite, 64)[0].tolist())
        self.assertEqual((shown["ends"], shown["not_finite"]), ([0, 230], 1))

    def test_stepping_pass_by_pass(self):
        viewer = self.inspect("--steps", "0")
        flows = viewer.until(lambda status: "graph" in status)["graph"]["flows"]
        self.assertEqual(flows, ["first > second: b", "second > first: a", "second > second: a"])

        def after(widget):
            viewer.click(widget)
            status = viewer.status
            return status["step"], status["graph"]["turns"], status["histogram"]["ends"][0]

        self.assertEqual(after("Next pass"), (0, 1, 0))
        self.assertTrue(self.value_in(viewer, "right").endswith(", 7)"))
        self.assertEqual(after("Next pass"), (0, 2, 7))
        self.assertEqual(after("Pass back"), (0, 1, 0))
        self.assertEqual(after("pass:second"), (0, 3, 14))
        self.assertEqual(after("Next pass"), (1, 0, 14))
        self.assertEqual(after("pass:second"), (1, 3, 28))
        # A whole step starts from where this one did.
        self.assertEqual(after("Step"), (2, 0, 28))
        self.assertEqual(viewer.status["metrics"]["level"], START.mean() + 28)
        after("pass:second")
        viewer.click("Simulation")
        self.assertEqual(floats_of(viewer.save_field()), (START + 28).ravel().tolist())

    def test_the_texels_that_a_fragment_reads(self):
        viewer = self.inspect("--steps", "0", "--backend", "compute")
        viewer.click("Texels")
        viewer.click("Use the fragment back end")
        viewer.until(lambda status: status["backends"][0] == "fragment")
        viewer.enter("texel cell", "13,0")
        # The last texel of row 0 reads itself, and wraps to the row's first and to the last row.
        expected = {"size": [8, 3], "own": 3, "read": [0, 3, 23]}
        self.assertEqual(viewer.status["texels"], expected)
        viewer.drag(viewer.point("texel cells", 5.5 / 16, 2.5 / 6))
        self.assertEqual(viewer.status["texels"], expected | {"own": 9, "read": [5, 9, 10]})

    def test_timing_outlasts_an_edit(self):
        viewer = self.inspect()
        viewer.until(lambda status: "first" in status.get("graph", {}).get("ms", {}))
        viewer.click("Simulation")
        viewer.press("space")
        (self.sketch / "first.glsl").write_text(CODE["first"].replace("7.0", "8.0"))
        status = viewer.until(lambda status: status["notice"].startswith("Reloaded"))
        before = viewer.until(lambda status: status.get("pass_ms_before"))["pass_ms_before"]
        self.assertGreater(before["first"], 0)
        self.assertGreater(status["pass_ms"]["first"], 0)


if __name__ == "__main__":
    unittest.main()
