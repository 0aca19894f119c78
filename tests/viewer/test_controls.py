"""The mouse, keys and widgets of the real window, as shaders and sketches see them."""

import unittest

from Xlib import X

from viewer import LEFT, RIGHT, Viewer, ViewerTest

COUNTS = """
controls.mouse = "pointer"
controls.at = "pointer_xy"
controls.over = "hover"
controls.held = "right_button"
controls.jump = ["space", "w", "left_button"]
grid = { shape = [10, 20], spacing = 0.5, origin = { x = -5, y = 1 } }
fields.u = { type = "float" }
step = [{ map = "step.glsl", writes = ["u"] }]
metrics.jumps = { mean = "u" }
"""
COUNT = "void update() { next.u = u + float(jump); }"


def step(viewer: Viewer) -> None:
    """Takes a step, with the mouse off the picture so that the key is the window's."""
    before = viewer.status["step"]
    viewer.move((600, 3))
    viewer.press("s")
    viewer.until(lambda status: status["step"] == before + 1 and status["calm_frames"] >= 3)


class Shaders(ViewerTest):
    def open(self, code: str) -> Viewer:
        (self.folder / "toy.frag").write_text(code)
        return self.view("toy.frag", "--steps=1", "--set=width=40", "--set=height=20")

    def assert_shown(self, viewer: Viewer, *color: float) -> None:
        step(viewer)
        for shown, expected in zip(viewer.colour_at(viewer.point("picture")), color, strict=True):
            self.assertAlmostEqual(shown, 255 * expected, delta=2)

    def test_each_sites_mouse_follows_the_pointer_with_no_button(self) -> None:
        viewer = self.open("""
            uniform vec2 mouse, u_mouse;
            void main() { gl_FragColor = vec4(mouse.x, u_mouse.y / 20.0, u_mouse.x / 80.0, 1); }
        """)
        viewer.move(viewer.point("picture", 0.25, 0.125))
        self.assert_shown(viewer, 0.25, 0.875, 0.125)
        viewer.press("Control_L", "c")
        self.assertRegex(viewer.desktop.clipboard(), r"--set u_mouse\.y=17\.")

    def test_a_uniform_has_a_widget_whose_value_outlasts_a_reload(self) -> None:
        code = """uniform float gain; // 0..1
            uniform bool green;
            uniform vec3 sky_color;
            void main() { gl_FragColor = vec4(%s, green, sky_color.b, 1); }
        """
        viewer = self.open(code % "gain")
        viewer.click("gain", 0.75)
        viewer.click("green")
        self.assertIn("sky_color:swatch", viewer.status["widgets"])
        gain = viewer.status["params"]["gain"]
        self.assertAlmostEqual(gain, 0.75, delta=0.1)
        self.assert_shown(viewer, gain, 1, 0)
        (self.folder / "toy.frag").write_text(
            "uniform float half_ = 0.5;\n" + code % "gain * half_"
        )
        viewer.until(lambda status: "half_" in status["params"])
        self.assert_shown(viewer, gain / 2, 1, 0)


class Sketches(ViewerTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_sketch("counts", COUNTS, step=COUNT)
        self.viewer = self.view("counts", "--steps=0")

    def assert_params(self, **expected: float) -> None:
        self.viewer.until(lambda status: status["calm_frames"] >= 3)
        for name, value in expected.items():
            actual = self.viewer.status["params"][name.replace("_", ".")]
            self.assertAlmostEqual(actual, value, delta=0.05, msg=name)

    def test_the_pointer_and_its_buttons(self) -> None:
        viewer = self.viewer
        picture = viewer.box("picture")
        viewer.move(viewer.point("picture", 0.25, 0.75))
        self.assert_params(mouse_x=4.5, mouse_y=7, at_x=-2.5, at_y=4.75, over=1, held=0)
        with viewer.acting():
            viewer.desktop.fake(X.ButtonPress, RIGHT)
        viewer.move(viewer.point("picture", 0.5, 0.5))
        self.assert_params(mouse_x=9.5, mouse_y=4.5, held=1, jump=0)
        self.assertEqual(viewer.box("picture"), picture)
        with viewer.acting():
            viewer.desktop.fake(X.ButtonRelease, RIGHT)
        step(viewer)
        self.assert_params(mouse_x=9.5, over=0, held=0)

    def test_keys_go_to_the_sketch_under_the_mouse_and_no_tap_is_lost(self) -> None:
        viewer = self.viewer
        viewer.press("w")
        self.assert_params(jump=0)
        middle = viewer.point("picture")
        for tap in (lambda: viewer.press("space"), lambda: viewer.drag(middle, button=LEFT)):
            viewer.move(middle)
            tap()
            self.assertFalse(viewer.status["playing"])
            step(viewer)
            step(viewer)
        self.assertEqual(viewer.status["metrics"]["jumps"], 2)
        viewer.move(middle)
        with viewer.acting():
            viewer.desktop.key("w", True)
        viewer.press("space")
        step(viewer)
        step(viewer)
        self.assertEqual(viewer.status["metrics"]["jumps"], 4)
        with viewer.acting():
            viewer.desktop.key("w", False)
        self.assert_params(jump=0)


if __name__ == "__main__":
    unittest.main()
