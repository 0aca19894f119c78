"""Passes whose products and sums Runnel turns into fma(). A device may fuse it or not."""

import unittest

import numpy as np
from passes import PassTest

# Every product and sum of these is exact, so fusing cannot change a result.
EXACT = """
    float a = 1.5, b = -2.25, c = 7.0;
    vec3 v = vec3(1, 2, 3);
    int i = -3;
    uint n = 5u;
    float count = 0.0;
    float counted() { return count += 1.0; }
    float tight() { return(a*b)-c; }
    float updated() {
        float list[3] = float[](1.0, 2.0, 4.0);
        int at = 0;
        list[i % 2] += a * b;
        list[at++] -= a * c;
        vec3 sum = v;
        sum.zx -= a * v.xy;
        return list[0] + 16.0 * list[1] + 256.0 * sum.x + float(at);
    }
"""
GRID = """
fields.u = { type = "float", shape = [4096] }
fields.w = { type = "float", shape = [4096] }
fields.result = { type = "vec2", shape = [4096] }
step = [{ map = "pass.glsl", writes = ["result"] }]
"""


class MultiplyAddTest(PassTest):
    def on_noise(self, body):
        u, w = np.random.default_rng(1).uniform(1, 2, (2, 4096)).astype(np.float32)
        code = f"void update() {{\n{body}\n}}\n"
        return u, w, self.simulate(GRID, code, {"u": u, "w": w}, ["result"])["result"]

    def test_signs_conversions_and_order_are_kept(self):
        a, b, c = 1.5, -2.25, 7.0
        cases = {
            "a * b + c": a * b + c,
            "a * b - c": a * b - c,
            "c - a * b": c - a * b,
            "c - -(a * b)": c + a * b,
            "-(a * b) - c + a * c": -(a * b) - c + a * c,
            "a * i - n": a * -3 - 5,
            "c - n * a": c - 5 * a,
            "(c - a * v).z": c - a * 3,
            "(a * b + v).y": a * b + 2,
            "counted() - 10.0 * counted() + counted() * 100.0": 1 - 20 + 300,
            "tight()": a * b - c,
            "updated()": 1 - a * c + 16 * (2 + a * b) + 256 * (1 - a * 2) + 1,
            "c" + " + a * b" * 3000: c + 3000 * a * b,
        }
        self.assert_values(cases, before=EXACT)

    def test_random_draws_keep_their_order(self):
        draws = self.on_noise("float x = random(); next.result = vec2(x, random());")[2]
        result = self.on_noise("next.result.x = random() + 4.0 * random();")[2]
        np.testing.assert_array_equal(result[:, 0], draws[:, 0] + 4 * draws[:, 1])

    def test_a_difference_of_products_is_antisymmetric(self):
        u, w, result = self.on_noise(
            "float x = u.at(cell); next.result = vec2(u * w - x * w, u * u - w * w);"
        )
        np.testing.assert_array_equal(result[:, 0], 0)
        np.testing.assert_array_equal(result[:, 1], u * u - w * w)

    def test_precise_code_rounds_each_product(self):
        u, w, result = self.on_noise(
            "float y = u * w - 1.0; precise float z = y; next.result = vec2(z, u * u - w);"
        )
        np.testing.assert_array_equal(result[:, 0], u * w - 1)
        fused = (u.astype(np.float64) ** 2 - w).astype(np.float32)
        self.assertTrue(any(np.array_equal(result[:, 1], x) for x in (fused, u * u - w)))

    def test_a_variable_may_be_called_fma(self):
        self.assert_values({"2.0 * float(cell + 1) + fma": 5}, before="float fma = 3.0;")

    def test_errors_keep_their_lines(self):
        code = (
            "void update() {\nnext.result += u * vec2(w);\nnext.result.x = u\n+ u * w\n- w * u;\n"
            "next.result.y += u * w;\nnext.result = missing;\n}\n"
        )
        self.assertIn("pass.glsl:7", self.refusal(GRID, code))


if __name__ == "__main__":
    unittest.main()
