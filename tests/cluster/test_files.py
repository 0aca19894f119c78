"""Each rank's part of files. NumPy, h5py and a run of one process are the references."""

import shutil
import subprocess
import unittest

import h5py
import numpy as np
from ranks import PROGRAM, RanksTest

MIXED = """
params = { rows = { default = 23 }, columns = { default = 6 } }
[fields]
u = { type = "float", shape = ["rows", "columns"], boundary = "wrap" }
items = { type = "float[3]", shape = ["rows", "columns"] }
narrow = { type = "float", shape = ["rows", "columns"], storage = "half" }
count = { type = "int", shape = ["rows", "columns"] }
wave = { type = "complex", shape = ["rows", "columns"] }
table = { type = "float", shape = [2] }
[[step]]
stencil = { code = "void update() { next.u = 0.5 * u(0, 1) + 0.25 * u(1, -1) + narrow; }" }
radius = 1
writes = ["u"]
[metrics]
total = { sum = "u" }
"""
GRIDS = ("u", "items", "narrow", "count", "wave")
UNEVEN = {"RUNNEL_SHARES": "0,3,1"}


def each(option, file, *fields):
    return [word for field in fields for word in (option, f"{field}={file.format(field)}")]


class FilesTest(RanksTest):
    def setUp(self):
        super().setUp()
        self.sketch = self.write_sketch("mixed", MIXED)

    def load(self, name):
        return np.load(self.folder / f"{name}.npy")

    def failure(self, *arguments, **settings):
        text = self.runnel(*arguments, status=2, **settings).stderr
        self.assertEqual(len(text.splitlines()), 1, text)
        self.assertEqual(list(self.folder.glob(".runnel*")), [])
        return text


class Inputs(FilesTest):
    def test_each_format_and_layout(self):
        shape = (17, 5)
        given = {
            "u": self.random.standard_normal(shape).astype(np.float32),
            "items": self.random.standard_normal((*shape, 3)).astype(np.float32),
            # The last rank has only values that are too small for halves.
            "narrow": np.repeat([[1.5]] * 3 + [[0.0]] * 14, 5, axis=1).astype(np.float32),
            "count": self.random.integers(-99, 99, shape).astype(np.int32),
            "wave": (self.random.standard_normal(shape) * (1 + 2j)).astype(np.complex64),
            "table": np.array([3, 4], np.float32),
        }
        np.save(self.folder / "u.npy", given["u"])
        np.save(self.folder / "items.npy", np.asfortranarray(given["items"].astype(">f8")))
        np.save(self.folder / "narrow.npy", given["narrow"] + np.float32(1e-12))
        np.savetxt(self.folder / "count.csv", given["count"], "%d", ",")
        with h5py.File(self.folder / "a.h5", "w") as file:
            file.create_dataset("wave", data=given["wave"], chunks=(4, 2), compression="gzip")
            file["table"] = given["table"].astype(np.int8)
        inputs = (*each("--in", "{}.npy", "u", "items", "narrow"), "--in", "count=count.csv")
        inputs += (*each("--in", "a.h5", "wave", "table"),)
        outputs = (*each("--out", "{}_2.npy", *given), *each("--out", "b.vtkhdf", *GRIDS))
        self.runnel("run", self.sketch, "--steps", 0, *inputs, *outputs, ranks=3, env=UNEVEN)
        outputs = each("--out", "{}_3.npy", *GRIDS)
        inputs = each("--in", "b.vtkhdf", *GRIDS)
        self.runnel("run", self.sketch, "--steps", 0, *inputs, *outputs, ranks=2)
        for name, values in given.items():
            np.testing.assert_array_equal(self.load(f"{name}_2"), values)
        for name in GRIDS:
            np.testing.assert_array_equal(self.load(f"{name}_3"), given[name])

    def test_a_pattern_is_centred_across_the_slabs(self):
        (self.folder / "a.rle").write_text("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n")
        size = ("--set", "width=9", "--set", "height=12")
        files = ("--in", f"cells={self.folder}/a.rle", *each("--out", "b.rle", "cells"))
        self.assert_as_one_process("run", "life", *size, "--steps", 4, *files, ranks=[4])

    def test_bad_values(self):
        values = np.zeros((20, 4), order="F")
        values[18, 1] = 0.5
        np.save(self.folder / "a.npy", values)
        text = self.failure("run", self.sketch, "--in", "count=a.npy", ranks=2)
        self.assertIn("a.npy: cannot convert to int32: the value 0.5 at [18, 1]", text)

        # Whether the values vanish is judged from all of them.
        np.save(self.folder / "a.npy", values + 1e-60)
        self.runnel("run", self.sketch, "--in", "u=a.npy", "--steps", 0, ranks=2)
        np.save(self.folder / "a.npy", values * 1e-60)
        self.assertIn("become 0", self.failure("run", self.sketch, "--in", "u=a.npy", ranks=2))


