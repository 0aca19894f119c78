"""What expressions mean, how equations mix with passes, and what mistakes are told."""

import unittest

import numpy as np
from problems import EquationTest, Problem, toml

LINE = 'precision = "double"\ngrid = { shape = [8], spacing = 0.25, origin = -1.0 }\n'
X = -1 + (np.arange(8) + 0.5) * 0.25
TORUS = 'precision = "double"\ngrid = { shape = [6, 8], spacing = 0.5, boundary = "wrap" }\n'


def central(values: np.ndarray, axis: int) -> np.ndarray:
    """On TORUS, whose spacing is a half."""
    return np.roll(values, -1, axis) - np.roll(values, 1, axis)


class Meaning(EquationTest):
    def test_operators_and_functions(self) -> None:
        cases = {
            "-x**2 + 2**-1 + 1/2 - -x + 2**3**2": -(X**2) + 513 + X,
            "x**-3 + (x + 2)**1.5 + (x + 2)**0.5 + x**k": X**-3
            + (X + 2) ** 1.5
            + (X + 2) ** 0.5
            + X**3,
            "(-0.5 < x <= 0.375) + 2 * (x > 0 and not x > 0.5)": 1.0 * ((X > -0.5) & (X <= 0.375))
            + 2 * ((X > 0) & (X <= 0.5)),
            "x < 0 ? 1 : x < 0.5 ? 2 : 3": np.select([X < 0, X < 0.5], [1, 2], 3),
            "(1 if (x > 0) & (k == 3) else 2) + where(x > 0.5, x, 0)": np.where(X > 0, 1, 2)
            + np.where(X > 0.5, X, 0),
            "none > 0 ? x / none : sqrt(k)": np.sqrt(3) + 0 * X,
            "x % 0.3 + round(4 * x) + fract(x) + sign(x)": X % 0.3
            + np.round(4 * X)
            + X % 1
            + np.sign(X),
            "clamp(x, -0.2, 0.4) + max(x, 0, -2 * x) + step(0.2, x)": X.clip(-0.2, 0.4)
            + np.maximum(X, -2 * X)
            + (X >= 0.2),
            "arctan2(x, 2) + tanh(x) / log10(3 + x) + hypot(x, pi)": np.arctan2(X, 2)
            + np.tanh(X) / np.log10(3 + X)
            + np.hypot(X, np.pi),
            "dot(vec3(x, 1, 2).zx, [3, x]) + cross([x, 1], [2, 3]) + [4, 5][1]": 6
            + X**2
            + 3 * X
            - 2
            + 5,
            "cell + grid_size * dx + (mode == mode_b)": np.arange(8) + 3.0,
            "abs(exp(1j * x) + 1)**2 + imag(sqrt(x + 0.5j) / (2 - 1j * x))": abs(np.exp(1j * X) + 1)
            ** 2
            + (np.sqrt(X + 0.5j) / (2 - 1j * X)).imag,
            "real((x + 1j)**(0.3 + 1j) + tanh(x + 1j) + log(x - 1j))": (
                (X + 1j) ** (0.3 + 1j) + np.tanh(X + 1j) + np.log(X - 1j)
            ).real,
        }
        manifest = f"""{LINE}params.k = {{ default = 3 }}
            params.none = {{ default = 0.0 }}
            params.mode = {{ default = "b", choices = ["a", "b"] }}
            equations.u = {{ start = {toml(list(cases))} }}"""
        results = self.run_sketch(manifest, 0, "u")["u"]
        for (text, expected), actual in zip(cases.items(), results.T, strict=True):
            with self.subTest(text):
                self.assert_close(actual, expected)

    def test_metrics_take_the_language_of_equations(self) -> None:
        cases = {
            "sech(u) + hypot(u, 1)": 1 / np.cosh(X) + np.hypot(X, 1),
            "arctan(u + 1)": np.arctan(X + 1),
            "real(1j * p)": 0 * X - 2,
            "u > 0 and u < 0.5": (X > 0) & (X < 0.5),
            "not u > 0.5": X <= 0.5,
            "0 < u < 0.5": (X > 0) & (X < 0.5),
            "(u > 0) * u": X.clip(0),
            "max(u, 0, -2 * u)": np.maximum(X, -2 * X),
            "u + (cell & 1)": X + np.arange(8) % 2,
        }
        manifest = LINE + 'equations = { u = { start = "x" }, p = { start = "x + 2j" } }\n'
        manifest += "".join(f'metrics.m{at}.sum = "{text}"\n' for at, text in enumerate(cases))
        results = self.run_sketch(manifest)
        for at, (text, expected) in enumerate(cases.items()):
            self.assertAlmostEqual(results[f"m{at}"], expected.sum(), 12, text)

    def test_formulas_take_pythons_words(self) -> None:
        cases = {
            "not k > 4 and k < 4": 1,
            "k < 2 and k < 1 or k == 3": 1,
            "not (k == 3 or k == 4)": 0,
            "tanh(k) + log10(k) + arctan2(1, -k)": np.tanh(3) + np.log10(3) + np.arctan2(1, -3),
        }
        manifest = LINE + "params.k = { default = 3 }\nequations.u = {}\n"
        manifest += "".join(f'metrics.m{at}.value = "{text}"\n' for at, text in enumerate(cases))
        results = self.run_sketch(manifest)
        self.assert_close(
            np.array([results[f"m{at}"] for at in range(len(cases))]),
            np.array(list(cases.values())),
        )

    def test_a_param_dx_is_the_default_spacing(self) -> None:
        for params, dy in (("", 0.1), ("params.dy.default = 0.5", 0.5)):
            manifest = f"""precision = "double"
                params.dx.default = 0.1
                {params}
                grid = {{ shape = [4, 4] }}
                equations.u = {{ start = ["x", "y", "dy", "d_dx(cell.x)"] }}"""
            self.assert_close(
                self.run_sketch(manifest, 0, "u")["u"][1, 1], np.array([0.15, 1.5 * dy, dy, 10])
            )

    def test_all_stages_see_the_same_draws(self) -> None:
        for method in ("euler", "ssp-rk3", "rk4"):
            manifest = f"""grid = {{ shape = [128, 128] }}
                time = {{ dt = 0.5, method = "{method}" }}
                equations.u = {{ rate = "random_normal()" }}"""
            self.assertAlmostEqual(self.run_sketch(manifest, 4, "u")["u"].var(), 1, delta=0.05)

    def test_vectors_and_matrices(self) -> None:
        manifest = f"""{TORUS}[equations]
            v = {{ start = ["sin(x * y)", "cos(x + y)"] }}
            advection = {{ value = "dot(v, grad(v))" }}
            stress = {{ value = "div(outer(v, v * [1, 2]))" }}
            spin = {{ value = "curl(v) + d2_dxdy(v.x) + v(1, -2).y" }}"""
        results = self.run_sketch(manifest, 0, "v advection stress spin")
        v = results["v"]
        a, b = v[..., :1], v[..., 1:]
        self.assert_close(results["advection"], a * central(v, 1) + b * central(v, 0))
        self.assert_close(results["stress"], (central(a * v, 1) + central(b * v, 0)) * [1, 2])
        spin = (
            central(b, 1) - central(a, 0) + central(central(a, 0), 1) + np.roll(b, (2, -1), (0, 1))
        )
        self.assert_close(results["spin"], spin[..., 0])

    def test_complex_equations(self) -> None:
        rate = "(1 + 0.5j) * laplace(a) + a - (1 - 1j) * abs(a)**2 * a"
        sides = [{"value": "exp(1j * t)"}, {"robin": [1, "2j"]}]
        equations = {"a": (rate, "exp(1j * x) * cos(y)")}
        self.assert_solves(Problem((10, 9), (0.5, 0.5), (sides, "wrap"), equations, 0.01, "rk4"))

    def test_a_value_has_its_own_boundary_and_is_current_when_saved(self) -> None:
        manifest = f"""{LINE}time = {{ dt = 1e-4 }}
            equations.c = {{ rate = "laplace(mu)", start = "x**2" }}
            equations.mu = {{ value = "c**3 - laplace(c) + t", boundary = {{ value = 2 }} }}"""

        def mu_of(c: np.ndarray, t: float) -> np.ndarray:
            return c**3 - np.diff(np.pad(c, 1, "edge"), 2) * 16 + t

        c = X**2
        for step in range(5):
            mu = mu_of(c, step * 1e-4)
            c = c + 1e-4 * np.diff(np.r_[4 - mu[0], mu, 4 - mu[-1]], 2) * 16
        results = self.run_sketch(manifest, 5, "c mu")
        self.assert_close(results["c"], c)
        self.assert_close(results["mu"], mu_of(c, 5e-4))

    def test_equations_mix_with_passes(self) -> None:
        def entry(code: str, name: str) -> str:
            return toml({"map": {"code": f"void update() {{ {code} }}"}, "writes": [name]})

        manifest = f"""{LINE}time = {{ dt = 0.5 }}
            fields.gain = {{}}
            equations.u = {{ rate = "gain * u", start = "gain + w" }}
            equations.w = {{ start = "x" }}
            equations.square = {{ value = "u * u + t" }}
            init = [{entry("next.gain = 2.0 * w + x;", "gain")}]
            step = [
                {entry("next.u = u + 1.0;", "u")},
                {{ equations = true }},
                {entry("next.u = u - 0.01 * square;", "u")},
            ]"""
        u = 4 * X
        for step in range(3):
            u = (u + 1) * (1 + 1.5 * X)
            u -= 0.01 * (u * u + 0.5 * step)
        results = self.run_sketch(manifest, 3, "u square")
        self.assert_close(results["u"], u)
        self.assert_close(results["square"], u * u + 1.5)

    def test_a_step_may_follow_a_metric(self) -> None:
        manifest = f"""{LINE}time = {{ dt = "0.5 * dx / fastest" }}
            equations.u = {{ rate = "-upwind(u, u)", start = "2 + x" }}
            equations.speed = {{ value = "abs(u)" }}
            metrics.fastest = {{ max = "speed" }}"""
        u, t = 2 + X, 0.0
        for _ in range(6):
            dt = 0.125 / u.max()
            u, t = u - dt * u * np.diff(u, prepend=u[0]) * 4, t + dt
        results = self.run_sketch(manifest, 6, "u")
        self.assert_close(results["u"], u)
        self.assert_close(results["t"], t)

    def test_noise_is_white_in_space_and_time(self) -> None:
        manifest = """grid = { shape = [128, 128], spacing = [0.5, 0.25], boundary = "wrap" }
            time = { dt = 0.01, method = "ssp-rk3" }
            equations.u = { noise = 3 }
            equations.v = { noise = 3 }
            equations.kept = { rate = "div([random_normal(), random_normal()])" }"""
        results = self.run_sketch(manifest, 4, "u v kept")
        u = results["u"]
        # 16,384 draws give a variance to 1.1%, and a correlation to 0.008.
        self.assertAlmostEqual(u.var() / (9 * 0.04 / 0.125), 1, delta=0.05)
        for other in (results["v"], np.roll(u, 1, 0)):
            self.assertLess(abs(np.corrcoef(u.ravel(), other.ravel())[0, 1]), 0.04)
        self.assertLess(abs(results["kept"].sum()), 1e-6 * abs(results["kept"]).sum())

    def test_a_run_resumes_bit_for_bit(self) -> None:
        manifest = """grid = { shape = [16, 16], boundary = { value = "t" } }
            time = { dt = 0.01, method = "rk4" }
            equations.c = { rate = "laplace(c**3 - laplace(c))", noise = 0.1 }
            """
        whole = self.run_sketch(manifest, 7, "c")["c"]
        self.run_sketch(manifest, 3, "", "--checkpoint=saved.ckpt")
        np.testing.assert_array_equal(
            self.run_sketch(manifest, 4, "c", "--resume=saved.ckpt")["c"], whole
        )


