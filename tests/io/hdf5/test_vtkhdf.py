"""VTKHDF files through the real program, read back by VTK's own reader."""

import os
import resource
import shutil
import signal
import struct
import subprocess
import sys
import unittest
from pathlib import Path

import h5py
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import VTK_VERTEX
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOHDF import vtkHDFReader

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import PROGRAM, ArrayTest

HERE = Path(__file__).resolve().parent
GRID = """format = 1
params.rate = {{ default = 0.5 }}
grid = {{ shape = {shape}, spacing = {spacing}, origin = {origin} }}
time = {{ dt = 0.25, method = "euler" }}
[fields]
vector = {{ type = "vec3" }}
items = {{ type = "float[5]" }}
count = {{ type = "int" }}
wide = {{ type = "double" }}
narrow = {{ type = "float", storage = "half" }}
wave = {{ type = "complex" }}
table = {{ type = "float", shape = [11] }}
[equations]
u = {{ rate = "rate", start = "{start}" }}
"""
# The first particles all die, and later ones are born in two steps of every three.
SWARM = """format = 1
[fields]
spot = { type = "vec2", shape = [9000], columns = ["x", "y"] }
age = { type = "int", shape = [9000] }
[particles.swarm]
fields = ["spot", "age"]
alive = 3
[[step]]
map = { code = "void update() { next.age = age + 1; if (step_index == 0) die(); }" }
writes = ["age"]
kills = true
[[step]]
over = [BIRTHS]
spawns = ["swarm"]
map.code = '''void update() {
    child.spot = vec2(cell, step_index);
    if (step_index > 1 && step_index % 3 != 1) spawn(swarm);
}'''
"""
HEAT = ("heat", "--set", "width=9", "--set", "height=8")


def each(option, file, *fields):
    return [word for field in fields for word in (option, f"{field}={file.format(field)}")]


class VtkTest(ArrayTest):
    def frames(self, name):
        """The times, and a copy of each frame. VTK must have nothing to complain about."""
        messages = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(messages)
        reader = vtkHDFReader()
        reader.SetFileName(str(self.folder / name))
        reader.UpdateInformation()
        times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())
        frames = []
        for time in times or [0]:
            reader.UpdateTimeStep(time)
            frames.append(reader.GetOutput().NewInstance())
            frames[-1].DeepCopy(reader.GetOutput())
        self.assertEqual(messages.GetOutput(), "")
        return times and list(times), frames

    def assert_array(self, frame, name, expected):
        """VTK has a row for each point, with x varying fastest."""
        if expected.dtype.kind == "c":
            expected = np.stack([expected.real, expected.imag], -1)
        actual = vtk_to_numpy(frame.GetPointData().GetArray(name))
        self.assertEqual(len(actual), frame.GetNumberOfPoints())
        self.assert_same(actual.ravel(), expected.ravel())

    def assert_particles(self, frame, positions):
        count = len(positions)
        self.assertEqual((frame.GetNumberOfPoints(), frame.GetNumberOfCells()), (count, count))
        if count == 0:
            return
        points = np.pad(positions, ((0, 0), (0, 1)))[:, :3]
        self.assert_same(vtk_to_numpy(frame.GetPoints().GetData()), points)
        cells = frame.GetCells()
        np.testing.assert_array_equal(vtk_to_numpy(cells.GetConnectivityArray()), range(count))
        np.testing.assert_array_equal(vtk_to_numpy(cells.GetOffsetsArray()), range(count + 1))
        self.assertEqual({frame.GetCellType(cell) for cell in range(count)}, {VTK_VERTEX})

    def load(self, name):
        return np.load(self.folder / f"{name}.npy")

    def write_grid(self, shape):
        axes = len(shape)
        start = " + ".join(["x", "10 * y", "100 * z"][:axes])
        sizes = {"spacing": [0.5, 2, 4][:axes], "origin": [-1, 3, 8][:axes]}
        manifest = GRID.format(shape=list(shape), start=start, **sizes)
        (self.folder / "sketch.toml").write_text(manifest)

    def write_swarm(self, births):
        (self.folder / "sketch.toml").write_text(SWARM.replace("BIRTHS", str(births)))


