"""Params past a scheme's limit are refused, those at it work, and a run that blows up fails."""

import unittest

import numpy as np
from physics import PhysicsTest, only_in_full


class Limits(PhysicsTest):
    def test_a_param_past_the_limit_is_refused_with_it(self):
        for sketch, params, limit in (
            ("cavity", {"size": 32, "reynolds": 1000}, "most_reynolds = 640"),
            ("cavity", {"lid_speed": 0.5}, "at most 0.2"),
            ("dam-break", {"dt": 0.01}, "stable_dt = 0.000"),
            ("fdtd", {"courant": 0.71}, "stable_courant = 0.7071"),
            ("lbm3d", {"viscosity": 0.001}, "least_viscosity = 0.00125"),
            ("lennard-jones", {"dt": 0.5}, "at most 0.015"),
            ("lennard-jones", {"kT": 100}, "thermal_dt = 0.00149"),
            ("lennard-jones", {"box": 8, "n": 32, "cutoff": 4.5}, "allows at most 4"),
            ("neurons", {"dt": 0.1, "coupling": 5}, "stable_dt = 0.05"),
            ("seismic", {"dt": 0.00124}, "stable_dt = 0.001232"),
            ("smoke", {"size": 10, "viscosity": 0.1}, "stable_dt = 0.025"),
            ("tsunami", {"dt": 1}, "stable_dt = 0.5"),
            ("wind-tunnel", {"reynolds": 1000}, "most_reynolds = 400"),
            ("wind-tunnel", {"speed": 0.1, "inflow": "parabolic"}, "most_speed = 0.08"),
        ):
            with self.subTest(sketch=sketch, params=params):
                self.assertIn(limit, self.failure(2, sketch, 1, **params))

    def test_the_limit_follows_the_loaded_model(self):
        model = {"velocity": np.full((20, 20), 8000.0)}
        self.assertIn("stable_dt = 0.000693", self.failure(2, "seismic", 1, model))
        picture = {"velocity": np.ones((20, 20))}
        self.assertIn("metres a second", self.failure(2, "seismic", 1, picture))
        self.assertIn("no water", self.failure(2, "tsunami", 1, {"bathymetry": np.ones((4, 4))}))

    def test_a_run_that_blows_up_fails(self):
        """The atoms are thrown apart at a speed that is absurd, but finite."""
        atoms = {"position": np.array([[1, 1, 1], [1.2, 1, 1.0]])}
        self.assertIn("past its limits", self.failure(1, "lennard-jones", 5, atoms, box=6))
        atoms = {"position": np.ones((2, 3))}
        self.assertIn("NaN or infinite", self.failure(1, "lennard-jones", 5, atoms, box=6))
        gale = {"velocity": np.random.default_rng(3).uniform(-0.22, 0.22, (6, 6, 6, 3))}
        # The run stops at the first check that fails, which may come before it overflows.
        messages = self.failure(1, "lbm3d", 2000, gale, viscosity=0.002)
        self.assertRegex(messages, "NaN or infinite|past its limits")

    @only_in_full
    def test_runs_at_the_limit_last(self):
        for sketch, params in (
            ("cavity", {"size": 32, "reynolds": 640}),
            ("cavity", {"size": 128, "reynolds": 2560, "lid_speed": 0.02}),
            ("cavity", {"size": 128, "reynolds": 2560, "lid_speed": 0.2}),
            ("dam-break", {"n": 400, "viscosity": 0.01, "dt": 0.000841}),
            ("fdtd", {"courant": 0.707}),
            ("lbm3d", {"viscosity": 0.00125}),
            ("lennard-jones", {"n": 256, "dt": 0.015, "kT": 1.9, "thermostat": True}),
            ("lennard-jones", {"n": 256, "dt": 0.00149, "kT": 100, "thermostat": True}),
            ("neurons", {"dt": 0.1, "coupling": 2.5}),
            ("seismic", {"dt": 0.001232}),
            ("smoke", {"size": 32, "viscosity": 1 / 128}),
            ("wind-tunnel", {"reynolds": 400, "speed": 0.02, "walls": "no-slip"}),
            ("wind-tunnel", {"reynolds": 400, "speed": 0.12, "walls": "no-slip"}),
            ("wind-tunnel", {"reynolds": 266, "speed": 0.079, "inflow": "parabolic"}),
        ):
            with self.subTest(sketch=sketch, params=params):
                self.assertTrue(
                    np.isfinite(list(self.simulate(sketch, 30000, **params).values())).all()
                )


if __name__ == "__main__":
    unittest.main()
