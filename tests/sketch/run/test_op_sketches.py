"""Users' own sketches with an [op] table, from the command line and inside other sketches."""

import json
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest

# `total` builds on itself, so a call that saw the one before would be wrong.
POWERS = """
description = "Sum the powers of an array"
params.n = { default = 4 }
params.terms = { default = 3, doc = "How many" }
params.h = { default = 1.0 }
params.adds = { default = true }
fields.x = { type = "float", shape = ["n"], doc = "The base" }
fields.power = { type = "float", shape = ["n"] }
fields.total = { type = "float", shape = ["n"] }
init = [{ map = { code = "void update() { next.power += h; }" }, writes = ["power"] }]
step = [{ map = "add.glsl", writes = ["power", "total"] }]
metrics.term = { max = "abs(power)" }
[op]
inputs = ["x", { name = "total", optional = true }]
results = ["total", "term", "steps"]
options = ["terms", "h", "adds"]
steps = "terms"
"""
ADD = "void update() { next.total += adds ? power : -power; next.power = power * x; }"
OUTER = """
params.k = { default = 2 }
fields.u = { type = "float", shape = [5] }
fields.last = { type = "float", shape = [1] }
step = [{ op = "%s", inputs = ["u"], writes = ["u", "last"], options = { terms = "k", h = 0.5 } }]
"""