class Grids(VtkTest):
    def test_every_type_lies_at_the_cells_centres(self):
        for shape in [(6,), (4, 5), (2, 4, 3)]:
            self.write_grid(shape)
            given = {
                "vector": self.values((*shape, 3)),
                "items": self.values((*shape, 5)),
                "count": self.values(shape, np.int32),
                "wide": self.values(shape, np.float64),
                "narrow": self.values(shape, np.float16).astype(np.float32),
                "wave": self.values(shape, np.complex64),
            }
            for name, values in given.items():
                self.file_of(name, values)
            outputs = each("--out", "a.vtkhdf", "u", *given)
            for every in [(), ("--every", 2)]:
                inputs = each("--in", "{}.npy", *given)
                self.runnel("run", ".", "--steps", 3, *inputs, *outputs, *every)
                times, frames = self.frames("a.vtkhdf")
                self.assertEqual(times, [0, 0.5, 0.75] if every else None)
                for time, frame in zip(times or [0.75], frames, strict=True):
                    self.assertEqual(frame.GetDimensions(), (*shape[::-1], 1, 1)[:3])
                    points = np.array([frame.GetPoint(at) for at in range(np.prod(shape))])
                    u = points @ [1, 10, 100] + 0.5 * time
                    self.assert_array(frame, "u", u.astype(np.float32))
                    for name, values in given.items():
                        self.assert_array(frame, name, values)
                inputs = each("--in", "a.vtkhdf", *given)
                self.runnel("run", ".", "--steps", 0, *inputs, *each("--out", "{}_2.npy", *given))
                for name, values in given.items():
                    self.assert_same(self.load(f"{name}_2"), values)

        with h5py.File(self.folder / "a.vtkhdf") as file:
            root = file["VTKHDF"]
            self.assertEqual(root.attrs["Type"], b"ImageData")
            self.assertEqual(list(root.attrs["Version"]), [2, 2])
            self.assertEqual(list(root.attrs["WholeExtent"]), [0, 2, 0, 3, 0, 1])
            self.assertEqual(list(root.attrs["Origin"]), [10, 4, -0.75])
            self.assertEqual(root["PointData/vector"].shape, (3, 2, 4, 3, 3))
            self.assertEqual(root["Steps"].attrs["NSteps"], 3)

    def test_arrays_with_sides_of_one_cell(self):
        for shape in [
            (1,),
            (1, 4),
            (4, 1),
            (1, 3, 4),
            (3, 1, 4),
            (3, 4, 1),
            (3, 1, 1),
            (3, 4, 1, 2),
        ]:
            with self.subTest(shape=shape):
                values = self.values(shape)
                self.runnel("eval", "a", f"a={self.file_of('a', values)}", "-o", "a.vtkhdf:u")
                (frame,) = self.frames("a.vtkhdf")[1]
                self.assertEqual(frame.GetDimensions(), (*shape[:3][::-1], 1, 1)[:3])
                self.assert_array(frame, "u", values)
                self.assert_same(self.evaluate("a", a="a.vtkhdf"), values)

    def test_an_ensemble_has_an_array_for_each_member(self):
        outputs = ("--out", "u=a.vtkhdf", "--out", "u=u_%d.npy", "--every", 2)
        self.runnel("run", *HEAT, "--sweep", "rate=0.1,0.2", "--steps", 4, *outputs)
        times, frames = self.frames("a.vtkhdf")
        self.assertEqual(times, [0, 2, 4])
        for member in range(2):
            self.assert_array(frames[2], f"u[{member}]", self.load("u_4")[member])

    def test_unlike_fields_are_refused(self):
        self.write_grid((4, 5))
        done = self.runnel("run", ".", *each("--out", "a.vtkhdf", "u", "table"), status=2)
        self.assertIn("'u' is on a grid of 4x5, and 'table' is on a grid of 11", done.stderr)
        done = self.runnel("run", "colony", *each("--out", "a.vtkhdf", "food", "energy"), status=2)
        self.assertIn("give each its own file", done.stderr)
        self.assertFalse((self.folder / "a.vtkhdf").exists())


