"""The viewer as a Wayland client, whose window gets no frames while it is hidden."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from compositor import Compositor
from desktop import wait_for

from viewer import PROGRAM, Viewer, ViewerTest

SMALL = ("--set", "width=32", "--set", "height=32")
# Where the system's GLFW has only X11, scripts/test unpacks the one for Wayland here.
LIBRARIES = {
    "LD_LIBRARY_PATH": f"{PROGRAM.parent}/wayland-glfw:{os.environ.get('LD_LIBRARY_PATH', '')}"
}


def glfw_has_wayland():
    viewer = PROGRAM.with_name("runnel-viewer")
    linked = subprocess.check_output(["ldd", viewer], env=os.environ | LIBRARIES, text=True)
    library = re.search(r"libglfw\S* => (.*) \(", linked)
    return b"wl_compositor" in Path(library[1] if library else viewer).read_bytes()


class WaylandViewer(Viewer):
    def connect(self):
        wait_for(lambda: self.status_file.exists() or self.process.poll() is not None)
        self.until(lambda status: status["frame"] > 2 and not status["busy"])

    def click(self, widget):
        with self.acting():
            self.desktop.mouse.move(*self.point(widget))
        for down in (True, False):
            with self.acting():
                self.desktop.mouse.button(down)

    def run_on(self, frames):
        """Waits for so many more frames, and returns the steps that were taken meanwhile."""
        before = self.status
        after = self.until(lambda status: status["frame"] >= before["frame"] + frames, 30)
        return after["step"] - before["step"]


class Wayland(ViewerTest):
    def setUp(self):
        super().setUp()
        self.desktop = Compositor()
        self.addCleanup(self.desktop.close)
        self.desktop.settings |= LIBRARIES
        self.viewer = WaylandViewer(self.desktop, self.folder, ["view", "heat", *SMALL])
        self.addCleanup(self.viewer.process.wait)
        self.addCleanup(self.viewer.process.kill)
        self.viewer.connect()

    def test_a_hidden_window_runs_on_and_closes(self):
        self.desktop.set_hidden(True)
        self.assertGreaterEqual(self.viewer.run_on(20), 20)
        self.desktop.set_hidden(False)
        self.assertGreaterEqual(self.viewer.run_on(5), 5)
        self.desktop.set_hidden(True)
        self.desktop.command(f"[pid={self.viewer.process.pid}]", "kill")
        self.assertEqual(self.viewer.process.wait(60), 0)

    def test_a_hidden_window_records_and_saves_on_a_signal(self):
        self.viewer.click("Record")
        self.desktop.set_hidden(True)
        self.viewer.run_on(30)
        self.viewer.process.terminate()
        self.assertEqual(self.viewer.process.wait(60), 1)
        (video,) = self.folder.glob("*.mp4")
        count = ["-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
        frames = int(subprocess.check_output(["ffprobe", "-v", "0", *count, video]))
        self.assertGreaterEqual(frames, 30)


if __name__ == "__main__":
    if glfw_has_wayland():
        unittest.main()
    else:
        print("Skipped: the viewer's GLFW has no Wayland")
