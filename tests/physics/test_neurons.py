import unittest

import numpy as np
from physics import PhysicsTest, sized, upward_crossings
from scipy.integrate import solve_ivp
from scipy.special import exprel


def rates(voltage):
    """As Hodgkin and Huxley (1952) give them, by the distance from rest."""
    v = voltage + 65
    opening = [1 / exprel((25 - v) / 10), 0.07 * np.exp(-v / 20), 0.1 / exprel((10 - v) / 10)]
    closing = [4 * np.exp(-v / 18), 1 / (np.exp((30 - v) / 10) + 1), 0.125 * np.exp(-v / 80)]
    return np.array(opening), np.array(closing)


def last_cells_spikes(currents, coupling, duration):
    """Of a chain of cells, in float64."""

    def change(_, state):
        v, m, h, n = state = state.reshape(4, -1)
        opening, closing = rates(v)
        ionic = 120 * m**3 * h * (v - 50) + 36 * n**4 * (v + 77) + 0.3 * (v + 54.387)
        shared = coupling * np.diff(np.pad(v, 1, "edge"), 2)
        return np.r_[currents + shared - ionic, (opening - (opening + closing) * state[1:]).ravel()]

    rest = np.full(len(currents), -65.0)
    opening, closing = rates(rest)
    start = np.r_[rest, (opening / (opening + closing)).ravel()]
    times = np.arange(0, duration, 0.001)
    solution = solve_ivp(change, (0, duration), start, "DOP853", times, rtol=1e-10, atol=1e-10)
    return upward_crossings(times, solution.y[len(currents) - 1])


class Neurons(PhysicsTest):
    def test_spike_times_of_one_cell(self):
        duration, dt = sized(50, 200), 0.025
        run = self.simulate(
            "neurons",
            round(duration / dt),
            every=1,
            width=1,
            height=1,
            start="rest",
            current=10,
            forms=["cells"],
        )
        spikes = upward_crossings(run["step"] * dt, run["mean_voltage"])
        exact = last_cells_spikes(np.array([10.0]), 0, duration)
        self.assertEqual(len(spikes), sized(4, 14))
        self.check(
            f"neurons: error of spike times over {duration} ms, in ms",
            np.abs(spikes - exact).max(),
            sized(0.02, 0.05),
        )

    def test_a_spike_runs_down_a_chain(self):
        currents = np.r_[30.0, np.zeros(11)]
        run = self.simulate(
            "neurons",
            1200,
            {"stimulus": currents[:, None]},
            ["voltage"],
            every=5,
            start="rest",
            dt=0.01,
            coupling=1,
        )
        spikes = upward_crossings(run["step"] * 0.01, run["voltage"][:, -1, 0])
        exact = last_cells_spikes(currents, 1, 12)
        self.assertEqual((len(spikes), len(exact)), (1, 1))
        self.check(
            "neurons: error of the arrival at the chain's end", abs(spikes[0] / exact[0] - 1), 0.01
        )


if __name__ == "__main__":
    unittest.main()
