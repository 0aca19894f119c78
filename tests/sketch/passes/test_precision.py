"""Passes that compute in doubles, and values that a float cannot hold."""

import math
import unittest

import numpy as np
from passes import PassTest

PARAMS = """
params.dt = { default = 0.1 }
params.n = { default = 3 }
params.dx = { value = "1 / n" }
params.fixed_step = { default = 0.7, const = true }
params.tiny = { default = 6.2e-78 }
params.huge = { default = 1e200 }
"""
ULPS = 4 * 2.0**-52


class DoubleTest(PassTest):
    def test_literals_and_params_are_exact(self):
        cases = {
            "0.1": 0.1,
            "0.1lf": 0.1,
            "-0.3f": -0.3,
            "6.2e-78": 6.2e-78,
            "pi": math.pi,
            "dt": 0.1,
            "dx": 1 / 3,
            "fixed_step": 0.7,
            "tiny": 6.2e-78,
            "huge": 1e200,
            "float(cell) / float(n)": 10 / 3,
            "float(0.1lf)": float(np.float32(0.1)),
        }
        self.assert_values(cases, "double", toml=PARAMS)

    def test_code_written_for_floats_computes_in_doubles(self):
        before = """
            precision highp float;
            const float third = 1.0 / 3.0, two_pi = 2.0 * pi;
            const float weights[3] = float[](4.0 / 9.0, 1.0 / 9.0, 0.1);
            const float spacing = 0.25;
            const int count = int(1.0 / spacing);
            float samples[count];
            const ivec2 counts = ivec2(vec2(1, 2) / spacing);
            void three(out int whole) { whole = 3; }
            float as_float() { float x; three(x); return x; }
            struct Spring { highp float rest; vec2 ends; };
            Spring spring = { 0.1, vec2(0.2, 0.3) };
            float square(float x) { return x * x; }
            double square(double x) { return -x * x; }
            void split(float x, out float whole, out vec2 rest) { rest = vec2(modf(x, whole)); }
            float rest_of(float x) { float whole; vec2 rest; split(x, whole, rest); return rest.y; }
            mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }"""
        cases = {
            "third * two_pi": 2 * math.pi / 3,
            "weights[1] + samples.length()": 4 + 1 / 9,
            "spring.rest + Spring(0.7, vec2(1)).rest * spring.ends.y": 0.1 + 0.7 * 0.3,
            "square(0.3) - square(0.2lf)": 0.13,
            "rest_of(1.7)": 1.7 - 1,
            "(turn(0.3) * vec2(1, 0)).y": math.sin(0.3),
            "inverse(mat2(3, 1, 1, 2))[0][0]": 0.4,
            "length(normalize(vec3(1, 2, dt)) * 0.3)": 0.3,
            "distance(vec2(dt), vec2(1))": math.hypot(0.9, 0.9),
            "refract(vec2(0.6, -0.8), vec2(0, 1), 0.7).y": -math.sqrt(1 - 0.42**2),
            "mix(0.1, 0.2, dt) + clamp(dx, 0, 1)": 0.11 + 1 / 3,
            "smoothstep(0.0, 3.0, vec2(1)).x": 7 / 27,
            "mod(vec2(147), 49).x + mod(-1.0, 0.75)": 0.5,
            "radians(30) + degrees(dt)": math.radians(30) + math.degrees(0.1),
            "sqrt(2) + exp(n)": math.sqrt(2) + math.exp(3),
            "uintBitsToFloat(floatBitsToUint(0.1))": float(np.float32(0.1)),
            "counts.y + as_float() + unpackHalf2x16(0x3c00u).x": 12,
            "ldexp(vec2(0, dt), ivec2(3)).x + ldexp(dt, 3)": 0.8,
            "unpackUnorm4x8(0xff00u).y + unpackSnorm2x16(0x7fffu + uint(step_index)).x": 2,
            "vec2(0.7lf, 1).x": 0.7,
            "cell > 99 ? 1 : dt": 0.1,
        }
        for backend in ("compute", "fragment"):
            flags = [f"--backend={backend}"]
            self.assert_values(cases, "double", ULPS, before=before, toml=PARAMS, flags=flags)

    def test_float_fields_beside_a_double_field(self):
        toml = """
            fields.a = { type = "double", shape = [6], boundary = 0.1 }
            fields.f = { type = "float", shape = [6] }
            fields.v = { type = "vec2", shape = [6] }
            fields.items = { type = "float[3]", shape = [6] }
            fields.line = { type = "float", shape = [6] }
            metrics.spread = { sum = "0.1 * a * a" }
            [[step]]
            stencil = "pass.glsl"
            radius = 1
            writes = ["a", "f", "v", "items"]"""
        code = """
            void halve(inout float x) { x *= 0.5; }
            void update() {
                float before[3] = items;
                next.a = a(-1) + f * f / 3.0 + items(0)[1] * before[2] + line.sample(dot(v, v));
                next.f = 0.1 * a;
                halve(next.f);
                next.v.y += random() * 0.0 + 0.1;
                next.items = items(1);
                next.items[0] = 0.3;
                printf("%g %g", a / 3.0, f);
            }"""
        a = self.random.uniform(0, 1, 6)
        f, v, items = (
            self.random.uniform(0, 1, shape).astype("f") for shape in (6, (6, 2), (6, 3))
        )
        inputs = {"a": a, "f": f, "v": v, "items": items, "line": np.arange(6, dtype="f")}
        f, v, items = (values.astype(float) for values in (f, v, items))
        expected = np.append(0.1, a[:-1]) + f * f / 3 + items[:, 1] * items[:, 2] + (v * v).sum(1)
        for flags in ([], ["--debug"]):
            results = self.simulate(toml, code, inputs, ["a", "f", "v", "items"], flags=flags)
            np.testing.assert_allclose(results["a"], expected, rtol=ULPS)
            np.testing.assert_array_equal(results["f"], (0.1 * a * 0.5).astype("f"))
            np.testing.assert_array_equal(results["v"], (v + np.array([0, 0.1])).astype("f"))
            np.testing.assert_array_equal(results["items"][0], np.float32([0.3, *items[1, 1:]]))
            self.assertAlmostEqual(results["spread"], (0.1 * expected**2).sum(), delta=1e-14)

    def test_a_fused_stencil(self):
        toml = f"""{PARAMS}
            fields.u = {{ type = "double", shape = [24, 40], boundary = "wrap" }}
            step = [{{ stencil = "pass.glsl", radius = 1, writes = ["u"] }}]"""
        code = "void update() { next.u = u + dt * (u(1, 0) + u(0, -1) - 2.1 * u) / 3.0; }"
        u = start = self.random.uniform(0, 1, (24, 40))
        for _ in range(16):
            u = u + 0.1 * (np.roll(u, -1, 1) + np.roll(u, 1, 0) - 2.1 * u) / 3
        results = self.simulate(toml, code, {"u": start}, ["u"], steps=16)
        np.testing.assert_allclose(results["u"], u, rtol=1e-14)

    def test_pairs_and_raw_passes(self):
        fields = """
            fields.x = { type = "float", shape = [8] }
            fields.a = { type = "double", shape = [8] }
            """
        x = self.random.uniform(0, 1, 8).astype("f")
        wide = x.astype(float)
        code = """
            float pair() { return other.x * x / 3.0; }
            void update(float total) { next.a = total; }"""
        toml = fields + 'step = [{ pairs = "pass.glsl", writes = ["a"] }]'
        results = self.simulate(toml, code, {"x": x}, ["a"])
        np.testing.assert_allclose(results["a"], wide * (wide.sum() - wide) / 3, rtol=1e-14)
        code = """
            layout(local_size_x = 8) in;
            shared float tile[8];
            shared float scales[8];
            shared float ones[8];
            void grow(inout float value) { value *= 2.0; }
            float at(float all[8]) { return all[cell]; }
            void main() {
                scales[cell] = ones[cell] = 1.0;
                grow(scales[cell]);
                barrier();
                tile[gl_LocalInvocationID.x] = scales[cell] * at(ones) * x;
                barrier();
                next.a = tile[(cell - 1) % 8] * tile[cell] / 3.0;
                x.set(cell, 0.1 * cell);
            }"""
        toml = fields + 'step = [{ compute = "pass.glsl", writes = ["a"], scatters = ["x"] }]'
        results = self.simulate(toml, code, {"x": x}, ["a", "x"])
        np.testing.assert_array_equal(results["x"], np.float32(0.1 * np.arange(8)))
        np.testing.assert_allclose(results["a"], 4 * np.roll(wide, 1) * wide / 3, rtol=ULPS)

    def test_a_literal_beside_a_double_in_a_pass_of_floats(self):
        toml = 'params.h = { default = 0.1, type = "double" }'
        self.assert_values({"float(h - 0.1)": 0, "float(sin(h) - sin(0.1lf))": 0}, toml=toml)


