"""A device, disk or memory that fails, and files that claim too much."""

import os
import resource
import shutil
import signal
import struct
import unittest
import zlib

import numpy as np
from runs import (
    FOR_EVER,
    SMALL,
    RunTest,
    checkpoint_of,
    needs_memory_cap,
    with_faulty_drivers,
)


class Faults(RunTest):
    def test_a_device_fault_is_named_and_leaves_the_last_checkpoint(self):
        self.write_counter()
        for fault, words in (("reset", "reset the device"), ("memory", "ran out of memory")):
            messages = self.runnel(
                *("run", "counter", "--steps", 99, "--out", "n=never.npy"),
                *("--checkpoint", fault, "--checkpoint-every", 5),
                status=1,
                env=with_faulty_drivers(fault, FAULT_AFTER=fault),
            )
            self.assertIn(words, messages)
            self.assertEqual(self.assert_counted(fault), 5)
        self.assertEqual(self.files(), ["counter", "memory", "reset"])

    def test_a_refused_import_falls_back_on_opengls_memory(self):
        self.write_counter()
        stages = ("cuInit", "cuDeviceGetUuid", "cuMemCreate", "cuMemExportToShareableHandle")
        for stage in (*stages, "glImportMemoryFdEXT"):
            with self.subTest(stage):
                messages = self.runnel(
                    *("run", "counter", "--steps", 7, "--backend", "compute"),
                    *("--checkpoint", stage),
                    env=with_faulty_drivers(stage, RUNNEL_IMPORT="all", RUNNEL_STRICT="0"),
                )
                self.assertIn(f"{stage} refused", messages)
                self.assertNotIn("leaked", messages)
                self.assertEqual(self.assert_counted(stage), 7)

    def test_the_memory_cap_refuses_a_run_that_would_pass_it(self):
        run = ("run", "heat", "--device", "software", "--steps", 1)
        sizes = ("--set", "width=1024", "--set", "height=1024")
        messages = self.runnel(*run, *sizes, status=2, env=os.environ | {"RUNNEL_MEMORY_CAP": "6M"})
        self.assertIn("this device has 6 MiB", messages)
        self.runnel(*run, *sizes, env=os.environ | {"RUNNEL_MEMORY_CAP": "32M"})
        messages = self.runnel(*run, status=2, env=os.environ | {"RUNNEL_MEMORY_CAP": "6"})
        self.assertIn("RUNNEL_MEMORY_CAP is '6'", messages)

    def test_a_disk_with_no_room_leaves_the_old_outputs_whole(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        videos = [("--video", "a.mp4")] if shutil.which("ffmpeg") else []
        for option, value in (("--checkpoint", "a"), ("--out", "u=a.npy"), *videos):
            run = ("run", "heat", *SMALL, "--steps", 2, option, value)
            self.runnel(*run)
            before = {name: (self.folder / name).read_bytes() for name in self.files()}
            messages = self.runnel(*run, "--set", "rate=0.1", status=1, preexec_fn=fill_disk)
            self.assertRegex(messages, "writing it failed|could not write")
            self.assertEqual(
                before, {name: (self.folder / name).read_bytes() for name in self.files()}
            )


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def terabyte_files():
    text = b"{'descr': '<f4', 'fortran_order': False, 'shape': (500000, 500000), }\n"
    yield "a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text
    yield "b.npy", b"\x93NUMPY\2\0\xff\xff\xff\xff"
    yield "a.rle", b"x = 500000, y = 500000\no499999$499999bo!"
    yield "a.xyz", b"90000000000\n\nAr 0 0 0\n"
    yield "a.mtx", b"%%MatrixMarket matrix array real general\n400000 400000\n1\n"
    yield "b.mtx", b"%%MatrixMarket matrix coordinate real general\n9 9 90000000000\n1 1 1\n"
    yield "c.mtx", b"%%MatrixMarket matrix coordinate real general\n400000 400000 1\n1 1 1\n"
    size = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 500000, 500000, 8, 6, 0, 0, 0))
    yield "a.png", b"\x89PNG\r\n\x1a\n" + size + png_chunk(b"IDAT", zlib.compress(b"\0"))


@needs_memory_cap
class Claims(RunTest):
    def assert_refused_at_once(self, *arguments):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
            resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

        messages = self.runnel(*arguments, status=2, preexec_fn=cap)
        self.assertNotIn("does not fit in memory", messages)
        return messages

    def test_a_header_that_claims_a_terabyte(self):
        for name, data in terabyte_files():
            with self.subTest(name):
                (self.folder / name).write_bytes(data)
                self.assertIn(name, self.assert_refused_at_once("op", "sum", name))
        field = {"name": "u", "type": "float", "dtype": "float32", "shape": [500000, 500000]}
        header = {"source": "heat", "title": "", "digest": "0", "step": 0, "seed": "0"}
        header |= {"params": {}, "fields": [field | {"given": False, "labels": []}]}
        (self.folder / "a.ckpt").write_bytes(checkpoint_of(header))
        self.assertIn("cut short", self.assert_refused_at_once("run", "heat", "--resume", "a.ckpt"))

    def test_a_grid_or_a_sketch_file_past_the_limit(self):
        huge = ("--set", "width=500000", "--set", "height=500000")
        self.assertIn("500000", self.assert_refused_at_once("run", "heat", *huge, *FOR_EVER))
        self.write_counter()
        os.truncate(self.folder / "counter" / "code.glsl", 2**40)
        self.assertIn("limit is 64", self.assert_refused_at_once("run", "counter"))


class LargeArrays(RunTest):
    def test_4096_by_4096_by_3_arrives_whole(self):
        """That is 192 MiB, and llvmpipe's storage block has 128."""
        values = np.arange(4096 * 4096 * 3, dtype=np.int32).reshape(4096, 4096, 3) % 1000003
        np.save(self.folder / "a.npy", values.astype(np.float32))
        self.write_sketch(
            "shift",
            'fields.c = { type = "vec3", shape = [4096, 4096], boundary = "wrap" }\n'
            'step = [{ stencil = "code.glsl", radius = 1, writes = ["c"] }]\n',
            "void update() { next.c = c(0, -1); }",
        )
        for backend in ("auto", "fragment"):
            self.runnel("eval", "a + 1", "a=a.npy", "-o", "b.npy", "--backend", backend)
            self.assertTrue(np.array_equal(np.load(self.folder / "b.npy"), values + 1))
            run = ("run", "shift", "--steps", 1, "--backend", backend)
            self.runnel(*run, "--in", "c=a.npy", "--out", "c=b.npy")
            self.assertTrue(np.array_equal(np.load(self.folder / "b.npy"), np.roll(values, 1, 0)))


if __name__ == "__main__":
    unittest.main()
