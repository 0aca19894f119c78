"""Half storage meets the limits of floats, on the schemes that docs/physics.md says it suits."""

import unittest

import test_lattice_boltzmann as lattices
import test_waves as waves
from physics import FULL, PhysicsTest


@unittest.skipIf(FULL, "the limits at full size are those of floats")
class HalfStorage(PhysicsTest):
    half = True

    test_poiseuille = lattices.WindTunnel.test_poiseuille
    test_shear_wave = lattices.Lbm3d.test_shear_wave
    test_cavity_resonances = waves.Fdtd.test_cavity_resonances


if __name__ == "__main__":
    unittest.main()
