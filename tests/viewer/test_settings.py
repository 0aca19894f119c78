"""The settings file, and the presets in the window."""

import json
import subprocess
import unittest
from pathlib import Path
from typing import Any

from desktop import wait_for

from viewer import PROGRAM, Viewer, ViewerTest

ADDER = """
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
params.bias = { default = 0.0 }
params.first = { default = 0.0 }
params.spare = { default = 0.0, min = 0.0, max = 1.0 }
presets.steep = { gain = 3, bias = 0.5 }
presets.gentle = { gain = 0.25 }
presets."head start" = { first = 100 }
require = [{ condition = "bias <= gain / 4", message = "too much bias" }]
fields.u = { type = "float", shape = [4, 4] }
init = [{ map.code = "void update() { next.u = first; }", writes = ["u"] }]
step = [{ map.code = "void update() { next.u = u + gain + bias + 0.0 * spare; }", writes = ["u"] }]
metrics.level = { mean = "u" }
"""


class SettingsTest(ViewerTest):
    def setUp(self) -> None:
        super().setUp()
        self.file = self.folder / ".config/runnel/viewer.json"
        self.adder = self.write_sketch("adder", ADDER)

    def paused(self, *arguments: str, **screen: object) -> Viewer:
        return self.view(*(arguments or ["adder"]), "--steps", "0", **screen)

    def quit(self, viewer: Viewer) -> None:
        viewer.desktop.ask_to_close(viewer.window)
        self.assertEqual(viewer.process.wait(30), 0)

    def stored(self) -> Any:
        return json.loads(self.file.read_text())

    def store(self, text: str) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(text)

    def save_preset(self, viewer: Viewer, name: str) -> None:
        viewer.click("preset")
        viewer.click("menu:Save as a preset...")
        viewer.answer(name)
        viewer.until(lambda status: status["preset"] == name)


class Settings(SettingsTest):
    def test_the_layout_and_size_come_back_at_another_scale(self) -> None:
        self.store('\ufeff{"format": 1,\r\n"theme": "mine"}')
        viewer = self.paused()
        x, y = viewer.point("splitter:controls")
        viewer.drag((x, y), (x - 60, y))
        viewer.menu("View", "Sketches")
        viewer.resize(1000, 600)
        self.assertTrue(wait_for(lambda: self.stored().get("window", {}).get("width") == 1000))
        self.quit(viewer)
        self.assertEqual(self.stored()["theme"], "mine")
        self.assertEqual([path.name for path in self.file.parent.iterdir()], ["viewer.json"])

        viewer = self.paused(scale=1.5)
        self.assertEqual(viewer.box("panel:status")[2:], [1500, 900])
        self.assertEqual(viewer.box("panel:controls")[0], 1500 - 1.5 * 360)
        viewer.box("panel:gallery strip")

    def test_two_viewers_keep_each_others_files_and_panels(self) -> None:
        others = [self.write_sketch(name, ADDER) for name in ("second", "third")]
        first, second = self.paused(), self.paused("second")
        second.menu("View", "Timing")
        first.drop(others[1])
        first.until(lambda status: status["recent"][0] == str(others[1]))
        first.press("space")
        first.menu("View", "Sketches")
        self.assertTrue(wait_for(lambda: self.stored()["panels"]["gallery"]["collapsed"]))
        self.assertEqual(self.stored()["recent"], [str(p) for p in (*others[::-1], self.adder)])
        self.assertTrue(self.stored()["panels"]["timing"]["collapsed"])

    def test_a_damaged_file_is_kept_beside_a_new_one(self) -> None:
        damaged = ('{"format": 1, "recent": ["/a', '{"format": 1, "panels": 7}', "[" * 100_000)
        for number, text in enumerate(damaged, 1):
            self.store(text)
            viewer = self.paused()
            viewer.until(lambda status: "is damaged" in status["notice"])
            self.assertEqual(self.file.with_name(f"viewer.old-{number}.json").read_text(), text)
            self.assertEqual(self.stored()["recent"], [str(self.adder)])
            self.quit(viewer)

    def test_a_newer_file_is_left_alone(self) -> None:
        newer = '{"format": 2, "recent": {"new": "form"}}'
        self.store(newer)
        viewer = self.paused()
        viewer.until(lambda status: "newer Runnel" in status["notice"])
        viewer.menu("View", "Sketches")
        self.save_preset(viewer, "mine")
        self.assertIn("only until the window closes", viewer.status["errors"][0])
        self.quit(viewer)
        self.assertEqual(self.file.read_text(), newer)

    def test_a_home_that_cannot_be_written_is_no_error(self) -> None:
        # A file in the folder's place stops root too, which a read-only folder would not.
        (self.folder / ".config").write_text("")
        viewer = self.paused()
        viewer.menu("View", "Sketches")
        status = viewer.until(lambda status: "panel:gallery strip" in status["widgets"])
        self.assertEqual((status["errors"], status["notice"]), ([], ""))
        self.assertEqual(status["recent"], [str(self.adder)])
        self.quit(viewer)