class Particles(VtkTest):
    def test_bodies(self):
        files = ("--out", "velocity=all.vtkhdf", "--out", "velocity=at_%d.vtkhdf")
        arrays = each("--out", "{}_%d.npy", "position", "velocity")
        self.runnel("run", "nbody", "--set", "n=7", "--steps", 2, "--every", 1, *files, *arrays)
        series = self.frames("all.vtkhdf")[1]
        self.assertEqual(len(series), 3)
        for step in range(3):
            for frame in (series[step], *self.frames(f"at_{step}.vtkhdf")[1]):
                self.assert_particles(frame, self.load(f"position_{step}"))
                self.assert_array(frame, "velocity", self.load(f"velocity_{step}"))
        self.assert_same(self.evaluate("a", a="all.vtkhdf:velocity"), self.load("velocity_2"))
        self.assert_same(self.evaluate("a", a="all.vtkhdf:Points"), self.load("position_2")[:, :3])

    def test_a_set_whose_count_changes(self):
        self.write_swarm(1500)
        outputs = (*each("--out", "a.vtkhdf", "age", "spot"), "--every", 1)
        arrays = each("--out", "{}_%d.npy", "age", "spot")
        saving = ("--checkpoint", "%d.ckpt", "--checkpoint-every", 1)
        self.runnel("run", ".", "--steps", 8, *outputs, *arrays, *saving)
        counts = [len(self.load(f"age_{step}")) for step in range(9)]
        self.assertEqual(counts, [3, 0, 0, 1500, 3000, 3000, 4500, 6000, 6000])
        for resumed in (None, 6, 4, 1):
            if resumed:
                self.runnel("run", f"{resumed}.ckpt", "--steps", 8 - resumed, *outputs)
            times, frames = self.frames("a.vtkhdf")
            self.assertEqual(times, list(range(9)))
            for step, frame in enumerate(frames):
                self.assert_particles(frame, self.load(f"spot_{step}"))
                if counts[step]:
                    self.assert_array(frame, "age", self.load(f"age_{step}"))
        self.assertEqual(list(self.folder.glob("*old*")), [])
        self.assert_same(self.evaluate("a", a="a.vtkhdf:spot"), self.load("spot_8"))


