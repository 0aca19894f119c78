"""A long stay in the viewer, on small copies of the built-in sketches."""

import re
import shutil
import unittest
from pathlib import Path

from viewer import ROOT, ViewerTest

FRAMES = 10_000
FRAMES_PER_SKETCH = 150
SMALL = dict.fromkeys(["width", "height", "depth", "size", "n"], 8)
# These refuse to be so small as they stand.
ALSO = {
    "cavity": {"reynolds": 10.0},
    "dam-break": {"n": 50},
    "fdtd": {"width": 32, "height": 32},
    "lennard-jones": {"n": 256},
    "wind-tunnel": {"reynolds": 10.0},
}


def resident_megabytes(viewer):
    status = Path(f"/proc/{viewer.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


class Leaks(ViewerTest):
    def small_sketches(self):
        for original in sorted((ROOT / "assets" / "sketches").iterdir()):
            [manifest] = shutil.copytree(original, self.folder / original.name).glob("*.toml")
            text = manifest.read_text()
            if manifest.name == "shader.toml":
                text = "width = 8\nheight = 8\n" + text
            for name, value in (SMALL | ALSO.get(original.name, {})).items():
                text = re.sub(rf"(?m)(?<=^{name} = {{ default = )[\d.]+", str(value), text)
            manifest.write_text(text)
            yield str(manifest.parent)

    def test_ten_thousand_frames_with_switches_leak_nothing(self):
        sketches = list(self.small_sketches())
        viewer = self.view(sketches[0], "--fps", "1000", size=(320, 180), scale=0.25)

        def go_round():
            for sketch in sketches:
                viewer.drop(sketch)
                end = (
                    viewer.until(lambda s, sketch=sketch: s["sketch"] == sketch)["frame"]
                    + FRAMES_PER_SKETCH
                )
                viewer.until(lambda status, end=end: status["frame"] >= end)
            # A fresh sketch that takes no step holds the same objects each time.
            viewer.press("space")
            viewer.press("Control_L", "r")
            status = viewer.until(lambda status: status["step"] == 0 and not status["busy"])
            self.assertEqual(status["errors"], [])
            return status["gl_objects"], status["memory"]

        first, start, resident = go_round(), viewer.status["frame"], resident_megabytes(viewer)
        while viewer.status["frame"] < start + FRAMES:
            self.assertEqual(go_round(), first)
        # What the driver or ImGui leaked would show here.
        self.assertLess(resident_megabytes(viewer) - resident, 50)


if __name__ == "__main__":
    unittest.main()
