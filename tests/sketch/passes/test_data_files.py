"""Manifests that name their own data files."""

import gzip
import subprocess
import unittest

import numpy as np
from numpy.testing import assert_array_equal
from passes import PROGRAM, PassTest

MANIFEST = """format = 1
params = {{ rows = {{ default = 1 }}, columns = {{ default = 1 }} }}
fields.u = {{ type = "float", shape = ["rows", "columns"], file = "{}" }}
init = [{{ map = "pass.glsl", writes = ["u"] }}]
step = [{{ map = "pass.glsl", writes = ["u"] }}]
"""
BED = np.arange(6.0).reshape(2, 3)


class DataFiles(PassTest):
    def setUp(self):
        super().setUp()
        self.sketch = self.folder / "sketch"
        (self.sketch / "data").mkdir(parents=True)
        (self.sketch / "pass.glsl").write_text("void update() { next.u = u + 1.0; }")
        np.save(self.sketch / "data" / "bed.npy", BED)
        self.name_file("data/bed.npy")

    def name_file(self, source):
        (self.sketch / "sketch.toml").write_text(MANIFEST.format(source))

    def call(self, *arguments, status=0):
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def stepped(self, *arguments):
        self.call("run", *arguments, "--steps=2", "--out=u=u.npy")
        return np.load(self.folder / "u.npy")

    def test_formats_and_choices(self):
        np.savez(self.sketch / "all.npz", other=np.ones(2), bed=BED)
        (self.sketch / "bed.csv.gz").write_bytes(gzip.compress(b"a,b,c\n0,1,2\n3,4,5\n"))
        for source, expected in [
            ("data/bed.npy", BED),
            ("all.npz:bed", BED),
            ("bed.csv.gz:c,a", BED[:, [2, 0]]),
        ]:
            with self.subTest(source):
                self.name_file(source)
                assert_array_equal(self.stepped("sketch"), expected + 2)

    def test_an_input_overrides_it_and_a_checkpoint_does_not_need_it(self):
        self.stepped("sketch", "--checkpoint=a.ckpt")
        assert_array_equal(self.stepped("sketch", "--resume=a.ckpt"), BED + 4)
        (self.sketch / "data" / "bed.npy").unlink()
        assert_array_equal(self.stepped("--resume=a.ckpt"), BED + 4)
        np.save(self.folder / "other.npy", np.eye(4))
        assert_array_equal(self.stepped("sketch", "--in=u=other.npy"), np.eye(4) + 2)
        self.assertRegex(
            self.call("check", "sketch", status=2), r"sketch.toml:3: error: cannot find .*bed.npy"
        )

    def test_a_large_file_is_planned_for_and_copied(self):
        large = np.zeros((3000, 3000))
        large[-1, -1] = 7
        np.save(self.sketch / "data" / "bed.npy", large)
        self.assertIn("copy/data/bed.npy", self.call("new", "copy", "--from", "sketch"))
        self.assertEqual(np.load(self.folder / "copy" / "data" / "bed.npy")[-1, -1], 7)
        self.assertIn("3000", self.call("check", "copy", "--profile=h100"))

    def test_it_stays_in_the_folder(self):
        np.save(self.folder / "private.npy", BED)
        (self.sketch / "link.npy").symlink_to("../private.npy")
        for source in ("../private.npy", self.folder / "private.npy", "link.npy"):
            with self.subTest(source):
                self.name_file(source)
                for command in (["run"], ["new", "copy", "--from"]):
                    self.assertIn("outside the sketch", self.call(*command, "sketch", status=2))
        self.assertFalse((self.folder / "copy").exists())

    def test_mistakes(self):
        self.assertIn("makes rows 2", self.call("run", "sketch", "--set=rows=5", status=2))
        overwriting = self.call("run", "sketch", "--out=u=sketch/data/bed.npy", status=2)
        self.assertIn("a file of the running sketch", overwriting)
        (self.sketch / "data" / "bed.npy").write_text("not an array")
        self.assertRegex(self.call("run", "sketch", status=2), r"sketch.toml:3: error: .*bed.npy")


if __name__ == "__main__":
    unittest.main()
