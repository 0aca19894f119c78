"""Runs `runnel op` and `runnel eval` on NumPy arrays. NumPy and SciPy are the references."""

import json
import os
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
REAL_DTYPES = (np.float32, np.float64, np.int32, np.uint32)
DATA = Path(os.environ.get("RUNNEL_TEST_DATA", "")).resolve()

needs_data = unittest.skipUnless(os.environ.get("RUNNEL_TEST_DATA"), "RUNNEL_TEST_DATA is not set")


class SeededTest(unittest.TestCase):
    """Gives each test an empty folder, and random numbers that its name seeds."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.random = np.random.default_rng(zlib.crc32(self._testMethodName.encode()))
        self.addCleanup(np.seterr, **np.seterr(all="ignore"))


class ArrayTest(SeededTest):
    def values(self, shape, dtype=np.float32, spread=1000):
        """Integers below `spread`, or normal floats."""
        if np.issubdtype(dtype, np.integer):
            low = 0 if dtype == np.uint32 else -spread
            return self.random.integers(low, spread, shape).astype(dtype)
        if dtype == np.complex64:
            return (self.values(shape) + 1j * self.values(shape)).astype(dtype)
        return self.random.standard_normal(shape).astype(dtype)

    def file_of(self, name, values):
        if isinstance(values, (str, Path)):
            return str(values)
        np.save(self.folder / f"{name}.npy", values)
        return f"{name}.npy"

    def runnel(self, *arguments, status=0):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, f"{arguments}: {done.stderr}")
        return done

    def op_arguments(self, name, inputs, options):
        files = [self.file_of(f"in{index}", values) for index, values in enumerate(inputs)]
        flags = [
            f"--{key}" if value is True else f"--{key}={value}"
            for key, value in options.items()
            if value is not None
        ]
        return ["op", name, *files, *flags]

    def op(self, name, *inputs, results=None, **options):
        """The first result, or those that are named."""
        outputs = [f"{result}={result}.npy" for result in results] if results else ["first.npy"]
        saves = [word for output in outputs for word in ("-o", output)]
        self.report = json.loads(
            self.runnel(*self.op_arguments(name, inputs, options), *saves, "--json").stdout
        )
        loaded = [np.load(self.folder / output.split("=")[-1]) for output in outputs]
        return loaded if results else loaded[0]

    def refusal(self, name, *inputs, status=2, **options):
        done = self.runnel(
            *self.op_arguments(name, inputs, options), "-o", "never.npy", status=status
        )
        self.assertFalse((self.folder / "never.npy").exists())
        return done.stderr

    def evaluate(self, expression, backend="auto", status=0, **arrays):
        files = [f"{name}={self.file_of(name, values)}" for name, values in arrays.items()]
        done = self.runnel(
            "eval", expression, *files, "-o", "out.npy", "--backend", backend, status=status
        )
        return done.stderr if status else np.load(self.folder / "out.npy")

    def assert_same(self, actual, expected, dtype=None):
        expected = np.asarray(expected)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, dtype or expected.dtype))
        np.testing.assert_array_equal(actual, expected)

    def assert_close(self, actual, expected, dtype, tolerance=None):
        """Relative to the largest expected value."""
        expected = np.asarray(expected)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, dtype))
        tolerance = tolerance or {"d": 1e-13, "i": 0, "I": 0}.get(actual.dtype.char, 1e-6)
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * largest)
