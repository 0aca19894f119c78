"""Time, passes that run now and then or until a condition holds, metrics in passes, and reuse."""

import math
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "passes"))
from passes import PassTest

GRID = 'fields.u = { type = "double", shape = [12, 16], boundary = "wrap" }\n'
MAP = 'step = [{ map = "pass.glsl", writes = ["u"] }]\n'
STENCIL = '{ stencil = "pass.glsl", radius = 1, writes = ["u"] }'
SMOOTH = "void update() { next.u = (u + u(1, 0) + u(0, -1)) / 3.0; }"


def smooth(u):
    return (u + np.roll(u, -1, 1) + np.roll(u, 1, 0)) / 3


class ControlTest(PassTest):
    def setUp(self):
        super().setUp()
        self.start = np.random.default_rng(1).uniform(1, 2, (12, 16))

    def stepped(self, toml, code, steps=1, flags=()):
        return self.simulate(GRID + toml, code, {"u": self.start}, ["u"], steps=steps, flags=flags)

    def forms(self):
        return [entry["form"] for entry in self.report["passes"]]

    def assert_resumes(self, toml, code):
        whole = self.stepped(toml, code, 9)
        self.stepped(toml, code, 4, ["--checkpoint=saved.ckpt"])
        rest = self.simulate(GRID + toml, code, {}, ["u"], steps=5, flags=["--resume=saved.ckpt"])
        np.testing.assert_equal(rest, whole)


class Time(ControlTest):
    ADAPTIVE = (
        'time.dt = "min(0.1 / peak, 0.5 - t)"\nmetrics.peak = { max = "u" }\n'
        'step = [{ map = "pass.glsl", writes = ["u"], repeat = 2 }]'
    )
    GROW = "void update() { next.u = u + 0.5 * dt * (u + t); }"

    def test_passes_and_metrics_see_the_time_in_every_form(self):
        toml = f'time.dt = 0.25\nstep = [{STENCIL}]\nmetrics.late = {{ max = "t + 0.0 * u" }}\n'
        toml += 'metrics.twice = { value = "2 * t + dt" }'
        code = "void update() { next.u = u(1, 0) + t * t * dt; }"
        expected = np.roll(self.start, -7, 1) + sum((0.25 * n) ** 2 * 0.25 for n in range(7))
        for backend in ["auto", "compute", "fragment"]:
            result = self.stepped(toml, code, 7, [f"--backend={backend}"])
            np.testing.assert_allclose(result["u"], expected, rtol=1e-14)
            self.assertEqual((result["t"], result["late"], result["twice"]), (1.75, 1.75, 3.75))

    def test_time_starts_where_the_sketch_says(self):
        code = "void update() { next.u = u + t; }"
        for step in ["0.5", '"0.5 + 0 * peak"']:
            toml = f'params.t0.default = -2.0\ntime = {{ dt = {step}, start = "2 * t0" }}\n'
            toml += 'metrics.peak = { max = "u" }\n' + MAP
            result = self.stepped(toml, code, 3)
            np.testing.assert_allclose(result["u"], self.start - 4 - 3.5 - 3, rtol=1e-14)
            self.assertEqual(result["t"], -2.5)
            self.assert_resumes(toml, code)

    def test_until_stops_at_the_step_that_reaches_a_time(self):
        code = "void update() { next.u = u + dt; }"
        for flags, steps in [([], 3), (["--every=2"], 4), (["--set=dt=0.01"], 90)]:
            self.stepped("time.dt = 0.3\n" + MAP, code, 1000, ["--until=t >= 0.9", *flags])
            self.assertEqual(self.report["steps"], steps)

    def test_time_goes_on_when_a_resumed_run_changes_its_step(self):
        toml = "time.dt = 0.5\n" + MAP
        code = "void update() { next.u = t; }"
        self.stepped(toml, code, 4, ["--checkpoint=saved.ckpt"])
        flags = ["--resume=saved.ckpt", "--set=dt=0.125"]
        result = self.simulate(GRID + toml, code, {}, ["u"], steps=3, flags=flags)
        self.assertEqual((result["t"], result["u"][0, 0]), (2.375, 2.25))

    def test_an_adaptive_step_is_held_for_all_its_passes(self):
        u, t, steps = self.start, 0, 0
        while t < 0.5:
            dt = min(0.1 / u.max(), 0.5 - t)
            for _ in range(2):
                u = u + 0.5 * dt * (u + t)
            t, steps = t + dt, steps + 1
        for flags in [[], ["--debug"], ["--backend=fragment"]]:
            result = self.stepped(self.ADAPTIVE, self.GROW, 100, ["--until=t >= 0.5", *flags])
            np.testing.assert_allclose(result["u"], u, rtol=1e-13)
            self.assertEqual((result["t"], self.report["steps"]), (0.5, steps))

    def test_time_resumes_bit_for_bit(self):
        self.assert_resumes(self.ADAPTIVE, self.GROW)
        self.assert_resumes("time.dt = 0.1\n" + MAP, self.GROW)

    def test_a_step_that_is_not_finite_ends_the_run(self):
        toml = GRID + 'time.dt = "1 / peak"\nmetrics.peak = { max = "u" }\n' + MAP
        self.assertIn("at step 0, dt is inf", self.refusal(toml, self.GROW, status=1))

    def test_t_is_free_without_the_table_and_for_a_local(self):
        toml = "params.t = { default = 2.0 }\n" + MAP
        self.assertEqual(self.stepped(toml, "void update() { next.u = t; }")["u"][0, 0], 2)
        self.assertIn("rename", self.refusal(GRID + "time.dt = 1\n" + toml, self.GROW))
        code = "const float t = 3.0;\nvoid update() { next.u = t * dt; }"
        self.assertEqual(self.stepped("time.dt = 2\n" + MAP, code)["u"][0, 0], 6)


