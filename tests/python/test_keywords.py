"""Params whose names Python or Simulation uses, seeds, and complex fields."""

import unittest

import numpy as np

import runnel


def sum_of(*names):
    """A sketch whose field gains the sum of these params at each step."""
    return {
        "format": 1,
        "params": {name: {"default": 1.0} for name in names},
        "grid": {"shape": [2]},
        "time": {"dt": 1},
        "equations": {"u": {"rate": " + ".join(names)}},
    }


def stepped(simulation):
    simulation.step()
    return simulation["u"][0]


class Keywords(unittest.TestCase):
    def test_preset_names_a_preset_unless_a_param_has_that_name(self) -> None:
        sketch = sum_of("a", "b") | {"presets": {"big one": {"a": 10, "b": 200}}}
        self.assertEqual(stepped(runnel.Simulation(sketch, preset="big one", b=5)), 15)
        with self.assertRaisesRegex(Exception, "unknown preset 'small'"):
            runnel.Simulation(sketch, preset="small")
        self.assertEqual(stepped(runnel.Simulation(sum_of("preset"), preset=7)), 7)

    def test_an_underscore_reaches_a_param(self):
        simulation = runnel.Simulation(sum_of("lambda", "seed"), lambda_=2, seed_=10)
        self.assertEqual(stepped(simulation), 12)
        simulation.set(lambda_=3, seed=20)
        self.assertEqual(stepped(simulation), 35)
        simulation.restart(lambda_=4, seed=30)
        self.assertEqual(stepped(simulation), 34)
        with self.assertRaisesRegex(runnel.InputError, "given twice"):
            simulation.set(lambda_=1, **{"lambda": 2})

    def test_a_keyword_that_is_also_a_param_keeps_its_meaning(self):
        for name, value in (("seed", 5), ("debug", False), ("backend", "auto")):
            with self.subTest(name):
                with self.assertWarnsRegex(runnel.Note, f"{name}_= sets that"):
                    self.assertEqual(stepped(runnel.Simulation(sum_of(name), **{name: value})), 1)
                both = runnel.Simulation(sum_of(name), **{name: value, name + "_": 7})
                self.assertEqual(stepped(both), 7)
        self.assertEqual(
            stepped(runnel.Simulation(sum_of("inputs", "sweep"), inputs=2, sweep=3)), 5
        )

    def test_a_restart_takes_a_seed(self):
        noise = {
            "format": 1,
            "fields": {"u": {"type": "float", "shape": [16]}},
            "init": [{"map": {"code": "void update() { next.u = random(); }"}, "writes": ["u"]}],
        }
        simulation = runnel.Simulation(noise, seed=1)
        first = simulation["u"]
        simulation.restart(seed=4)
        np.testing.assert_array_equal(simulation["u"], runnel.Simulation(noise, seed=4)["u"])
        self.assertFalse(np.array_equal(simulation["u"], first))
        with self.assertRaisesRegex(runnel.InputError, "restart"):
            simulation.set(seed=5)
        with self.assertRaisesRegex(runnel.InputError, "swept"):
            runnel.Simulation(noise, sweep={"seed": [1, 2]}).restart(seed=3)

    def test_complex_fields_are_complex_arrays(self):
        z = np.array([1 + 2j, -0.1j, 3.3])
        for precision, dtype in (("single", np.complex64), ("double", np.complex128)):
            sketch = {
                "format": 1,
                "precision": precision,
                "fields": {"z": {"type": "complex", "shape": [3]}},
                "step": [{"map": {"code": "void update() { next.z = z * z; }"}, "writes": ["z"]}],
            }
            close = 8 * np.finfo(dtype).eps
            simulation = runnel.Simulation(sketch, inputs={"z": z})
            self.assertEqual(simulation["z"].dtype, dtype)
            np.testing.assert_array_equal(simulation["z"], z.astype(dtype))
            for values in (2 * z, runnel.asarray(3 * z), z.real):
                simulation["z"] = values
                simulation.step()
                np.testing.assert_allclose(simulation["z"], np.asarray(values) ** 2, close)
                np.testing.assert_array_equal(simulation.field("z"), simulation["z"])


if __name__ == "__main__":
    unittest.main()
