"""Compares `runnel.numpy` with NumPy 2, which is the reference."""

import sys
import unittest
from pathlib import Path

import numpy as np
import runnel.numpy as rn

import runnel

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "support"))
from harness import SeededTest

INTEGERS = [np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
REALS = [np.dtype(np.float32), np.dtype(np.float64)]
COMPLEXES = [np.dtype(np.complex64), np.dtype(np.complex128)]
DTYPES = [np.dtype(bool), *INTEGERS, *REALS, *COMPLEXES]

main = unittest.main


def on_device(value):
    """The value, with each NumPy array in it uploaded."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(on_device, value))
    return runnel.asarray(value) if isinstance(value, np.ndarray) else value


class NumPyTest(SeededTest):
    def values(self, shape, dtype=np.float64):
        """Integers from the dtype's whole range, or normal floats."""
        dtype = np.dtype(dtype)
        if dtype.kind == "b":
            return np.asarray(self.random.random(shape) < 0.5)
        if dtype.kind in "iu":
            limits = np.iinfo(dtype)
            return self.random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        values = self.random.standard_normal(shape)
        if dtype.kind == "c":
            values = values + 1j * self.random.standard_normal(shape)
        return np.asarray(values, dtype)

    def assert_matches(self, actual, expected, ulps=0, message=""):
        """The same shape and dtype, and values within `ulps` of the largest expected one."""
        if isinstance(expected, (tuple, list)):
            self.assertEqual(len(actual), len(expected), message)
            for got, wanted in zip(actual, expected, strict=True):
                self.assert_matches(got, wanted, ulps, message)
            return
        expected = np.asarray(expected)
        self.assertIsInstance(actual, runnel.Array, message)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype), message)
        if ulps == 0 or expected.dtype.kind not in "fc":
            np.testing.assert_array_equal(actual.numpy(), expected, str(message))
            return
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        tolerance = ulps * np.finfo(expected.dtype).eps * largest
        np.testing.assert_allclose(actual.numpy(), expected, 0, tolerance, err_msg=str(message))

    def check(self, program, *arguments, ulps=0):
        """Runs `program(np, *arguments)` with each namespace, and compares the results."""
        actual = program(rn, *on_device(arguments))
        self.assert_matches(actual, program(np, *arguments), ulps)

    def counted(self, name, work):
        """How much `work()` adds to one of `runnel.usage()`'s counts."""
        runnel.finish()
        before = runnel.usage()[name]
        work()
        return runnel.usage()[name] - before