class RangeTest(PassTest):
    TOML = f"""{PARAMS}
        params.exact = {{ default = 1e-50, type = "double" }}
        fields.u = {{ type = "float", shape = [4], boundary = "dt" }}
        step = [{{ map = "pass.glsl", writes = ["u"] }}]"""

    def test_what_a_float_cannot_hold_is_refused(self):
        for value, flags, words in [
            ("tiny", [], "tiny is 6.2e-78, but .*pass.glsl:1 uses it as a float"),
            ("huge", [], "huge is 1e\\+200, .* at most"),
            ("fixed_step", ["--set=fixed_step=-1e-40"], "at least"),
            ("float(exact)", [], "exact is 1e-50, but"),
            ("1e-50 * u", [], "1e-50 is 0 as a float"),
            ("u", ["--set=dt=1e-50"], "cannot have the boundary 1e-50"),
        ]:
            code = f"void update() {{ next.u = {value}; }}"
            self.assertRegex(self.refusal(self.TOML, code, flags=flags), words)

    def with_metric(self, formula):
        return f"""{self.TOML}
            metrics.total = {{ sum = "u" }}
            metrics.scale = {{ value = "{formula}" }}"""

    def test_a_metric_that_a_float_cannot_hold_is_refused(self):
        for formula, words in [
            ("tiny", "scale is 6.2e-78, but .*pass.glsl:1 uses it as a float"),
            ("total * tiny", "at least"),
            ("total * huge", "scale is 4e\\+200, .* at most"),
        ]:
            code = "void update() { next.u = u / scale; }"
            inputs = {"u": np.ones(4, np.float32)}
            self.assertRegex(self.refusal(self.with_metric(formula), code, inputs=inputs), words)

    def test_a_metric_may_decay_out_of_range(self):
        toml = self.with_metric("total * total")
        code = "void update() { next.u = u / 1024.0 * step(scale, 1000.0); }"
        inputs = {"u": np.ones(4, np.float32)}
        self.simulate(toml, code, inputs, steps=8, flags=["--checkpoint=late.ckpt"])
        results = self.simulate(toml, code, flags=["--resume=late.ckpt"])
        self.assertEqual(results["total"], 4 * 1024.0**-9)

    def test_formulas_may_use_any_double(self):
        toml = self.TOML + '\nparams.ratio = { value = "tiny / 3.1e-78" }'
        results = self.simulate(toml, "void update() { next.u = ratio; }", outputs=["u"])
        np.testing.assert_array_equal(results["u"], 2)


if __name__ == "__main__":
    unittest.main()