class Presets(SettingsTest):
    def choose(self, viewer: Viewer, name: str) -> Any:
        viewer.choose("preset", name)
        return viewer.until(lambda status: status["preset"] == name and not status["busy"])

    def test_a_preset_sets_its_params_at_once_and_puts_back_the_others(self) -> None:
        viewer = self.view("adder", "--steps", "2", "--set", "spare=0.5")
        status = viewer.until(lambda status: status["step"] == 2 and not status["playing"])
        self.assertEqual(status["presets"], ["default", "steep", "gentle", "head start"])
        self.assertEqual(status["preset"], "default")
        # One at a time, either way, these would break the requirement.
        status = self.choose(viewer, "steep")
        self.assertEqual(status["params"], {"gain": 3, "bias": 0.5, "first": 0, "spare": 0.5})
        status = self.choose(viewer, "gentle")
        self.assertEqual(status["params"], {"gain": 0.25, "bias": 0, "first": 0, "spare": 0.5})
        self.assertEqual((status["step"], status["errors"]), (2, []))
        viewer.click("gain", 0.5)
        viewer.until(lambda status: status["preset"] == "")

        self.choose(viewer, "head start")
        status = viewer.until(lambda status: status.get("metrics", {}).get("level") == 100)
        self.assertEqual((status["step"], status["params"]["gain"]), (0, 1))

    def test_a_sketch_can_ask_to_start_again_with_each(self) -> None:
        self.write_sketch("adder", ADDER + "presets.restart = true")
        viewer = self.view("adder", "--steps", "2")
        viewer.until(lambda status: status["step"] == 2 and not status["playing"])
        status = self.choose(viewer, "gentle")
        self.assertEqual((status["step"], status["params"]["gain"]), (0, 0.25))
        self.assertNotIn("restart", status["presets"])
        viewer.click("Undo reset")
        viewer.until(lambda status: status["step"] == 2)

    def test_an_own_preset_of_a_built_in_is_kept_and_can_be_deleted(self) -> None:
        small = ("--set", "width=16", "--set", "height=16")
        viewer = self.paused("gray-scott", *small, "--preset", "MAZE", "--set", "kill=0.05")
        self.assertEqual(
            [viewer.status["params"][name] for name in ("feed", "kill")], [0.029, 0.05]
        )
        name = "My ## 100%s"
        self.save_preset(viewer, name)
        self.quit(viewer)
        self.assertEqual(self.stored()["presets"]["gray-scott"][name]["kill"], "0.05")

        viewer = self.paused("gray-scott", "--preset", name)
        status = viewer.status
        self.assertEqual(status["preset"], name)
        self.assertEqual([status["params"][name] for name in ("kill", "width")], [0.05, 16])
        viewer.click("preset")
        viewer.click("menu:Delete this preset")
        viewer.until(lambda status: name not in status["presets"])
        self.assertEqual(self.stored()["presets"], {})

    def test_an_own_preset_outlives_an_edit_of_the_params(self) -> None:
        viewer = self.paused("adder", "--set", "spare=1", "--set", "gain=2")
        self.save_preset(viewer, "mine")
        self.choose(viewer, "steep")
        self.write_sketch("adder", ADDER.replace("spare", "extra"))
        viewer.until(lambda status: "extra" in status["params"])
        status = self.choose(viewer, "mine")
        self.assertEqual(status["params"], {"gain": 2, "bias": 0, "first": 0, "extra": 0})

    def test_an_unknown_preset_is_bad_usage(self) -> None:
        done = subprocess.run(
            [PROGRAM, "view", Path(self.adder), "--preset", "step"],
            env={"XDG_CONFIG_HOME": str(self.folder)},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("did you mean 'steep'", done.stderr)


if __name__ == "__main__":
    unittest.main()
