import unittest

import numpy as np
from physics import PhysicsTest, sized
from scipy.optimize import brentq

GRAVITY = 9.81


class DamBreak(PhysicsTest):
    def test_it_settles_to_hydrostatic_pressure(self):
        n, steps, viscosity = sized((200, 5000, 0.5), (5000, 200000, 0.3))
        run = self.simulate(
            "dam-break",
            steps,
            fields=["position", "pressure"],
            n=n,
            viscosity=viscosity,
            column_width=0.5,
            column_height=1,
        )
        level = 0.5
        under_surface = level - (1 - run["position"][:, 1])
        errors = run["pressure"] / (1000 * GRAVITY * level) - under_surface / level
        self.check(
            "dam-break: rms error, of the floor's pressure",
            np.sqrt(np.mean(errors**2)),
            sized(0.04, 0.02),
        )
        slope = np.polyfit(under_surface, run["pressure"], 1)[0]
        self.check(
            "dam-break: error of the gradient", abs(slope / 1000 / GRAVITY - 1), sized(0.04, 0.03)
        )
        self.assertLess(run["fastest"], 0.02 * np.sqrt(GRAVITY * level))


def divergence_of(velocity):
    padded = np.pad(velocity, ((0, 1), (0, 1), (0, 0)))
    return np.diff(padded[:-1, :, 0], axis=1) + np.diff(padded[:, :-1, 1], axis=0)


class Smoke(PhysicsTest):
    def test_taylor_green_decay(self):
        size, viscosity = sized(32, 256), 0.001
        steps = 4 * size
        run = self.simulate(
            "smoke",
            steps,
            fields=["velocity"],
            size=size,
            dt=1 / steps,
            viscosity=viscosity,
            start="taylor-green",
            buoyancy=0,
        )
        face = 2 * np.pi * np.arange(size) / size
        across = np.outer(np.cos(face + np.pi / size), np.sin(face))
        exact = np.stack([across, -across.T], -1) * np.exp(-8 * np.pi**2 * viscosity)
        error = np.abs(run["velocity"] - exact).max()
        self.check("smoke: error of the Taylor-Green velocity at t = 1", error, sized(0.01, 0.001))
        rate = -np.log(run["kinetic_energy"] / 0.25) / (16 * np.pi**2 * viscosity)
        self.check("smoke: error of its rate of decay", abs(rate - 1), sized(0.1, 0.005))

    def test_a_plume_has_no_divergence(self):
        size = sized(50, 256)
        run = self.simulate("smoke", 2 * size, fields=["velocity", "dye"], size=size)
        speed = np.abs(run["velocity"]).max()
        self.assertGreater(speed, 0.2)
        self.assertTrue(run["dye"].min() >= 0 and run["dye"].max() <= 1)
        self.assertEqual(np.abs([run["velocity"][:, 0, 0], run["velocity"][0, :, 1]]).max(), 0)
        error = np.abs(divergence_of(run["velocity"])).max() / speed
        self.check("smoke: a cell's net outflow, of the top speed", error, 1e-5)


def dam_break_depth(speeds, upstream, downstream):
    """Stoker's solution at x / t, which over a dry bed is Ritter's."""
    wave = np.sqrt(GRAVITY * upstream)
    fan = np.clip((2 * wave - speeds) / 3, 0, wave) ** 2 / GRAVITY
    if downstream == 0:
        return fan

    def behind_bore(depth):
        return (depth - downstream) * np.sqrt(
            GRAVITY * (depth + downstream) / (2 * depth * downstream)
        )

    middle = brentq(
        lambda h: 2 * (wave - np.sqrt(GRAVITY * h)) - behind_bore(h), downstream, upstream
    )
    bore = middle * behind_bore(middle) / (middle - downstream)
    return np.where(speeds < bore, np.maximum(fan, middle), downstream)


class Tsunami(PhysicsTest):
    def test_a_lake_at_rest_stays_at_rest(self):
        bed = np.float32(np.random.default_rng(2).uniform(-40, 15, sized((30, 41), (300, 401))))
        for level in (0, 3.3):
            lake = {"bathymetry": bed, "surface": np.full_like(bed, level)}
            run = self.simulate(
                "tsunami", sized(300, 10000), lake, ["depth", "discharge"], walls=True
            )
            change = np.abs(run["depth"] - np.maximum(np.float32(level) - bed, 0)).max()
            self.check(f"tsunami: change of depth in a lake at {level} m", change, 0)
            self.check("tsunami: its largest discharge", np.abs(run["discharge"]).max(), 0)

    def test_dam_break(self):
        cells = sized(200, 2000)
        x = (np.arange(cells) + 0.5) * 100 / cells - 50
        for name, downstream, turn in (("Ritter", 0, np.asarray), ("Stoker", 0.4, np.transpose)):
            depth = turn(np.tile(np.where(x < 0, 2.0, downstream), (8, 1)))
            run = self.simulate(
                "tsunami",
                2 * cells,
                {"bathymetry": 0 * depth, "depth": depth},
                ["depth"],
                spacing=100 / cells,
                dt=2 / cells,
                roughness=0,
            )
            exact = dam_break_depth(x / 4, 2.0, downstream)
            error = np.abs(turn(run["depth"]) - exact).mean() / exact.mean()
            self.check(f"tsunami: mean error against {name}", error, sized(0.01, 0.001))

    def test_a_flood_keeps_its_water(self):
        width, height, steps = sized((48, 32, 500), (384, 256, 4000))
        run = self.simulate(
            "tsunami",
            steps,
            fields=["depth"],
            every=steps // 10,
            width=width,
            height=height,
            spacing=19200 / width,
            dt=96 / width,
            walls=True,
            wave_height=60,
        )
        wet = (run["depth"] > 0.01).sum((1, 2))
        self.assertGreater(wet.max(), wet[0])
        self.assertGreaterEqual(run["depth"].min(), 0)
        self.check(
            "tsunami: change of volume", np.abs(run["volume"] / run["volume"][0] - 1).max(), 1e-5
        )


if __name__ == "__main__":
    unittest.main()
