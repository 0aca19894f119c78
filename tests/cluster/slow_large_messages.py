"""Messages of more bytes than MPI's counts hold. Each of two ranks takes 2 GiB."""

import unittest

from ranks import MPICH, PROBE, RanksTest, needs_mpich


class OpenMpi(RanksTest):
    def test_an_exchange_and_a_broadcast(self) -> None:
        self.assertEqual(self.mpirun(2, PROBE, "huge").stderr, "")


@needs_mpich
class Mpich(OpenMpi):
    launcher = MPICH


if __name__ == "__main__":
    unittest.main()
