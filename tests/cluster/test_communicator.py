"""Messages, the counter and failures, through probe.cpp and each MPI's own launcher."""

import socket
import time
import unittest

from ranks import MPICH, OPEN_MPI, PROBE, RanksTest, needs_mpich

HOST = socket.gethostname()


class OpenMpi(RanksTest):
    def assert_failure(self, scene: str, status: int, message: str, ranks: int = 3) -> None:
        began = time.monotonic()
        done = self.mpirun(ranks, PROBE, scene, status=status)
        self.assertEqual((done.stdout, done.stderr), ("", f"runnel: {message}\n"))
        self.assertLess(time.monotonic() - began, 20)

    def test_messages_of_all_sizes_arrive(self) -> None:
        lines = self.mpirun(3, PROBE, "messages").stdout.splitlines()
        self.assertEqual(sorted(lines), ["0 of 3", "1 of 3", "2 of 3"])

    def test_one_rank_is_alone_unless_it_exchanges_with_itself(self) -> None:
        self.assertEqual(self.mpirun(1, PROBE, "messages").stdout, "alone\n")
        done = self.mpirun(1, PROBE, "messages", env={"RUNNEL_SELF_EXCHANGE": 1})
        self.assertEqual(done.stdout, "0 of 1\n")

    def test_the_counter_answers_while_rank_0_is_busy(self) -> None:
        taken = [line.split() for line in self.mpirun(3, PROBE, "counter").stdout.splitlines()]
        self.assertEqual(sorted(int(number) for number, _ in taken), list(range(20)))
        self.assertNotIn("0", [rank for _, rank in taken])

    def test_a_long_wait_leaves_the_core_free(self) -> None:
        self.assertLess(float(self.mpirun(2, PROBE, "idle").stdout), 0.5)

    def test_one_failure_ends_all_and_leaves_no_file(self) -> None:
        for scene in ("in-collective", "in-exchange", "in-kernel", "late"):
            with self.subTest(scene):
                self.assert_failure(f"fail-{scene}", 2, f"rank 1 on {HOST}: its disk is on fire")
                self.assertEqual(self.files(), [])

    def test_a_failure_of_all_is_printed_once(self) -> None:
        self.assert_failure("fail-all", 1, "all disks are on fire")

    def test_an_exit_status_ends_all(self) -> None:
        self.assert_failure("exit", 7, f"rank 1 on {HOST}: the program exited with status 7")

    def test_waiting_for_a_rank_that_has_ended_is_an_error(self) -> None:
        message = (
            f"rank 0 on {HOST}: rank 1 has ended, and this call needs it; all ranks must make "
            "the same calls"
        )
        for scene in ("leave-early", "leave-before-exchange"):
            with self.subTest(scene):
                self.assert_failure(scene, 1, message, ranks=2)


@needs_mpich
class Mpich(OpenMpi):
    launcher = MPICH


class Tcp(RanksTest):
    launcher = (*OPEN_MPI, "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo")
    test_messages = OpenMpi.test_messages_of_all_sizes_arrive
    test_counter = OpenMpi.test_the_counter_answers_while_rank_0_is_busy


if __name__ == "__main__":
    unittest.main()
