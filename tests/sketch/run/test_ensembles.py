"""Each member of a sweep must have the bits of a run on its own."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "passes"))
from passes import PROGRAM, PassTest

PLATE = """
    params = { rate.default = 0.2, hot.default = 1.0, n.default = 18, twice.value = "2 * rate" }
    fields.u = { type = "float", shape = [10, "n"], boundary = { x = ["hot", 0], y = "wrap" } }
    step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]
    metrics.total.sum = "u"
"""
DIFFUSE = """void update() {
    next.u = u + rate * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4.0 * u) + twice * random();
}"""


class Ensembles(PassTest):
    def run_sketch(self, sketch, field, *flags):
        arguments = [PROGRAM, "run", sketch, "--json", f"--out={field}=out.npy", *flags]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), np.load(self.folder / "out.npy")

    def assert_like_single_runs(self, sketch, field, sweeps, *flags):
        swept = [f"--sweep={sweep}" for sweep in sweeps]
        report, fields = self.run_sketch(sketch, field, *swept, *flags)
        self.assertEqual(len(fields), np.prod([sweep.count(",") + 1 for sweep in sweeps]))
        self.assertEqual(len({member.tobytes() for member in fields}), len(fields))
        for index, member in enumerate(report["members"]):
            settings = [
                f"--seed={value}" if name == "seed" else f"--set={name}={value}"
                for name, value in member.items()
            ]
            alone, values = self.run_sketch(sketch, field, *settings, *flags)
            np.testing.assert_array_equal(fields[index], values)
            metrics = {name: each[index] for name, each in report["metrics"].items()}
            self.assertEqual(metrics, alone["metrics"])
        return report

    def write(self, toml, code):
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        (self.folder / "pass.glsl").write_text(code)

    def test_params_boundaries_and_seeds_make_a_product(self):
        self.write(PLATE, DIFFUSE)
        sweeps = ["rate=0.1,0.25", "hot=-1,3", "seed=5,9000000000"]
        report = self.assert_like_single_runs(".", "u", sweeps, "--steps=7")
        self.assertEqual(report["members"][1], {"rate": 0.1, "hot": -1, "seed": 9000000000})

    def test_every_kind_of_pass(self):
        for sketch, field, sweep, *sizes in [
            ("heat3d", "u", "rate=0.05,0.1", "width=9", "height=6", "depth=5"),
            ("life", "cells", "rule=B3/S23,B36/S23", "width=20", "height=12"),
            ("lbm3d", "f", "viscosity=0.05,0.1", "size=8", "storage=half"),
            ("physarum", "agent", "seed=1,2", "agents=50", "width=16", "height=16"),
            ("nbody", "position", "dt=0.01,0.02", "n=70"),
            ("lennard-jones", "position", "dt=0.001,0.002", "n=256"),
            ("mri", "image", "lambda=0.01,0.1", "size=8"),
        ]:
            with self.subTest(sketch):
                settings = [f"--set={size}" for size in sizes]
                self.assert_like_single_runs(sketch, field, [sweep], "--steps=3", *settings)

    def test_each_member_has_its_own_time_and_repeats(self):
        toml = """params.k = { default = 1.0 }
            fields.u = { type = "double", shape = [4, 6] }
            time.dt = "%s"
            metrics = { peak.max = "u", rest.value = "peak - t" }
            step = [{ map = "pass.glsl", writes = ["u"], until = "peak > 2 * t + 1" }]"""
        code = "void update() { next.u = u + 0.3 * dt * (cell.x + t) + 0.01 * rest; }"
        for dt in ["k / (1 + peak)", "k / 4"]:
            self.write(toml % dt, code)
            self.assert_like_single_runs(".", "u", ["k=0.3,1,2"], "--steps=4")

    def test_a_member_that_has_met_until_takes_no_further_turn(self):
        """A further turn would scatter outside `seen`, and overfill the particles."""
        toml = """params.k = { default = 1 }
            fields.at = { type = "int", shape = [1] }
            fields.seen = { type = "int", shape = [10] }
            fields.p = { type = "float", shape = [12] }
            particles.motes = { fields = ["p"], alive = 0 }
            metrics.far.max = "at"
            [[step]]
            until = "far >= 10"
            group = [
              { map = "pass.glsl", writes = ["at"], scatters = ["seen"] },
              { over = [1], spawns = ["motes"], map.code = "%s" },
            ]"""
        births = "void update() { for (int i = 0; i < k; ++i) spawn(motes); }"
        self.write(toml % births, "void update() { seen.add(at, 1); next.at = at + k; }")
        self.assert_like_single_runs(".", "seen", ["k=5,1,2"], "--steps=1")

    def test_another_sweep_must_say_what_becomes_of_the_saved_one(self):
        self.launch(PLATE, DIFFUSE, flags=["--sweep=rate=0.1,0.2", "--checkpoint=saved"])
        flags = ["--resume=saved", "--sweep=hot=1,2"]
        self.assertIn("members differ in 'rate'", self.refusal(PLATE, DIFFUSE, flags=flags))
        self.launch(PLATE, DIFFUSE, flags=[*flags, "--set=rate=0.1"])

    def test_it_resumes_and_branches_from_a_plain_run(self):
        self.write(PLATE + "time.dt = 0.1", DIFFUSE.replace("twice", "t"))
        sweep = "--sweep=dt=0.1,0.3"
        whole = self.run_sketch(".", "u", sweep, "--steps=9")
        self.run_sketch(".", "u", sweep, "--steps=4", "--checkpoint=swept.ckpt")
        rest = self.run_sketch(".", "u", "--steps=5", "--resume=swept.ckpt")
        np.testing.assert_array_equal(rest[1], whole[1])
        self.assertEqual(rest[0]["metrics"], whole[0]["metrics"])
        self.run_sketch(".", "u", "--steps=4", "--checkpoint=plain.ckpt")
        self.assert_like_single_runs(".", "u", ["dt=0.2,0.5"], "--steps=3", "--resume=plain.ckpt")

    def test_an_input_serves_all_members_or_has_one_for_each(self):
        each = np.random.default_rng(3).random((2, 10, 7), np.float32)
        for given, expected in [(each, each), (each[0], each[[0, 0]])]:
            flags = ["--sweep=rate=0.1,0.2"]
            result = self.simulate(PLATE, DIFFUSE, {"u": given}, ["u"], steps=0, flags=flags)
            np.testing.assert_array_equal(result["u"], expected)

    def test_the_table_has_a_column_for_each_member(self):
        flags = ["--sweep=hot=1,2", "--metrics=table.csv"]
        result = self.simulate(PLATE, DIFFUSE, steps=2, flags=flags)
        header, *_, last = (self.folder / "table.csv").read_text().splitlines()
        self.assertEqual(header, "step,total[0],total[1]")
        self.assertEqual([float(cell) for cell in last.split(",")], [2, *result["total"]])

    def test_mistakes_are_named(self):
        for flags, status, words in [
            (["--sweep=n=4,8"], 2, "'n' cannot be swept"),
            (["--sweep=rat=1,2"], 2, "did you mean 'rate'"),
            (["--sweep=rate=0.1,"], 2, "rate"),
            (["--sweep=rate=0.1", "--set=rate=0.2"], 2, "both set and swept"),
            (["--sweep=rate=0.1,1e-60"], 2, "member 1 (rate=1e-60)"),
            (["--sweep=rate=0.1,1e30"], 1, "infinite for member 1 (rate=1e30)"),
        ]:
            with self.subTest(flags):
                self.assertIn(words, self.refusal(PLATE, DIFFUSE, status, flags=flags, steps=3))


if __name__ == "__main__":
    unittest.main()
