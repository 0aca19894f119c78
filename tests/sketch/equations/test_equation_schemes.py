"""Equations give what NumPy gives with the same scheme, and their steps fuse."""

import dataclasses
import json
import unittest

import numpy as np
from problems import CLASSICS, EquationTest, Problem

BUMPS = "0.2 + 0.6 / (1 + (x - y / 2 - 1)**2) + x * y / 200"


def plane(boundary: object, rate: str, **options: object) -> Problem:
    problem = Problem(
        (14, 13), (0.5, 0.6), (boundary, boundary), {"u": (rate, BUMPS)}, 1e-3, steps=3
    )
    return dataclasses.replace(problem, **options)


class Schemes(EquationTest):
    def test_classic_equations(self) -> None:
        for name, problem in CLASSICS.items():
            with self.subTest(name):
                self.assert_solves(dataclasses.replace(problem, steps=10))

    def test_single_precision(self) -> None:
        self.assert_solves(dataclasses.replace(CLASSICS["burgers"], steps=10), "single")

    def test_nested_operators_see_the_fields_as_extended(self) -> None:
        flux = "div((1 + u**2 + x / 9) * grad(u)) - 0.1 * laplace(laplace(u))"
        lopsided = "laplace(u**2 + d_dx(u)) + d_dy(d_dx(u) * y) + laplace(exp(u))"
        mixed = [{"value": "0.3 + x * y / 50 + t"}, {"robin": ["1 + x / 9", "y / 7"]}]
        for boundary, rate, order in (
            ("wrap", flux + " + " + lopsided, 4),
            ("mirror", flux, 4),
            ("mirror", lopsided, 2),
            ({"value": 0}, "laplace(u**3 - laplace(u)) + div(u * grad(u))", 4),
            ({"derivative": "0.1 * t + 0.2"}, flux, 2),
            (mixed, lopsided, 2),
            (0.25, flux, 2),
            ("clamp", "laplace(u * x) + d_dy(u)", 6),
        ):
            with self.subTest(boundary=boundary, rate=rate):
                self.assert_solves(plane(boundary, rate, order=order))

    def test_a_grid_with_no_boundary_conserves(self) -> None:
        for boundary in ("", ', boundary = "clamp"'):
            manifest = f"""precision = "double"
                grid = {{ shape = [9, 10], order = 4{boundary} }}
                time = {{ dt = 0.002 }}
                equations.u.start = "{BUMPS}"
                equations.u.rate = "div((1 + x * u) * grad(u) + u * grad(x * x + y))"
                metrics.total = {{ sum = "u" }}"""
            before, after = (self.run_sketch(manifest, steps, "u") for steps in (0, 20))
            self.assertGreater(np.abs(after["u"] - before["u"]).max(), 0.05)
            self.assert_close(after["total"], before["total"], 1e-14)

    def test_upwinding_follows_the_velocity(self) -> None:
        for order in (2, 8):
            with self.subTest(order):
                rate = "-upwind([u - 0.5, x - 3], u)"
                method = "ssp-rk3" if order == 2 else "euler"
                self.assert_solves(plane("wrap", rate, order=order, method=method, dt=0.05))

    def test_many_coupled_fields_fit_any_device(self) -> None:
        for count in (3, 5):
            equations = {
                f"u{k}": (f"laplace(u{k}) + u{(k + 1) % count}**2", f"1 / (1 + x + {k} * y)")
                for k in range(count)
            }
            self.assert_solves(plane({"value": "t"}, "", equations=equations, method="rk4"))

    def test_a_step_is_one_kernel(self) -> None:
        for method in ("euler", "ssp-rk3", "rk4"):
            for boundary, precision in (("wrap", "single"), ({"derivative": 0}, "double")):
                with self.subTest(method=method, boundary=boundary):
                    problem = dataclasses.replace(
                        CLASSICS["cahn-hilliard"],
                        cells=(4096, 4096),
                        boundary=(boundary, boundary),
                        method=method,
                    )
                    arguments = "check", ".", "--plan", "--profile=h100", "--json"
                    report = json.loads(self.runnel(problem.manifest(precision), *arguments))
                    self.assertEqual({entry["form"] for entry in report["passes"]}, {"fused"})
                    first, *others = report["plan"]["passes"]
                    self.assertEqual(len(first["fused_with"]), len(others))
                    self.assertEqual(first["fused"][0]["writes"], ["c"])


if __name__ == "__main__":
    unittest.main()
