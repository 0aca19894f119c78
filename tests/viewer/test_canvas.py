"""What the canvas shows, and the mouse on it."""

import unittest

from viewer import RIGHT, ViewerTest, floats_of

SHEET = """
    fields.u = { type = "float", shape = [20, 40] }
    fields.flow = { type = "vec2", shape = [20, 40] }
    init = [{ map = "start.glsl", writes = ["u", "flow"] }]
    view.colormap = "grey"
    brush = { radius = 0.5, value = 7 }"""
RAMP = """void update() {
    next.u = cell == ivec2(0, 19) ? uintBitsToFloat(0x7fc00000u) : exp2(float(cell.x / 10));
    next.flow = vec2(3, -4 * (cell.y / 10));
}"""


def cell(viewer, x, y):
    return viewer.point("picture", (x + 0.5) / 40, (y + 0.5) / 20)


def colours_in(rows):
    return {colour for row in rows for colour in row}


class Canvas(ViewerTest):
    def sheet(self, start=RAMP, **screen):
        return self.view(
            str(self.write_sketch("sheet", SHEET, start=start)), "--steps", "0", **screen
        )

    def test_the_mouse_paints_the_cells_under_it_at_any_scale(self):
        for scale in (1, 2):
            with self.subTest(scale):
                empty = "void update() { next.u = 0.0; }"
                viewer = self.sheet(empty, size=(1280 * scale, 720 * scale), scale=scale)
                self.assertEqual(viewer.status["text_height"], 16 * scale)
                self.assertEqual(viewer.box("panel:status")[2:], [1280 * scale, 720 * scale])
                viewer.drag(cell(viewer, 3, 5), cell(viewer, 6, 5))
                viewer.desktop.key("Shift_L", True)
                viewer.drag(cell(viewer, 4, 5))
                viewer.desktop.key("Shift_L", False)
                painted = {
                    at: value for at, value in enumerate(floats_of(viewer.save_field())) if value
                }
                self.assertEqual(painted, {203: 7, 205: 7, 206: 7})
                self.assertEqual(viewer.colour_at(cell(viewer, 5, 5)), (255, 255, 255))
                self.assertEqual(viewer.colour_at(cell(viewer, 4, 5)), (0, 0, 0))

    def test_colours_follow_the_range_scale_and_map(self):
        viewer = self.sheet()

        def greys():
            return [viewer.colour_at(cell(viewer, x, 2))[0] for x in (5, 15, 25, 35)]

        self.assertEqual(greys(), [0, 36, 109, 255])
        self.assertEqual(viewer.colour_at(cell(viewer, 0, 19)), (255, 0, 255))
        viewer.click("Log")
        self.assertEqual(greys(), [0, 85, 170, 255])
        viewer.enter("high", "32")
        self.assertEqual(greys(), [0, 51, 102, 153])
        viewer.choose("colormap", "viridis")
        self.assertEqual(viewer.colour_at(cell(viewer, 5, 2)), (68, 1, 84))

    def test_zooming_and_panning_keep_cells_under_the_mouse(self):
        viewer = self.sheet()
        whole = viewer.box("picture")
        spot = cell(viewer, 25, 8)
        viewer.scroll(spot, 8)
        self.assertEqual(viewer.status["probe"], "u at (25, 8) = 4")
        viewer.move((600, 3))
        # Zoomed far in, an even patch has its values printed on it.
        self.assertIn((226, 229, 236), colours_in(viewer.pixels("canvas")))
        viewer.drag(spot, (spot[0] - 200, spot[1] + 100), button=RIGHT)
        self.assertEqual(viewer.status["probe"], "u at (25, 8) = 4")
        viewer.press("f")
        self.assertEqual(viewer.box("picture"), whole)

    def test_vectors_have_components_and_arrows(self):
        viewer = self.sheet()
        viewer.choose("field", "flow")
        viewer.until(lambda status: status["range"] == [3, 5])
        self.assertGreater(len(colours_in(viewer.pixels("picture"))), 10)
        viewer.click("Arrows")
        self.assertEqual(colours_in(viewer.pixels("picture")), {(68, 1, 84), (253, 231, 37)})
        viewer.choose("component", "y")
        viewer.until(lambda status: status["range"] == [-4, 0])
        viewer.move(cell(viewer, 1, 12))
        self.assertEqual(viewer.status["probe"], "flow at (1, 12) = (3, -4)")

    def test_a_volume_turns_and_can_be_sliced(self):
        sizes = [word for axis in ("width", "height", "depth") for word in ("--set", f"{axis}=21")]
        viewer = self.view("heat3d", *sizes, "--steps", "0")
        before = viewer.pixels("canvas")
        self.assertGreater(viewer.colour_at(viewer.point("canvas"))[0], 100)
        viewer.drag(viewer.point("canvas"), viewer.point("canvas", 0.7))
        self.assertNotEqual(viewer.pixels("canvas"), before)
        viewer.choose("show", "slice across x")
        viewer.move(viewer.point("picture"))
        self.assertEqual(viewer.status["probe"], "u at (10, 10, 10) = 1")
        viewer.click("slice", 0.01)
        viewer.move(viewer.point("picture"))
        self.assertEqual(viewer.status["probe"], "u at (0, 10, 10) = 0")

    def test_particles_can_be_orbited_and_pushed(self):
        (self.folder / "pair.csv").write_text("x,y,z,mass\n-1,0,0,1\n1,0,0,1\n")
        viewer = self.view("nbody", "--in", "position=pair.csv", "--steps", "0")
        # The frame leaves a tenth of the width beyond each.
        star = viewer.point("canvas", 0.9)
        self.assertGreater(sum(viewer.colour_at(star)), 400)
        viewer.click("Paint")
        viewer.drag(star, viewer.point("canvas", 0.9, 0.6))
        viewer.until(lambda status: status["metrics"]["kinetic_energy"] > 0)
        viewer.drag(viewer.point("canvas"), viewer.point("canvas", 0.75), button=RIGHT)
        self.assertEqual(viewer.colour_at(star), (0, 0, 0))


if __name__ == "__main__":
    unittest.main()
