"""The accuracy of the maths functions in passes, over the whole range of each type."""

import itertools
import math
import unittest

import numpy as np
import scipy.special
from passes import PassTest

TRIGONOMETRY = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
UNARY = {name: getattr(np, name) for name in ("exp", "exp2", "log", "log2", *TRIGONOMETRY)}
UNARY |= {"a" + name: getattr(np, "arc" + name) for name in TRIGONOMETRY}
SPECIAL = [0.0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 17, -17, 2.5, np.inf, -np.inf, np.nan]
COUNT = 4096


class FunctionTest(PassTest):
    def apply(self, calls, x, y):
        """Each call's results. Values pass as words, since a field may not end up as NaN."""
        doubles = x.dtype == np.float64
        size, words = len(x), x.itemsize // 4
        toml = f"""
            fields.given = {{ type = "uint", shape = [{2 * size * words}] }}
            fields.words = {{ type = "uint", shape = [{len(calls) * size * words}] }}
            fields.mark = {{ type = "{"double" if doubles else "float"}", shape = [{size}] }}
            step = [{{ map = "pass.glsl", writes = ["mark"], scatters = ["words"] }}]"""
        code = """
            float load(int at) { return uintBitsToFloat(given.at(at)); }
            void store(int at, float value) { words.set(at, floatBitsToUint(value)); }"""
        if doubles:
            code = """
            double load(int at) {
                return packDouble2x32(uvec2(given.at(2 * at), given.at(2 * at + 1)));
            }
            void store(int at, double value) {
                words.set(2 * at, unpackDouble2x32(value).x);
                words.set(2 * at + 1, unpackDouble2x32(value).y);
            }"""
        stores = "".join(f"store({at * size} + cell, {call});\n" for at, call in enumerate(calls))
        code += f"""
            void update() {{
                float x = load(cell), y = load({size} + cell);
                {stores}
                next.mark = 0.0;
            }}"""
        given = np.concatenate([x, y]).view(np.uint32)
        results = self.simulate(toml, code, {"given": given}, ["words"])["words"]
        return results.view(x.dtype).reshape(len(calls), size)

    def assert_accurate(self, name, actual, exact, tolerance, arguments):
        limits = np.finfo(actual.dtype)
        rounded = exact.astype(actual.dtype)
        special = ~np.isfinite(rounded)
        with self.subTest(name):
            np.testing.assert_array_equal(actual[special], rounded[special])
            # Some drivers flush subnormal results.
            error = np.abs(actual - exact) - limits.tiny * (np.abs(exact) < 2 * limits.tiny)
            error = np.where(special | (error <= 0), 0, error / np.abs(exact))
            worst = np.argmax(np.nan_to_num(error, nan=np.inf))
            at = [values[worst] for values in arguments]
            self.assertLessEqual(error[worst], tolerance, f"{actual[worst]} at {at}")

    def samples(self, dtype):
        limits, uniform = np.finfo(dtype), self.random.uniform
        signs = self.random.choice([-1, 1], COUNT)
        parts = [
            signs * 2.0 ** uniform(limits.minexp + 2, limits.maxexp, COUNT),
            signs * 2.0 ** uniform(-12, 25, COUNT),
            uniform(-1, 1, COUNT) * np.log(float(limits.max)) * 1.01,
            uniform(-4, 4, COUNT),
            signs * (1 + uniform(-1, 1, COUNT) * 2.0 ** uniform(-24, 0, COUNT)),
            np.arange(COUNT) * (np.pi / 2),
            SPECIAL,
        ]
        return np.concatenate(parts).astype(dtype)

    def check_unary(self, dtype, tolerance):
        x = self.samples(dtype)
        results = self.apply([f"{name}(x)" for name in UNARY], x, x)
        for (name, function), actual in zip(UNARY.items(), results, strict=True):
            self.assert_accurate(name, actual, function(x.astype(np.longdouble)), tolerance, [x])

    def check_binary(self, dtype, tolerance):
        samples = self.samples(dtype)
        # These exponents bring the powers to all sizes that the type holds.
        sizes = self.random.uniform(-1, 1, len(samples)) * np.log(float(np.finfo(dtype).max))
        exponents = sizes / np.log(np.abs(samples))
        pairs = [
            (samples, self.random.permutation(samples)),
            (np.abs(samples), exponents),
            (samples, np.round(exponents)),
            np.array(list(itertools.product(SPECIAL, SPECIAL))).T,
        ]
        x, y = np.concatenate(pairs, axis=1).astype(dtype)
        wide_x, wide_y = x.astype(np.longdouble), y.astype(np.longdouble)
        exact = {
            "pow(x, y)": wide_x**wide_y,
            "pow(x, 2.0)": wide_x**2,
            "pow(x, 7)": wide_x**7,
            "pow(x, -3.0)": wide_x**-3,
            "atan(y, x)": np.arctan2(wide_y, wide_x),
        }
        for name, actual in zip(exact, self.apply(list(exact), x, y), strict=True):
            self.assert_accurate(name, actual, exact[name], tolerance, [x, y])

    def test_functions_of_a_float(self):
        self.check_unary(np.float32, 1e-6)

    def test_functions_of_two_floats(self):
        self.check_binary(np.float32, 1e-6)

    def test_functions_of_a_double(self):
        self.check_unary(np.float64, 4 * 2.0**-52)

    def test_functions_of_two_doubles(self):
        self.check_binary(np.float64, 4 * 2.0**-52)

    def test_error_functions(self):
        for dtype, tolerance, reach in [(np.float32, 5e-7, 10), (np.float64, 4 * 2.0**-52, 28)]:
            x = np.append(self.samples(dtype), self.random.uniform(0, reach, COUNT).astype(dtype))
            erf, erfc = self.apply(["erf(x)", "erfc(vec2(0, x)).y"], x, x)
            wide = x.astype(np.float64)
            self.assert_accurate("erf", erf, scipy.special.erf(wide), tolerance, [x])
            # SciPy's erfc rounds the square of x, which loses hundreds of ulp far in the tail.
            exact = np.array([math.erfc(value) for value in wide])
            self.assert_accurate("erfc", erfc, exact, tolerance, [x])

    def test_erf_in_a_metric_and_beside_the_codes_own(self):
        toml = 'metrics.area = { max = "erfc(0.5 + cell)" }'
        cases = {"erf(2.0)": 3, "erfc(1)": math.erfc(1)}
        before = "float erf(float x) { return x + 1.0; }"
        for result in ("float", "double"):
            self.assert_values(cases, result, 1e-6, before=before, toml=toml)
            self.assertAlmostEqual(self.report["metrics"]["area"], math.erfc(0.5), 6)
        self.assert_values({"erf": 0.5}, toml="params.erf = { default = 0.5 }")

    def test_division_and_roots_of_doubles_are_rounded_correctly(self):
        x = self.random.uniform(0, 1, COUNT) * 10.0 ** self.random.uniform(-100, 100, COUNT)
        x[:1000] = np.arange(1, 1001) * 3.0
        y = np.concatenate([np.arange(1, 1001), self.random.permutation(x[1000:])])
        exact = {
            "x / y": x / y,
            "(dvec2(1, x) / y).y": x / y,
            "(mat2(x) / y)[1][1]": x / y,
            "sqrt(x)": np.sqrt(x),
            "inversesqrt(x)": 1 / np.sqrt(x),
            "length(vec2(x, 0))": np.sqrt(x * x),
            "(x /= y)": x / y,
        }
        np.testing.assert_array_equal(self.apply(list(exact), x, y), list(exact.values()))

    def test_vectors_constants_and_whole_powers(self):
        before = """
            const float small = tanh(1e-8);
            const vec2 both = asin(vec2(0.875, 0.1)), twice = 2.0 * both;
            const int count = int(pow(2.0, 3.0));
            float table[count];"""
        cases = {
            "small": np.tanh(1e-8),
            "twice.x": 2 * np.arcsin(0.875),
            "float(table.length())": 8,
            "sin(vec3(cell, 1e9, 0)).y": np.sin(1e9),
            "pow(vec2(-3, cell), vec2(3)).x": -27,
            "max(pow(float(-cell), 2.0), 0.0)": 25,
            "exp(1)": np.e,
        }
        self.assert_values(cases, tolerance=1e-6, before=before)

    def test_fast_functions_are_the_drivers(self):
        cases = {"fast_sin(0.5 + cell)": np.sin(0.5), "fast_pow(2.0, 0.5 + cell)": 2**1.5}
        self.assert_values(cases, tolerance=1e-3)
        self.assert_values(cases | {"fast_exp(result)": 1}, "double", tolerance=1e-3)

    def test_functions_of_double_vectors_go_by_component(self):
        cases = {
            "sin(dvec3(1, 2, 3) + cell).z": np.sin(3),
            "atan(vec2(cell, 5), vec2(2, 3)).y": np.arctan2(5, 3),
        }
        self.assert_values(cases, "double", tolerance=1e-15)

    def test_the_codes_own_functions_come_first(self):
        before = """
            float fast_exp(float x) { return 1.0 + x; }
            float pow(float x, int n, bool twice) { return twice ? 2.0 * x * n : x; }
            double log(double x) { return 42.0lf; }"""
        cases = {"fast_exp(2.0)": 3, "pow(2.0, 3, true)": 12, "float(log(1.0lf))": 42}
        for result in ("float", "double"):
            self.assert_values(cases | {"log(1.0)": 0}, result, before=before)


if __name__ == "__main__":
    unittest.main()
