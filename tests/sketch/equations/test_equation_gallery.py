"""The built-in sketches that are equations, and the multigrid one, against exact answers."""

import unittest

import numpy as np
from problems import EquationTest, Fields, Problem
from scipy import fft

from harness import ROOT  # isort: skip

SKETCHES = ROOT / "assets" / "sketches"


class Gallery(EquationTest):
    def run_builtin(self, name: str, steps: int, outputs: str, *flags: str) -> Fields:
        self.runnel("", "new", "copy", f"--from={name}")
        for file in (self.folder / "copy").iterdir():
            file.replace(self.folder / file.name)
        manifest = (self.folder / "sketch.toml").read_text().removeprefix("format = 1\n")
        return self.run_sketch(manifest, steps, outputs, *flags)

    def test_they_are_short(self) -> None:
        limits = {"cahn-hilliard": 8, "kuramoto-sivashinsky": 8, "burgers": 8}
        for name, limit in (limits | {"sod": 40, "multigrid": 40}).items():
            lines = sum(len(file.read_text().splitlines()) for file in (SKETCHES / name).iterdir())
            self.assertLessEqual(lines, limit, name)

    def test_the_flame_front_follows_its_equation(self) -> None:
        rate = "-laplace(h + laplace(h)) - dot(grad(h), grad(h)) / 2 - 0.02 * h"
        equations = {"h": (rate, "sin(x) * cos(2 * y + x)")}
        problem = Problem((16, 16), (0.75, 0.75), ("wrap", "wrap"), equations, 0.0125, "rk4")
        np.save(self.folder / "in.npy", problem.start()[0])
        result = self.run_builtin("kuramoto-sivashinsky", 10, "h", "--in=h=in.npy")
        self.assert_close(result["h"], problem.solve()["h"], 2e-6)

    def test_sods_tube_has_the_exact_star_state(self) -> None:
        """The values are those of the exact Riemann solution, at t = 0.2."""
        results = self.run_builtin("sod", 1000, "density pressure velocity", "--until=t >= 0.2")
        density = results["density"]
        for name, x, exact in (
            ("density", 0.58, 0.42632),
            ("density", 0.77, 0.26557),
            ("pressure", 0.7, 0.30313),
            ("velocity", 0.7, 0.92745),
        ):
            self.assertAlmostEqual(results[name][int(400 * x)], exact, delta=0.002)
        shock = np.argmax(density < (0.26557 + 0.125) / 2) / 400
        self.assertAlmostEqual(shock, 0.5 + 1.75216 * results["t"], delta=0.004)

    def test_sods_walls_keep_the_mass_and_energy(self) -> None:
        results = self.run_builtin("sod", 200, "q", "--set=n=40")
        self.assertGreater(results["t"], 1)
        self.assert_close(results["q"].mean(0)[::2], [0.5625, 1.375], 2e-6)

    def test_multigrid_matches_a_sine_transform(self) -> None:
        results = self.run_builtin("multigrid", 1, "v0", "--set=size=128", "--set=cycles=8")
        u, source = np.moveaxis(results["v0"], -1, 0)
        along = 2 - 2 * np.cos(np.pi * np.arange(1, 129) / 128)
        self.assert_close(u, fft.idstn(fft.dstn(source) / np.add.outer(along, along)), 1e-7)


if __name__ == "__main__":
    unittest.main()
