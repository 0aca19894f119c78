"""Resizing and collapsing panels, the canvas alone, the errors panel, sliders and safe keys."""

import itertools
import unittest

from viewer import Viewer, ViewerTest

COUNTER = """
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
params.tiny = { default = 1e-6, min = 1e-8, max = 1.0 }
params.count = { default = 5, min = 0, max = 10 }
fields.u = { type = "float", shape = [4, 4] }
step = [{ map = "step.glsl", writes = ["u"] }]
"""
ADDS = "void update() {\n    next.u = u + gain + 0.0 * (tiny + float(count));\n}\n"
THREE_ERRORS = "void update() {\n  float a = one;\n\n  float b = two;\n  next.u = three;\n}\n"


def size_of(viewer: Viewer, panel: str) -> tuple[float, float]:
    left, top, right, bottom = viewer.box(f"panel:{panel}")
    return right - left, bottom - top


def pull(viewer: Viewer, splitter: str, right: float = 0, down: float = 0) -> None:
    x, y = viewer.point(f"splitter:{splitter}")
    viewer.drag((x, y), (x + right, y + down))


class Layout(ViewerTest):
    def counter(self, **screen: object) -> Viewer:
        self.write_sketch("counter", COUNTER, step=ADDS)
        viewer = self.view("counter", "--steps", "3", **screen)
        viewer.until(lambda status: status["step"] == 3 and not status["playing"])
        return viewer

    def assert_tiled(self, viewer: Viewer, width: int, height: int) -> None:
        status = viewer.until(lambda now: now["widgets"]["panel:status"][2:] == [width, height])
        panels = [box for name, box in status["widgets"].items() if name.startswith("panel:")]
        for a, b in itertools.combinations(panels, 2):
            self.assertTrue(a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b))
        self.assertEqual(sum((b[2] - b[0]) * (b[3] - b[1]) for b in panels), width * height)

    def test_panels_follow_a_drag_within_limits_and_collapse(self) -> None:
        viewer = self.counter()
        pull(viewer, "gallery", right=60)
        pull(viewer, "controls", right=-40)
        pull(viewer, "timing", down=-50)
        self.assertEqual(size_of(viewer, "gallery")[0], 216 + 60)
        self.assertEqual(size_of(viewer, "controls")[0], 300 + 40)
        self.assertEqual(size_of(viewer, "speed")[1], 172 + 50)
        self.assertEqual(viewer.box("panel:time")[1], viewer.box("panel:canvas")[3])

        pull(viewer, "gallery", right=900)
        self.assertEqual(size_of(viewer, "canvas")[0], 300)
        viewer.drag(viewer.point("splitter:gallery"), (120, 300))
        self.assertEqual(size_of(viewer, "gallery")[0], 200)
        pull(viewer, "gallery", right=-150)
        self.assertNotIn("panel:gallery", viewer.status["widgets"])
        self.assert_tiled(viewer, 1280, 720)
        viewer.click("panel:gallery strip")
        self.assertEqual(size_of(viewer, "gallery")[0], 216)

        viewer.menu("View", "Timing")
        viewer.box("panel:timing strip")
        viewer.menu("View", "Reset the layout")
        self.assertEqual(size_of(viewer, "speed")[1], 172)
        viewer.press("e")
        before = size_of(viewer, "editor")[0]
        pull(viewer, "editor", right=-200)
        self.assertEqual(size_of(viewer, "editor")[0], before - 200)
        self.assertEqual(viewer.status["step"], 3)

    def test_a_small_window_squeezes_the_panels_and_gives_them_back(self) -> None:
        viewer = self.counter(size=(1920, 1080), scale=1.5)
        pull(viewer, "controls", right=-300)
        self.assertEqual(size_of(viewer, "controls")[0], 1.5 * 300 + 300)
        (self.folder / "counter/step.glsl").write_text(THREE_ERRORS)
        viewer.box("panel:errors")
        viewer.resize(1200, 810)
        for _ in ("gallery", "editor"):
            self.assert_tiled(viewer, 1200, 810)
            width, height = size_of(viewer, "canvas")
            self.assertGreaterEqual(width, 1.5 * 300)
            self.assertGreaterEqual(height, 1.5 * 140)
            viewer.box("error:0")
            for widget in ("backend", "Help", "Play"):
                self.assertLessEqual(viewer.box(widget)[2], 1200)
            viewer.press("Control_L", "e")
        viewer.resize(1920, 1080)
        self.assertEqual(size_of(viewer, "controls")[0], 1.5 * 300 + 300)

    def test_the_canvas_alone_shows_errors_and_each_leads_to_its_line(self) -> None:
        viewer = self.counter()
        viewer.click("Canvas only")
        self.assertEqual(viewer.box("panel:canvas"), [0, 0, 1280, 720])
        viewer.press("Escape")
        viewer.box("panel:gallery")
        viewer.press("F11")
        (self.folder / "counter/step.glsl").write_text(THREE_ERRORS)
        status = viewer.until(lambda status: "error_places" in status)
        self.assertTrue(status["canvas_only"])
        self.assertEqual(status["error_places"], ["step.glsl:2", "step.glsl:4", "step.glsl:5"])
        for index, line in ((1, 4), (2, 5), (0, 2)):
            viewer.click(f"error:{index}")
            viewer.until(lambda status, line=line: status.get("editor", {}).get("line") == line)
        self.assertFalse(viewer.status["canvas_only"])

        viewer.menu("View", "Messages")
        viewer.box("panel:messages strip")
        (self.folder / "counter/step.glsl").write_text(THREE_ERRORS.replace("one", "1.0"))
        viewer.until(lambda status: status.get("error_places") == ["step.glsl:4", "step.glsl:5"])

    def test_no_bare_key_ends_the_run(self) -> None:
        viewer = self.counter()
        viewer.click("open")
        viewer.press("Escape")
        for key in ("Up", "Down", "r", "Prior", "Next"):
            viewer.press(key)
        viewer.press("e")
        viewer.click("code")
        for key in ("Escape", "Up", "Down"):
            viewer.press(key)
        viewer.click("panel:status")
        for key in ("Up", "Down", "r"):
            viewer.press(key)
        viewer.press("Control_L", "Prior")
        status = viewer.until(lambda status: not status["busy"])
        self.assertEqual((status["sketch"], status["step"]), ("counter", 3))
        self.assertEqual(status["notice"], "Ctrl+R resets")

        viewer.click("code")
        viewer.press("Alt_L", "Right")
        viewer.until(lambda status: status["step"] == 4)
        viewer.press("Control_L", "r")
        viewer.until(lambda status: status["step"] == 0)
        viewer.press("Alt_L", "Up")
        viewer.until(lambda status: status["playing"])
        viewer.press("Alt_L", "Up")
        viewer.until(lambda status: not status["playing"])
        self.assertEqual(viewer.status["editor"]["text"], ADDS)

    def test_sliders_drag_and_take_typing_and_show_their_digits(self) -> None:
        viewer = self.counter()
        viewer.click("count", 0.78)
        viewer.click("tiny", 0.25)
        viewer.click("gain", 0.5)
        params = viewer.until(lambda status: status["params"]["gain"] == 2)["params"]
        self.assertEqual(params["count"], 8)
        self.assertAlmostEqual(params["tiny"] / 1e-6, 1, delta=0.1)

        # The bar ends under the digit, which must be as bright as the text beside it.
        viewer.move(viewer.point("panel:status"))
        brightest = max(max(row) for row in viewer.pixels("gain"))
        self.assertGreater(min(brightest), 180)

        for typed, ending, expected in (
            ("0.125", "Return", 0.125),
            ("3", "Escape", 0.125),
            ("9", "Return", 4),
        ):
            before = viewer.status["params"]["gain"]
            with viewer.acting():
                viewer.desktop.key("Control_L", True)
            viewer.click("gain", 0.9)
            with viewer.acting():
                viewer.desktop.key("Control_L", False)
            viewer.type(typed)
            self.assertEqual(viewer.status["params"]["gain"], before)
            viewer.press(ending)
            self.assertEqual(viewer.status["params"]["gain"], expected)


if __name__ == "__main__":
    unittest.main()
