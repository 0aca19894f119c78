"""The C++ Simulation under a launcher."""

import unittest

from ranks import PROGRAM, RanksTest

PROBE = PROGRAM.with_name("simulation_probe")


class Library(RanksTest):
    def test_a_split_simulation_gives_the_programs_results(self) -> None:
        sizes = ("--set", "width=12", "--set", "height=11")
        report = self.report("run", "heat", *sizes, "--steps", 9, "--checkpoint", "one.ckpt")
        lines = self.mpirun(2, PROBE).stdout.splitlines()
        self.assertEqual(
            sorted([float(word) for word in line.split()] for line in lines),
            [[rank, 2, report["metrics"]["total"]] for rank in range(2)],
        )
        saved = [(self.folder / name).read_bytes() for name in ("heat.ckpt", "one.ckpt")]
        self.assertTrue(saved[0] == saved[1])

    def test_ranks_that_differ_are_refused(self) -> None:
        self.assertIn("different options", self.mpirun(2, PROBE, "differ", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
