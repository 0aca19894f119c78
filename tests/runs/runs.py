"""Starts `runnel run`, and reads checkpoints as docs/long-runs.md describes them."""

import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", HERE.parents[1] / "build" / "runnel")).resolve()
SMALL = ("--set", "width=24", "--set", "height=20")
FOR_EVER = ("--steps", "2e9")
MAGIC = b"\x89RUNNEL\n"

# AddressSanitizer reserves terabytes of addresses.
needs_memory_cap = unittest.skipIf("ASAN_OPTIONS" in os.environ, "the build is sanitized")


def with_faulty_drivers(fault, **settings):
    libraries = f"{PROGRAM.parent}/tests/faulty:{os.environ.get('LD_LIBRARY_PATH', '')}"
    return os.environ | {"LD_LIBRARY_PATH": libraries, "FAULT": fault, **settings}


def read_checkpoint(path):
    """Its header, and its fields by name."""
    data = Path(path).read_bytes()
    magic, version, length = struct.unpack_from("<8sII", data)
    assert (magic, version) == (MAGIC, 1)
    at = 16 + length
    for end in (at, len(data) - 4):
        assert struct.unpack_from("<I", data, end) == (zlib.crc32(data[:end]),)
    header, fields, at = json.loads(data[16:at]), {}, at + 4
    for field in header["fields"]:
        values = np.frombuffer(data, field["dtype"], np.prod(field["shape"]), at)
        fields[field["name"]] = values.reshape(field["shape"])
        at += values.nbytes
    assert at == len(data) - 4
    return header, fields


def checkpoint_of(header, body=b"", version=1):
    text = json.dumps(header).encode()
    data = struct.pack("<8sII", MAGIC, version, len(text)) + text
    data += struct.pack("<I", zlib.crc32(data)) + body
    return data + struct.pack("<I", zlib.crc32(data))


class RunTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments, **settings):
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **settings,
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def ended(self, process, status):
        """Its messages."""
        self.output, messages = process.communicate(timeout=300)
        self.assertEqual(process.returncode, status, messages)
        return messages

    def runnel(self, *arguments, status=0, **settings):
        return self.ended(self.start(*arguments, **settings), status)

    def wait_for(self, process, condition):
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.005)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def rows(self, name):
        """Those of a table of metrics that are whole, as lists of numbers."""
        path = self.folder / name
        lines = path.read_text().split("\n")[1:-1] if path.exists() else []
        return [[float(cell) for cell in line.split(",")] for line in lines]

    def write_sketch(self, name, manifest, code):
        (self.folder / name).mkdir(exist_ok=True)
        (self.folder / name / "sketch.toml").write_text("format = 1\n" + manifest)
        (self.folder / name / "code.glsl").write_text(code)

    def write_counter(self, title="Counter"):
        """Every cell holds the number of steps, times the param."""
        self.write_sketch(
            "counter",
            f'title = "{title}"\nparams.by = {{ default = 1.0 }}\n'
            'fields.n = { type = "float", shape = [64, 64] }\n'
            'step = [{ map = "code.glsl", writes = ["n"] }]\n'
            'metrics.top = { max = "n" }\n'
            'view = { field = "n", colormap = "grey", range = [0, 51] }\n',
            "void update() { next.n = n + by; }",
        )

    def assert_counted(self, path):
        header, fields = read_checkpoint(self.folder / path)
        np.testing.assert_array_equal(fields["n"], header["step"])
        return header["step"]
