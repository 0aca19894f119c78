"""Users' own kernels on every dtype. GLSL has only 32-bit integers."""

import unittest

import numpy as np
from numpy.testing import assert_array_equal

import runnel

TALLY = "void scatter() { add(k, step_size); }"


def extremes(code):
    """The ends of what both the dtype and GLSL's integer hold, in a length that splits a word."""
    dtype = np.dtype(code)
    if dtype.kind == "b":
        return np.array([True, False, True, True, False])
    info = np.iinfo(f"{dtype.kind}{min(dtype.itemsize, 4)}")
    return np.array([info.max, info.min, 0, 1, info.max - 1], dtype)


class Kernels(unittest.TestCase):
    def assert_same(self, actual, expected):
        self.assertEqual(actual.dtype, expected.dtype)
        assert_array_equal(actual.numpy(), expected)

    def test_integers_are_int_or_uint(self):
        # If an int arrived as a uint, this would not compile, and the reverse would shift wrongly.
        code = "{0} map() {{ return x == table(index) ? x >> 1 : {0}(7); }}"
        for dtype in "?bhlBHL":
            x = extremes(dtype)
            glsl, result = ("uint", np.uint32) if dtype == "L" else ("int", np.int32)
            for backend in ("compute", "fragment"):
                with self.subTest(dtype=x.dtype, backend=backend):
                    halves = runnel.map(
                        code.format(glsl), result, x=x, gathers={"table": x}, backend=backend
                    )
                    self.assert_same(halves, x.astype(result) >> 1)

    def test_a_reductions_result_is_an_array_and_no_uniform(self):
        total = runnel.asarray(np.float32([1, 2])).sum()
        self.assert_same(runnel.map("float map() { return 2 * x; }", x=total), np.float32(6))

    def test_results_of_every_dtype(self):
        for dtype in "bhlBHL":
            x = extremes(dtype)
            glsl = "uint" if dtype == "L" else "int"
            self.assert_same(runnel.map(glsl + " map() { return x; }", x.dtype, x=x), x)
        for backend in ("compute", "fragment"):
            odd = runnel.map(
                "bool map() { return index % 2 == 1; }", bool, shape=7, backend=backend
            )
            self.assert_same(odd, np.arange(7) % 2 == 1)

    def test_complex128_makes_a_kernel_of_doubles(self):
        z = np.array([1 / 3 + 0.1j, -1e200j])
        swapped = runnel.map("vec2 map() { return gain * z.yx; }", complex, z=z, gain=0.1)
        self.assert_same(swapped, 0.1 * z.imag + 0.1j * z.real)
        code = "void scatter() { put(1 - index, z); }"
        self.assert_same(runnel.scatter(code, np.zeros(2, complex), z=z), z[::-1])

    def test_scatter_keeps_the_dtype_of_its_target(self):
        for dtype in "blBL":
            start = runnel.asarray(np.ones(5, dtype))
            tally = runnel.scatter(TALLY, start, k=[0, 3, 3], step_size=2)
            self.assert_same(tally, np.array([3, 1, 1, 5, 1], dtype))
            assert_array_equal(start, 1)
        marked = runnel.scatter("void scatter() { put(k, 1); }", np.zeros(5, bool), k=[4, 1])
        self.assert_same(marked, np.isin(np.arange(5), [1, 4]))

    def test_reduce_gives_the_dtype_that_its_code_returns(self):
        code = "int reduce(int a, int b) { return a + b; }"
        for values in ([[-1, 2, 300]], np.uint8([[200, 200, 1]]), [[True, False, True]]):
            self.assert_same(runnel.reduce(code, values, axis=1), np.sum(values, 1, np.int32))
        self.assertRaises(TypeError, runnel.reduce, code, [1j])

    def test_nothing_is_cut_to_fit(self):
        same = "int map() { return x; }"
        for message, call in [
            (r"'x'.*2147483648 at \[1\]", lambda: runnel.map(same, np.int32, x=[0, 2**31])),
            (r"'x'.*-2147483649", lambda: runnel.map(same, np.int32, x=[-(2**31) - 1])),
            (
                r"'t'.*4294967296",
                lambda: runnel.map(same, x=[0], gathers={"t": np.uint64([2**32])}),
            ),
            (r"result.*-1 at \[0\]", lambda: runnel.map(same, np.uint8, x=[-1])),
            (r"result.*256", lambda: runnel.scatter(TALLY, np.uint8([255]), k=[0], step_size=1)),
            (r"target.*out of range", lambda: runnel.scatter(TALLY, [2**40], k=[0], step_size=1)),
            (r"32 bits", lambda: runnel.scatter(TALLY, [0], k=[0, 0], step_size=2**30)),
            (r"32 bits", lambda: runnel.scatter(TALLY, [0], k=[0, 0, 0], step_size=-(2**30))),
            (r"out of range", lambda: runnel.reduce("int reduce(int a, int b);", [2**31])),
        ]:
            with self.subTest(message):
                self.assertRaisesRegex(runnel.Error, message, call)


if __name__ == "__main__":
    unittest.main()