class Mistakes(EquationTest):
    def refusal(self, manifest: str, *flags: str) -> str:
        message = self.runnel(manifest, "check", ".", "--profile=h100", *flags, status=2)
        self.assertNotIn("rn_", message)
        return message

    def test_a_mistake_quotes_the_expression(self) -> None:
        for rate, hint in {
            "u^2": "write a power as u**2",
            "2u": "as in 2*u",
            "k u": "such as * is missing",
            "laplace(u": "a ')' is missing",
            "laplce(u)": "did you mean 'laplace'?",
            "kk * u": "did you mean 'k'?",
            "k(u + 1)": "write a product as k * (...)",
            "d_dz(u)": "the grid has only x and y",
            "z": "there is no 'z'",
            "grad(u)": "the rate is a vec2, but 'u' holds float",
            "div(u)": "a component for each axis",
            "upwind(u)": "takes 2 arguments, not 1",
            "[1, 2] + [1, 2, 3]": "a vec2 does not go with a vec3",
            "u(1)": "one offset for each of its 2 axes",
            "u[1]": "read a neighbour as u(1, 0)",
            "np.sin(u)": "Write a function as sin(u)",
            "∇(u)": "plain ASCII",
            "u / 0": "is inf",
            "u / (k - 1)": "with these params, dt * (1 / (k - 1)) is inf",
            "u * sqrt(-1)": "a part of the expression is not a number",
            "u * sqrt(-k)": "is NaN",
            "u - mean(u)": "define a metric",
            "u / max(u)": "define a metric",
            "u * k * 1e-60": "a float cannot hold",
            "(" * 200 + "u" + ")" * 200: "nests too deeply",
        }.items():
            with self.subTest(rate):
                message = self.refusal(f"""params.k = {{ default = 1.0 }}
                    grid = {{ shape = [8, 8] }}
                    time = {{ dt = 1.0 }}
                    equations.u = {{ rate = "{rate}" }}""")
                self.assertIn("sketch.toml:5:", message)
                self.assertIn(hint, message)
                self.assertIn(rate, message)

    def test_other_programs_boundaries_get_a_hint(self) -> None:
        for word, hint in {
            '"reflect"': 'write "mirror"',
            '{ x = "periodic" }': 'write "wrap"',
            '"Neumann"': "{ derivative = 0 }",
            '"no-flux"': "{ derivative = 0 }",
            "{ dirichlet = 1 }": "{ value = 0 }",
            '{ value = "u" }': "a boundary cannot use the field 'u'",
            '{ value = "t" }': "needs a [time] table",
            "{ value = [1, 2] }": "the boundary is a vec2",
            '"sin(t)"': 'write { value = "sin(t)" }',
            "{ robin = 1 }": "robin = [a, b]",
        }.items():
            with self.subTest(word):
                field = f'fields.u = {{ type = "float", shape = [8], boundary = {word} }}'
                self.assertIn(hint, self.refusal(field))

    def test_a_refusal_names_its_cause(self) -> None:
        grid = "grid = { shape = [8] }\n"
        heat = grid + 'time.dt = 0.1\nequations.u = { rate = "laplace(u)" }\n'
        adaptive = heat.replace("0.1", '"0.1 / top"') + 'metrics.top.max = "u + 1"'
        robin = heat.replace('" }', '", boundary = { robin = [A, 1] } }')
        step = heat + 'step = [{ map.code = "void update() { next.u = CODE; }", writes = ["u"] }]'
        for manifest, flags, hint in (
            (
                heat.replace("[8]", "[8], order = 8, boundary.value = 0"),
                "",
                r"toml:2: .*order 8.*10 cells along x, and it has 8\n",
            ),
            (robin.replace("A", "-2"), "", "toml:4: .*Robin.*-2 / dx"),
            (robin.replace("A", '"a"') + "params.a.default = 1.0", "--set=a=-2", "Robin.*a = -2"),
            (heat, "--set=zz=2", "known: dt\n"),
            (heat + 'metrics.m.value = "qqqq"', "", "known: dx, m, t, dt\n"),
            (heat, "--until=qqqq>1", "known: t, dx, dt\n"),
            (heat, "--until=max(u)<0.1", "define a metric"),
            (heat.replace("0.1", '"0.1 / max(u)"'), "", "define a metric"),
            (adaptive, "--set=dt=0.01", "dt cannot be set: it follows from 0.1 / top"),
            (grid + 'equations.p.start = "1j"\nmetrics.m.sum = "p"', "", r"take real\("),
            (step.replace("CODE", "u^2"), "", "write a power as"),
            (step.replace("CODE", "u**2"), "", "write a power as"),
        ):
            with self.subTest(hint):
                message = self.runnel(manifest, "run", ".", "--steps=1", *flags.split(), status=2)
                self.assertRegex(message, hint)

    def test_debug_names_the_equation_that_fails(self) -> None:
        manifest = """grid = { shape = [8, 8] }
            time = { dt = 0.1, method = "rk4" }
            equations.u = { rate = "laplace(sqrt(u) - laplace(u)) - 3", start = 1 }"""
        message = self.runnel(manifest, "run", ".", "--debug", status=1)
        self.assertRegex(message, r"a part of the equation of 'u' becomes .*\n +laplace\(sqrt")
        self.assertNotIn("level", message)

    def test_tables_that_do_not_fit(self) -> None:
        for manifest, hint in {
            "equations.u = { start = 1 }": "equations need a grid",
            LINE + 'equations.u = { rate = "u" }': "needs a time step",
            LINE + 'equations.u = "u"': 'u = { rate = "..." }',
            LINE + 'equations = { a = { value = "b" }, b = { value = "a" } }': "depends on itself",
            LINE + 'equations = { a = { start = "b" }, b = { start = "a" } }': "depends on itself",
            "grid = { shape = [8], order = 3 }": "2, 4, 6 or 8",
            "grid = { shape = [8], spacing = 0 }": "must be above 0",
            "grid = { shape = [3], order = 6, boundary = { value = 1 } }\n"
            'equations.u = {}\nequations.v = { value = "laplace(u)" }': "read 5 cells along x",
        }.items():
            with self.subTest(manifest):
                self.assertIn(hint, self.refusal(manifest))


if __name__ == "__main__":
    unittest.main()
