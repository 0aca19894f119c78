"""The layout, the other pages, and rest while there is nothing to do."""

import itertools
import struct
import time
import unittest
from pathlib import Path

from viewer import ViewerTest


def processor_ticks(viewer):
    fields = Path(f"/proc/{viewer.process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


class Window(ViewerTest):
    def assert_tiled(self, viewer, width, height):
        status = viewer.until(
            lambda status: status["widgets"]["panel:status"][2:] == [width, height]
        )
        panels = [box for name, box in status["widgets"].items() if name.startswith("panel:")]
        for a, b in itertools.combinations(panels, 2):
            self.assertTrue(a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b))
        self.assertEqual(
            sum((box[2] - box[0]) * (box[3] - box[1]) for box in panels), width * height
        )

    def test_panels_tile_every_page_and_follow_a_resize(self):
        viewer = self.view("heat", "--steps", "0")
        for page in ("Matrix", "Back ends", "Simulation"):
            viewer.click(page)
            self.assert_tiled(viewer, 1280, 720)
        self.assertLess(viewer.box("Copy as command")[3], viewer.box("panel:status")[1])
        small = viewer.box("picture")
        viewer.resize(1560, 880)
        self.assert_tiled(viewer, 1560, 880)
        large = viewer.box("picture")
        self.assertEqual(large[3] - large[1], small[3] - small[1] + 160)
        screenshot = viewer.saved_by(lambda: viewer.click("Screenshot"))
        self.assertEqual(struct.unpack(">II", screenshot.read_bytes()[16:24]), (1560, 880))

    def test_help_opens_and_charts_show_values_on_hover(self):
        viewer = self.view("heat", "--steps", "1")
        viewer.press("F1")
        viewer.box("Close")
        viewer.press("Escape")
        viewer.until(lambda status: "Close" not in status["widgets"])
        viewer.move(viewer.point("metrics", 0.2))
        viewer.until(
            lambda status: any(
                name.startswith("tooltip:hottest = 1 ") for name in status["widgets"]
            )
        )

    def assert_at_rest(self, viewer):
        time.sleep(0.5)
        frame, ticks = viewer.status["frame"], processor_ticks(viewer)
        time.sleep(1)
        self.assertEqual(viewer.status["frame"], frame)
        self.assertLess(processor_ticks(viewer) - ticks, 5)

    def test_it_rests_while_paused_or_minimised(self):
        viewer = self.view("heat", "--set", "width=32", "--set", "height=32", "--steps", "0")
        self.assert_at_rest(viewer)
        viewer.press("space")
        viewer.desktop.set_minimised(viewer.window, True)
        self.assert_at_rest(viewer)
        step = viewer.status["step"]
        viewer.desktop.set_minimised(viewer.window, False)
        viewer.until(lambda status: status["step"] > step)

    def test_the_matrix_page_answers_during_its_race(self):
        viewer = self.view("heat", "--steps", "0")
        viewer.click("Matrix")
        viewer.click("Race")
        viewer.choose("example", "Cosine basis")
        viewer.move(viewer.point("matrix:C", 20.5 / 64, 20.5 / 64))
        status = viewer.until(lambda status: status["probe"].startswith("C[20, 20] = "))
        self.assertAlmostEqual(float(status["probe"].split()[-1]), 1, places=5)
        self.assertTrue(status["busy"])
        viewer.until(lambda status: len(status["matrix_race"]) >= 6)
        viewer.click("Stop")
        rows = viewer.until(lambda status: not status["busy"])["matrix_race"]
        self.assertEqual(
            [row["variant"] for row in rows[:5]], ["cpu", "fragment", "compute", "tiled", "tuned"]
        )
        self.assertTrue(all(row["rate"] > 0 and 0 < row["error"] < 1e-5 for row in rows))

    def test_the_back_ends_race_and_closing_does_not_wait_for_the_end(self):
        viewer = self.view("life", "--set", "width=32", "--set", "height=32")
        viewer.press("3")
        viewer.click("Race")
        rows = viewer.until(lambda status: len(status["sketch_race"]) >= 4)["sketch_race"][:4]
        expected = [("compute", 64), ("fragment", 64), ("auto", 64), ("compute", 256)]
        self.assertEqual([(row["variant"], row["size"]) for row in rows], expected)
        self.assertTrue(all(row["rate"] > 0 and row["error"] == 0 for row in rows))
        viewer.desktop.ask_to_close(viewer.window)
        self.assertEqual(viewer.process.wait(30), 0)


if __name__ == "__main__":
    unittest.main()
