"""[presets] in a manifest, and --preset."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()

SKETCH = """format = 1
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
params.double_gain = { value = "2 * gain" }
params.limit = { default = "10 * gain", type = "float" }
params.wind = { default = [0.0, 0.0] }
params.tint = { default = "#000000" }
params.on = { default = false }
params.way = { default = "up", choices = ["up", "down"] }
require = [{ condition = "gain <= limit", message = "the gain is over its limit" }]
fields.u = { type = "float", shape = [2] }
step = [{ map.code = "void update() { next.u = u + gain + wind.y + limit; }", writes = ["u"] }]
metrics.level = { mean = "u" }
[presets]
"""
PRESETS = """\
all = { gain = 2, limit = 5, wind = [1, 0.5], tint = "#ff0000", on = true, way = "down" }
"Side wind" = { wind.x = 3, gain = 0.5 }
"""


class Presets(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "sketch.toml").write_text(SKETCH + PRESETS)

    def runnel(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True
        )

    def report(self, *arguments: str) -> Any:
        done = self.runnel(*arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def params(self, *options: str) -> dict[str, Any]:
        return {
            each["name"]: each["value"] for each in self.report("check", ".", *options)["params"]
        }

    def test_a_preset_sets_params_of_every_kind_and_set_goes_on_top(self) -> None:
        expected = {
            "gain": 2,
            "double_gain": 4,
            "limit": 5,
            "wind": [1, 0.5],
            "tint": [1, 0, 0],
            "on": True,
            "way": "down",
        }
        self.assertEqual(self.params("--preset", "all"), expected)
        self.assertEqual(
            self.params("--set", "wind.y=7", "--preset", "ALL", "--set", "on=false"),
            expected | {"wind": [1, 7], "on": False},
        )
        self.assertEqual(self.params("--preset", "side wind", "--set", "wind=4,5")["wind"], [4, 5])

    def test_a_resumed_run_loses_what_its_earlier_preset_set(self) -> None:
        self.report("run", ".", "--preset=all", "--steps=1", "--checkpoint=saved")
        report = self.report("run", "--resume=saved", "--preset=Side wind", "--steps=1")
        self.assertEqual(report["metrics"]["level"], (2 + 0.5 + 5) + (0.5 + 0 + 10 * 0.5))

    def test_a_sweep_goes_on_top(self) -> None:
        self.report("run", ".", "--preset=all", "--sweep=gain=1,3", "--steps=1", "--out=u=u.csv")
        rows = (self.folder / "u.csv").read_text().split()
        self.assertEqual([float(row.split(",")[0]) for row in rows], [6.5, 8.5])

    def test_check_lists_them(self) -> None:
        self.assertIn("Side wind  gain=0.5 wind.x=3", self.runnel("check", ".").stdout)
        listed = self.report("check", ".")["presets"]
        self.assertEqual(listed[1], {"name": "Side wind", "params": {"gain": "0.5", "wind.x": "3"}})

    def test_a_requirement_stops_only_the_preset_that_breaks_it(self) -> None:
        (self.folder / "sketch.toml").write_text(SKETCH + "low = { limit = 0.5 }")
        self.assertEqual(self.params()["limit"], 10)
        self.assertEqual(self.params("--preset=low", "--set=gain=0.25")["limit"], 0.5)
        done = self.runnel("run", ".", "--preset=low")
        self.assertEqual(done.returncode, 2)
        self.assertIn("the gain is over its limit", done.stderr)

    def test_the_built_ins_presets_meet_their_requirements(self) -> None:
        found = 0
        for manifest in (ROOT / "assets/sketches").glob("*/sketch.toml"):
            for name in tomllib.loads(manifest.read_text()).get("presets", {}).keys() - {"restart"}:
                self.report("check", manifest.parent.name, "--preset", name, "--profile=h100")
                found += 1
        self.assertGreater(found, 40)

    def test_a_wrong_name_is_refused(self) -> None:
        for sketch, words in ((".", "did you mean 'all'"), ("heat", "has no presets")):
            done = self.runnel("run", sketch, "--preset", "al")
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_a_wrong_preset_is_refused_with_its_line(self) -> None:
        line = (SKETCH + PRESETS).count("\n") + 1
        for text, words in (
            (
                "bad = { gian = 1 }",
                "in the preset 'bad': unknown param 'gian'; did you mean 'gain'",
            ),
            ("bad = { gain = 5 }", "at most 4"),
            ("bad = { double_gain = 1 }", "cannot be set"),
            ("bad = { wind = [1, 2, 3] }", "takes 2 numbers"),
            ("bad = { way = 'left' }", "left"),
            ("bad = 3", "write a preset as bad = { PARAM = VALUE }"),
            ("ALL = { gain = 1 }", "is there twice"),
        ):
            with self.subTest(text):
                (self.folder / "sketch.toml").write_text(SKETCH + PRESETS + text)
                done = self.runnel("run", ".")
                self.assertEqual(done.returncode, 2)
                self.assertIn(f"sketch.toml:{line}: error: ", done.stderr)
                self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()
