import unittest

import numpy as np
from physics import DATA, PhysicsTest, needs_data, sized


def direct_sums(positions, box, cutoff):
    """The potential, the virial and each atom's force, over all pairs in float64."""
    apart = positions[:, None] - positions[None]
    apart -= box * np.round(apart / box)
    squared = (apart**2).sum(-1)
    np.fill_diagonal(squared, np.inf)
    sixth = np.where(squared < cutoff**2, squared**-3.0, 0)
    work = 24 * (2 * sixth**2 - sixth)
    return (
        2 * (sixth**2 - sixth).sum(),
        work.sum() / 2,
        np.einsum("ij,ijk->ik", work / squared, apart),
    )


class LennardJones(PhysicsTest):
    @needs_data
    def test_nist(self):
        """NIST's "Lennard-Jones Fluid Reference Calculations", as Lumol's tests quote them."""
        errors = []
        for file, cutoff, potential, virial in (
            ("lj-1.xyz", 3, -4.3515e03, -5.6867e02),
            ("lj-1.xyz", 4, -4.4675e03, -1.2639e03),
            ("lj-4.xyz", 3, -1.6790e01, -4.6249e01),
            ("lj-4.xyz", 4, -1.7060e01, -4.7869e01),
        ):
            run = self.simulate("lennard-jones", 0, {"position": DATA / "lj" / file}, cutoff=cutoff)
            errors += [abs(run["potential"] / potential - 1), abs(run["virial"] / virial - 1)]
        self.check("lennard-jones: relative error against NIST", max(errors), 1e-4)

    def test_forces_in_a_long_box_keep_the_files_order(self):
        box = np.array([5.0, 8.75, 15.0])
        random = np.random.default_rng(1)
        sites = random.permutation(np.argwhere(np.ones((4, 7, 12)))) * 1.25 - box / 2
        atoms = np.float32(sites + random.uniform(-0.15, 0.15, sites.shape)).astype(float)
        elements = random.choice(["Ar", "Kr"], len(atoms))
        rows = [f"{name} {x} {y} {z}" for name, (x, y, z) in zip(elements, atoms, strict=True)]
        header = [str(len(atoms)), 'Lattice="5 0 0 0 8.75 0 0 0 15" Properties=species:S:1:pos:R:3']
        (self.folder / "in.xyz").write_text("\n".join(header + rows))

        run = self.simulate(
            "lennard-jones", 0, {"position": "in.xyz"}, ["force"], flags=["--out=position=out.xyz"]
        )
        potential, virial, forces = direct_sums(atoms, box, 2.5)
        np.testing.assert_allclose(
            [run["potential"], run["virial"]], [potential, virial], rtol=1e-5
        )
        np.testing.assert_allclose(run["force"], forces, atol=2e-5 * np.abs(forces).max())
        self.assertAlmostEqual(run["temperature"], 1.5, places=5)
        self.assertAlmostEqual(run["energy"], potential + 0.75 * (3 * len(atoms) - 3), places=2)
        saved = (self.folder / "out.xyz").read_text().splitlines()
        self.assertEqual(saved[:2], header)
        self.assertEqual([line.split()[0] for line in saved[2:]], list(elements))
        np.testing.assert_array_equal(np.float32([line.split()[1:] for line in saved[2:]]), atoms)

    def test_energy_drift(self):
        steps = sized(2000, 10000)
        run = self.simulate("lennard-jones", steps, every=100, n=sized(256, 4000))
        # The first rows are left out, in which the crystal melts.
        for name, limit in (("shifted_energy", 5e-4), ("energy", 2e-3)):
            energy = run[name][5:]
            drift = np.abs(energy / energy[0] - 1).max()
            self.check(f"lennard-jones: change of {name} over {steps} steps", drift, limit)

    def test_thermostat(self):
        run = self.simulate(
            "lennard-jones", sized(1000, 3000), every=10, n=256, thermostat=True, friction=10, kT=2
        )
        error = abs(run["temperature"][20:].mean() / 2 - 1)
        self.check("lennard-jones: error of the thermostat's temperature", error, 0.03)


if __name__ == "__main__":
    unittest.main()
