"""Simulations from Python."""

import contextlib
import io
import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import runnel

START = np.random.default_rng(3).random((9, 13))
ROOT = Path(__file__).resolve().parents[2]


def diffused(u, rate, steps):
    for _ in range(steps):
        u = u + rate * (sum(np.roll(u, by, axis) for by in (-1, 1) for axis in (0, 1)) - 4 * u)
    return u


class Sketches(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_load_set_step_read_and_write(self):
        for backend in ("auto", "fragment", "compute"):
            heat = runnel.Simulation("heat", inputs={"u": START}, rate=0.1, backend=backend)
            heat.step(30)
            heat.set(rate=0.25)
            heat.step()
            expected = diffused(diffused(START, 0.1, 30), 0.25, 1)
            assert_allclose(heat["u"], expected, atol=1e-6)
            self.assertAlmostEqual(heat.metrics["total"], START.sum(), 3)
            self.assertEqual(dict(heat.params), {"rate": 0.25, "width": 13, "height": 9})
            self.assertEqual((heat.step_index, heat.fields), (31, ["u"]))
            heat["u"] = runnel.asarray(START) * 2
            assert_allclose(heat["u"], 2 * START, rtol=1e-7)

    def test_fields_stay_on_the_device(self):
        for backend in ("fragment", "compute"):
            start = runnel.asarray(START.T).T
            heat = runnel.Simulation("heat", inputs={"u": start}, rate=0.1, backend=backend)
            before = heat.field("u")
            heat.step(4)
            self.assertIsInstance(before, runnel.Array)
            assert_array_equal(before, START.astype(np.float32))
            assert_allclose(heat.field("u"), diffused(START, 0.1, 4), atol=1e-6)
            heat["u"] = before
            before += 1
            self.assertAlmostEqual(heat.metrics["total"], START.sum(), 3)
            heat.step(3)
            assert_allclose(heat["u"], diffused(START, 0.1, 3), atol=1e-6)
            assert_array_equal(before, START.astype(np.float32) + 1)

    def test_cells_of_several_numbers_on_the_device(self):
        (self.folder / "sketch.toml").write_text("""format = 1
            fields.v = { type = "vec3", shape = [4, 5] }
            fields.f = { type = "float[6]", shape = [4, 5] }
            step = [{ map = "pass.glsl", writes = ["v"] }]""")
        (self.folder / "pass.glsl").write_text("void update() { next.v = v + f[5]; }")
        v, f = np.arange(60).reshape(4, 5, 3), np.arange(120).reshape(4, 5, 6)
        run = runnel.Simulation(self.folder, inputs={"f": runnel.asarray(f)})
        run["v"] = runnel.asarray(v)
        run.step()
        assert_array_equal(run.field("f"), f)
        assert_array_equal(run.field("v"), v + f[..., 5:])
        for shape in ((4, 5), (5, 4, 3)):
            wrong = runnel.asarray(np.zeros(shape))
            self.assertRaises(runnel.InputError, run.__setitem__, "v", wrong)
            self.assertRaises(
                runnel.InputError, runnel.Simulation, self.folder, inputs={"v": wrong}
            )

    def test_the_host_and_the_device_convert_alike(self):
        heat = runnel.Simulation("heat", width=3, height=1)
        life = runnel.Simulation("life", width=3, height=1)
        for simulation, field, value, cause in [
            (heat, "u", True, None),
            (heat, "u", 2**40 + 1, None),
            (heat, "u", 0.1 + 0j, None),
            (heat, "u", -np.inf, None),
            (heat, "u", np.nan, None),
            (heat, "u", 1e39, "out of range"),
            (heat, "u", 1e-50, "would become 0"),
            (heat, "u", 1 + 1e-60j, "imaginary"),
            (life, "cells", np.uint8(200), None),
            (life, "cells", -(2.0**31), None),
            (life, "cells", 2.0**31, "out of range"),
            (life, "cells", 2**32, r"4294967296 at \[0, 1\]"),
            (life, "cells", 0.5, "not a whole number"),
            (life, "cells", np.nan, "not a whole number"),
        ]:
            values = np.zeros((1, 3), np.asarray(value).dtype)
            values[0, 1] = value
            for given in (values, runnel.asarray(values)):
                with self.subTest(value=value, given=type(given)):
                    simulation[field] = [[1, 1, 1]]
                    if cause:
                        with self.assertRaisesRegex(runnel.InputError, cause):
                            simulation[field] = given
                    else:
                        simulation[field] = given
                    held = simulation[field]
                    assert_array_equal(held, 1 if cause else values.real.astype(held.dtype))

    def test_params_keep_their_types_and_files_are_read(self):
        (self.folder / "a.rle").write_text("x = 3, y = 1, rule = B36/S23\n3o!")
        life = runnel.Simulation("life", inputs={"cells": self.folder / "a.rle"}, width=5, height=5)
        self.assertEqual((life.params["rule"], life.metrics["population"]), ("B36/S23", 3))
        self.assertIs(
            runnel.Simulation("lennard-jones", n=108, thermostat=True).params["thermostat"], True
        )
        self.assertIn("life", runnel.sketches())

    def test_values_that_would_vanish_as_floats_are_refused(self):
        with self.assertRaisesRegex(runnel.InputError, "would become 0"):
            runnel.Simulation("heat", inputs={"u": START * 1e-50})
        heat = runnel.Simulation("heat", inputs={"u": START})
        with self.assertRaisesRegex(runnel.InputError, "would become 0"):
            heat["u"] = START * 1e-50

    def test_messages_may_quote_a_file_that_is_not_utf_8(self):
        table = self.folder / "a.csv"
        table.write_bytes("Größe,x,y\na,1,2\n".encode("cp1252"))
        with self.assertWarnsRegex(runnel.Note, "left out column 1"):
            runnel.Simulation("heat", inputs={"u": table})
        table.write_bytes("x,y\n1,2\n3,fünf\n".encode("cp1252"))
        with self.assertRaisesRegex(runnel.InputError, "line 3"):
            runnel.Simulation("heat", inputs={"u": table})

    def test_checkpoints_are_those_of_the_command_line(self):
        run = [os.environ["RUNNEL_PROGRAM"], "run", "ising", "--set=width=16", "--set=height=8"]
        for steps in ("7", "100"):
            saving = ["--seed", "4", "--steps", steps, "--checkpoint", self.folder / steps]
            subprocess.run([*run, *saving], check=True, capture_output=True)
        ising = runnel.Simulation(resume=self.folder / "7")
        ising.step(93)
        ising.checkpoint(self.folder / "ours")
        self.assertEqual((self.folder / "ours").read_bytes(), (self.folder / "100").read_bytes())

    def test_a_picture_for_a_notebook(self):
        heat = runnel.Simulation("heat", inputs={"u": [[0, 1]]})
        picture = heat.render((40, 20), colormap="viridis", range=(0, 1))
        # The ends of Matplotlib's viridis.
        assert_array_equal(picture.pixels[10, [0, -1]], [[68, 1, 84, 255], [253, 231, 37, 255]])
        self.assertEqual(struct.unpack_from(">4s12xII", picture._repr_png_()), (b"\x89PNG", 40, 20))
        self.assertRaises(runnel.InputError, heat.render, (0, 5))

    def test_misuse_raises_and_changes_nothing(self):
        heat = runnel.Simulation("heat", inputs={"u": START})
        for misuse in (
            lambda: heat.set(rate=9),
            lambda: heat.step(-1),
            lambda: heat["v"],
            lambda: heat.__setitem__("u", START.T),
            lambda: runnel.Simulation("haet"),
            lambda: runnel.Simulation("heat", width=2.5),
            runnel.Simulation,
        ):
            self.assertRaises(runnel.InputError, misuse)
        with self.assertRaisesRegex(ValueError, "read-only"):
            heat["u"][0, 0] = 1
        assert_array_equal(heat["u"], START.astype(np.float32))

    def test_only_restart_starts_again(self):
        heat = runnel.Simulation("heat", inputs={"u": START}, rate=0.1)
        heat.step(2)
        self.assertRaisesRegex(runnel.InputError, r"restart\(\)", heat.set, rate=0.2, width=32)
        heat.set(width=13)
        heat.step()
        assert_allclose(heat["u"], diffused(START, 0.1, 3), atol=1e-6)
        heat.restart(width=32)
        self.assertEqual((heat.step_index, heat["u"].shape, heat.params["rate"]), (0, (9, 32), 0.1))

    def test_a_param_of_the_start_needs_restart(self):
        life = runnel.Simulation("life", width=8, height=8)
        self.assertRaisesRegex(runnel.InputError, r"'density'.*restart\(\)", life.set, density=0)
        life.set(**life.params)
        life.restart(density=0)
        self.assertEqual(life.metrics["population"], 0)

    def test_a_param_cannot_take_a_metric_out_of_range(self):
        (self.folder / "sketch.toml").write_text("""format = 1
            params.side = { default = 3.0 }
            fields.u = { type = "float", shape = [2] }
            step = [{ map = "pass.glsl", writes = ["u"] }]
            metrics.area = { value = "side * side" }""")
        (self.folder / "pass.glsl").write_text("void update() { next.u = u + area; }")
        squares = runnel.Simulation(self.folder)
        squares.step()
        self.assertRaisesRegex(runnel.InputError, "area is .* as a float", squares.set, side=1e-30)
        squares.step()
        assert_array_equal(squares["u"], 18)

    def test_assigning_to_an_attribute_names_the_way(self):
        heat = runnel.Simulation("heat", inputs={"u": START})
        for name, way in (("rate", r"set\(rate="), ("u", r"\['u'\]"), ("rat", r"set\(\)")):
            self.assertRaisesRegex(AttributeError, way, setattr, heat, name, 0.1)

    def test_another_runs_checkpoint_is_moved_aside(self):
        path = self.folder / "a.ckpt"
        heat = runnel.Simulation("heat", inputs={"u": START})
        for _ in range(2):
            heat.step()
            heat.checkpoint(path)
            heat = runnel.Simulation(resume=path)
        heat.restart()
        with self.assertWarnsRegex(runnel.Note, "a.old-1.ckpt"):
            heat.checkpoint(path)
        self.assertEqual(runnel.Simulation(resume=self.folder / "a.old-1.ckpt").step_index, 2)

    def test_printing_and_blowing_up(self):
        (self.folder / "sketch.toml").write_text(
            'format = 1\nfields.u = { type = "float", shape = [1] }\n'
            'step = [{ map = "a.glsl", writes = ["u"] }]\n'
        )
        (self.folder / "a.glsl").write_text(
            'void update() { printf("u=%g", u); next.u = 2.0 + u * u; }'
        )
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            runnel.Simulation(self.folder, debug=True).step(3)
        self.assertEqual(re.findall(r"u=(\d+)", printed.getvalue()), ["0", "2", "6"])
        self.assertRaisesRegex(runnel.RunError, "'u'", runnel.Simulation(self.folder).step, 20)
        self.assertRaisesRegex(runnel.RunError, "'u'", runnel.Simulation(self.folder).step, 2**30)
        with self.assertRaisesRegex(runnel.InputError, "a file of the running sketch"):
            runnel.Simulation(self.folder).checkpoint(self.folder / "a.glsl")

    def test_the_manuals_examples_run(self):
        names = {}
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(io.StringIO()):
            for code in re.findall(
                r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S
            ):
                exec(code, names)
        self.assertEqual(names["heat"].step_index, 100)


if __name__ == "__main__":
    unittest.main()
