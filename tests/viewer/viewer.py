"""Drives the real viewer with X input events, and reads its status file and its pixels."""

import array
import json
import os
import subprocess
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

from desktop import Desktop, wait_for
from Xlib import X

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 3, 4, 5


def floats_of(npy_file):
    data = Path(npy_file).read_bytes()
    return list(array.array("f", data[data.index(b"\n") + 1 :]))


class Viewer:
    def __init__(self, desktop, folder, arguments):
        self.start(desktop, folder, [PROGRAM, *arguments])

    def start(self, desktop, folder, command, **pipes):
        self.desktop = desktop
        self.status_file = folder / f"status{desktop.name}.json"
        environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
        }
        environment |= desktop.settings | {
            "RUNNEL_VIEWER_STATUS": str(self.status_file),
            "XDG_CONFIG_HOME": str(folder / ".config"),
        }
        self.process = subprocess.Popen(command, cwd=folder, env=environment, **pipes)

    def connect(self):
        wait_for(lambda: self.status_file.exists() or self.process.poll() is not None)
        self.until(lambda status: status["frame"] > 2 and not status["busy"])
        self.window = self.desktop.shown_window()
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.move((600, 3))

    @property
    def status(self):
        assert self.process.poll() is None, f"it ended with status {self.process.returncode}"
        return json.loads(self.status_file.read_text())

    def until(self, condition, seconds=60):
        """Returns the first status that meets the condition."""
        found = wait_for(lambda: condition(status := self.status) and status, seconds)
        assert found, f"it did not happen; the status is {self.status}"
        return found

    @contextmanager
    def acting(self):
        """Waits until what is done inside has been seen and drawn."""
        before = self.status["events"]
        yield
        seen = self.until(lambda status: status["events"] > before)["frame"]
        # While the mouse paints, no frame is calm.
        self.until(lambda status: status["calm_frames"] >= 3 or status["frame"] > seen + 4)

    def box(self, widget):
        return self.until(lambda status: widget in status["widgets"])["widgets"][widget]

    def point(self, widget, across=0.5, down=0.5):
        left, top, right, bottom = self.box(widget)
        return left + across * (right - left), top + down * (bottom - top)

    def move(self, point):
        corner = self.window.get_geometry()
        x, y = corner.x + int(point[0]), corner.y + int(point[1])
        pointer = self.desktop.root.query_pointer()
        if (x, y) != (pointer.root_x, pointer.root_y):
            with self.acting():
                self.desktop.fake(X.MotionNotify, x=x, y=y)

    def drag(self, *points, button=LEFT):
        self.move(points[0])
        with self.acting():
            self.desktop.fake(X.ButtonPress, button)
        for point in points[1:]:
            self.move(point)
        with self.acting():
            self.desktop.fake(X.ButtonRelease, button)

    def click(self, widget, across=0.5):
        self.drag(self.point(widget, across))

    def choose(self, combo, option):
        self.click(combo)
        self.click(f"{combo}:{option}")

    def scroll(self, point, notches):
        self.move(point)
        with self.acting():
            for _ in range(abs(notches)):
                self.desktop.fake(X.ButtonPress, WHEEL_UP if notches > 0 else WHEEL_DOWN)
                self.desktop.fake(X.ButtonRelease, WHEEL_UP if notches > 0 else WHEEL_DOWN)

    def pick(self, sketch):
        """Scrolls the gallery to the sketch's card, and clicks it."""
        _, top, _, bottom = self.box("gallery")
        while not top < (y := self.point(f"sketch:{sketch}")[1]) < bottom:
            self.scroll(self.point("gallery"), 1 if y <= top else -1)
        self.click(f"sketch:{sketch}")

    def press(self, *keys):
        with self.acting():
            self.desktop.chord(*keys)

    def type(self, text: str) -> None:
        with self.acting():
            self.desktop.type(text)

    def menu(self, name: str, item: str) -> None:
        self.click(f"menu:{name}")
        self.click(f"menu:{item}")

    def answer(self, text: str) -> None:
        """Types into the dialog that has just opened, over what it proposes, and presses Enter."""
        self.box("dialog:name")
        self.type(text)
        self.press("Return")

    def enter(self, widget, text):
        self.click(widget)
        for key in (*text, "Return"):
            self.press(key)

    def drop(self, path):
        with self.acting():
            self.desktop.drop(self.window, path)

    def resize(self, width, height):
        with self.acting():
            self.window.configure(x=0, y=0, width=width, height=height)
            self.desktop.x.sync()

    def pixels(self, widget):
        return self.desktop.pixels(self.window, self.box(widget))

    def colour_at(self, point):
        x, y = (int(coordinate) for coordinate in point)
        return self.desktop.pixels(self.window, (x, y, x + 1, y + 1))[0][0]

    def saved_by(self, action):
        before = self.status["notice"]
        action()
        notice = self.until(lambda status: status["notice"] not in (before, ""))["notice"]
        return Path(notice.removeprefix("Saved "))

    def save_field(self):
        self.click("Field...")
        return self.saved_by(lambda: self.click(".npy"))


class ViewerTest(unittest.TestCase):
    """Gives each test a folder, and ends what it started."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def view(self, *arguments, **screen):
        desktop = Desktop(**screen)
        self.addCleanup(desktop.close)
        viewer = Viewer(desktop, self.folder, ["view", *arguments] if arguments else [])
        self.addCleanup(viewer.process.wait)
        self.addCleanup(viewer.process.kill)
        viewer.connect()
        return viewer

    def run_headless(self, *arguments):
        subprocess.run(
            [PROGRAM, "run", *arguments], cwd=self.folder, check=True, capture_output=True
        )

    def write_sketch(self, name, manifest, **shaders):
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        (folder / "sketch.toml").write_text("format = 1\n" + manifest)
        for stem, code in shaders.items():
            (folder / f"{stem}.glsl").write_text(code)
        return folder
