"""`runnel eval` against NumPy."""

import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.0, 3.0, 10.0, 1e-30, 1e30, np.inf, -np.inf, np.nan]
NAMES = {name: getattr(np, name) for name in dir(np) if not name.startswith("_")}


class Expressions(ArrayTest):
    def stacked(self, expressions, backend="auto", **arrays):
        """Each expression's values, from one kernel."""
        chosen = expressions[0]
        for index, expression in enumerate(expressions[1:], 1):
            chosen = f"where(k == {index}, {expression}, {chosen})"
        rows = np.arange(len(expressions), dtype=np.int32)[:, None]
        return self.evaluate(chosen, backend, k=rows, **arrays)

    def assert_ulps(self, expressions, most, backend="auto", **arrays):
        """Against extended precision, in units of the last place."""
        results = self.stacked(expressions, backend, **arrays)
        wide = {name: values.astype(np.longdouble) for name, values in arrays.items()}
        for expression, result in zip(expressions, results, strict=True):
            exact = eval(expression, NAMES | wide)
            rounded = exact.astype(arrays["a"].dtype)
            self.assertEqual(result.dtype, rounded.dtype)
            finite = np.isfinite(rounded)
            np.testing.assert_array_equal(result[~finite], rounded[~finite], expression)
            # A device may flush what is smaller than the least normal number.
            errors = np.maximum(
                np.abs(result - exact) - np.finfo(rounded.dtype).tiny, 0
            ) / np.spacing(np.abs(rounded))
            worst = np.flatnonzero(finite)[np.argmax(np.nan_to_num(errors[finite], nan=np.inf))]
            self.assertLessEqual(
                errors[worst], most, (expression, [v[worst] for v in arrays.values()])
            )

    def samples(self, dtype):
        decades = np.log10(np.finfo(dtype).max)
        parts = [
            self.random.uniform(-1, 1, 500),
            self.random.uniform(-2.4 * decades, 2.4 * decades, 500),
            1 + self.random.uniform(-1e-4, 1e-4, 100),
            self.random.choice([-1, 1], 700) * 10 ** self.random.uniform(1 - decades, decades, 700),
            np.arange(1, 200) * np.pi / 2,
            SPECIAL,
        ]
        return np.concatenate(parts).astype(dtype)

    def test_functions_are_accurate_over_the_whole_range(self):
        for dtype in (np.float64, np.float32):
            a = self.samples(dtype)
            for backend in ("auto", "fragment"):
                self.assert_ulps(
                    ["sin(a)", "cos(a)", "exp(a)", "log(a)", "sqrt(a)"], 3, backend, a=a
                )
            self.assert_ulps(["tan(a)", "arctan(a)", "arcsin(a)", "arccos(a)"], 5, a=a)
            self.assert_ulps(["sinh(a)", "cosh(a)", "tanh(a)", "expm1(a)"], 5, a=a)
            self.assert_ulps(["log2(a)", "log10(a)", "log1p(a)"], 3, a=a)

    def test_functions_of_two_floats(self):
        for dtype in (np.float64, np.float32):
            pairs = [
                np.meshgrid(SPECIAL, SPECIAL),
                (self.random.uniform(0, 9, 999), self.values(999) * 30),
                (self.values(999) * 1e12, self.values(999)),
            ]
            a, b = (
                np.concatenate([pair[side].ravel() for pair in pairs]).astype(dtype)
                for side in (0, 1)
            )
            self.assert_ulps(["a ** b", "arctan2(a, b)"], 8, a=a, b=b)
            self.assert_ulps(["a % b", "a / b", "minimum(a, b)", "maximum(a, b)"], 1, a=a, b=b)
            small = np.abs(a) < 100
            self.assert_ulps(
                ["a // b", "floor(a)", "ceil(a)", "rint(b)", "trunc(a)", "sign(b)"],
                1,
                a=a[small],
                b=b[small],
            )
        bases, powers = (grid.astype(float) for grid in np.meshgrid(range(-10, 11), range(15)))
        self.assert_same(
            self.evaluate("a ** b", a=bases, b=powers),
            (bases.astype(int) ** powers.astype(int)).astype(float),
        )

    def test_arithmetic_and_comparisons_match_bit_for_bit(self):
        a, b = (
            grid.ravel().astype(np.float32)
            for grid in np.meshgrid(
                [*SPECIAL[:9], *SPECIAL[11:], 0.1], [*SPECIAL[:9], *SPECIAL[11:], 0.7]
            )
        )
        expressions = [
            "a * b + a - 0.1",
            "a * 0 + (b - b)",
            "a < b",
            "~(a >= b)",
            "a == b",
            "a != b",
            "isnan(a) | isinf(b)",
            "clip(a, -1, b)",
        ]
        for backend in ("compute", "fragment"):
            for expression, result in zip(
                expressions, self.stacked(expressions, backend, a=a, b=b), strict=True
            ):
                np.testing.assert_array_equal(
                    result, eval(expression, NAMES | {"a": a, "b": b}), expression
                )

    def test_integers(self):
        expressions = [
            "a // b",
            "a % b",
            "a * b - a",
            "abs(a) ^ ~b",
            "a >> (b & 63)",
            "a << (b & 31)",
            "a ** (b & 7)",
        ]
        for dtype in (np.int32, np.uint32):
            ends = [np.iinfo(dtype).min + 1, np.iinfo(dtype).max, 0, 1, 7, 2**24 + 1]
            a, b = (
                np.concatenate([grid.ravel().astype(dtype), self.values(99, dtype, 40)])
                for grid in np.meshgrid(ends, ends)
            )
            for expression, result in zip(
                expressions, self.stacked(expressions, a=a, b=b), strict=True
            ):
                self.assert_same(result, eval(expression))

    def test_types_promote_as_in_numpy(self):
        arrays = {
            "f": self.values(5),
            "d": self.values(5, np.float64),
            "i": self.values(5, np.int32),
            "u": self.values(5, np.uint32),
            "z": self.values(5, np.complex64),
        }
        for expression, dtype in {
            "-f ** 2 * 2.5 + pi": np.float32,
            "f + i": np.float64,
            "i / 2": np.float64,
            "i - u + 2**40": np.int64,
            "(f > 0) * f": np.float32,
            "(u > -1) & (i < 0.5)": np.bool_,
            "int32(d * 9) + (1 + 2) * 3": np.int32,
            "z * conj(z) / (f + 2j) + exp(1j * f)": np.complex64,
            "abs(z) + real(z) - imag(z) * angle(z)": np.float32,
        }.items():
            used = {name: values for name, values in arrays.items() if name in expression}
            self.assert_close(
                self.evaluate(f"({expression})", **used), eval(expression, NAMES | arrays), dtype
            )

    def test_views(self):
        a, z = self.values((5, 6), np.float64), self.values((2, 3, 4), np.complex64)
        for expression in [
            "a[1:-1, ::2] - a[2:, 1::2] * a[0, :3]",
            "a.T[::-1] + a[None, :, -1] + a[2 - 1, ..., np.newaxis]",
            "-(a + 1)[1:, :None:2][:, 1,].T ** 2",
            "a[3:1] + a[-2**63 - 5 : 2**64][0]",
            "z[..., 1].real - z.T.imag[2].T",
        ]:
            with self.subTest(expression):
                expected = eval(expression, {"np": np, "a": a, "z": z})
                self.assert_same(self.evaluate(expression, a=a, z=z), expected)

    def test_literals_and_casts(self):
        a = self.values(9, np.int32)
        for expression in [
            "int64(a) + 9007199254740993",
            "(uint64(abs(a)) ^ 0xFFFFFFFFFFFFFFFE) - (2**64 - 1)",
            "a[-7 // 2 : -7 % 15] + (1 << 70 >> 68)",
            "(a > 0) ^ True | False",
            "int8(a) * a.astype(np.uint16)",
            "complex128(a.astype(bool)) + float32(a * -0)",
        ]:
            with self.subTest(expression):
                expected = eval(expression, NAMES | {"np": np, "bool": bool, "a": a})
                self.assert_same(self.evaluate(expression, a=a), expected)

    def test_shapes_broadcast(self):
        for shapes in [
            ((), (), ()),
            ((0, 3), (3,), (1, 1)),
            ((7, 1, 5), (3, 1), (5,)),
            ((2, 1, 3, 257), (11, 3, 1), ()),
        ]:
            a, b, c = (self.values(shape, np.float64) for shape in shapes)
            for backend in ("compute", "fragment"):
                self.assert_same(self.evaluate("a * b + c", backend, a=a, b=b, c=c), a * b + c)

    def test_more_arrays_and_terms_than_one_kernel_takes(self):
        arrays = {f"a{index}": self.values(33, np.int32) for index in range(40)}
        expression = " + ".join(
            f"{name} * {index} - ({name} > a0)" for index, name in enumerate(arrays)
        )
        self.assert_same(self.evaluate(expression, **arrays), eval(expression, {}, arrays))

    def test_mistakes_are_named(self):
        a, b = self.values((2, 3)), self.values(4, np.int32)
        for expression, cause in {
            "a + b": "2x3 and 4 do not broadcast",
            "a + c": "'c', which is not given",
            "sine(a)": "did you mean 'sin",
            "a ^ 2": "a power is **",
            "a & a": "does not take float32",
            "0 < a < 1": "do not chain",
            "a > 0 and a < 1": "&",
            "b + (1 << 40)": "does not fit int32",
            "a[2]": "out of bounds",
            "a[0, 0, 0]": "too many indices",
            "a[b]": "must be a whole number",
            "a[0.5:]": "must be a whole number",
            "a[]": "']' is not expected",
            "a.shape": "no '.shape'",
            "(a": "ends too soon",
            "where(a, a)": "takes 3 arguments",
            "b + 2**31": "does not fit int32",
            "(" * 300 + "a" + ")" * 300: "nests at most",
        }.items():
            self.assertIn(cause, self.evaluate(expression, status=2, a=a, b=b))
        self.assertIn("negative power", self.evaluate("b ** (-abs(b) - 1)", status=1, b=b))


if __name__ == "__main__":
    unittest.main()
