"""Runs the built-in sketches against published and analytic answers, and prints each error."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
FULL = os.environ.get("RUNNEL_FULL", "0") != "0"
STRICT = os.environ.get("RUNNEL_STRICT", "0") != "0"
HALF = os.environ.get("RUNNEL_HALF", "0") != "0"
DATA = Path(os.environ.get("RUNNEL_TEST_DATA", "")).resolve()

needs_data = unittest.skipUnless(os.environ.get("RUNNEL_TEST_DATA"), "RUNNEL_TEST_DATA is not set")
only_in_full = unittest.skipUnless(FULL, "it has no small form; set RUNNEL_FULL=1")

# The forms of each sketch's step in strict mode, which reaches those of a large grid on a GPU.
GPU_FORMS = {
    "cavity": {"fused"},
    "dam-break": {"cell list"},
    "fdtd": {"fused"},
    "lbm3d": {"cells"},
    "lennard-jones": {"cells", "cell list"},
    "neurons": {"fused"},
    "seismic": {"fused", "cells"},
    "smoke": {"cells", "op"},
    "tsunami": {"fused"},
    "wind-tunnel": {"fused"},
}

# The fields that get half storage: those that the steps write, but for spectra and recordings.
HALF_FIELDS = {
    "cavity": ["f"],
    "fdtd": ["ez", "h", "ez_x"],
    "neurons": ["voltage", "gates"],
    "seismic": ["pressure", "previous", "memory"],
    "smoke": ["dye", "velocity", "correction", "carried", "moved"],
    "tsunami": ["surface", "discharge", "before"],
    "wind-tunnel": ["f"],
}


def sized(small, full):
    """A software renderer gets through the small form in seconds."""
    return full if FULL else small


def peak_of(values):
    """The place of the largest value, between samples, by a parabola through three."""
    at = np.argmax(values[1:-1]) + 1
    before, top, after = values[at - 1 : at + 2]
    return at + 0.5 * (before - after) / (before - 2 * top + after)


def upward_crossings(times, values):
    at = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return times[at] - values[at] * (times[at + 1] - times[at]) / (values[at + 1] - values[at])


class PhysicsTest(unittest.TestCase):
    half = HALF

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def with_half_storage(self, sketch):
        """The arguments that name the sketch, or a copy of it."""
        if sketch == "lbm3d":
            return [sketch, "--set=storage=half"]
        copy = self.folder / f"half-{sketch}"
        shutil.copytree(ROOT / "assets" / "sketches" / sketch, copy, dirs_exist_ok=True)
        text = (copy / "sketch.toml").read_text()
        for field in HALF_FIELDS[sketch]:
            self.assertIn(f"[fields.{field}]", text)
            text = text.replace(f"[fields.{field}]", f'[fields.{field}]\nstorage = "half"')
        (copy / "sketch.toml").write_text(text)
        return [copy]

    def launch(self, sketch, steps, inputs, params, flags, status):
        named = self.with_half_storage(sketch) if self.half else [sketch]
        arguments = [PROGRAM, "run", *named, f"--steps={steps}", "--json", *flags]
        arguments += [f"--set={name}={value}" for name, value in params.items()]
        for name, values in (inputs or {}).items():
            if isinstance(values, np.ndarray):
                np.save(self.folder / f"in_{name}.npy", values)
                values = f"in_{name}.npy"
            arguments.append(f"--in={name}={values}")
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def simulate(
        self, sketch, steps, inputs=None, fields=(), every=None, flags=(), forms=(), **params
    ):
        """The final metrics and `fields`, by name. With `every`, each is a series over time.

        `forms` stands in for GPU_FORMS where the grid is too thin to fuse.
        """
        suffix = "_%08d" if every else ""
        flags = [*flags, *(f"--out={name}=out_{name}{suffix}.npy" for name in fields)]
        if every:
            flags += ["--metrics=metrics.csv", f"--every={every}"]
        report = json.loads(self.launch(sketch, steps, inputs, params, flags, 0).stdout)
        if STRICT:
            taken = {(done["backend"], done["form"]) for done in report["passes"]}
            self.assertEqual(taken, {("compute", form) for form in forms or GPU_FORMS[sketch]})
        results = report["metrics"]
        if every:
            table = np.genfromtxt(self.folder / "metrics.csv", delimiter=",", names=True)
            results = {name: table[name] for name in table.dtype.names}
        for name in fields:
            files = sorted(self.folder.glob(f"out_{name}{'_*' if every else ''}.npy"))
            frames = np.array([np.load(file) for file in files], dtype=float)
            results[name] = frames if every else frames[0]
            for file in files:
                file.unlink()
        return results

    def failure(self, status, sketch, steps, inputs=None, **params):
        """The message of a run that must end with this status, and write nothing."""
        done = self.launch(sketch, steps, inputs, params, ["--image=never.png"], status)
        self.assertFalse((self.folder / "never.png").exists())
        return done.stderr

    def check(self, what, error, limit):
        print(f"{what}: {error:.3g} (limit {limit:g})", flush=True)
        with self.subTest(what):
            self.assertLessEqual(error, limit)
