"""HDF5 files through the real program. h5py is the reference."""

import resource
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import h5py
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import PROGRAM, ArrayTest
from test_files import extremes


class Hdf5Test(ArrayTest):
    def open(self, name, mode="r", **options):
        return h5py.File(self.folder / name, mode, **options)

    def loaded(self, source):
        return self.evaluate("a", a=source)

    def refused(self, source, *options):
        text = self.runnel("eval", "a", f"a={source}", *options, "-o", "never.npy", status=2).stderr
        self.assertEqual(len(text.splitlines()), 1, text)
        return text

    def save(self, values, target, status=0):
        source = self.file_of("source", values)
        return self.runnel("eval", "a", f"a={source}", "-o", target, status=status).stderr


class Reading(Hdf5Test):
    def test_every_dtype_in_the_other_byte_order(self):
        with self.open("a.h5", "w") as file:
            for code in "?bhilBHILfdFD":
                file[code] = extremes(code).astype(np.dtype(code).newbyteorder())
        for code in "?bhilBHILfdFD":
            self.assert_same(self.loaded(f"a.h5:{code}"), extremes(code))

    def test_other_widths(self):
        halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
        with self.open("a.hdf5", "w") as file:
            file["half"] = halves.astype(">f2")
            file["long"] = np.array([1, -np.pi], np.longdouble)
            colours = h5py.enum_dtype({"red": -3, "blue": 400}, basetype=">i2")
            file.create_dataset("enum", data=[400, -3], dtype=colours)
        self.assert_same(self.loaded("a.hdf5:half"), halves.astype(np.float32))
        self.assert_same(self.loaded("a.hdf5:long"), np.array([1, -np.pi]))
        self.assert_same(self.loaded("a.hdf5:enum"), np.array([400, -3], np.int16))

    def test_layouts_and_filters(self):
        values = self.values((700, 31, 60), np.float64)
        # The format is named, since the "latest" of h5py may be later than the system's HDF5.
        with self.open("a.h5", "w", libver=("v110", "v110"), track_order=True) as file:
            options = {"compression": "gzip", "shuffle": True, "fletcher32": True}
            file.create_dataset("deep/in/packed", data=values, chunks=(33, 7, 16), **options)
            file.create_dataset("gaps", (5, 2), "i4", chunks=(2, 2), fillvalue=7)[2] = 1
            file["scalar"] = 2.5
            file["none"] = np.zeros((0, 3), np.float32)
            file["null"] = h5py.Empty("f4")
            file["link"] = h5py.SoftLink("/scalar")
        self.assert_same(self.loaded("a.h5:/deep//in/packed"), values)
        self.assert_same(self.loaded("a.h5:gaps")[:, 0], np.array([7, 7, 1, 7, 7], np.int32))
        self.assert_same(self.loaded("a.h5:link"), np.float64(2.5))
        self.assert_same(self.loaded("a.h5:none"), np.zeros((0, 3), np.float32))
        self.assertEqual(self.loaded("a.h5:null").shape, (0,))
        self.assertIn("deep/in/packed, gaps", self.refused("a.h5"))
        self.assertIn("did you mean 'gaps'", self.refused("a.h5:gap"))

    def test_a_bad_value_has_its_position(self):
        values = np.zeros((600, 1000))
        values[590, 7] = 0.5
        with self.open("a.h5", "w") as file:
            file["u"] = values
        self.assertIn("0.5 at [590, 7]", self.refused("a.h5", "--dtype", "int32"))

    def test_matlab(self):
        with self.open("a.mat", "w", userblock_size=512) as file:
            pairs = np.array([[(1, 2), (3, -4)]], [("real", "f8"), ("imag", "f8")])
            for name, values, kind in [
                ("z", pairs, "double"),
                ("mask", np.array([[1, 0]], np.uint8), "logical"),
                ("text", np.array([[104], [105]], np.uint16), "char"),
                ("none", np.array([0, 0], np.uint64), "double"),
                ("#refs#/a", np.zeros(2), "double"),
            ]:
                file.create_dataset(name, data=values).attrs["MATLAB_class"] = np.bytes_(kind)
            file["none"].attrs["MATLAB_empty"] = np.uint8(1)
        self.assert_same(self.loaded("a.mat:z"), np.array([[1 + 2j, 3 - 4j]]))
        self.assert_same(self.loaded("a.mat:mask"), np.array([[True, False]]))
        self.assertEqual(self.loaded("a.mat:none").size, 0)
        self.assertIn("strings", self.refused("a.mat:text"))
        self.assertNotIn("refs", self.refused("a.mat"))
        self.assertIn("only read", self.save(np.zeros(2), "b.mat", status=2))

    def test_netcdf_packing(self):
        with self.open("a.nc", "w") as file:
            file["lat"] = np.arange(3.0)
            file["lat"].make_scale("lat")
            file["t"] = np.array([10, -32767, -4], np.int16)
            file["t"].dims[0].attach_scale(file["lat"])
            file["t"].attrs.update(scale_factor=0.5, add_offset=273.0, _FillValue=np.int16(-32767))
        self.assert_same(self.loaded("a.nc"), np.array([278, np.nan, 271]))
        self.assert_same(self.loaded("a.nc:lat"), np.arange(3.0))

    def test_what_cannot_be_read_gets_one_line(self):
        with self.open("a.h5", "w") as file:
            file["text"] = "words"
            file["records"] = np.zeros(2, [("a", "f4"), ("b", "f4")])
            file.create_dataset("lzf", data=np.zeros(99), compression="lzf")
            layout = h5py.VirtualLayout((3,), "f4")
            layout[:] = h5py.VirtualSource("absent.h5", "u", (3,))
            file.create_virtual_dataset("virtual", layout)
            packed = file.create_dataset("packed", data=self.values(999), compression="gzip")
            offset = packed.id.get_chunk_info(0).byte_offset
        for name, cause in {"text": "strings", "records": "records", "lzf": "'lzf'"}.items():
            self.assertIn(cause, self.refused(f"a.h5:{name}"))
        self.assertIn("other files", self.refused("a.h5:virtual"))
        with self.open("a.h5", "a"):
            self.assertIn("another program is writing", self.refused("a.h5:packed"))
        whole = (self.folder / "a.h5").read_bytes()
        for data, cause in [
            (whole[:-100], "cut off"),
            (b"not this" * 99, "not an HDF5 file"),
            (b"", "not an HDF5 file"),
            (whole[: offset + 50] + bytes(50) + whole[offset + 100 :], "damaged"),
            (whole[:96] + bytes(700) + whole[796:], "damaged"),
        ]:
            (self.folder / "b.h5").write_bytes(data)
            self.assertRegex(self.refused("b.h5:packed"), f"b.h5: .*{cause}")


