"""Sweeps, time and vector metrics from Python."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import runnel

DRIFT = {
    "params": {"gain": {"default": 1.0}, "wind": {"default": [1.0, 2.0]}, "n": {"default": 4}},
    "time": {"dt": "0.25 * gain"},
    "fields": {"p": {"type": "vec2", "shape": ["n"]}, "noise": {"type": "float", "shape": ["n"]}},
    "step": [
        {
            "map": {"code": "void update() { next.p = p + dt * wind; next.noise += random(); }"},
            "writes": ["p", "noise"],
        }
    ],
    "metrics": {"centre": {"mean": "p", "type": "vec2"}, "top": {"max": "p.y"}},
}


class Ensembles(unittest.TestCase):
    def test_a_plain_run_has_a_time_and_vector_metrics(self):
        drift = runnel.Simulation(DRIFT)
        drift.step(6)
        self.assertEqual((drift.t, drift.metrics["top"], drift.members), (1.5, 3, []))
        self.assertIs(type(drift.t), float)
        assert_array_equal(drift.metrics["centre"], [1.5, 3])
        self.assertFalse(hasattr(runnel.Simulation("life", width=8, height=8), "t"))

    def test_members_are_the_product_of_the_sweep(self):
        sweep = {"gain": np.array([1, 2]), "wind": [(1, 0), (0, 3), (-1, 1)]}
        drift = runnel.Simulation(DRIFT, sweep=sweep)
        drift.step(4)
        times, winds = np.repeat([1.0, 2.0], 3), np.tile(sweep["wind"], (2, 1))
        self.assertEqual(drift.members[4], {"gain": 2, "wind": [0, 3]})
        assert_array_equal(drift.t, times)
        assert_array_equal(drift.params["wind"], winds)
        self.assertEqual(drift.params["n"], 4)
        assert_array_equal(drift.metrics["centre"], times[:, None] * winds)
        assert_array_equal(drift.metrics["top"], times * winds[:, 1])
        assert_array_equal(drift["p"][:, 2], times[:, None] * winds)
        drift["noise"] = runnel.asarray(np.arange(24.0).reshape(6, 4))
        assert_array_equal(drift.field("noise").numpy().ravel(), np.arange(24))

    def test_members_equal_plain_runs_through_a_checkpoint(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "a.ckpt")
        drift = runnel.Simulation(DRIFT, sweep={"wind.y": [0.1, 0.3], "seed": range(5, 7)})
        drift.step(3)
        drift.checkpoint(path)
        drift = runnel.Simulation(resume=path)
        drift.step(2)
        assert_allclose(drift.t, [1.25] * 4)
        self.assertEqual(drift.members[1], {"wind.y": 0.1, "seed": 6})
        for index, member in enumerate(drift.members):
            alone = runnel.Simulation(DRIFT, **member)
            alone.step(5)
            for field in drift.fields:
                assert_array_equal(drift[field][index], alone[field])

    def test_mistakes(self):
        for sweep, words in [
            ({"gain": 0.1}, "takes a list of values"),
            ({"gain": []}, "has no values"),
            ({"gian": [1]}, "did you mean 'gain'"),
            ({"n": [2, 3]}, "cannot be swept"),
            ({"wind": [(1, 2)], "wind.x": [3]}, "swept twice"),
            ([0.1, 0.2], "sweep takes a dict"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(runnel.InputError, words):
                runnel.Simulation(DRIFT, sweep=sweep)


if __name__ == "__main__":
    unittest.main()
