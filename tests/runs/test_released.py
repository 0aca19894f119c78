"""Checkpoints that the first release wrote of its built-in sketches still open and go on.

For each sketch, released/ has a checkpoint after some steps, and an .npz of all its fields after
a longer, uninterrupted run. The program of commit bf448d2 wrote them on llvmpipe, by

    RUNNEL_PROGRAM=that/build/runnel python3 test_released.py --write

They stand for users' files, so a failure here is never mended by writing them again.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tomllib
from runs import HERE, PROGRAM, RunTest, read_checkpoint

RELEASED = HERE / "released"
SEED = 5
SETTINGS = {
    "cavity": "size=6 reynolds=10",
    "ct": "size=8 angles=5",
    "dam-break": "n=24",
    "fdtd": "width=12 height=8 pml=2 wavelength=5",
    "gray-scott": "width=20 height=6",
    "heat": "width=16 height=12",
    "heat3d": "width=8 height=7 depth=6",
    "ising": "width=12 height=8 temperature=3.1",
    "kmeans": "n=40 k=3",
    "lbm3d": "width=4 height=4 depth=3",
    "lenia": "width=16 height=12 radius=4",
    "lennard-jones": "n=32 cutoff=1.6",
    "life": "width=16 height=12",
    "mri": "size=6",
    "nbody": "n=20",
    "neurons": "width=8 height=6",
    "physarum": "width=12 height=8 agents=20",
    "poisson": "width=12 height=8",
    "seismic": "width=12 height=8 pml=2 samples=5 frequency=30",
    "smoke": "size=6 start=taylor-green dt=0.05",
    "tsunami": "width=12 height=8",
    "wind-tunnel": "width=12 height=6 diameter=2 cylinder_x=4 reynolds=10",
}
# The largest error that counts as rounding, over a field's largest value.
ROUNDING = 1e-4
# On a GPU, ct interpolates by the texture units, whose weights may have only 8 bits.
TEXTURE_ROUNDING = 2**-6


def steps_of(sketch):
    """Those before the checkpoint, and after it. Later, mri's residual is mostly rounding."""
    return (1, 1) if sketch == "mri" else (7, 6)


def start_of(sketch):
    settings = [word for setting in SETTINGS[sketch].split() for word in ("--set", setting)]
    return ["run", sketch, *settings, "--seed", SEED]


def outputs_for(names):
    return [word for name in names for word in ("--out", f"{name}={name}.npy")]


def write_fixtures():
    for sketch in SETTINGS:
        manifest = PROGRAM.parents[1] / "assets" / "sketches" / sketch / "sketch.toml"
        names = tomllib.loads(manifest.read_text())["fields"]
        first, more = steps_of(sketch)
        with tempfile.TemporaryDirectory() as folder:
            for rest in (
                ("--steps", first, "--checkpoint", RELEASED / f"{sketch}.ckpt"),
                ("--steps", first + more, *outputs_for(names)),
            ):
                command = map(str, (PROGRAM, *start_of(sketch), *rest))
                subprocess.run(list(command), cwd=folder, check=True)
            fields = {name: np.load(Path(folder) / f"{name}.npy") for name in names}
        np.savez_compressed(RELEASED / f"{sketch}.npz", **fields)


class Released(RunTest):
    def fields_after(self, names, *arguments):
        self.messages = self.runnel(*arguments, *outputs_for(names), "--json")
        self.report = json.loads(self.output)
        return {name: np.load(self.folder / f"{name}.npy") for name in names}

    def assert_alike(self, actual, expected, tolerance):
        for name, values in expected.items():
            self.assertEqual((actual[name].shape, actual[name].dtype), (values.shape, values.dtype))
            error = tolerance * np.abs(values).max() if values.dtype.kind == "f" else 0
            np.testing.assert_allclose(actual[name], values, rtol=0, atol=error, err_msg=name)

    def check(self, sketch):
        first, more = steps_of(sketch)
        checkpoint = RELEASED / f"{sketch}.ckpt"
        with np.load(RELEASED / f"{sketch}.npz") as archive:
            later = dict(archive)
        resume = ("run", sketch, "--resume", checkpoint, "--steps")

        opened = self.fields_after(later, *resume, 0)
        self.assertNotIn("afresh", self.messages)
        self.assertNotIn("no longer applies", self.messages)
        self.assert_alike(opened, read_checkpoint(checkpoint)[1], 0)
        self.assertTrue(any((opened[name] != later[name]).any() for name in later))

        resumed = self.fields_after(later, *resume, more)
        self.assertEqual(self.report["step"], first + more)
        uses_textures = sketch == "ct" and "llvmpipe" not in self.report["device"]
        tolerance = TEXTURE_ROUNDING if uses_textures else ROUNDING
        self.assert_alike(resumed, later, tolerance)
        whole = self.fields_after(later, *start_of(sketch), "--steps", first + more)
        self.assert_alike(resumed, whole, tolerance)


for each in SETTINGS:
    setattr(Released, f"test_{each.replace('-', '_')}", lambda self, name=each: self.check(name))

if __name__ == "__main__":
    write_fixtures() if sys.argv[1:] == ["--write"] else unittest.main()
