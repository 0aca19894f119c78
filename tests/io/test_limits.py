"""Past each limit in docs/limits.md, the program refuses quickly, and gives the limit."""

import os
import resource
import struct
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "runs"))
from runs import RunTest, checkpoint_of

FIELD = 'fields.u = { type = "float", shape = [4] }\n'
STEP = 'step = [{ map = "code.glsl", writes = ["u"] }]\n'
CODE = "void update() { next.u = u; }\n"
# Sanitizers slow the program severalfold.
CPU_SECONDS = 60 if "ASAN_OPTIONS" in os.environ else 3


class Limits(RunTest):
    def assert_limit(self, limit, *arguments):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

        with self.subTest(limit):
            self.assertIn(limit, self.runnel(*arguments, status=2, preexec_fn=cap))

    def assert_sketch_limit(self, limit, manifest=FIELD + STEP, code=CODE):
        self.write_sketch("s", manifest, code)
        self.assert_limit(limit, "run", "s")

    def write(self, name, data, size=None):
        (self.folder / name).write_bytes(data)
        os.truncate(self.folder / name, size or len(data))
        return name

    def test_files(self):
        for name in ("a.toml", "a.glsl", "a.json"):
            self.assert_limit("64 MiB", "run", self.write(name, b"", 65 << 20))
        self.assert_limit("256", "run", self.write("b.json", b"[" * 300 + b"]" * 300))
        self.assert_sketch_limit("256", "a = " + "[" * 300 + "]" * 300)
        self.assert_sketch_limit("10000 dots", "a." * 20000 + "a = 1")
        header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (" + b"1," * 65 + b")}\n"
        npy = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(4)
        self.assert_limit("64 axes", "op", "sum", self.write("a.npy", npy))
        self.assert_limit("1048576", "op", "sum", self.write("b.npy", b"\x93NUMPY\2\0\1\0\x10\0"))
        self.assert_limit(str(2**30), "op", "sum", self.write("a.rle", b"x = 40000, y = 40000\no!"))
        self.assert_limit("4096", "op", "sum", self.write("a.xyz", b"1\nProperties=a:R:4097\n1\n"))

    def test_checkpoints(self):
        nested = checkpoint_of({"source": [[[[[[[[[[[]]]]]]]]]]]})
        self.assert_limit("8 levels", "run", "heat", "--resume", self.write("a.ckpt", nested))
        long = self.write("b.ckpt", nested[:12] + struct.pack("<I", 2**30 + 1), 2**30 + 100)
        self.assert_limit("1 GiB", "run", "heat", "--resume", long)

    def test_includes(self):
        self.write_sketch("s", FIELD + STEP, '#include "0.glsl"\n' + CODE)
        for link in range(40):
            self.write(f"s/{link}.glsl", f'#include "{link + 1}.glsl"\n'.encode())
        self.assert_limit("32 deep", "run", "s")
        self.write("s/0.glsl", b"\n" * 200_001)
        self.assert_limit("200000 lines", "run", "s")

    def test_code(self):
        def statement(text):
            return f"void update() {{ next.u = {text}; }}"

        doubling = "".join(f"#define A{n} A{n + 1} A{n + 1}\n" for n in range(40))
        pasting = "#define P(x) x##x\n#define D(x) P(x)\n"
        chain = "".join(f"#define A{n} A{n + 1}\n" for n in range(1100))
        for limit, code in [
            ("1000000 tokens", doubling + statement("A0")),
            ("1000000 tokens", "#define D(x) x x\n" + statement("D(" * 40 + "1" + ")" * 40)),
            ("1000000 tokens", "#define D(x) x\n" + statement("D(" * 30000 + "1" + ")" * 30000)),
            ("1000000 tokens", pasting + statement("D(" * 40 + "u" + ")" * 40)),
            ("200 deep", "#define D(x) x\n" + statement("D(" * 300 + "1" + ")" * 300)),
            ("1000 deep", chain + statement("A0")),
            ("10000 operators", statement("u + " * 10001 + "u")),
            ("1000 deep", statement("(" * 1100 + "u" + ")" * 1100)),
            ("200 deep", "#if " + "(" * 300 + "1" + ")" * 300 + "\n#endif\n" + CODE),
        ]:
            self.assert_sketch_limit(limit, code=code)

    def test_expressions_and_formulas(self):
        np.save(self.folder / "a.npy", np.ones(2))
        self.assert_limit("200 deep", "eval", "(" * 300 + "1" + ")" * 300)
        self.assert_limit("2000 deep", "eval", "a+" * 3000 + "a", "a=a.npy", "-o", "b.npy")
        self.assert_limit("500 tokens", "run", "heat", "--until", "1+" * 300 + "hottest < 1")
        self.assert_sketch_limit("500 tokens", FIELD + f'params.a.value = "{"1+" * 300}1"')

    def test_grids_and_arrays(self):
        self.assert_sketch_limit(str(10**9), FIELD.replace("[4]", "[1000000001]") + STEP)
        self.assert_sketch_limit("most that fits", FIELD.replace("[4]", "[70000, 70000]") + STEP)
        self.assert_sketch_limit("[64]", FIELD.replace("float", "float[65]") + STEP)
        self.assert_sketch_limit("1000000", FIELD + STEP.replace("map", "radius=1000001, stencil"))
        self.assert_sketch_limit(str(2**20), FIELD + STEP.replace("map", "repeat = 1048577, map"))
        self.assert_limit(str(2**31 - 1), "run", "heat", "--steps", 2**31)
        limit = 2**31 - 2**20
        self.assert_limit(str(limit), "op", "normal", "--shape", limit + 1, "-o", "a.npy")
        self.assert_limit("16384", "run", "heat", "--image", "a.png", "--image-size", "16385x4")


if __name__ == "__main__":
    unittest.main()