class Every(ControlTest):
    TOML = (
        "params.gap = { default = 5 }\nstep = [" + STENCIL + ', { every = "gap", writes = ["u"], '
        'map.code = "void update() { next.u = u + step_index; }" }]'
    )

    def test_a_pass_runs_in_the_steps_that_are_multiples(self):
        for gap in [0, 1, 2, 5]:
            u = self.start
            for step in range(13):
                u = smooth(u) + (step if gap and step % gap == 0 else 0)
            result = self.stepped(self.TOML, SMOOTH, 13, [f"--set=gap={gap}"])
            np.testing.assert_allclose(result["u"], u, rtol=1e-14)

    def test_it_resumes(self):
        self.assert_resumes(self.TOML, SMOOTH)

    def test_it_is_for_steps_alone(self):
        toml = GRID + 'init = [{ map = "pass.glsl", writes = ["u"], every = 2 }]'
        self.assertIn("[[step]]", self.refusal(toml, "void update() { next.u = 1.0; }"))


class Until(ControlTest):
    SPREAD = 'metrics = { high.max = "u", low.min = "u", spread.value = "high - low" }\n'

    def test_a_group_repeats_until_its_condition_holds(self):
        u = self.start
        for _ in range(3):
            u = smooth(smooth(u * np.linspace(1, 2, 16)))
            while np.ptp(u) >= 0.2:
                u = smooth(smooth(u))
        toml = self.SPREAD + (
            'step = [{ map.code = "void update() { next.u = u * (1.0 + cell.x / 15.0); }", '
            'writes = ["u"] }, { until = "spread < 0.2", group = [{ stencil = "pass.glsl", '
            'radius = 1, writes = ["u"], repeat = 2 }] }]'
        )
        np.testing.assert_allclose(self.stepped(toml, SMOOTH, 3)["u"], u, rtol=1e-12)

    def test_repeat_index_starts_again_after_an_early_end(self):
        toml = self.SPREAD + (
            'step = [{ repeat = 2, group = [{ map = "pass.glsl", writes = ["u"], '
            'until = "high % 10 == 2" }] }]'
        )
        code = "void update() { next.u = 10.0 * u + repeat_index; }"
        self.assertEqual(self.simulate(GRID + toml, code)["high"], 12012)

    def test_a_start_that_repeats_gives_way_to_an_input_or_a_checkpoint(self):
        toml = self.SPREAD + (
            'init = [{ map.code = "void update() { next.u += 1.0; }", writes = ["u"], '
            'until = "low >= 3" }]\n' + MAP
        )
        code = "void update() { next.u *= 0.5; }"
        self.assertEqual(self.simulate(GRID + toml, code)["low"], 1.5)
        self.assert_resumes(toml, code)

    def test_a_condition_that_never_holds_is_an_error(self):
        step = 'step = [{ map = "pass.glsl", writes = ["u"], until = "high > 9", repeat = 4 }]'
        message = self.refusal(GRID + self.SPREAD + step, "void update() { next.u += 1.0; }", 1)
        self.assertIn("'high > 9' is still false after 4 repeats (high = 4)", message)