class OpSketches(ArrayTest):
    def setUp(self):
        super().setUp()
        self.x = self.random.random(5).astype(np.float32) / 2

    def write(self, name, toml):
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        (self.folder / name / "sketch.toml").write_text("format = 1" + toml)
        (self.folder / name / "add.glsl").write_text(ADD)
        return name

    def test_it_has_inputs_options_results_and_help(self):
        op, x = self.write("my powers", POWERS), self.x
        self.assert_close(self.op(op, x), 1 + x + x * x, np.float32)
        self.assertEqual(self.report["steps"], 3)
        self.assertAlmostEqual(self.report["term"], x.max() ** 3, 6)
        actual = self.op(f"./{op}/", x, 10 * x, terms=2, h=3, **{"no-adds": True})
        self.assert_close(actual, 10 * x - 3 * (1 + x), np.float32)
        text = self.runnel("op", op, "--help").stdout
        for words in ("Sum the powers", "The base", "How many; default 3", "--dtype"):
            self.assertIn(words, text)
        self.assertIn("makes n", self.refusal(op, x, x[:3]))
        self.assertIn("has the shape", self.refusal(op, np.ones((2, 3))))

    def test_it_runs_until_a_condition_holds(self):
        op, x = self.write("series", POWERS + 'until = "term < 1e-7"\nevery = 4'), self.x
        self.assert_close(self.op(op, x, terms=1000), 1 / (1 - x), np.float32)
        self.assertEqual(self.report["steps"], 4 * np.ceil(np.log(1e-7) / np.log(x.max()) / 4))
        self.assertIn("still false after 6 steps", self.refusal(op, x, terms=6, status=1))

    def test_another_sketch_calls_it(self):
        self.write("outer/powers", POWERS)
        self.write("outer", OUTER % "powers")
        start = f"--in=u={self.file_of('x', self.x)}"
        self.runnel("run", "outer", "--steps=3", start, "--out=u=u.npy", "--sweep=k=2,3")
        for terms, actual in zip((2, 3), np.load(self.folder / "u.npy"), strict=True):
            u = self.x
            for _ in range(3):
                u = 0.5 * sum(u**power for power in range(terms))
            self.assert_close(actual, u, np.float32)

        self.runnel("run", "outer", "--steps=1", "--checkpoint=saved")
        self.runnel("new", "copy", "--from=outer")
        self.assertEqual((self.folder / "copy/powers/add.glsl").read_text(), ADD)
        (self.folder / "outer/powers/add.glsl").write_text(ADD + "\n// Edited.")
        self.assertIn("changed", self.runnel("run", "outer", "--steps=2", "--resume=saved").stderr)

    def test_each_call_from_a_sketch_draws_anew(self):
        self.write(
            "outer/dice",
            """
            fields.r = { type = "float", shape = [64] }
            step = [{ map = { code = "void update() { next.r = random(); }" }, writes = ["r"] }]
            op.results = ["r"]
            """,
        )
        self.write(
            "outer",
            """
            fields.r = { type = "float", shape = [64] }
            step = [{ op = "./dice", writes = ["r"] }]
            """,
        )
        self.runnel("run", "outer", "--steps=2", "--out=r=r%d.npy")
        draws = [np.load(self.folder / f"r{step}.npy") for step in (1, 2)]
        draws += [self.op("outer/dice", seed=seed) for seed in (1, 2, 2)]
        self.assertEqual(len({draw.tobytes() for draw in draws}), 4)

    def test_data_files_and_vector_options_hold_for_each_call(self):
        self.write(
            "outer/drain",
            """
            params.gain = { default = [1.0, 0.0] }
            fields.u = { type = "float", shape = [5] }
            fields.store = { type = "float", shape = [5], file = "store.npy" }
            op = { inputs = ["u"], results = ["u"], options = ["gain"] }
            [[step]]
            map.code = "void update() { next.u += gain.x * store + gain.y; next.store = 0.0; }"
            writes = ["u", "store"]
            """,
        )
        np.save(self.folder / "outer/drain/store.npy", self.x)
        self.write(
            "outer",
            """
            fields.u = { type = "float", shape = [5] }
            step = [{ op = "drain", inputs = ["u"], writes = ["u"], options = { gain = [2, 1] } }]
            """,
        )
        self.runnel("run", "outer", "--steps=3", "--out=u=u.npy")
        self.assert_close(np.load(self.folder / "u.npy"), 6 * self.x + 3, np.float32)
        self.assert_close(self.op("outer/drain", self.x, gain="3,1"), 4 * self.x + 1, np.float32)

    def test_particles_are_counted_afresh_in_each_call(self):
        self.write(
            "outer/small",
            """
            fields.size = { type = "float", shape = [8] }
            particles.grains.fields = ["size"]
            op = { inputs = ["size"], results = ["size"] }
            [[step]]
            map.code = "void update() { if (size > 0.5) die(); }"
            over = "grains"
            kills = true
            """,
        )
        self.write(
            "outer",
            """
            fields.mixed = { type = "float", shape = [5] }
            fields.kept = { type = "float", shape = [3] }
            step = [{ op = "small", inputs = ["mixed"], writes = ["kept"] }]
            """,
        )
        sizes = self.file_of("all", np.float32([0.25, 1, 0.5, 2, 0.125]))
        self.runnel("run", "outer", "--steps=3", f"--in=mixed={sizes}", "--out=kept=kept.npy")
        self.assertEqual(sorted(np.load(self.folder / "kept.npy")), [0.125, 0.25, 0.5])

    def test_a_result_that_blows_up_is_an_error(self):
        large = np.float32([0.5, 1e30])
        self.write("powers", POWERS)
        said = self.refusal("powers", large, status=1)
        self.assertIn("after 3 steps, 1 of the 2 values of 'total' are NaN or infinite", said)
        self.assertIn("'term' is NaN or infinite", self.refusal("powers", large, terms=2, status=1))
        self.assertTrue(np.isnan(self.op("powers", np.float32([0.5, np.nan]))[1]))
        results = '["total", "term", "steps"]'
        self.write("cast", POWERS.replace(results, '[{ name = "total", dtype = "int32" }]'))
        self.assertIn("'total'", self.refusal("cast", large, status=1))
        self.write("data", POWERS.replace(results, '[{ name = "total", finite = false }]'))
        self.assertEqual(self.op("data", large).tolist(), [1.75, np.inf])
        self.assertTrue(np.isposinf(self.op("distance-transform", np.ones(3))).all())

    def test_debugging_reaches_inside(self):
        self.write("outer/powers", POWERS)
        self.write("outer", OUTER % "powers")
        code = ADD.replace("{", '{ printf("x is %g", x); assert(x < 2.0);')
        (self.folder / "outer/powers/add.glsl").write_text(code)
        for value, status in ((1.5, 0), (3, 1)):
            file = self.file_of("x", np.full(5, value, np.float32))
            for words in (
                ("run", "outer", "--steps=1", f"--in=u={file}"),
                ("op", "outer/powers", file, "-o", "o.npy"),
            ):
                self.assertNotIn("x is", self.runnel(*words).stderr)
                said = self.runnel(*words, "--debug", status=status).stderr
                self.assertIn(f"add.glsl:1: step 0, cell (4): x is {value}", said)
                self.assertEqual("fails assert(x < 2.0)" in said, status == 1)
                self.assertEqual("called here" in said, status == 1 and words[0] == "run")

    def test_it_follows_the_precision_of_its_inputs(self):
        x = self.random.random(5)
        self.write("outer/powers", POWERS)
        total = self.op("outer/powers", x, h=0.1)
        np.testing.assert_allclose(total, 0.1 * (1 + x + x * x), 1e-14)
        self.write("outer", '\nprecision = "double"' + OUTER.replace("0.5", "0.1") % "powers")
        self.runnel("run", "outer", "--steps=2", f"--in=u={self.file_of('x', x)}", "--out=u=u.npy")
        np.testing.assert_allclose(np.load(self.folder / "u.npy"), 0.1 * (1.1 + 0.1 * x), 1e-14)
        self.write("floats", POWERS + 'precision = "sketch"')
        self.assertEqual(self.op("floats", x).dtype, np.float32)
        self.assertEqual(self.op("outer/powers", np.arange(3)).tolist(), [1, 3, 7])

    def test_a_set_of_particles_has_room_for_its_input(self):
        toml = """
            params.n = { default = 4 }
            fields.size = { type = "float", shape = [%s] }
            particles.grains.fields = ["size"]
            op = { inputs = ["size"], results = ["size"] }
            [[step]]
            map.code = "void update() { if (size > 0.25) die(); }"
            over = "grains"
            kills = true
        """
        sizes = self.random.random(37).astype(np.float32)
        for capacity in ('"n"', '"2 * n"'):
            kept = self.op(self.write("sieve", toml % capacity), sizes)
            self.assertEqual(sorted(kept), sorted(sizes[sizes <= 0.25]))
        self.assertIn("has room for 8", self.refusal(self.write("sieve", toml % 8), sizes))

    def test_complex_fields_take_the_results_of_ops(self):
        self.write(
            "spectrum",
            """
            fields.z = { type = "complex", shape = [5] }
            step = [{ op = "fft", inputs = ["z"], writes = ["z"] }]
            op = { inputs = ["z"], results = ["z"] }
            """,
        )
        z = self.values(5, np.complex64)
        self.assert_close(self.op("spectrum", z), np.fft.fft(z), np.complex64)

    def test_bad_uses_are_refused(self):
        self.write("powers", POWERS)
        self.write("outer/plain", POWERS.split("[op]")[0])
        self.write("outer/back", OUTER % ".." + '[op]\nresults = ["u"]')
        for name, words in (
            ("../powers", "outside the sketch's folder"),
            (".", "cannot use itself: outer -> outer"),
            ("back", "cannot use itself: outer -> back -> outer"),
            ("plain", "no [op] table"),
            ("./missing", "cannot find"),
            ("lable", "'label'"),
        ):
            with self.subTest(name):
                self.write("outer", OUTER % name)
                said = self.runnel("check", "outer", status=2).stderr
                self.assertRegex(said, r"sketch\.toml:5: ")
                self.assertIn(words, said)
        self.assertIn("no [op] table", self.refusal("outer/plain"))

    def test_bad_tables_are_refused(self):
        for table, words in (
            ('results = ["totl"]', "did you mean 'total'"),
            ("results = []", "at least one"),
            ('results = ["x"]\ninputs = ["x", "x"]', "twice"),
            ('results = ["x"]\ninputs = [{ name = "x", optional = true }, "total"]', "come last"),
            ('results = ["x"]\noptions = ["x"]', "unknown param"),
            ('results = ["x"]\nuntil = "term"', "comparison"),
            ('results = ["x"]\nevery = 2', "goes with"),
        ):
            with self.subTest(words):
                self.write("bad", POWERS.split("[op]")[0] + "[op]\n" + table)
                self.assertRegex(self.refusal("bad"), r"sketch\.toml:1\d: .*" + words)

    def test_the_built_in_ones_are_listed(self):
        names = {op["name"] for op in json.loads(self.runnel("list", "--json").stdout)["ops"]}
        self.assertLessEqual({"label", "distance-transform", "denoise-tv", "poisson"}, names)


if __name__ == "__main__":
    unittest.main()
