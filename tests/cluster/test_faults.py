"""Errors, signals and killed ranks in real runs, under each MPI's own launcher."""

import os
import shutil
import signal
import socket
import sys
import time
import unittest
from collections.abc import Callable

import numpy as np
from ranks import HERE, MPICH, PROGRAM, Process, RanksTest, needs_mpich

sys.path.append(str(HERE.parent / "runs"))
from runs import read_checkpoint

FOR_EVER = ("--steps", "2e9")
EVEN = {"RUNNEL_SHARES": "1,1,1"}

# Each step adds 1 to the cell in the next row, so all cells hold the count of steps only if all
# slabs are at the same one.
COUNTER = """params.breaks_at = { default = -1 }
fields.n = { type = "float", shape = [48, 16], boundary = "wrap" }
step = [{ stencil = "code.glsl", radius = 1, writes = ["n"] }]
view = { field = "n", colormap = "grey", range = [0, 51] }
"""
CODE = """void update() {
    assert(step_index != breaks_at || cell.y != 40);
    next.n = n(0, 1) + 1.0;
}"""


class OpenMpi(RanksTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_sketch("counter", COUNTER, **{"code.glsl": CODE})

    def start_counting(self, interval: str) -> Process:
        """Returns once the run has saved a frame, and so catches signals."""
        run = ("run", "counter", *FOR_EVER, "--out", "n=%d.npy", "--every", "1e9")
        saves = ("--checkpoint", "run.ckpt", "--checkpoint-every", interval)
        launcher = self.start(3, PROGRAM, *run, *saves, env=EVEN)
        self.wait_for(launcher, (self.folder / "0.npy").exists)
        return launcher

    def counted_steps(self) -> int:
        header, fields = read_checkpoint(self.folder / "run.ckpt")
        self.assertEqual(fields["n"].shape, (48, 16))
        np.testing.assert_array_equal(fields["n"], header["step"])
        return int(header["step"])

    def assert_stops_together(self, send: Callable[[Process], object]) -> None:
        launcher = self.start_counting("1000s")
        send(launcher)
        done = self.ended(launcher, 1, timeout=60)
        step = self.counted_steps()
        message = f"runnel: interrupted at step {step}; --resume run.ckpt goes on from there\n"
        self.assertEqual(done.stderr.count("runnel: "), 1, done.stderr)
        self.assertIn(message, done.stderr)
        self.assertEqual([name for name in self.files() if name.startswith(".")], [])

    def test_sigterm_to_one_rank(self) -> None:
        self.assert_stops_together(
            lambda launcher: os.kill(self.rank_processes(launcher)[2], signal.SIGTERM)
        )
        step = self.counted_steps()
        self.runnel("run", "--resume", "run.ckpt", "--steps", 2, "--out", "n=end.npy", ranks=2)
        np.testing.assert_array_equal(np.load(self.folder / "end.npy"), step + 2)

    def test_sigterm_to_all_ranks(self) -> None:
        def send(launcher: Process) -> None:
            for rank in self.rank_processes(launcher).values():
                os.kill(rank, signal.SIGTERM)

        self.assert_stops_together(send)

    def test_sigterm_to_the_launcher(self) -> None:
        self.assert_stops_together(lambda launcher: launcher.send_signal(signal.SIGTERM))

    def test_ctrl_c(self) -> None:
        self.assert_stops_together(lambda launcher: launcher.send_signal(signal.SIGINT))

    def test_sigusr1_to_one_rank(self) -> None:
        self.assert_stops_together(
            lambda launcher: os.kill(self.rank_processes(launcher)[1], signal.SIGUSR1)
        )

    def test_sigusr1_to_the_launcher(self) -> None:
        shell = self.start(1, "bash", "-c", "trap 'touch got; exit' USR1; touch up; sleep 2 & wait")
        self.wait_for(shell, (self.folder / "up").exists)
        shell.send_signal(signal.SIGUSR1)
        shell.communicate(timeout=60)
        if not (self.folder / "got").exists():
            self.skipTest("this launcher does not pass SIGUSR1 on")
        self.assert_stops_together(lambda launcher: launcher.send_signal(signal.SIGUSR1))

    def test_a_killed_rank_ends_the_run_and_leaves_a_whole_checkpoint(self) -> None:
        launcher = self.start_counting("0s")
        self.wait_for(launcher, (self.folder / "run.ckpt").exists)
        ranks = self.rank_processes(launcher)
        os.kill(ranks[1], signal.SIGKILL)
        self.ended(launcher, None, timeout=30)
        self.assertGreater(self.counted_steps(), 0)

    def test_an_error_on_one_rank_names_it(self) -> None:
        run = ("run", "counter", *FOR_EVER, "--debug", "--set", "breaks_at=5", "--out", "n=n.npy")
        began = time.monotonic()
        done = self.runnel(*run, ranks=3, env=EVEN, status=1)
        self.assertLess(time.monotonic() - began, 30)
        self.assertEqual(done.stderr.count("code.glsl:2"), 1, done.stderr)
        self.assertIn(f"code.glsl:2: error: rank 2 on {socket.gethostname()}: ", done.stderr)
        self.assertEqual(self.files(), ["counter"])

    @unittest.skipUnless(shutil.which("ffprobe"), "there is no ffmpeg")
    def test_a_video_keeps_its_frames_up_to_an_error(self) -> None:
        run = ("run", "counter", "--debug", "--set", "breaks_at=5", "--video", "run.mp4")
        count = ("ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0")
        self.runnel(*run, ranks=3, env=EVEN, status=1)
        self.assertEqual(self.files(), ["counter", "run.mp4"])
        self.assertEqual(self.mpirun(None, *count, "run.mp4").stdout, "6\n")

    def test_an_error_of_all_ranks_reads_as_that_of_one_process(self) -> None:
        self.write_sketch("typo", COUNTER, **{"code.glsl": "void update() { next.n = oops; }"})
        for arguments in (["typo"], ["counter", "--stpes", "3"]):
            alone = self.runnel("run", *arguments, status=2)
            split = self.runnel("run", *arguments, ranks=3, env=EVEN, status=2)
            self.assertEqual((split.stdout, split.stderr), ("", alone.stderr))


@needs_mpich
class Mpich(OpenMpi):
    launcher = MPICH


if __name__ == "__main__":
    unittest.main()
