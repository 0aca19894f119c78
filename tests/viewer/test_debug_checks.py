"""The checks of --debug in the window."""

import unittest

from viewer import ViewerTest


class Checks(ViewerTest):
    def test_a_nan_in_a_shader_is_named_by_its_line_and_shown_at_its_pixel(self) -> None:
        (self.folder / "toy.glsl").write_text(
            """void mainImage(out vec4 c, vec2 p) {
                bool is_marked = ivec2(p) == ivec2(20, 3);
                float root = sqrt(is_marked && iFrame == 2 ? -p.x : 0.0);
                c = vec4(is_marked ? 0.75 : 0.25, root, 0, 1);
            }"""
        )
        viewer = self.view("toy.glsl", "--debug", "--set", "width=32", "--set", "height=24")
        status = viewer.until(lambda status: status["errors"] and not status["playing"])
        self.assertIn("toy.glsl:3: error: at step 2, cell (20, 3)", status["errors"][0])
        self.assertIn("That comes from sqrt()", status["errors"][0])
        # The failed step is undone, so the pixel still has its mark.
        viewer.move(viewer.point("framed_cell"))
        self.assertIn("0.75", viewer.status["probe"])


if __name__ == "__main__":
    unittest.main()
