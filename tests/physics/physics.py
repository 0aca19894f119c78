"""Runs the built-in sketches against published and analytic answers, and prints each error."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
FULL = os.environ.get("RUNNEL_FULL", "0") != "0"
STRICT = os.environ.get("RUNNEL_STRICT", "0") != "0"
DATA = Path(os.environ.get("RUNNEL_TEST_DATA", "")).resolve()

needs_data = unittest.skipUnless(os.environ.get("RUNNEL_TEST_DATA"), "RUNNEL_TEST_DATA is not set")
only_in_full = unittest.skipUnless(FULL, "it has no small form; set RUNNEL_FULL=1")

# The forms of each sketch's step on a GPU, which a strict device must take too.
GPU_FORMS = {
    "cavity": {"cells"},
    "dam-break": {"cell list"},
    "fdtd": {"cells"},
    "lbm3d": {"cells"},
    "lennard-jones": {"cells", "cell list"},
    "neurons": {"fused"},
    "seismic": {"cells"},
    "smoke": {"cells", "op"},
    "tsunami": {"fused"},
    "wind-tunnel": {"cells"},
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
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def launch(self, sketch, steps, inputs, params, flags, status):
        arguments = [PROGRAM, "run", sketch, f"--steps={steps}", "--json", *flags]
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
        self.assertLessEqual(error, limit, what)