class Outputs(FilesTest):
    def start_files(self):
        for name, shape in {"u": (23, 6), "items": (23, 6, 3), "narrow": (23, 6)}.items():
            np.save(self.folder / f"{name}.npy", self.random.random(shape, np.float32))
        return each("--in", f"{self.folder}/{{}}.npy", "u", "items", "narrow")

    def test_every_file_is_that_of_one_process(self):
        outputs = [
            *each("--out", "{}.npy", *GRIDS, "table"),
            *each("--out", "a.h5", *GRIDS, "table"),
            *each("--out", "a.npz", "u", "table"),
            *each("--out", "a.vtkhdf", *GRIDS),
            *each("--out", "at_%d.vtkhdf", "u"),
            *("--out", "u=a.csv", "--metrics", "m.csv", "--checkpoint", "a.ckpt", "--every", 2),
        ]
        run = ("run", self.sketch, "--steps", 5, *self.start_files(), *outputs)
        self.assert_as_one_process(*run, ranks=[3], env=UNEVEN)

    def test_a_checkpoint_and_its_history_resume_on_any_ranks(self):
        def files(name):
            history = ("--every", 2, "--metrics", f"{name}.csv", "--out", f"u={name}.vtkhdf")
            return (*history, "--checkpoint", f"{name}_%d.ckpt", "--checkpoint-every", 2)

        start = ("run", self.sketch, *self.start_files())
        self.runnel(*start, "--steps", 8, *files("one"))
        self.runnel(*start, "--steps", 4, *files("many"), ranks=2)
        self.runnel("run", "many_2.ckpt", "--steps", 4, *files("many"), ranks=3, env=UNEVEN)
        self.runnel("run", "many_6.ckpt", "--steps", 2, *files("many"))
        for name in ("_6.ckpt", "_8.ckpt", ".csv"):
            one, many = (self.folder / f"{run}{name}" for run in ("one", "many"))
            self.assertEqual(one.read_bytes(), many.read_bytes(), name)
        with (
            h5py.File(self.folder / "one.vtkhdf") as a,
            h5py.File(self.folder / "many.vtkhdf") as b,
        ):
            for name in ("VTKHDF/PointData/u", "VTKHDF/Steps/Values"):
                np.testing.assert_array_equal(a[name], b[name])

    def test_particles_keep_their_order(self):
        positions = self.random.random((600, 3), np.float32) * 12
        velocities = self.random.standard_normal((600, 3), np.float32)
        rows = np.hstack([positions, velocities]).tolist()
        title = "box=12 Properties=species:S:1:pos:R:3:velo:R:3"
        atoms = (
            f"{('Ar', 'Ne')[at % 2]} {' '.join(map(str, row))}\n" for at, row in enumerate(rows)
        )
        (self.folder / "in.xyz").write_text(f"600\n{title}\n{''.join(atoms)}")
        both = ("position", "velocity")
        files = (*each("--in", "in.xyz", *both), *each("--out", "a.xyz", *both))
        files += (*each("--out", "a.vtkhdf", "velocity"),)
        self.runnel("run", "lennard-jones", "--steps", 0, *files, ranks=3, env=UNEVEN)
        saved = np.loadtxt(self.folder / "a.xyz", str, skiprows=2)
        self.assertEqual(list(saved[:, 0]), ["Ar", "Ne"] * 300)
        np.testing.assert_array_equal(saved[:, 1:].astype(np.float32), rows)
        with h5py.File(self.folder / "a.vtkhdf") as file:
            np.testing.assert_array_equal(file["VTKHDF/Points"], positions)
            np.testing.assert_array_equal(file["VTKHDF/PointData/velocity"], velocities)

    def test_a_damaged_checkpoint_is_refused(self):
        self.runnel("run", self.sketch, "--steps", 1, *self.start_files(), "--checkpoint", "a.ckpt")
        whole = (self.folder / "a.ckpt").read_bytes()
        values = 20 + int.from_bytes(whole[12:16], "little")
        # In the last rank's rows, in a field that an input replaces, and in a whole field.
        for at, options in [(values + 540, ()), (values + 9, ("--in", "u=u.npy")), (-6, ())]:
            data = bytearray(whole)
            data[at] ^= 1
            (self.folder / "b.ckpt").write_bytes(data)
            self.assertIn("checksum is wrong", self.failure("run", "b.ckpt", *options, ranks=2))
        self.runnel("run", "a.ckpt", "--steps", 1, "--in", "u=u.npy", ranks=2)

    def test_a_folder_that_is_not_shared(self):
        private = ["unshare", "--mount", "--map-root-user", "sh", "-c"]
        (self.folder / "local").mkdir()
        hide = f"mount -t tmpfs none {self.folder}/local"
        if not shutil.which("unshare") or subprocess.run([*private, hide]).returncode != 0:
            self.skipTest("there are no mount namespaces")
        script = f'[ "$OMPI_COMM_WORLD_RANK" = 0 ] || {hide}; exec "$@"'
        command = (*private, script, "sh", PROGRAM, "run", self.sketch)
        # Ranks in different user namespaces cannot read each other's memory.
        env = {"OMPI_MCA_btl_vader_single_copy_mechanism": "none"}
        for output in [("--out", "u=local/a.npy"), ("--checkpoint", "local/a.ckpt")]:
            done = self.mpirun(2, *command, *output, status=2, env=env)
            self.assertIn("rank 1 does not share its folder", done.stderr)
            self.assertEqual(list((self.folder / "local").iterdir()), [])
        self.mpirun(2, *command, "--out", "u=local/a.csv", "--metrics", "local/m.csv", env=env)
        self.assertEqual(np.loadtxt(self.folder / "local/a.csv", delimiter=",").shape, (23, 6))


if __name__ == "__main__":
    unittest.main()