class MetricsInPasses(ControlTest):
    def test_formulas_mean_the_same_on_the_device(self):
        a, b = self.start.mean(), self.start.max()
        cases = {
            "-a / b + a * b - 0.1": -a / b + a * b - 0.1,
            "(-7 * a) % b": (-7 * a) % b,
            "pow(a, b) + exp(a) + log(b) + sqrt(a)": a**b + math.exp(a) + math.log(b) + a**0.5,
            "sin(a) + cos(b) * tan(a) * pi": math.sin(a) + math.cos(b) * math.tan(a) * math.pi,
            "floor(b) + 2 * ceil(a) + 4 * round(-2.5 + a - a) + abs(-a)": 1 + 4 - 12 + a,
            "sinh(a) + 2 * cosh(b) + tanh(a)": math.sinh(a) + 2 * math.cosh(b) + math.tanh(a),
            "asin(a / 9) + 2 * acos(a / 9)": math.asin(a / 9) + 2 * math.acos(a / 9),
            "asinh(a) + 2 * acosh(b + 1)": math.asinh(a) + 2 * math.acosh(b + 1),
            "atanh(a / 9) + 3 * arctan(a)": math.atanh(a / 9) + 3 * math.atan(a),
            "atan(a, -b) + hypot(a, b)": math.atan2(a, -b) + math.hypot(a, b),
            "log2(a) + 2 * log10(b) + exp2(a)": math.log2(a) + 2 * math.log10(b) + 2**a,
            "erf(a) + sign(-a) * trunc(3 * b)": math.erf(a) - math.trunc(3 * b),
            "min(a, b) + 2 * max(a, k)": a + 6,
            "(a < b) + 2 * (a >= b || !(a != a) && b > a) + 4 * (a <= 0) + 8 * (a == a)": 11,
        }
        toml = 'params.k = { default = 3 }\nmetrics.a.mean = "u"\nmetrics.b.max = "u"\n'
        toml += "".join(f'metrics.m{at}.value = "{text}"\n' for at, text in enumerate(cases))
        choices = "".join(f"cell.x == {at} ? m{at} : " for at in range(len(cases)))
        result = self.stepped(toml + MAP, f"void update() {{ next.u = {choices}0.0; }}")
        np.testing.assert_allclose(result["u"][0, : len(cases)], list(cases.values()), rtol=1e-14)

    def test_a_vector_metric_is_reported_and_read_whole(self):
        v = np.random.default_rng(2).uniform(1, 2, (50, 3)).astype(np.float32)
        toml = """fields.v = { type = "vec3", shape = [50] }
            step = [{ map = "pass.glsl", writes = ["v"] }]
            metrics.centre = { mean = "v", type = "vec3" }
            metrics.corner = { max = "v.zx", type = "vec2" }
            metrics.reach = { value = "corner.x + corner.y" }
            metrics.far = { max = "distance(v, centre)" }"""
        result = self.simulate(toml, "void update() { next.v = v - centre; }", {"v": v}, ["v"])
        moved = v - v.mean(0, dtype=float)
        np.testing.assert_allclose(result["v"], moved, atol=2e-7)
        np.testing.assert_allclose(result["corner"], moved.max(0)[[2, 0]], atol=2e-7)
        self.assertEqual(result["reach"], sum(result["corner"]))
        self.assertAlmostEqual(result["far"], np.linalg.norm(moved, axis=1).max(), 6)


