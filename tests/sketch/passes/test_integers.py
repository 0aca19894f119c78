"""Remainders, and integers that are used as real numbers, in passes and metrics."""

import unittest

import numpy as np
from passes import PassTest

ONE_PASS = """
params.n = { default = 2048 }
params.mass = { default = 1 }
fields.v = { type = "float", shape = [4] }
fields.k = { type = "int", shape = [4] }
step = [{ map = "pass.glsl", writes = ["v", "k"] }]
"""
FILL = "void update() { next.v = 1.0; next.k = 100000 * (cell - 1) + 1; }"
K = [100000 * (cell - 1) + 1 for cell in range(4)]


class RemainderTest(PassTest):
    def test_remainders_are_floored(self):
        a = self.random.integers(-(2**31), 2**31, 4000) >> self.random.integers(0, 31, 4000)
        b = self.random.integers(-(2**31), 2**31, 4000) >> self.random.integers(0, 31, 4000)
        a[:4], b[:4] = [-(2**31), -(2**31), 2**31 - 1, 5], [-1, 7, -(2**31), 2**31 - 1]
        b[b == 0] = 1
        cases = {
            "a % b": a % b,
            "(ivec3(1, a, 2) % b).y": a % b,
            "(a % ivec2(3, b))[1]": a % b,
            "assigned(a, b)": a % b,
            "a % 8": a % 8,
            "-(a / 2) % 10 % -4": -np.trunc(a / 2).astype(int) % 10 % -4,
            "int(a % 10u)": a % 10,
            "int(uint(a) % 10u)": a % 2**32 % 10,
        }
        toml = f"""
            fields.given = {{ type = "int", shape = [2, 4000] }}
            fields.result = {{ type = "int", shape = [{len(cases)}, 4000] }}
            step = [{{ map = "pass.glsl", writes = ["result"] }}]"""
        code = """
            int assigned(int value, int period) {
                ivec2 pair[2] = ivec2[](ivec2(0), ivec2(value));
                int at = 1;
                pair[at++].yx %= period;
                return at == 2 ? pair[1].x : -1;
            }
            void update() {
                int a = given.at(cell.x, 0), b = given.at(cell.x, 1);"""
        for at, text in enumerate(cases):
            code += f"if (cell.y == {at}) next.result = {text};\n"
        inputs = {"given": np.int32([a, b])}
        for backend in ("compute", "fragment"):
            flags = [f"--backend={backend}"]
            rows = self.simulate(toml, code + "}", inputs, ["result"], flags=flags)["result"]
            for row, (text, expected) in zip(rows, cases.items(), strict=True):
                np.testing.assert_array_equal(row, expected, text)

    def test_constant_remainders_stay_constant(self):
        before = """
            #extension GL_ARB_shader_image_size : enable
            #ifdef GL_core_profile
            #define WRAP(a, n) ((a) % (n))
            #endif
            #ifdef GL_no_such_thing
            #error
            #endif
            const int back = -3 % 10;
            const ivec2 both = ivec2(-1, 7) % -3;
            float table[back % 4 + size % 3];
            int chosen(int k) { switch (k) { case -1 % 3: return 1; default: return 0; } }"""
        cases = {
            "back": 7,
            "both.x + 10 * both.y": -21,
            "table.length()": 5,
            "chosen(2)": 1,
            "WRAP(cell - 7, 10)": 7,
        }
        toml = "params.size = { default = -1, const = true }"
        self.assert_values(cases, "int", before=before, toml=toml)


class QuotientTest(PassTest):
    def test_a_pass_refuses_literal_quotients_used_as_floats(self):
        for statement in [
            "next.v = 4 / 3 * pi;",
            "next.v = pow(v, 1 / 3);",
            "next.v += -(1 / 2) * cell;",
            "float half_way = 1 / 2; next.v = half_way;",
            "next.v = vec2(2 * 1 / 3, 0).x;",
            "next.v = v > 1 / 2 ? 0.0 : 1.0;",
            "next.v = twice(cell > 0 ? 3 / 2 : 1);",
            "next.v = THIRD * v;",
            "next.v = float(cell + 1 / 2);",
            "next.v = (cell + 3 / 2) * v;",
        ]:
            code = "#define THIRD (1 / 3)\nfloat twice(float x) { return 2.0 * x; }\n"
            message = self.refusal(ONE_PASS, code + f"void update() {{ {statement} }}")
            self.assertRegex(message, r"pass.glsl:3: error: \d / \d divides integers", statement)

    def test_a_pass_keeps_quotients_that_are_meant(self):
        cases = {
            "4 / 2 * 1.5": 3,
            "1.5 * 4 / 3": 2,
            "int(7 / 2) * 0.5": 1.5,
            "vec3(1, 2, 3)[3 / 2]": 2,
            "N / 2 * 0.5": 1,
            "n / 3": 682,
            "1.0 * (n * n * n)": 2**33,
            "float(n * n * n * 2)": 2**34,
            "n * n * n + n * n * n": 2**34,
            "1.0 * (n * n * (n - 1) / 2)": 2**21 * 2047,
            "1.0 * (n * n / 3)": 1398101,
            "2048 * 2048 * 2048 * 0.5": 2**32,
            "0.5 * 3000000000": 1.5e9,
            "float(uint(n) * 2654435761u)": 2048 * 2654435761 % 2**32,
            "float(n + 5 / 2) + float(max(1 - n, 5 / 2)) + n / (7 / 2)": 2050 + 2 + 682,
        }
        self.assert_values(cases, before="#define N 5", toml="params.n = { default = 2048 }")

    def test_metrics_neither_truncate_nor_overflow(self):
        cases = {
            "1 / 2 * v * v": 2,
            "mass / 2 * v * v": 2,
            "n * n * n": 4 * 2**33,
            "v * (n * n * n)": 4 * 2**33,
            "sqrt(n * n * n * 2)": 4 * 2**17,
            "k * k": sum(k * k for k in K),
            "abs(k * k) > 2000000000": 3,
            "cell > 1 ? k * k : 1 / 4": K[2] ** 2 + K[3] ** 2 + 0.5,
            "mass / 2 * k * k + k": sum(k * k / 2 + k for k in K),
            "int(k * k / n)": sum(k * k // 2048 for k in K),
            "k * 3000000000": sum(K) * 3000000000,
            "k % 7": sum(k % 7 for k in K),
            "int(k / 2)": sum(int(k / 2) for k in K),
            "float(cell / 2) * v": 2,
            "cell == (mass + 2) / 2": 1,
            "v * abs(cell - (mass + 2) / 2)": 4,
            "k.at(cell / 2)": 2 * (K[0] + K[1]),
        }
        metrics = "".join(
            f'metrics.m{at} = {{ sum = "{text}" }}\n' for at, text in enumerate(cases)
        )
        results = self.simulate(ONE_PASS + metrics, FILL)
        self.assertEqual({text: results[f"m{at}"] for at, text in enumerate(cases)}, cases)

    def test_a_metric_refuses_a_quotient_that_could_mean_either(self):
        for text in ("k / n", "k / 2 * v"):
            message = self.refusal(ONE_PASS + f'metrics.m = {{ mean = "{text}" }}', FILL)
            self.assertIn("float(a) / b", message)


if __name__ == "__main__":
    unittest.main()
