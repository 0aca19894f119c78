"""What a Simulation allows after a step has failed, and which params it can change."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import runnel


def code(text):
    return {"code": f"void update() {{ {text} }}"}


class FailedSteps(unittest.TestCase):
    def test_half_a_step_is_never_saved(self):
        step = {"map": code("next.u += 1.0;"), "writes": ["u"], "until": "top > 9", "repeat": 3}
        simulation = runnel.Simulation(
            {
                "fields": {"u": {"type": "float", "shape": [2]}},
                "metrics": {"top": {"max": "u"}},
                "step": [step],
            }
        )
        with tempfile.TemporaryDirectory() as folder:
            for action in [simulation.step, lambda: simulation.checkpoint(Path(folder, "saved"))]:
                with self.assertRaisesRegex(runnel.RunError, "still false"):
                    action()
        simulation.restart()
        assert_array_equal(simulation["u"], [0, 0])

    def test_debugging_undoes_a_step_that_overfills_its_particles(self):
        births = {"map": code("child.p = 1.0; spawn(motes);"), "over": [2], "spawns": ["motes"]}
        sketch = {
            "fields": {"p": {"type": "float", "shape": [3]}},
            "particles": {"motes": {"fields": ["p"], "alive": 0}},
            "step": [births],
        }
        simulation = runnel.Simulation(sketch, debug=True)
        with self.assertRaisesRegex(runnel.RunError, "capacity is 3"):
            simulation.step(2)
        assert_array_equal(simulation["p"], [1, 1])

    def test_the_spacing_can_change_if_a_step_uses_coordinates(self):
        simulation = runnel.Simulation(
            {
                "params": {"h": {"default": 1.0}},
                "grid": {"shape": [2], "spacing": "h"},
                "equations": {"u": {"start": "x"}},
                "step": [{"map": code("next.u = x;"), "writes": ["u"]}],
            }
        )
        simulation.set(h=4)
        simulation.step()
        assert_array_equal(simulation["u"], np.float32([2, 6]))


if __name__ == "__main__":
    unittest.main()
