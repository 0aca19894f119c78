import unittest

import numpy as np
from physics import DATA, PhysicsTest, needs_data, only_in_full, sized, upward_crossings


class Cavity(PhysicsTest):
    def compare_with_ghia(self, reynolds, size, steps):
        run = self.simulate("cavity", steps, fields=["velocity"], size=size, reynolds=reynolds)
        # Ghia's y points up.
        velocity = run["velocity"][::-1] * [1, -1]
        middle = slice(size // 2 - 1, size // 2 + 1)
        places = np.r_[0, (np.arange(size) + 0.5) / size, 1]
        lines = {
            "u": np.r_[0, velocity[:, middle, 0].mean(1), 1],
            "v": np.r_[0, velocity[middle, :, 1].mean(0), 0],
        }
        for name, line in lines.items():
            file = DATA / "cavity" / f"ghia_re{reynolds}_{name}.csv"
            at, published = np.loadtxt(file, delimiter=",", skiprows=1).T
            error = np.abs(np.interp(at, places, line) - published).max()
            self.check(f"cavity: error of {name} at Re {reynolds}, size {size}", error, 0.02)

    @needs_data
    def test_ghia_at_100(self):
        self.compare_with_ghia(100, *sized((40, 6000), (128, 30000)))

    @needs_data
    @only_in_full
    def test_ghia_at_1000(self):
        self.compare_with_ghia(1000, 128, 100000)


class WindTunnel(PhysicsTest):
    def test_poiseuille(self):
        height, steps = sized((16, 4000), (48, 60000))
        reynolds = 10
        channel = {"obstacle": np.zeros((height, 6 * height))}
        run = self.simulate(
            "wind-tunnel",
            steps,
            channel,
            ["velocity", "pressure"],
            walls="no-slip",
            diameter=height,
            reynolds=reynolds,
            speed=0.05,
        )
        across = (np.arange(height) + 0.5) / height
        error = np.abs(run["velocity"][:, 3 * height, 0] - 6 * across * (1 - across)).max() / 1.5
        self.check("wind-tunnel: error of the Poiseuille profile", error, sized(0.01, 0.002))
        drop = (run["pressure"][:, 2 * height] - run["pressure"][:, 4 * height]).mean() / 2
        error = abs(drop * reynolds / 12 - 1)
        self.check("wind-tunnel: error of its pressure gradient", error, sized(0.02, 0.005))

    def test_strouhal_number(self):
        """Case 2D-2 of Schaefer and Turek, "Benchmark computations of laminar flow around a
        cylinder" (1996): St 0.30, largest drag 3.23 and largest lift 1.00."""
        diameter, length, speed, passings = sized((10, 12, 0.06, 60), (80, 22, 0.04, 100))
        run = self.simulate(
            "wind-tunnel",
            round(passings * diameter / speed),
            every=sized(10, 160),
            width=length * diameter,
            height=round(4.1 * diameter),
            diameter=diameter,
            cylinder_x=2 * diameter,
            cylinder_y=2.1 * diameter,
            reynolds=100,
            speed=speed,
            walls="no-slip",
            inflow="parabolic",
        )
        late = run["step"] > 0.7 * run["step"][-1]
        lift = run["lift"][late]
        period = np.diff(upward_crossings(run["step"][late], lift - lift.mean())).mean()
        for name, value, published, limit in (
            ("Strouhal number", diameter / speed / period, 0.30, sized(0.06, 0.017)),
            ("largest drag", run["drag"][late].max(), 3.23, sized(0.2, 0.03)),
            ("largest lift", lift.max(), 1.0, sized(0.3, 0.05)),
        ):
            self.check(
                f"wind-tunnel: error of the {name} ({value:.4f})", abs(value / published - 1), limit
            )

    def test_an_empty_tunnel_with_slip_keeps_its_flow(self):
        flow = np.tile([1.0, 0.0], (12, 30, 1))
        inputs = {"obstacle": np.zeros((12, 30)), "velocity": flow}
        run = self.simulate("wind-tunnel", 100, inputs, ["velocity"], reynolds=20)
        np.testing.assert_allclose(run["velocity"], flow, atol=1e-5)
        self.assertEqual(run["drag"], 0)

    def test_a_drawing_gives_the_same_flow_in_either_shade(self):
        tunnel = {"width": 60, "height": 30, "reynolds": 20}
        bright = self.simulate("wind-tunnel", 50, **tunnel)
        self.simulate(
            "wind-tunnel", 0, flags=["--out=obstacle=dark.png"], dark_is_solid=True, **tunnel
        )
        drawing = {"obstacle": "dark.png"}
        self.assertIn("set dark_is_solid", self.failure(2, "wind-tunnel", 50, drawing, reynolds=20))
        dark = self.simulate("wind-tunnel", 50, drawing, reynolds=20, dark_is_solid=True)
        self.assertGreater(bright["drag"], 1)
        self.assertEqual(dark, bright)


class Lbm3d(PhysicsTest):
    def test_shear_wave(self):
        """The wave runs askew, so that every direction of the lattice takes part."""
        shape = sized((20, 24, 28), (128, 160, 192))
        wave = 2 * np.pi / np.array(shape[::-1])
        sway = np.cross(wave, [1, -2, 3])
        pattern = np.sin(np.indices(shape)[::-1].T.swapaxes(0, 2) @ wave)[..., None] * sway
        pattern *= 0.01 / np.abs(pattern).max()
        viscosity, steps = 0.02, sized(200, 8000)
        run = self.simulate(
            "lbm3d",
            steps,
            {"velocity": pattern},
            ["velocity"],
            every=steps // 2,
            viscosity=viscosity,
        )
        _, middle, last = [(frame * pattern).sum() for frame in run["velocity"]]
        measured = np.log(middle / last) / (steps // 2) / (wave @ wave)
        self.check(
            "lbm3d: error of the viscosity", abs(measured / viscosity - 1), sized(0.02, 0.001)
        )


if __name__ == "__main__":
    unittest.main()
