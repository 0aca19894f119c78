"""An equation's named values beside hand-written passes, metrics and inputs."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "passes"))
from passes import PROGRAM, PassTest

DOUBLING = """grid.shape = [4]
    params.k = { default = 2.0 }
    equations = { u.start = 1, g.value = "k * u" }
    metrics.top.max = "g"
    step = [{ map = "pass.glsl", writes = ["u"], repeat = 3 }]"""
TAKE = "void update() { next.u = g; }"


class NamedValues(PassTest):
    def test_each_run_of_a_pass_sees_the_present_value(self):
        result = self.simulate(DOUBLING, TAKE, outputs=["u", "g"])
        self.assertEqual((result["u"][0], result["g"][0], result["top"]), (8, 16, 16))

    def test_a_value_follows_a_change_between_steps(self):
        self.launch(DOUBLING, TAKE, flags=["--checkpoint=saved"])
        flags = ["--resume=saved", "--set=k=3"]
        given = {"u": np.arange(4, dtype=np.float32)}
        result = self.simulate(DOUBLING, TAKE, given, ["g"], steps=0, flags=flags)
        np.testing.assert_array_equal(result["g"], [0, 3, 6, 9])

    def test_a_pass_its_values_and_its_metrics_have_one_time(self):
        toml = """grid.shape = [4]
            time.dt = 0.25
            equations = { u.rate = 1, g.value = "t" }
            fields.seen.type = "vec3"
            metrics.m.max = "g"
            step = [{ map = "pass.glsl", writes = ["seen"] }]"""
        code = "void update() { next.seen = vec3(t, g, m); }"
        result = self.simulate(toml, code, outputs=["seen", "g"], steps=3)
        np.testing.assert_array_equal(result["seen"], np.full((4, 3), 0.5))
        self.assertEqual(result["g"][0], 0.75)

    def test_a_start_comes_after_the_fields_behind_its_metrics(self):
        toml = """grid.shape = [4]
            equations = { v.start = "1 / m", u.start = 1, twice.value = "2 * u", w.start = "far" }
            metrics = { m.sum = "u", far.sum = "twice.at(0)" }
            init = [{ map = "pass.glsl", writes = ["u"] }]"""
        code = "void update() { next.u = u + 1.0; }"
        result = self.simulate(toml, code, outputs=["v", "w"], steps=0)
        self.assertEqual((result["v"][0], result["w"][0]), (1 / 8, 16))

    def test_a_value_cannot_be_given(self):
        message = self.refusal(DOUBLING, TAKE, inputs={"g": np.ones(4)})
        self.assertIn("'g' follows from its value", message)

    def test_tuning_leaves_scratch_fields_out(self):
        arguments = [PROGRAM, "tune", "cahn-hilliard", "--set=size=8", "--seconds=1"]
        environment = {"XDG_CACHE_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)}
        done = subprocess.run(
            arguments, env=os.environ | environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
