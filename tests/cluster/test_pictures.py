"""Pictures of split runs, which each rank draws from its own slab."""

import unittest
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ranks import RanksTest

# Even slabs, a rank 0 with no rows, and slabs of a few rows beside empty ones.
SHARES = ("1,1", "0,5,2", "2,0,60,1,30")


class PictureTest(RanksTest):
    def still(self, cell: str, shape: Sequence[int], view: str) -> Path:
        """A sketch whose field `u` keeps the values that it is given."""
        manifest = f"""
            fields.u = {{ type = "{cell}", shape = {list(shape)} }}
            step = [{{ map = {{ code = "void update() {{ next.u = u; }}" }}, writes = ["u"] }}]
            view = {{ {view} }}
        """
        return self.write_sketch(f"still-{len(self.files())}", manifest)

    def given(self, values: np.ndarray) -> tuple[str, str]:
        path = self.folder / f"values-{len(self.files())}.npy"
        np.save(path, values)
        return "--in", f"u={path}"

    def assert_same_pictures(self, *arguments: object, shares: Sequence[str] = SHARES) -> None:
        """Compares the pictures of split runs with that of one process, byte for byte."""
        command = ("run", *arguments, "--steps", 1, "--image")
        self.runnel(*command, "one.png")
        expected = (self.folder / "one.png").read_bytes()
        for each in shares:
            count = each.count(",") + 1
            with self.subTest(shares=each):
                report = self.report(
                    *command, f"{count}.png", ranks=count, env={"RUNNEL_SHARES": each}
                )
                slabs = {tuple(rank["rows"]) for rank in report["ranks"]}
                self.assertGreater(len(slabs), 1)
                self.assertTrue((self.folder / f"{count}.png").read_bytes() == expected)

    def test_pixels_that_straddle_cuts_and_thin_slabs(self) -> None:
        values = self.random.standard_normal((203, 301), np.float32)
        values += np.linspace(0, 9, 203, dtype=np.float32)[:, None]
        sketch = self.still("float", values.shape, "")
        self.assert_same_pictures(sketch, *self.given(values), "--image-size", "37x17")

    def test_a_small_field_is_enlarged(self) -> None:
        values = self.random.integers(-50, 50, (7, 9), np.int32)
        sketch = self.still("int", values.shape, "colormap = 'coolwarm'")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "100x75", shares=SHARES[2:]
        )

    def test_a_strip(self) -> None:
        values = self.random.standard_normal(10_007).cumsum()
        sketch = self.still("double", values.shape, "")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "61x4", shares=SHARES[1:2]
        )

    def test_rgb(self) -> None:
        values = self.random.random((45, 38, 3), np.float32)
        sketch = self.still("vec3", values.shape[:2], "colormap = 'rgb'")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "30x30", shares=SHARES[:1]
        )

    def test_a_slice_that_one_rank_has(self) -> None:
        values = self.random.random((21, 12, 10), np.float32)
        sketch = self.still("float", values.shape, "")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "50x50", shares=["5,2,4"]
        )

    def test_a_volume_of_a_measured_field(self) -> None:
        self.assert_same_pictures(
            "lbm3d", "--set", "size=12", "--image-size", "64x64", shares=SHARES[1:2]
        )

    def test_particles(self) -> None:
        positions = self.random.standard_normal((9001, 3), np.float32)
        balls = ", balls = { radius = 0.1, color = 'u', range = [0, 3] }"
        for more, shares in (("", SHARES[2:]), (balls, SHARES[1:2])):
            sketch = self.still("vec3", positions.shape[:1], "particles = 'u'" + more)
            self.assert_same_pictures(
                sketch, *self.given(positions), "--image-size", "80x60", shares=shares
            )

    def test_a_curve(self) -> None:
        values = self.random.standard_normal((10_007, 2)).cumsum(axis=0)
        sketch = self.still("dvec2", values.shape[:1], "curve = true")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "300x150", shares=SHARES[1:2]
        )

    def test_a_colour_function_reads_across_the_cuts(self) -> None:
        values = self.random.random((45, 38), np.float32)
        code = "vec3 color(vec2 at) { return vec3(u.sample(at), u(0, 9), u.at(3, 44)); }"
        sketch = self.still("float", values.shape, f"color.code = '{code}'")
        self.assert_same_pictures(
            sketch, *self.given(values), "--image-size", "50x70", shares=SHARES[1:2]
        )

    def test_markers_over_a_field(self) -> None:
        manifest = """
            fields.u = { type = "float", shape = [30, 30] }
            fields.at = { type = "vec3", shape = [900] }
            step = [
                { map.code = "void update() { next.u = random(); }", writes = ["u"] },
                { map.code = "void update() { next.at = 30.0 * vec3(random(), random(), random()); }", writes = ["at"] },
            ]
            view = { field = "u", particles = "at", markers = { heading = "at.z", radius = 1.5 } }
        """  # noqa: E501
        sketch = self.write_sketch("flock", manifest)
        self.assert_same_pictures(sketch, "--image-size", "90x90", shares=SHARES[1:2])

    def test_frames_of_a_stencil(self) -> None:
        size = ("--set", "width=50", "--set", "height=41", "--image-size", "32x32")
        self.assert_as_one_process(
            "run", "heat", *size, "--steps", 9, "--every", 3, "--image", "%d.png", ranks=[3]
        )


if __name__ == "__main__":
    unittest.main()