class Writing(Hdf5Test):
    def test_every_dtype_and_odd_shapes(self):
        arrays = {code: extremes(code) for code in "?bhilBHILfdFD"}
        arrays |= {"scalar": np.float32(3), "none": np.zeros((2, 0), np.int32)}
        for name, values in arrays.items():
            self.save(values, f"a.h5:all/{name}")
        with self.open("a.h5") as file:
            for name, values in arrays.items():
                self.assert_same(file["all"][name][()], values)

    def test_all_else_in_the_file_stays(self):
        for options in ({"userblock_size": 512}, {"libver": "latest"}):
            with self.open("a.h5", "w", **options) as file:
                file.attrs["title"] = "mine"
                file["group/text"] = "words"
                file.create_dataset("group/lzf", data=np.arange(99), compression="lzf")
                file["group/u"] = np.zeros(50_000)
            for fill in (1.0, 2.0):
                self.save(np.full(50_000, fill), "a.h5:group/u")
            with self.open("a.h5") as file:
                self.assertEqual(file.attrs["title"], "mine")
                self.assertEqual(file["group/text"][()], b"words")
                self.assert_same(file["group/lzf"][()], np.arange(99))
                self.assert_same(file["group/u"][()], np.full(50_000, 2.0))
            self.assertLess((self.folder / "a.h5").stat().st_size, 2 * 400_000)

    def test_refusals_change_nothing(self):
        with self.open("other.h5", "w") as file:
            file["v"] = [1]
        with self.open("a.h5", "w") as file:
            file["group/u"] = [1]
            file["far"] = h5py.ExternalLink("other.h5", "/")
        (self.folder / "junk.h5").write_text("my notes")
        before = {path: path.read_bytes() for path in self.folder.glob("*.h5")}
        self.assertIn("is a group", self.save(np.zeros(2), "a.h5:group", status=2))
        self.assertIn("is an array", self.save(np.zeros(2), "a.h5:group/u/v", status=2))
        self.assertIn("cannot add", self.save(np.zeros(2), "a.h5:far/v", status=2))
        self.assertIn("not an HDF5 file", self.save(np.zeros(2), "junk.h5", status=2))
        twice = ("--out", "u=b.h5:x", "--out", "v=b.h5:/x")
        self.assertIn("two outputs", self.runnel("run", "gray-scott", *twice, status=2).stderr)
        self.assertEqual({path: path.read_bytes() for path in self.folder.glob("*.h5")}, before)

    def test_a_full_disk_leaves_the_old_file(self):
        self.save(np.arange(5), "a.h5:old")
        before = (self.folder / "a.h5").read_bytes()

        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, 4 << 20))

        source = self.file_of("large", np.ones(1 << 20))
        done = subprocess.run(
            [PROGRAM, "eval", "a", f"a={source}", "-o", "a.h5:new"],
            cwd=self.folder, capture_output=True, text=True, preexec_fn=limit,
        )  # fmt: skip
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("a.h5: writing it failed", done.stderr)
        self.assertEqual((self.folder / "a.h5").read_bytes(), before)
        self.assertEqual(list(self.folder.glob(".runnel*")), [])

    def test_fields_frames_and_inputs(self):
        start = ("--in", "u=" + self.file_of("start", self.random.random((7, 9))))
        files = ("u=end.h5", "v=end.h5", "u=at_%d.h5:run/u", "u=all.h5:u/%02d", "u=u_%d.npy")
        outputs = [word for file in files for word in ("--out", file)]
        self.runnel("run", "gray-scott", *start, "--steps", 2, "--every", 1, *outputs)
        frames = [np.load(self.folder / f"u_{step}.npy") for step in range(3)]
        with self.open("end.h5") as end, self.open("all.h5") as every, self.open("at_1.h5") as one:
            self.assertEqual(list(end), ["u", "v"])
            self.assert_same(end["u"][()], frames[2])
            self.assert_same(one["run/u"][()], frames[1])
            self.assert_same([*every["u"].values()][1][()], frames[1])
            self.assertEqual(list(every["u"]), ["00", "01", "02"])
        self.runnel("run", "heat", "--steps", 0, "--in", "u=end.h5", "--out", "u=back.npy")
        self.assert_same(np.load(self.folder / "back.npy"), frames[2])

    def test_flat_points_go_back_into_a_field_of_two_components(self):
        start = ("run", "dam-break", "--set", "n=50", "--steps")
        self.runnel(*start, 2, "--every", 1, "--out=position=p.npy", "--out=velocity=v.vtkhdf")
        self.runnel(*start, 0, "--in=position=v.vtkhdf:Points", "--out=position=back.npy")
        self.assert_same(np.load(self.folder / "back.npy"), np.load(self.folder / "p.npy"))


if __name__ == "__main__":
    unittest.main()
