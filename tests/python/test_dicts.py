"""Sketches that are given as dicts, and the arguments of a Simulation."""

import contextlib
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import runnel

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
START = np.random.default_rng(3).random((5, 8))
CODE = """#include "lib/gain.glsl"
void update() { next.u = u + gain(rate) * (u(1, 0) - u) + noise * random() + wind.y; }
"""


def sketch(**changes):
    return {
        "title": 'A "quoted"\ttitle, größer',
        "params": {
            "n": {"default": np.int64(3), "doc": None},
            "rate": {"default": np.float32(0.1)},
            "noise": {"default": 0.0, "const": np.False_},
            "wind": {"default": np.zeros(2)},
        },
        "fields": {
            "u": {"type": "float", "shape": ("n", 8), "boundary": "wrap", "file": "start.npy"}
        },
        "step": ({"stencil": Path("move.glsl"), "radius": 1, "writes": ("u",)},),
    } | changes


class Dicts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (self.folder / "work" / "lib").mkdir(parents=True)
        self.enterContext(contextlib.chdir(self.folder / "work"))
        Path("move.glsl").write_text(CODE)
        Path("lib/gain.glsl").write_bytes(b"float gain(float x) { return 2.0 * x; } // \xb5m")
        np.save("start.npy", START)

    def test_it_steps_sets_and_restarts(self):
        simulation = runnel.Simulation(sketch(), wind=(0, 1))
        self.assertEqual(simulation.params, {"n": 5, "rate": 0.1, "noise": 0, "wind": (0, 1)})
        simulation.step()
        simulation.set(wind=np.array([0, 2]), rate=0)
        simulation.step()
        assert_allclose(simulation["u"], 0.8 * START + 0.2 * np.roll(START, -1, 1) + 3, 1e-6)
        os.chdir(self.folder)
        simulation.restart()
        assert_allclose(simulation["u"], START, 1e-7)

    def test_an_equation_with_a_data_file_and_a_vector_in_doubles(self):
        carried = runnel.Simulation(
            {
                "precision": "double",
                "params": {"wind": {"default": (0.1, 0.3)}},
                "grid": {"shape": START.shape, "spacing": 1, "boundary": "wrap"},
                "time": {"dt": 0.5, "method": "euler"},
                "equations": {"u": {"rate": "-dot(wind, grad(u))", "file": "start.npy"}},
            }
        )
        carried.step()
        carried.checkpoint("a.ckpt")
        carried = runnel.Simulation(resume="a.ckpt")
        carried.step()
        u = START
        for _ in range(2):
            along_y, along_x = ((np.roll(u, -1, at) - np.roll(u, 1, at)) / 2 for at in (0, 1))
            u = u - 0.5 * (0.1 * along_x + 0.3 * along_y)
        assert_allclose(carried["u"], u, atol=1e-15, rtol=0)
        self.assertEqual((carried.t, carried.fields), (1, ["u"]))

    def test_a_restart_goes_back_to_the_file_that_an_input_overrode(self):
        simulation = runnel.Simulation(sketch(), inputs={"u": np.ones((2, 8))})
        assert_array_equal(simulation["u"], np.ones((2, 8)))
        simulation.restart()
        assert_allclose(simulation["u"], START, 1e-7)

    def test_a_checkpoint_carries_the_sketch(self):
        whole = runnel.Simulation(sketch(), noise=0.5, seed=4, wind=[0, 0.1])
        whole.step(3)
        whole.checkpoint("../a.ckpt")
        whole.step(4)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            resumed = [runnel.Simulation(sketch(), resume="../a.ckpt")]
            os.chdir(self.folder)
            Path("work").rename("gone")
            resumed.append(runnel.Simulation(resume="a.ckpt"))
        for simulation in resumed:
            simulation.step(4)
            assert_array_equal(simulation["u"], whole["u"])
        for arguments in (
            ["--resume=a.ckpt", "--steps=1", "--checkpoint=b.ckpt"],
            ["b.ckpt", "--steps=3", "--out=u=u.npy"],
        ):
            subprocess.run([PROGRAM, "run", *arguments], check=True, capture_output=True)
        assert_array_equal(np.load("u.npy"), whole["u"])

    def test_a_checkpoint_becomes_a_folder(self):
        whole = runnel.Simulation(sketch(), noise=0.5)
        whole.checkpoint("a.ckpt")
        subprocess.run(
            [PROGRAM, "new", "../copy", "--from=a.ckpt"], check=True, capture_output=True
        )
        copy = runnel.Simulation("../copy", noise=0.5)
        for simulation in (whole, copy):
            simulation.step(2)
        assert_array_equal(copy["u"], whole["u"])

    def test_only_a_path_object_may_lead_outside_the_working_folder(self):
        np.save(outside := self.folder / "outside.npy", START)
        field = {"type": "double", "shape": START.shape}
        assert_array_equal(
            runnel.Simulation({"fields": {"u": field | {"file": outside}}})["u"], START
        )
        with self.assertRaisesRegex(runnel.InputError, "fields.u.file = .* leads outside"):
            runnel.Simulation({"fields": {"u": field | {"file": str(outside)}}})

    def test_a_mistake_names_its_key(self):
        field = {"type": "float", "shape": [4]}
        for changes, words in [
            ({"fields": {"u": field | {"type": "flot"}}}, "fields.u.type = 'flot': "),
            ({"fields": {"u": field | {"shape": ["n +"]}}}, "fields.u.shape[0] = 'n +': cannot"),
            ({"fields": {"u": {"type": "float"}}}, "fields.u: 'u' needs the key 'shape'"),
            ({"fields": {"u": field | {"shape": {4}}}}, "fields.u.shape = {4}: a sketch holds"),
            ({"fields": {"my u": field}}, "fields.my u: "),
            ({"fields": {3: field}}, "fields: a key is a str, not 3"),
            ({"fields": []}, "fields = []: 'fields' must be a dict"),
            ({"step": {"map": "move.glsl"}}, "step: 'step' must be a list in"),
            ({"step": [{"map": "no.glsl", "writes": ["u"]}]}, "step[0].map = 'no.glsl': cannot"),
            ({"metrics": {"m": {"sum": "u + q"}}}, "metrics.m"),
            (
                {"step": [{"map": {"code": "void update() {\n next.u = q;\n}"}, "writes": ["u"]}]},
                "step[0].map.code, line 2: ",
            ),
            ({"format": 2}, "format = 2: "),
            ({"stpe": []}, "stpe = []: unknown key 'stpe'; did you mean 'step'?"),
        ]:
            with self.subTest(words), self.assertRaises(runnel.InputError) as caught:
                runnel.Simulation(sketch(**changes))
            self.assertTrue(str(caught.exception).startswith(words), caught.exception)
            self.assertNotRegex(str(caught.exception), r"toml|:1:|<dict>")

    def test_wrong_arguments_get_plain_hints(self):
        heat = runnel.Simulation("heat", inputs={"u": START})
        for call, words in [
            (lambda: heat.step(1e2), "a whole number, such as 100, not 100.0"),
            (lambda: heat.step("ten"), "a whole number, such as 100, not 'ten'"),
            (lambda: heat.step(2**70), "from 0 to"),
            (lambda: heat.render((64.0, 64)), "the width must be a whole number, such as 64"),
            (lambda: heat.render(64), "two numbers"),
            (lambda: heat.render(range="auto"), "two numbers"),
            (lambda: heat[0], "by its name"),
            (lambda: runnel.Simulation("heat", seed=1.0), "the seed must be a whole number"),
            (lambda: runnel.Simulation("heat", seed=-1), "the seed must be from 0"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(runnel.InputError, words):
                call()
        heat.step(np.int32(2))
        self.assertEqual(heat.step_index, 2)


if __name__ == "__main__":
    unittest.main()
