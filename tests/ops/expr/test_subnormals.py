"""What has NumPy's very bits on every device and back end, even where arithmetic flushes."""

import itertools
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest

NAMES = {name: getattr(np, name) for name in dir(np) if not name.startswith("_")}
BACKENDS = ["compute", "fragment"]


class Subnormals(ArrayTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(np.seterr, **np.seterr(all="ignore"))

    def numbers(self, dtype):
        """Any bits, subnormals of every size, and numbers with few digits, shuffled."""
        size = np.dtype(dtype).itemsize
        anything = np.frombuffer(self.random.bytes(20000 * size), dtype)
        limits = np.finfo(dtype)
        tiny = limits.smallest_subnormal * np.floor(
            2 ** self.random.uniform(0, limits.nmant, 10000)
        )
        whole = self.random.integers(0, 2**24, 10000) >> self.random.integers(0, 24, 10000)
        special = np.repeat([0, 1, np.inf, limits.tiny, limits.max], 200)
        values = np.concatenate([part.astype(dtype) for part in (anything, tiny, whole, special)])
        return self.random.permutation(
            np.copysign(values, self.random.choice(np.array([-1, 1], dtype), values.size))
        )

    def assert_same_bits(self, found, wanted, message):
        np.testing.assert_array_equal(found, wanted, str(message))
        numbers = ~np.isnan(wanted)
        np.testing.assert_array_equal(
            np.signbit(found[numbers]), np.signbit(wanted[numbers]), str(message)
        )

    def test_comparing_and_choosing(self):
        expressions = [
            "(a < b) + 2 * (a == b) + 4 * (a >= 0) + 8 * bool(a)",
            "-abs(a)",
            "sign(a)",
            "floor(a)",
            "ceil(a)",
            "maximum(a, b)",
        ]
        for dtype, backend in itertools.product([np.float32, np.float64], BACKENDS):
            a, b = self.numbers(dtype), self.numbers(dtype)
            names = NAMES | {"a": a, "b": b, "bool": lambda values: values != 0}
            for expression in expressions:
                arrays = {"a": a, "b": b} if "b)" in expression else {"a": a}
                found = self.evaluate(expression, backend, **arrays)
                np.testing.assert_array_equal(
                    found, eval(expression, names), str((expression, dtype, backend))
                )

    def test_quotients_roots_and_remainders_of_floats(self):
        a, b = self.numbers(np.float32), self.numbers(np.float32)
        for backend in BACKENDS:
            for expression in ["a / b", "fmod(a, b)"]:
                wanted = eval(expression, NAMES | {"a": a, "b": b})
                self.assert_same_bits(
                    self.evaluate(expression, backend, a=a, b=b), wanted, (expression, backend)
                )
            self.assert_same_bits(self.evaluate("sqrt(a)", backend, a=a), np.sqrt(a), backend)
            power = self.random.integers(-300, 300, a.size).astype(np.int32)
            self.assert_same_bits(
                self.evaluate("ldexp(a, n)", backend, a=a, n=power), np.ldexp(a, power), backend
            )

    def test_a_floored_quotient_of_floats_is_exact_until_it_must_be_rounded(self):
        a, b = self.numbers(np.float32), self.numbers(np.float32)
        floored = np.floor_divide(a.astype(np.longdouble), b).astype(np.float32)
        wanted = np.where(np.abs(floored) > 2**25, a / b, floored)
        self.assert_same_bits(self.evaluate("a // b", "compute", a=a, b=b), wanted, "//")

    def test_64_bit_integers_are_rounded_to_floats_once(self):
        words = np.frombuffer(self.random.bytes(80000), np.int64) >> self.random.integers(
            0, 64, 10000
        )
        ties = (2**24 + np.arange(1, 41)) << np.arange(40) % 39
        for dtype in (np.int64, np.uint64):
            a = np.concatenate([words, ties, ties + 1, -ties - 1, [-(2**63)]]).astype(dtype)
            found = self.evaluate("float32(a)", "compute", a=a)
            self.assert_same_bits(found, a.astype(np.longdouble).astype(np.float32), dtype)


if __name__ == "__main__":
    unittest.main()
