"""Files through the real program. NumPy, Pillow and Python's own codecs are the references."""

import gzip
import json
import sys
import unittest
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest


class FileTest(ArrayTest):
    def write(self, name, contents):
        data = contents if isinstance(contents, bytes) else contents.encode()
        (self.folder / name).write_bytes(data)
        return name

    def loaded(self, source):
        return self.evaluate("a", a=source)

    def refused(self, *arguments):
        return self.runnel(*arguments, status=2).stderr

    def start_of(self, sketch, field, source, *options):
        files = ("--in", f"{field}={source}", "--out", f"{field}=start.npy")
        self.runnel("run", sketch, "--steps", 0, *files, *options)
        return np.load(self.folder / "start.npy")


def extremes(dtype):
    """A matrix with the values that a narrower type would spoil."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([[high, low, high - 2], [low + 1, 0, high // 1000 | 1]], dtype)
    values = np.array([[1 / 3, 0, -1e30], [0, 7, np.pi]])
    return (values - 1j * values[::-1] if dtype.kind == "c" else values).astype(dtype)


class DTypes(FileTest):
    def test_every_format_keeps_every_digit(self):
        for dtype in map(np.dtype, "?bhilBHILfdFD"):
            with self.subTest(dtype=dtype):
                values = extremes(dtype)
                swapped = np.asfortranarray(values.astype(dtype.newbyteorder()))
                self.assert_same(self.loaded(self.file_of("swapped", swapped)), values)
                source = self.file_of("source", values)
                for name in ["a.npz", "a.mtx"] + ["a.csv"] * (dtype.kind != "c"):
                    self.runnel("eval", "a", f"a={source}", "-o", name)
                    options = () if name == "a.npz" else ("--dtype", dtype.name)
                    self.runnel("eval", "a", f"a={name}", *options, "-o", "back.npy")
                    back = (self.folder / "back.npy").read_bytes()
                    self.assertEqual(back, (self.folder / source).read_bytes(), name)

    def test_printed_scalars(self):
        for value, text, number in [
            (np.True_, "true", True),
            (np.int8(-65), "-65", -65),
            (np.int64(1 - 2**63), "-9223372036854775807", 1 - 2**63),
            (np.uint64(2**64 - 1), "18446744073709551615", 2**64 - 1),
            (np.complex128(0.1 - 1j / 3), "0.1-0.3333333333333333j", [0.1, -1 / 3]),
        ]:
            source = f"a={self.file_of('a', np.array(value))}"
            self.assertIn(f"result = {text}\n", self.runnel("eval", "a", source).stdout)
            result = json.loads(self.runnel("--json", "eval", "a", source).stdout)["result"]
            self.assertEqual((type(result), result), (type(number), number))

    def test_text_that_64_bits_cannot_hold(self):
        for text, cause in [
            ("9223372036854775808", "out of range"),
            ("-9223372036854775809", "out of range"),
            ("9007199254740993.5", "not a whole number"),
        ]:
            table = self.write("a.csv", f"n\n1\n{text}\n")
            self.assertIn(cause, self.refused("op", "max", table, "--dtype", "int64"))

    def test_matrix_market_has_the_dtypes_of_scipy(self):
        start = "%%MatrixMarket matrix coordinate "
        skew = start + "integer skew-symmetric\n2 2 2\n2 1 9007199254740992\n2 1 1\n"
        expected = np.int64([[0, -(2**53) - 1], [2**53 + 1, 0]])
        self.assert_same(self.loaded(self.write("a.mtx", skew)), expected)
        hermitian = start + "complex hermitian\n2 2 1\n2 1 0.1 0.2\n"
        expected = np.array([[0, 0.1 - 0.2j], [0.1 + 0.2j, 0]])
        self.assert_same(self.loaded(self.write("a.mtx", hermitian)), expected)

    def test_masks_and_levels_as_pictures_and_patterns(self):
        levels = np.arange(0, 120, 10).reshape(3, 4)
        for values in (levels > 40, *(levels.astype(code) for code in "bBhlL")):
            self.runnel("eval", "a", f"a={self.file_of('a', values)}", "-o", "a.png")
            white = 255 if values.dtype == bool else 1
            np.testing.assert_array_equal(Image.open(self.folder / "a.png"), values * white)
        self.runnel("eval", "a > 40", "a=a.npy", "-o", "a.rle")
        self.assert_same(self.loaded("a.rle"), levels > 40, np.int32)
        for name in ("a.png", "a.csv", "a.rle"):
            source = f"a={self.file_of('a', levels * 1j)}"
            self.assertIn("complex", self.refused("eval", "a", source, "-o", name))

    def test_a_field_starts_from_any_dtype_that_fits(self):
        cells = self.random.integers(0, 2, (6, 8))
        for code in "?BhlLD":
            source = self.file_of("a", cells.astype(code))
            self.assert_same(self.start_of("heat", "u", source), cells, np.float32)
        source = self.file_of("a", cells << 40)
        self.assertIn("out of range", self.refused("run", "life", "--in", f"cells={source}"))


class Halves(FileTest):
    def test_every_float16_widens_as_in_numpy(self):
        halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
        for order in "<>":
            # A transpose moves bits, where arithmetic might flush or change them.
            loaded = self.op("transpose", halves.astype(f"{order}f2"))
            self.assert_same(loaded, halves.astype(np.float32))
            np.testing.assert_array_equal(np.signbit(loaded), np.signbit(halves))


class Packed(FileTest):
    def test_gzip_of_any_format(self):
        values = self.values((300, 40), np.float64)
        np.save(self.folder / "a.npy", values)
        np.savetxt(self.folder / "a.csv", values, delimiter=",", header="a title")
        for name in ("a.npy", "a.csv"):
            data = (self.folder / name).read_bytes()
            # bgzip and `cat a.gz b.gz` give several members.
            packed = gzip.compress(data[:1000]) + gzip.compress(data[1000:])
            self.assert_same(self.loaded(self.write(f"{name}.GZ", packed)), values)
        self.assert_same(self.loaded("a.csv.GZ:3,1"), values[:, [2, 0]])
        self.assertIn("cut off", self.refused("op", "sum", self.write("b.csv.gz", packed[:-9])))
        changed = packed[:-6] + bytes([packed[-6] ^ 1]) + packed[-5:]
        self.assertIn("damaged", self.refused("op", "sum", self.write("b.csv.gz", changed)))
        self.assertIn("run gzip", self.refused("eval", "a", "a=a.npy", "-o", "c.csv.gz"))

    def test_a_packed_sparse_matrix(self):
        text = b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 3\n2 1 5\n"
        matrix = self.write("a.mtx.gz", gzip.compress(text))
        self.assert_same(self.op("spmv", matrix, np.array([1.0, 2.0])), [6.0, 5.0])

    def test_packed_reads_align_as_plain_fasta_does(self):
        target = self.write("t.fa", ">t\nTTACGTACGGTT\n")
        plain = self.runnel("op", "align", self.write("r.fa", ">r1\nACGTACGG\n"), target).stdout
        reads = self.write("r.fastq.gz", gzip.compress(b"@r1\nACGTACGG\n+\n@IIIIIII\n"))
        self.assertEqual(self.runnel("op", "align", reads, target).stdout, plain)

    def test_reading_npz(self):
        u, k = self.values((200, 300)), self.values(5, np.int32)
        for save in (np.savez, np.savez_compressed):
            save(self.folder / "a.npz", u=np.asfortranarray(u), **{"k,2": k})
            self.assert_same(self.loaded("a.npz:u"), u)
            self.assert_same(self.loaded("a.npz:k,2"), k)
        self.assertIn("arrays u, k,2; choose", self.refused("op", "sum", "a.npz"))
        self.assertIn("no array 'w'", self.refused("op", "sum", "a.npz:w"))
        self.assertIn("gunzip", self.refused("op", "sum", self.write("a.npz.gz", b"\x1f\x8b")))
        np.savez(self.folder / "one.npz", u)
        self.assert_same(self.loaded("one.npz"), u)
        data = bytearray((self.folder / "one.npz").read_bytes())
        data[5000] ^= 1
        self.assertIn("damaged", self.refused("op", "sum", self.write("bad.npz", bytes(data))))

    def test_writing_npz_keeps_the_other_arrays(self):
        a, b = self.values((4, 5)), self.values(300_000)
        np.savez_compressed(self.folder / "s.npz", a=a, b=b)
        self.runnel("eval", "-a", "a=s.npz:a", "-o", "s.npz:a")
        self.runnel("op", "histogram", "s.npz:b", "-o", "counts=s.npz", "-o", "edges=s.npz:bins")
        self.assertIsNone(zipfile.ZipFile(self.folder / "s.npz").testzip())
        with np.load(self.folder / "s.npz") as saved:
            self.assertEqual(sorted(saved), ["a", "b", "bins", "counts"])
            self.assert_same(saved["a"], -a)
            self.assert_same(saved["b"], b)
            self.assertEqual(saved["counts"].sum(), b.size)
        twice = ("-o", "counts=s.npz:x", "-o", "edges=./s.npz:x")
        self.assertIn("two outputs", self.refused("op", "histogram", "s.npz:b", *twice))
        self.write("text.npz", "precious")
        self.assertIn("delete it", self.refused("eval", "a", "a=s.npz:a", "-o", "text.npz"))

    def test_fields_share_an_archive_and_its_frames(self):
        run = ("run", "gray-scott", "--set", "width=16", "--set", "height=8", "--steps", 2)
        self.runnel(*run, "--out", "u=u.npy", "--out", "v=v.npy")
        outputs = ["u=s.npz", "v=s.npz:second", "u=f%d.npz", "v=f%d.npz", "u=all.npz:u%d"]
        self.runnel(*run, *(f"--out={output}" for output in outputs))
        u, v = np.load(self.folder / "u.npy"), np.load(self.folder / "v.npy")
        arrays = ("s", "u", u), ("s", "second", v), ("f2", "u", u), ("f2", "v", v), ("all", "u2", u)
        for file, name, values in arrays:
            with np.load(self.folder / f"{file}.npz") as saved:
                self.assert_same(saved[name], values)
        for clash in (["u=s.npz:v", "v=s.npz"], ["u=a.png:16", "v=a.png"]):
            self.assertIn("two outputs", self.refused(*run, *(f"--out={out}" for out in clash)))


class Pictures(FileTest):
    def levels(self, name):
        with Image.open(self.folder / name) as picture:
            return np.asarray(picture).astype(np.int32)

    def test_every_exif_orientation(self):
        picture = Image.fromarray(self.random.integers(0, 256, (5, 9, 3), np.uint8))
        for orientation in range(1, 9):
            for name in ("a.jpg", "a.png"):
                exif = Image.Exif()
                exif[0x112] = orientation
                exif.endian = "<>"[orientation % 2]
                picture.save(self.folder / name, exif=exif, subsampling=0)
                with Image.open(self.folder / name) as saved:
                    expected = np.asarray(ImageOps.exif_transpose(saved), np.int32)
                self.assert_same(np.round(255 * self.loaded(name)).astype(np.int32), expected)

    def test_16_bits_last_from_input_to_output(self):
        levels = self.random.integers(0, 65536, (6, 7)).astype(np.int32)
        Image.fromarray(levels.astype(np.uint16)).save(self.folder / "deep.png")
        self.runnel("eval", "a", "a=deep.png", "-o", "eval.png")
        self.runnel("op", "transpose", "deep.png", "-o", "op.png")
        run = ("run", "heat", "--steps", 0)
        self.runnel(*run, "--in", "u=deep.png", "--out", "u=run.png", "--checkpoint", "a.ckpt")
        self.runnel(*run, "--resume", "a.ckpt", "--out", "u=resumed.png")
        self.runnel("eval", "a", f"a={self.file_of('a', levels / 65535)}", "-o", "asked.png:16")
        for name in ("eval.png", "run.png", "resumed.png", "asked.png"):
            self.assert_same(self.levels(name), levels)
        self.assert_same(self.levels("op.png"), levels.T)
        self.runnel("eval", "a", "a=deep.png", "-o", "flat.png:8")
        self.assert_same(self.levels("flat.png"), np.round(levels / 257), np.int32)

    def test_integers_keep_their_levels(self):
        for top, white in ((1, 255), (3, 1), (255, 1), (40000, 1)):
            levels = np.linspace(0, top, 12).astype(np.int32).reshape(3, 4)
            self.runnel("eval", "a", f"a={self.file_of('a', levels)}", "-o", "a.png")
            self.assert_same(self.levels("a.png"), levels * white)

    def test_the_way_out_for_a_signed_field_works(self):
        values = np.linspace(-2, 6, 12).reshape(3, 4)
        files = (f"a={self.file_of('a', values)}", "-o", "a.png")
        expression = self.refused("eval", "a", *files).split("'")[-2]
        self.assertFalse((self.folder / "a.png").exists())
        self.runnel("eval", expression, *files)
        self.assert_same(self.levels("a.png"), np.round((values + 2) / 8 * 255), np.int32)

    def test_reconstructions_are_clamped(self):
        self.runnel("run", "ct", "--steps", 0, "--out", "truth=head.npy")
        self.runnel("op", "radon", "head.npy", "--angles", 90, "-o", "sinogram.npy")
        self.runnel("op", "iradon", "sinogram.npy", "-o", "a.png", "-o", "a.npy")
        values = np.load(self.folder / "a.npy").astype(float)
        self.assertLess(values.min(), 0)
        self.assert_same(self.levels("a.png"), np.round(values.clip(0, 1) * 255), np.int32)


class Sketches(FileTest):
    def glider(self, grid):
        return self.write("g.rle", f"x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!\n")

    def test_a_glider_goes_round_the_torus_of_its_rule(self):
        start = self.start_of("life", "cells", self.glider("T8,6"))
        self.assertEqual(start.shape, (6, 8))
        self.runnel("run", "life", "--in", "cells=g.rle", "--steps", 28, "--out", "cells=a.npy")
        self.assert_same(np.load(self.folder / "a.npy"), np.roll(start, (7, 7), (0, 1)))
        self.assertEqual(self.start_of("life", "cells", self.glider("t5")).shape, (5, 5))
        settings = ("--set", "width=9", "--set", "rule=B36/S23")
        self.assertEqual(self.start_of("life", "cells", "g.rle", *settings).shape, (5, 9))

    def test_a_saved_pattern_goes_on_round_the_same_torus(self):
        start = self.start_of("life", "cells", self.glider("T8,6"))
        self.runnel("run", "life", "--in", "cells=g.rle", "--steps", 16, "--out", "cells=a.rle")
        self.assertIn("rule = B3/S23:T8,6\n", (self.folder / "a.rle").read_text())
        self.assert_same(self.start_of("life", "cells", "a.rle"), np.roll(start, (4, 4), (0, 1)))

    def test_other_topologies_are_refused_by_name(self):
        names = {"P8,8": "plane", "K8*,8": "Klein bottle", "C8,8": "cross-surface", "S8": "sphere"}
        for grid, name in (names | {"T8+1,8": "shifted", "T0,8": "infinite"}).items():
            self.assertIn(name, self.refused("run", "life", "--in", f"cells={self.glider(grid)}"))
        self.assertEqual(self.start_of("life", "cells", "g.rle", "--set", "rule=B3/S23").sum(), 5)

    def test_velocities_come_from_momenta_and_are_not_saved_as_positions(self):
        title = 'Lattice="9 0 0 0 9 0 0 0 9" Properties=species:S:1:pos:R:3:masses:R:1:momenta:R:3'
        self.write("a.xyz", f"2\n{title}\nAr 1 2 3 2 2 0 0\nAr 2.5 2 3 4 -2 0 1\n")
        expected = np.float32([[1, 0, 0], [-0.5, 0, 0.25]])
        saves = ("--in", "position=a.xyz", "--out", "velocity=v.xyz", "--out", "force=f.xyz")
        self.assert_same(self.start_of("lennard-jones", "velocity", "a.xyz", *saves), expected)
        self.assertIn(":velo:R:3", (self.folder / "v.xyz").read_text())
        self.assertIn(":forces:R:3", (self.folder / "f.xyz").read_text())
        self.assert_same(self.loaded("v.xyz:velo"), expected, np.float64)
        self.assertIn("velo", self.refused("run", "lennard-jones", "--in", "position=v.xyz"))

    def test_an_open_box_is_not_made_periodic(self):
        self.write("a.xyz", '2\nLattice="9 0 0 0 9 0 0 0 9" pbc="T T F"\nAr 1 2 3\nAr 2.5 2 3\n')
        self.assertIn("z open", self.refused("run", "lennard-jones", "--in", "position=a.xyz"))
        self.start_of("lennard-jones", "position", "a.xyz", "--set", "box=9")

    def test_an_input_that_would_vanish(self):
        tiny = self.file_of("a", np.full((4, 4), 1e-50))
        self.assertIn("would become 0", self.refused("run", "heat", "--in", f"u={tiny}"))
        self.assertIn("would become 0", self.refused("op", "sum", tiny, "--dtype", "float32"))


class Expressions(FileTest):
    def test_a_leading_minus(self):
        x = np.array([2.0, 8.0])
        for name, text, expected in [
            ("x", "-log2(x)", [-1.0, -3.0]),
            ("x", "-(x + 1)", -x - 1),
            ("omega", "-omega*2.5", -x * 2.5),
            ("h", "-h", -x),
        ]:
            self.assert_close(self.evaluate(text, **{name: x}), expected, np.float64)
        self.runnel("--json", "eval", "--dtype", "float32", "-ob.npy", "-x", "x=x.npy")
        self.assert_same(np.load(self.folder / "b.npy"), -x, np.float32)
        self.assertIn("EXPR", self.runnel("eval", "-h").stdout)


if __name__ == "__main__":
    unittest.main()
