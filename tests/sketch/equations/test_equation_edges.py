"""What operators see past the sides of the grid, and which walls are closed."""

import unittest

import numpy as np
from problems import EquationTest

X = (np.arange(8) + 0.5) / 8


def on_grid(shape: str, keys: str = "") -> str:
    return f'precision = "double"\ngrid = {{ shape = {shape}, size = 1{keys} }}\ntime.dt = 1e-4\n'


class Sides(EquationTest):
    def test_a_term_means_the_same_beside_others(self) -> None:
        for shape, keys, term in (
            ("[8]", "", "div((1 + x) * grad(U))"),
            ("[6, 8]", "", "div((1 + x) * grad(U))"),
            ("[6, 8]", ', boundary = "clamp", order = 4', "laplace(x * U)"),
            ("[6, 8]", ', boundary = "wrap"', "laplace(d_dx(x * U))"),
        ):
            with self.subTest(keys=keys, term=term):
                manifest = f"""{on_grid(shape, keys)}[equations]
                    u = {{ start = "x * x", rate = "{term.replace("U", "u")}" }}
                    v = {{ start = "x * x", rate = "{term.replace("U", "v")} + w + div(grad(p))" }}
                    w = {{ boundary = {{ value = 0 }} }}
                    p = {{ boundary = "wrap" }}"""
                results = self.run_sketch(manifest, 3, "u v")
                self.assert_close(results["v"], results["u"])

    def test_the_derivative_of_a_formula_ignores_the_sides(self) -> None:
        for keys in ("", ', boundary = "wrap"', ', boundary = "clamp", order = 4'):
            manifest = f"""{on_grid("[8]", keys)}[equations]
                u = {{ start = 1 }}
                a.value = ["d_dx(x**2 / 2)", "d_dx(x**2 / 2) * u", "d3_dx3(x**4 / 24) * u"]"""
            self.assert_close(self.run_sketch(manifest, 0, "a")["a"], np.c_[X, X, X], 1e-11)

    def test_a_potential_drives_nothing_through_a_mirror(self) -> None:
        u = 1 + X
        for _ in range(5):
            padded = np.pad(u, 1, "edge")
            flux = 4 * (padded[2:] - padded[:-2]) + u * X
            flux = np.r_[-flux[0], flux, -flux[-1]]
            u = u + 1e-4 * 4 * (flux[2:] - flux[:-2])
        self.assert_close(u.sum(), 12.0)
        # On two axes the flux has a pass of its own.
        for shape in ("[8]", "[3, 8]"):
            equation = (
                'equations.u = { start = "1 + x", rate = "div(grad(u) + u * grad(x**2 / 2))" }'
            )
            result = self.run_sketch(on_grid(shape) + equation, 5, "u")["u"]
            self.assert_close(result, np.broadcast_to(u, result.shape))

    def test_a_named_flux_closes_a_wall_to_drift(self) -> None:
        manifest = f"""{on_grid("[8]")}[equations]
            c = {{ start = "x", rate = "0.1 * laplace(c) - div(drift)" }}
            drift = {{ value = "2 * c", boundary = {{ value = 0 }} }}
            leaky = {{ start = "x", rate = "0.1 * laplace(leaky) - div(2 * leaky)" }}"""
        results = self.run_sketch(manifest, 200, "c leaky")
        self.assertGreater(results["c"][-1], X[-1] + 0.1)
        self.assert_close(results["c"].sum(), X.sum())
        self.assertLess(results["leaky"].sum(), X.sum() - 0.1)


if __name__ == "__main__":
    unittest.main()
