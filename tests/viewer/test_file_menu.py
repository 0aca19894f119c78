"""Open, New, Save as and the recent files."""

import unittest
from typing import Any

import numpy as np

from viewer import Viewer, ViewerTest

COUNTER = """
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
fields.u = { type = "float", shape = [2, 2], file = "start.npy" }
step = [{ map = "step.glsl", writes = ["u"] }]
metrics.level = { mean = "u" }
"""
ADDS = "void update() {\n    next.u = u + gain;\n}\n"
SHADER = """#include "tint.glsl"
void mainImage(out vec4 color, in vec2 at) { color = vec4(TINT); }
"""


def level(status: Any) -> float | None:
    return status.get("metrics", {}).get("level")


class FileMenu(ViewerTest):
    def setUp(self) -> None:
        super().setUp()
        self.counter = self.write_sketch("counter", COUNTER, step=ADDS)
        np.save(self.counter / "start.npy", np.full((2, 2), 100, np.float32))

    def counted(self) -> Viewer:
        viewer = self.view("counter", "--steps", "3", "--set", "gain=2")
        viewer.until(lambda status: level(status) == 106)
        return viewer

    def append_to_code(self, viewer: Viewer, text: str) -> None:
        viewer.press("Control_L", "e")
        viewer.click("code")
        viewer.press("Control_L", "End")
        viewer.type(text)
        viewer.until(lambda status: status["editor"]["text"].endswith(text))

    def test_the_dialog_browses_filters_and_opens(self) -> None:
        (self.folder / "runs").mkdir()
        for name in ("notes.txt", "Wave.GLSL", ".hidden.glsl"):
            (self.folder / "runs" / name).write_text("")
        self.run_headless("counter", "--steps", "9", "--checkpoint", "runs/nine.ckpt")
        viewer = self.counted()
        viewer.press("Control_L", "o")
        viewer.click("entry:runs")
        viewer.click("dialog:accept")
        dialog = viewer.until(lambda status: status["dialog"]["folder"].endswith("/runs"))["dialog"]
        self.assertEqual(dialog["entries"], ["nine.ckpt", "Wave.GLSL"])
        viewer.click("All files")
        self.assertEqual(len(viewer.status["dialog"]["entries"]), 4)
        viewer.click("dialog:name")
        viewer.type("nin")
        self.assertEqual(viewer.status["dialog"]["entries"], ["nine.ckpt"])
        viewer.press("Return")
        self.assertIn("There is no", viewer.status["dialog"]["problem"])
        self.assertEqual(viewer.status["step"], 3)
        viewer.click("entry:nine.ckpt")
        viewer.click("dialog:accept")
        viewer.until(lambda status: level(status) == 109 and "dialog" not in status)

        viewer.menu("File", "Open...")
        viewer.press("Escape")
        viewer.until(lambda status: "dialog" not in status)
        viewer.menu("File", "Open...")
        viewer.answer(str(self.write_sketch("still", 'fields.u = { type = "float", shape = [2] }')))
        status = viewer.until(lambda status: len(status["recent"]) == 3)
        paths = [self.folder / "still", self.folder / "runs/nine.ckpt", self.counter]
        self.assertEqual(status["recent"], [str(path) for path in paths])
        viewer.click("menu:File")
        viewer.click(f"recent:{self.counter}")
        viewer.until(lambda status: status["recent"][0] != str(paths[0]) and level(status))

    def test_save_as_moves_the_edits_to_a_copy_that_goes_on(self) -> None:
        (self.folder / "taken").write_text("mine")
        viewer = self.counted()
        self.append_to_code(viewer, "// new")
        viewer.menu("File", "Save as...")
        self.assertEqual(viewer.status["dialog"]["name"], "counter-copy")
        for name in ("taken", "counter"):
            viewer.answer(name)
            self.assertIn("already exists", viewer.status["dialog"]["problem"])
        viewer.answer("deep/my copy")
        copy = self.folder / "deep/my copy"
        status = viewer.until(
            lambda status: status["recent"][0] == str(copy) and not status["busy"]
        )
        self.assertEqual((status["sketch"], status["errors"]), (str(copy), []))
        self.assertEqual((copy / "step.glsl").read_text(), ADDS + "// new")
        self.assertEqual((self.counter / "step.glsl").read_text(), ADDS)
        self.assertEqual((self.folder / "taken").read_text(), "mine")
        viewer.click("Step")
        viewer.until(lambda status: (status["step"], level(status)) == (4, 108))
        viewer.click("code")
        viewer.press("Control_L", "z")
        self.assertTrue(viewer.status["editor"]["edited"])
        viewer.press("Control_L", "y")
        # No edits are left behind to ask about.
        viewer.desktop.ask_to_close(viewer.window)
        self.assertEqual(viewer.process.wait(30), 0)

    def test_save_as_with_broken_edits_keeps_the_run(self) -> None:
        viewer = self.counted()
        self.append_to_code(viewer, "oops")
        viewer.menu("File", "Save as...")
        viewer.box("dialog:name")
        viewer.press("Return")
        copy = self.folder / "counter-copy/step.glsl"
        status = viewer.until(lambda status: status["errors"] and not status["busy"])
        self.assertIn(str(copy), status["errors"][0])
        self.assertEqual((copy.read_text(), level(status)), (ADDS + "oops", 106))
        copy.write_text(ADDS.replace("gain", "10.0 * gain"))
        viewer.until(lambda status: not status["errors"] and not status["busy"])
        viewer.click("Step")
        viewer.until(lambda status: level(status) == 126)

    def test_a_lone_shader_is_saved_as_a_file_with_its_includes(self) -> None:
        (self.folder / "wave.glsl").write_bytes(SHADER.replace("\n", "\r\n").encode())
        (self.folder / "tint.glsl").write_text("#define TINT 0.5\n")
        (self.folder / "other").mkdir()
        (self.folder / "other/tint.glsl").write_text("another")
        viewer = self.view("wave.glsl", "--set=width=8", "--set=height=8", "--steps=0")
        self.append_to_code(viewer, "// new")
        viewer.menu("File", "Save as...")
        for name, words in (("wave", "already exists"), ("other/wave", "that name is taken")):
            viewer.answer(name)
            self.assertIn(words, viewer.status["dialog"]["problem"])
        viewer.answer("new/ripple")
        copy = self.folder / "new/ripple.glsl"
        status = viewer.until(
            lambda status: status["recent"][0] == str(copy) and not status["busy"]
        )
        self.assertEqual(status["errors"], [])
        self.assertEqual(copy.read_bytes(), (self.folder / "wave.glsl").read_bytes() + b"// new")
        self.assertEqual([path.name for path in (self.folder / "other").iterdir()], ["tint.glsl"])

    def test_new_sketch_and_new_shader_open_in_the_editor(self) -> None:
        viewer = self.counted()
        for item, main in (("sketch", "sketch.toml"), ("shader", "shader.toml")):
            viewer.menu("File", f"New {item}...")
            viewer.box("dialog:name")
            viewer.press("Return")
            folder = self.folder / f"my-{item}"
            viewer.until(lambda status, folder=folder: status["sketch"] == str(folder))
            viewer.press("Alt_L", "Up")
            self.assertTrue((folder / main).exists())
            self.assertEqual(viewer.status["errors"], [])
            self.assertTrue(viewer.status["editor"]["path"].startswith(str(folder)))
        viewer.press("Control_L", "e")
        viewer.click("New sketch")
        viewer.until(lambda status: status["sketch"] == "my-sketch-2" and "editor" in status)


if __name__ == "__main__":
    unittest.main()
