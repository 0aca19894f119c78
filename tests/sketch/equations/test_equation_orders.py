"""Manufactured solutions show each order in space and time."""

import math
import unittest

import numpy as np
from problems import EquationTest


class Orders(EquationTest):
    def assert_order(self, errors: list[float], refinement: float, order: int) -> None:
        measured = math.log(errors[0] / errors[1], refinement)
        self.assertGreater(measured, order - 0.35, errors)
        self.assertLess(measured, order + 1.2, errors)

    def test_differences_on_a_wrapped_grid(self) -> None:
        for order in (2, 4, 6, 8):
            manifest = f"""precision = "double"
                params.n = {{ default = 1 }}
                grid = {{ shape = ["n", "n"], size = "2 * pi", boundary = "wrap", order = {order} }}
                equations.u = {{ start = "sin(x + 2 * y)" }}
                equations.v = {{ start = "cos(x + 2 * y)" }}
                metrics.laplace = {{ max = "abs(laplace(u) + 5 * u)" }}
                metrics.gradient = {{ max = "length(grad(u) - [1, 2] * v)" }}
                metrics.upwind = {{ max = "abs(upwind([1, -3], u) + 5 * v)" }}"""
            runs = [self.run_sketch(manifest, 0, "", f"--set=n={n}") for n in (32, 64)]
            for name in ("laplace", "gradient", "upwind"):
                with self.subTest(name, order=order):
                    measured = math.log2(runs[0][name] / runs[1][name])
                    self.assertAlmostEqual(measured, order - (name == "upwind"), delta=0.15)

    def test_conditions_at_faces_keep_the_order(self) -> None:
        """Each field should be (1 + t) q^p, whose degree is just too high to come out exactly."""
        u, slope = "(1 + t) * (x / 2 - 0.6)**p", "(1 + t) * p / 2 * (x / 2 - 0.6)**(p - 1)"
        sides = {
            "a": f'{{ value = "{u}" }}',
            "b": f'{{ x = [{{ derivative = "-{slope}" }}, {{ derivative = "{slope}" }}] }}',
            "c": f'{{ x = [{{ robin = [3, "3 * {u} - {slope}"] }}, {{ value = "{u}" }}] }}',
        }
        for order in (2, 4, 6, 8):
            manifest = f"""precision = "double"
                params.n = {{ default = 1 }}
                grid = {{ shape = ["n"], size = 3.0, order = {order} }}
                params.p = {{ default = {order + 1} }}
                time = {{ dt = 0.000125 }}
                equations.q = {{ value = "x / 2 - 0.6" }}
                equations.s.value = "q**{order - 1} * (q**2 - (1 + t) * p * (p - 1 - 2 * q) / 4)"
                """
            for name, boundary in sides.items():
                manifest += f"""
                    equations.{name}.start = "q**{order + 1}"
                    equations.{name}.rate = "laplace({name}) - d_dx({name}) + s"
                    equations.{name}.boundary = {boundary}"""
            errors: dict[str, list[float]] = {name: [] for name in sides}
            for n in (90, 126):
                results = self.run_sketch(manifest, 800, " ".join(sides), f"--set=n={n}")
                exact = 1.1 * ((np.arange(n) + 0.5) * 1.5 / n - 0.6) ** (order + 1)
                for name in sides:
                    errors[name].append(np.abs(results[name] - exact).max())
            for name in sides:
                with self.subTest(name, order=order):
                    self.assert_order(errors[name], 126 / 90, order)

    def test_time_methods(self) -> None:
        """The solution is (1 + x) / (1 + t), which the differences get exactly."""
        for method, order in (("euler", 1), ("ssp-rk3", 3), ("rk4", 4)):
            manifest = f"""precision = "double"
                params.count = {{ default = 1 }}
                grid = {{ shape = [4], boundary = {{ value = "(1 + x) / (1 + t)" }} }}
                time = {{ dt = "1 / count", method = "{method}" }}
                equations.u.start = "1 + x"
                equations.u.rate = "0.2 * laplace(u) - u * d_dx(u)" """
            exact = (1.5 + np.arange(4)) / 2
            errors = [
                np.abs(self.run_sketch(manifest, n, "u", f"--set=count={n}")["u"] - exact).max()
                for n in (100, 200)
            ]
            with self.subTest(method):
                self.assertAlmostEqual(math.log2(errors[0] / errors[1]), order, delta=0.1)


if __name__ == "__main__":
    unittest.main()