class Reuse(ControlTest):
    def test_one_file_serves_other_fields_params_and_numbers(self):
        toml = """fields.r = { type = "double", shape = [12, 16], boundary = "wrap" }
            params.k = { default = 3.0 }
            step = [
              { stencil = "pass.glsl", radius = 1, writes = ["r"], bind = { %s } },
              { stencil = "pass.glsl", radius = 1, writes = ["u"], bind = { c = -0.5 } },
            ]"""
        toml %= 'u = "r", r = "u", c = "k"'
        code = """#define RIGHT(f) f(1, 0)
            struct Both { double u, r; };
            void update() { Both k = Both(u, RIGHT(r)); next.u = k.u - c * k.r; }"""
        r = -3 * np.roll(self.start, -1, 1)
        expected = self.start + 0.5 * np.roll(r, -1, 1)
        np.testing.assert_allclose(self.stepped(toml, code)["u"], expected, atol=1e-14)

    def test_a_group_runs_once_for_each_table(self):
        toml = """fields.v = { type = "double", shape = [12, 16] }
            [[step]]
            bind = [{ to = "v", from = "u", c = 2 }, { to = "u", from = "v", c = 0.5 }]
            group = [
              { map = "pass.glsl", writes = ["to"], bind = { k = "c" } },
              { bind = { c = 10, same = "to" }, group = [
                { map = "pass.glsl", writes = ["same"], bind = { from = "same", k = "c" } }] },
            ]"""
        v = 10 * (2 * self.start + 1) + 1
        result = self.stepped(toml, "void update() { next.to = k * from + 1.0; }")
        np.testing.assert_allclose(result["u"], 10 * (0.5 * v + 1) + 1, rtol=1e-14)

    def test_a_binding_must_be_used_and_name_something(self):
        step = GRID + 'step = [{ map = "pass.glsl", writes = ["u"], bind = { %s } }]'
        code = "void update() { next.v = 1.0; }"
        self.assertIn("never uses 'w'", self.refusal(step % 'w = "u"', code))
        self.assertIn("did you mean 'u'", self.refusal(step % 'v = "uu"', code))

    def test_a_mistake_in_inline_code_has_the_manifests_line(self):
        for opening, line in [('"""\n', 7), ('"""', 6)]:
            code = f'{opening}void update() {{\n    next.u = w;\n}}"""'
            message = self.refusal(GRID + f'[[step]]\nwrites = ["u"]\nmap.code = {code}', "")
            self.assertIn(f"sketch.toml:{line}: ", message)
            self.assertIn("next.u = w;", message)


class Hints(ControlTest):
    def test_common_mistakes_get_a_plain_hint(self):
        step = f"step = [{STENCIL}]\n"
        for toml, code, hint in [
            ('metrics.m.sum = "vec3(u)"', SMOOTH, 'type = "vec3"'),
            ("", "void update() { next.u = u[cell + 1]; }", "as u(1, 0)"),
            ("", "void update() { next.u[cell] = 1.0; }", "with no index"),
            ("", "void update() {}", "update() sets nothing"),
            ("", "void update() { next.u = u(u, 0); }", "whole numbers"),
            ("", "void update() { next.u = u(ivec3(1)); }", "ivec"),
            ("", "void update() { next.u = pow(u); }", "pow"),
            ("", "void update() { next = 1.0; }", "next"),
        ]:
            with self.subTest(code):
                message = self.refusal(GRID + step + toml, code)
                self.assertIn(hint, message)
                self.assertNotIn("rn_", message)


if __name__ == "__main__":
    unittest.main()
