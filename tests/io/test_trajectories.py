"""XYZ files that hold several fields."""

import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest

BODIES = ("nbody", "--set", "n=5")
MIXED = """format = 1
[fields]
previous = { type = "vec2", shape = [4] }
spot = { type = "vec2", shape = [4], columns = ["x", "y"] }
velocity = { type = "vec2", shape = [4] }
kind = { type = "int", shape = [4] }
bystander = { type = "float", shape = [5] }
[[step]]
map = { code = "void update() { next.spot = spot + velocity; }" }
writes = ["spot"]
"""


def frames_of(path):
    """Each frame's title, and its properties by name, as the format defines them."""
    lines, frames = path.read_text().splitlines(), []
    while lines:
        count, title = int(lines[0]), lines[1]
        cells = np.array([line.split() for line in lines[2 : 2 + count]])
        parts = title.split("Properties=")[1].split()[0].split(":")
        properties = {}
        for name, kind, width in zip(parts[::3], parts[1::3], map(int, parts[2::3]), strict=True):
            properties[name] = cells[:, :width].astype({"S": str, "R": "f4", "I": "i4"}[kind])
            cells = cells[:, width:]
        assert cells.size == 0
        frames.append((title, properties))
        lines = lines[2 + count :]
    return frames


def each(option, file, *fields):
    return [word for field in fields for word in (option, f"{field}={file.format(field)}")]


class Properties(ArrayTest):
    def load(self, name):
        return np.load(self.folder / f"{name}.npy")

    def test_positions_and_velocities_resume_together(self):
        both = ("velocity", "position")
        outputs = (*each("--out", "{}_%d.npy", *both), "--every", 2)
        self.runnel("run", *BODIES, "--steps", 6, *outputs, *each("--out", "whole.xyz", *both))
        frames = frames_of(self.folder / "whole.xyz")
        self.assertEqual(len(frames), 4)
        for step, (title, properties) in zip((0, 2, 4, 6), frames, strict=True):
            self.assertEqual(title, f"Properties=species:S:1:pos:R:3:velo:R:3:masses:R:1 {step=}")
            bodies = np.hstack([properties["pos"], properties["masses"]])
            self.assert_same(bodies, self.load(f"position_{step}"))
            self.assert_same(properties["velo"], self.load(f"velocity_{step}"))

        history = ("--every", 2, *each("--out", "cut.xyz", *both))
        saving = ("--checkpoint", "%d.ckpt", "--checkpoint-every", 2)
        self.runnel("run", *BODIES, "--steps", 4, *history, *saving)
        self.runnel("run", "2.ckpt", "--steps", 4, *history)
        whole = (self.folder / "whole.xyz").read_text()
        self.assertEqual((self.folder / "cut.xyz").read_text(), whole)

        # Frames of other properties cannot follow, even if the run's state cannot be compared.
        fewer = ("--every", 2, "--out", "position=cut.xyz", "--seed", 5)
        self.assertIn("moved aside", self.runnel("run", "2.ckpt", "--steps", 2, *fewer).stderr)
        self.assertEqual((self.folder / "cut.old-1.xyz").read_text(), whole)
        self.assertEqual(len(frames_of(self.folder / "cut.xyz")), 2)

        inputs = each("--in", "whole.xyz", *both)
        self.runnel("run", "nbody", "--steps", 0, *inputs, *each("--out", "{}.npy", *both))
        for field in both:
            self.assert_same(self.load(field), self.load(f"{field}_6"))

    def test_more_properties_in_a_plane(self):
        (self.folder / "sketch.toml").write_text(MIXED)
        given = {name: self.values((4, 2)) for name in ("previous", "spot", "velocity")}
        given["kind"] = self.values(4, np.int32)
        for name, values in given.items():
            self.file_of(name, values)
        run = ("run", ".", "--steps", 0)
        self.runnel(*run, *each("--in", "{}.npy", *given), *each("--out", "a.extxyz", *given))
        ((_, properties),) = frames_of(self.folder / "a.extxyz")
        self.assertEqual(list(properties), ["species", "pos", "previous", "velo", "kind"])
        self.assert_same(properties["pos"], np.pad(given["spot"], ((0, 0), (0, 1))))
        self.runnel(*run, *each("--in", "a.extxyz", *given), *each("--out", "{}_2.npy", *given))
        for name, values in given.items():
            self.assert_same(self.load(f"{name}_2"), values)

        for fields, cause in [
            (("spot", "bystander"), "same atoms"),
            (("spot", "spot"), "two outputs"),
        ]:
            self.assertIn(
                cause, self.runnel(*run, *each("--out", "b.xyz", *fields), status=2).stderr
            )


if __name__ == "__main__":
    unittest.main()
