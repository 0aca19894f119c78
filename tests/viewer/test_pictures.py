"""Markers, color functions, curves and lit volumes in the window."""

import unittest

import numpy as np

from viewer import RIGHT, Viewer, ViewerTest

FLOCK = """
    fields.u = { type = "float", shape = [10, 20] }
    fields.at = { type = "vec2", shape = [2] }
    fields.mood = { type = "float", shape = [2] }
    init = [{ map.code = "void update() { next.at = vec2(0.55 + 0.6 * cell, 0.45); }", writes = ["at"] }]
    brush = { writes = ["mood"], radius = 0.1 }
    [view]
    field = "u"
    colormap = "grey"
    range = [0, 1]
    particles = "at"
    extent = { x = [0, 2], y = [0, 1] }
    markers = { radius = 0.02, color = "mood", colormap = "grey", range = [-1, 1.5] }
"""  # noqa: E501

RAMP = """
    fields.u = { type = "float", shape = [10, 20] }
    init = [{ map.code = "void update() { next.u = cell.x; }", writes = ["u"] }]
    view.color = "look.glsl"
"""
LOOK = "vec3 color(vec2 position) {\n    return vec3(u.sample(position) > 9.25, 0, %s);\n}\n"


class Pictures(ViewerTest):
    def open(self, manifest: str, **shaders: str) -> Viewer:
        return self.view(str(self.write_sketch("shown", manifest, **shaders)), "--steps", "0")

    def test_auto_range_stretches_rgb(self) -> None:
        viewer = self.open("""
            fields.u = { type = "vec3", shape = [2, 2] }
            init = [{ map.code = "void update() { next.u = vec3(0.2, -1, 5); }", writes = ["u"] }]
            view.colormap = "rgb"
        """)
        middle = viewer.point("picture", 0.1, 0.1)
        self.assertEqual(viewer.colour_at(middle), (51, 0, 255))
        viewer.click("Auto")
        self.assertEqual(viewer.status["range"], [-1, 5])
        viewer.enter("high", "11")
        self.assertEqual(viewer.colour_at(middle)[1:], (0, 128))

    def test_a_shaders_rows_count_up(self) -> None:
        shader = self.folder / "place.glsl"
        shader.write_text(
            "void mainImage(out vec4 c, vec2 p) { c = vec4(0, floor(p.y) / 1024.0, 0, 1); }"
        )
        viewer = self.view(str(shader), "--steps", "1")
        viewer.move(viewer.point("picture", 0.5, 0.9))
        place, values = viewer.status["probe"].split(" = ")
        row = int(place.split(", ")[1].rstrip(")"))
        self.assertEqual(row, 1024 * float(values.split(", ")[1]))

    def test_markers_follow_the_view_and_can_be_painted(self) -> None:
        viewer = self.open(FLOCK)
        first, second = (viewer.point("picture", x / 2, 0.45) for x in (0.55, 1.15))
        self.assertEqual(viewer.colour_at(second), (102, 102, 102))
        viewer.drag(second)
        self.assertEqual([viewer.colour_at(at)[0] for at in (first, second)], [102, 204])
        viewer.scroll(second, 6)
        moved = (second[0] - 150, second[1] + 90)
        viewer.drag(second, moved, button=RIGHT)
        viewer.move((600, 3))
        self.assertEqual([viewer.colour_at(at)[0] for at in (second, moved)], [0, 204])
        # The plain picture has the cell's value in its middle.
        below = (moved[0], moved[1] + 18)
        self.assertEqual(viewer.colour_at(below), (204, 204, 204))
        viewer.click("Markers")
        self.assertEqual(viewer.colour_at(below), (0, 0, 0))

    def test_a_colour_function_stays_sharp_and_is_reloaded(self) -> None:
        viewer = self.open(RAMP, look=LOOK % 0)
        edge = viewer.point("picture", 9.75 / 20)
        viewer.scroll(edge, 6)
        viewer.move((600, 3))
        sides = [(edge[0] + apart, edge[1]) for apart in (-4, 4)]
        self.assertEqual([viewer.colour_at(at) for at in sides], [(0, 0, 0), (255, 0, 0)])
        look = self.folder / "shown" / "look.glsl"
        look.write_text(LOOK % 1)
        viewer.until(lambda _: viewer.colour_at(sides[1]) == (255, 0, 255))
        look.write_text(LOOK % "missing")
        errors = viewer.until(lambda status: status["errors"])["errors"]
        self.assertIn("look.glsl:2: error", errors[0])
        # The last good version goes on.
        viewer.press("f")
        self.assertEqual(viewer.colour_at(viewer.point("picture", 0.9)), (255, 0, 255))

    def test_a_field_of_one_axis_is_a_curve(self) -> None:
        viewer = self.open("""
            grid = { shape = [40], origin = -1.0, spacing = 0.25 }
            fields.u = {}
            init = [{ map.code = "void update() { next.u = cell < 20 ? 1 : 3; }", writes = ["u"] }]
        """)
        np.testing.assert_allclose(viewer.status["curve"]["x"], [-1, 9], atol=1e-4)
        # The range has 4% of room at each end.
        for across, down in ((0.225, 1.04 / 1.08), (0.725, 0.04 / 1.08)):
            self.assertGreater(viewer.colour_at(viewer.point("picture", across, down))[2], 180)
        spot = viewer.point("picture", 30.5 / 40)
        viewer.scroll(spot, 4)
        self.assertEqual(viewer.status["probe"], "u at (30) = 3,  x = 6.625")
        low, high = viewer.status["curve"]["x"]
        self.assertAlmostEqual(high - low, 10 / 1.25**4, places=3)
        viewer.choose("show", "strip")
        viewer.press("f")
        self.assertEqual(viewer.colour_at(viewer.point("picture", 0.2)), (68, 1, 84))

    def test_an_isosurface_follows_its_slider_and_is_cut_open(self) -> None:
        viewer = self.open("""
            fields.u = { type = "float", shape = [12, 12, 12] }
            init = [{ map.code = "void update() { next.u = 1.0 - length(cell - 5.5) / 6.0; }", writes = ["u"] }]
            view = { colormap = "grey", range = [0, 1], volume = { isosurface = 0.5, box = false } }
        """)  # noqa: E501

        def radius() -> float:
            """In cells. The canvas's shorter side spans the grid's diagonal."""
            left, top, right, bottom = viewer.box("canvas")
            y = (top + bottom) / 2
            row = viewer.desktop.pixels(viewer.window, (left + 2, y, right - 2, y + 1))[0]
            covered = sum(colour != (16, 16, 20) for colour in row)
            return covered / 2 * 12 * 3**0.5 / min(right - left, bottom - top)

        self.assertAlmostEqual(radius(), 3, delta=0.25)
        viewer.click("level0", 0.2)
        self.assertAlmostEqual(radius(), 4.8, delta=0.25)
        outside = viewer.colour_at(viewer.point("canvas"))[0]
        viewer.choose("clip", "low z")
        self.assertGreater(viewer.colour_at(viewer.point("canvas"))[0], 2 * outside)


if __name__ == "__main__":
    unittest.main()