class History(VtkTest):
    SERIES = ("--every", 2, "--out", "u=a.vtkhdf")

    def assert_heat(self, name, steps):
        times, frames = self.frames(name)
        self.assertEqual(times, list(steps))
        for step, frame in zip(steps, frames, strict=True):
            self.assert_array(frame, "u", self.load(f"u_{step}"))

    def start(self, steps):
        saving = ("--checkpoint", "%d.ckpt", "--checkpoint-every", 3, "--out", "u=u_%d.npy")
        self.runnel("run", *HEAT, "--steps", steps, *self.SERIES, *saving)
        self.assertFalse(np.array_equal(self.load(f"u_{steps}"), self.load(f"u_{steps - 2}")))

    def test_resuming(self):
        self.start(12)
        done = self.runnel("run", "6.ckpt", "--steps", 2, *self.SERIES)
        self.assertIn("replaces what follows step 6", done.stderr)
        self.assert_heat("a.vtkhdf", range(0, 9, 2))
        with h5py.File(self.folder / "a.vtkhdf") as file:
            self.assertEqual(file["VTKHDF/PointData/u"].shape, (5, 8, 9))

        # There is no frame of step 3 to compare, so the later ones are kept in a copy.
        self.runnel("run", "3.ckpt", "--steps", 3, *self.SERIES, "--out", "u=u_%d.npy")
        self.assert_heat("a.vtkhdf", [0, 2, 3, 4, 6])
        self.assert_heat("a.old-1.vtkhdf", range(0, 9, 2))

        done = self.runnel("run", "6.ckpt", "--out", "u=a.vtkhdf", status=2)
        self.assertIn("it is a time series", done.stderr)
        for other in [(*HEAT, "--set", "rate=0.1"), ("heat", "--set", "width=6")]:
            self.runnel("run", *other, "--steps", 8, *self.SERIES)
            done = self.runnel("run", "6.ckpt", "--steps", 2, *self.SERIES)
            self.assertIn("moved aside", done.stderr)
            self.assert_heat("a.vtkhdf", [6, 8])

    def test_a_full_disk(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))

        options = ("--out", "u=a.vtkhdf", "--out", "u=u_%d.npy", "--every", "1")
        saving = ("--checkpoint", "a.ckpt", "--checkpoint-every", "1")
        done = subprocess.run(
            [PROGRAM, "run", "heat", *options, *saving],
            cwd=self.folder, capture_output=True, text=True, preexec_fn=limit,
        )  # fmt: skip
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("a.vtkhdf: writing it failed", done.stderr)
        self.assert_heat("a.vtkhdf", range(3))
        self.runnel("run", "a.ckpt", "--steps", 3, *options)
        self.assert_heat("a.vtkhdf", range(6))

    def states_during(self, *arguments):
        """Runs the command, and then gives a.vtkhdf as it was after each of its writes."""
        shim, log = self.folder / "write_log.so", self.folder / "writes"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, HERE / "write_log.c"], check=True)
        data = bytearray((self.folder / "a.vtkhdf").read_bytes())
        subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, check=True,
            env={**os.environ, "LD_PRELOAD": str(shim), "WRITE_LOG": str(log)},
        )  # fmt: skip
        final = (self.folder / "a.vtkhdf").read_bytes()
        with log.open("rb") as writes:
            while head := writes.read(16):
                offset, count = struct.unpack("qq", head)
                data += bytes(max(0, offset - len(data)))
                data[offset : offset + count if count >= 0 else None] = writes.read(max(count, 0))
                (self.folder / "a.vtkhdf").write_bytes(data)
                yield
        self.assertEqual(data, final)

    def test_a_kill_after_any_write(self):
        """The frames pass the first two places at which the index of chunks gains a block."""
        self.start(48)
        self.runnel("run", *HEAT, "--steps", 10, *self.SERIES)
        counts = []
        for _ in self.states_during("run", "6.ckpt", "--steps", 42, *self.SERIES):
            with h5py.File(self.folder / "a.vtkhdf") as file:
                counts.append(file["VTKHDF/Steps"].attrs["NSteps"])
            self.assert_heat("a.vtkhdf", range(0, 2 * counts[-1], 2))
            # Every state while the file is cut and first grows again must also resume.
            if len(counts) <= 18:
                shutil.copy(self.folder / "a.vtkhdf", self.folder / "b.vtkhdf")
                self.runnel("run", "6.ckpt", "--steps", 4, "--every", 2, "--out", "u=b.vtkhdf")
                self.assert_heat("b.vtkhdf", range(0, 11, 2))
        self.assertEqual(set(counts), set(range(4, 26)))

    def test_a_kill_among_particles(self):
        self.write_swarm(1500)
        outputs = (*each("--out", "a.vtkhdf", "age"), "--every", 1)
        saving = ("--checkpoint", "%d.ckpt", "--checkpoint-every", 3)
        self.runnel("run", ".", "--steps", 6, *outputs, *saving, "--out", "spot=spot_%d.npy")
        counts = set()
        for _ in self.states_during("run", "3.ckpt", "--steps", 3, *outputs):
            frames = self.frames("a.vtkhdf")[1]
            counts.add(len(frames))
            for step in (0, len(frames) - 1):
                self.assert_particles(frames[step], self.load(f"spot_{step}"))
        self.assertEqual(counts, {4, 5, 6, 7})


if __name__ == "__main__":
    unittest.main()
