"""What `runnel` makes of a launcher: who is a rank, who prints, and what is refused."""

import importlib.util
import json
import os
import shutil
import socket
import subprocess
import sys
import unittest

import numpy as np
from ranks import MPICH, PROBE, PROGRAM, RanksTest, needs_mpich

SMALL = ("--set", "width=24", "--set", "height=20", "--steps", "3")
RUN = ("run", "heat", *SMALL, "--out", "u=u.npy")
SPAWN = f"import subprocess, sys; sys.exit(subprocess.call([{str(PROBE)!r}, 'messages']))"


class LaunchTest(RanksTest):
    def assert_refused(self, done: subprocess.CompletedProcess[str], text: str) -> None:
        self.assertEqual(done.stderr.count("runnel: "), 1, done.stderr)
        self.assertIn(text, done.stderr)
        self.assertEqual(list(self.folder.rglob("u.npy")), [])


class Output(LaunchTest):
    def test_the_report_has_each_ranks_device_and_rows(self) -> None:
        reports = self.assert_as_one_process(*RUN, ranks=(1, 3), env={"RUNNEL_SHARES": "0,1,3"})
        for count in (None, 1):
            self.assertEqual([rank["rows"] for rank in reports[count]["ranks"]], [[0, 20]])
        report = reports[3]
        self.assertEqual([rank["rows"] for rank in report["ranks"]], [[0, 0], [0, 5], [5, 20]])
        self.assertEqual({rank["device"] for rank in report["ranks"]}, {reports[None]["device"]})
        # Rank 0 has no rows, so its own times would be none.
        self.assertGreater(report["passes"][0]["seconds"], 0)
        self.assertGreater(report["seconds"], 0)

    def test_the_summary_and_notes_appear_once(self) -> None:
        alone, split = self.runnel(*RUN), self.runnel(*RUN, ranks=2)
        self.assertEqual(split.stderr, alone.stderr)
        self.assertRegex(split.stdout, r"\Aheat: 3 steps in [\d.]+ s on 2 ranks: 2 x ")
        self.assertEqual(split.stdout.splitlines()[1:], alone.stdout.splitlines()[1:])

    def test_each_rank_prints_the_debug_lines_of_its_cells(self) -> None:
        sketch = self.write_sketch(
            "talks",
            'fields.u = { type = "float", shape = [40, 8] }\n'
            'step = [{ stencil = "code.glsl", radius = 1, writes = ["u"] }]\n',
            **{
                "code.glsl": "void update() { next.u = u(0, 1);\n"
                'if (cell.x == 0 && cell.y % 13 == 0) printf("row %d;", cell.y); }'
            },
        )
        done = self.runnel("run", sketch, "--steps", 1, "--debug", ranks=2)
        for row in (0, 13, 26, 39):
            self.assertEqual(done.stderr.count(f"row {row};"), 1, done.stderr)

    def test_a_terminal_gets_one_progress_bar(self) -> None:
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        run = ("run", "heat", "--set", "width=24", "--set", "height=20", "--steps", 1)
        launch = ("sh", "-c", f'exec "$@" 2>{os.ttyname(terminal)}', "sh", *self.launcher, "-n", 2)
        self.mpirun(None, *launch, PROGRAM, *run)
        os.set_blocking(screen, False)
        self.assertEqual(os.read(screen, 4096).count(b"] 1/1, "), 1)

    def test_rank_0_alone_runs_what_only_describes(self) -> None:
        for command in (["--version"], ["list"]):
            self.assertEqual(self.runnel(*command, ranks=2).stdout, self.runnel(*command).stdout)
        self.runnel("new", "mine", ranks=2)
        self.assertEqual(self.files(), ["mine"])

    def test_commands_of_one_process_are_refused(self) -> None:
        np.save(self.folder / "a.npy", np.ones(3, np.float32))
        done = self.runnel("eval", "a + 1", "a=a.npy", "-o", "u.npy", ranks=2, status=2)
        self.assert_refused(done, "`runnel eval` runs in one process, and was started on 2 ranks")


class Devices(LaunchTest):
    def test_ranks_spread_over_the_cards(self) -> None:
        for cards, taken in (
            ("abcd abcd abcd", "abc"),
            ("ab ab ab ab ab", "ababa"),
            ("ab a", "ba"),
            ("ab ab cd cd", "abcd"),
        ):
            self.assertEqual(self.mpirun(None, PROBE, "deal", *cards.split()).stdout, taken + "\n")

    def test_devices_lists_each_ranks(self) -> None:
        ranks = self.report("devices", "--device", "llvmpipe", ranks=3)["ranks"]
        self.assertEqual([rank["sharers"] for rank in ranks], [3, 3, 3])
        self.assertEqual({rank["host"] for rank in ranks}, {socket.gethostname()})

    def test_a_list_goes_by_local_rank(self) -> None:
        name = self.report(*RUN, "--device", "llvmpipe")["device"]
        (self.folder / "u.npy").unlink()
        done = self.runnel(*RUN, "--device", f"{name},voodoo", ranks=3, status=2)
        self.assert_refused(done, f"rank 1 on {socket.gethostname()}: no usable device matches")
        self.assertEqual(self.report(*RUN, "--device", f"{name},voodoo", ranks=1)["device"], name)

    def test_ranks_may_name_different_devices(self) -> None:
        first = (PROGRAM, *RUN, "--json")
        second = (PROGRAM, "--json", "--device", "llvmpipe", *RUN)
        ranks = json.loads(self.mpirun(1, *first, ":", "-n", 1, *second).stdout)["ranks"]
        self.assertEqual(ranks[0]["device"], self.report(*RUN)["device"])
        self.assertIn("llvmpipe", ranks[1]["device"])

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is one core")
    def test_only_a_binding_that_was_asked_for_stays(self) -> None:
        def cores(*options: str) -> int:
            return int(self.mpirun(1, *options, PROBE, "system", "nproc").stdout.split()[0])

        self.assertEqual(cores(), len(os.sched_getaffinity(0)))
        self.assertEqual(cores("--bind-to", "hwthread"), 1)


class Mismatches(LaunchTest):
    def in_two_folders(self, *arguments: object, status: int) -> subprocess.CompletedProcess[str]:
        first, second = (("-wdir", self.folder / name, PROGRAM, *arguments) for name in "ab")
        return self.mpirun(1, *first, ":", "-n", 1, *second, status=status)

    def test_options(self) -> None:
        done = self.mpirun(1, PROGRAM, *RUN, ":", "-n", 1, PROGRAM, *RUN, "--seed", 1, status=2)
        self.assert_refused(done, "runnel: ranks 0 and 1 have different command lines")

    def test_sketches(self) -> None:
        for name in "ab":
            self.write_sketch(
                name,
                'fields.u = { type = "float", shape = [8, 8] }\n'
                'step = [{ map = "code.glsl", writes = ["u"] }]\n',
                **{"code.glsl": f"void update() {{ next.u = {ord(name)}.0; }}"},
            )
        done = self.in_two_folders("run", ".", "--out", "u=../u.npy", status=2)
        self.assert_refused(done, "runnel: ranks 0 and 1 have different sketches")

    def test_inputs_may_be_copies_but_may_not_differ(self) -> None:
        start = self.random.random((20, 24), np.float32)
        for name in "ab":
            (self.folder / name).mkdir()
            np.save(self.folder / name / "start.npy", start)
        run = ("run", "heat", "--in", "u=start.npy", "--steps", 1)
        self.in_two_folders(*run, status=0)
        start[11, 3] += 1
        np.save(self.folder / "b" / "start.npy", start)
        done = self.in_two_folders(*run, status=2)
        self.assert_refused(done, "ranks 0 and 1 have different contents in start.npy")

    def test_builds(self) -> None:
        done = self.mpirun(1, PROGRAM, *RUN, ":", "-n", 1, PROBE, "messages", status=2)
        self.assert_refused(done, "runnel: ranks 0 and 1 have different builds of Runnel")


class WhoIsARank(LaunchTest):
    def test_a_wrapper_script_passes_the_rank_on(self) -> None:
        done = self.mpirun(2, "sh", "-c", f"{PROBE} idle && echo done")
        self.assertEqual(done.stdout.count("done"), 2)
        self.assertNotIn("alone", done.stdout)

    def test_a_ranks_children_are_alone(self) -> None:
        child = f"env -u RUNNEL_MPI {PROBE} messages"
        self.assertEqual(self.mpirun(2, PROBE, "system", child).stdout, "alone\nalone\n")

    @unittest.skipUnless(importlib.util.find_spec("mpi4py"), "there is no mpi4py")
    def test_the_children_of_a_python_rank_are_alone(self) -> None:
        done = self.mpirun(2, sys.executable, "-c", f"from mpi4py import MPI; {SPAWN}")
        self.assertEqual(done.stdout, "alone\nalone\n")

    def test_plain_python_passes_the_rank_on(self) -> None:
        done = self.mpirun(2, sys.executable, "-c", SPAWN)
        self.assertEqual(sorted(done.stdout.splitlines()), ["0 of 2", "1 of 2"])

    @needs_mpich
    def test_a_wrapper_that_closes_the_launchers_socket_is_refused(self) -> None:
        self.launcher = MPICH
        done = self.mpirun(2, sys.executable, "-c", SPAWN, status=2)
        self.assert_refused(done, "has closed PMI_FD")

    def test_independent_copies(self) -> None:
        command = f"{PROGRAM} run heat {' '.join(SMALL)} --out u=$OMPI_COMM_WORLD_RANK.npy"
        self.mpirun(2, "sh", "-c", command, env={"RUNNEL_MPI": 0})
        self.assertEqual(self.files(), ["0.npy", "1.npy"])

    def test_a_batch_script_and_a_shell_of_srun_are_alone(self) -> None:
        job = {"SLURM_NTASKS": 4, "SLURM_PROCID": 0, "SLURM_LOCALID": 0}
        for variables in (job, job | {"SLURM_STEP_NUM_TASKS": 4, "SLURM_PTY_PORT": 1}):
            self.assertEqual(self.mpirun(None, PROBE, "messages", env=variables).stdout, "alone\n")

    def test_srun_without_a_protocol_is_refused(self) -> None:
        step = {"SLURM_STEP_NUM_TASKS": 4, "SLURM_PROCID": 0, "SLURM_LOCALID": 0}
        self.assert_refused(self.runnel(*RUN, env=step, status=2), "add --mpi=pmix")

    def test_srun_with_pmix(self) -> None:
        """Open MPI's launcher stands in for srun's PMIx server."""
        self.assert_joins_as_srun("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK")

    @needs_mpich
    def test_srun_with_pmi2(self) -> None:
        self.launcher = MPICH
        self.assert_joins_as_srun("PMI_RANK", "MPI_LOCALRANKID")

    def assert_joins_as_srun(self, rank: str, hidden: str) -> None:
        step = f"SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=${rank} SLURM_LOCALID=${rank}"
        done = self.mpirun(2, "sh", "-c", f"exec env -u {hidden} {step} {PROBE} messages")
        self.assertEqual(sorted(done.stdout.splitlines()), ["0 of 2", "1 of 2"])


class WithoutMpi(LaunchTest):
    def test_the_program_needs_neither_mpi_nor_hdf5_to_start(self) -> None:
        libraries = self.mpirun(None, "ldd", PROGRAM).stdout
        self.assertIn("libc.so", libraries)
        self.assertNotRegex(libraries, "lib(mpi|hdf5|open-pal|pmix)")

    def test_several_ranks_are_refused_without_the_module(self) -> None:
        program = shutil.copy(PROGRAM, self.folder)
        done = self.mpirun(3, program, *RUN, status=2)
        self.assert_refused(done, "started on 3 ranks, but Runnel's MPI part is missing")
        self.mpirun(1, program, *RUN)
        self.assertEqual(self.files(), ["runnel", "u.npy"])

    def test_one_rank_without_the_module_ends_all(self) -> None:
        program = shutil.copy(PROGRAM, self.folder)
        done = self.mpirun(1, PROGRAM, *RUN, ":", "-n", 1, program, *RUN, status=2)
        self.assert_refused(done, "Runnel's MPI part is missing")

    @needs_mpich
    def test_one_under_mpich(self) -> None:
        self.launcher = MPICH
        self.test_one_rank_without_the_module_ends_all()

    @needs_mpich
    def test_several_under_mpich(self) -> None:
        self.launcher = MPICH
        self.test_several_ranks_are_refused_without_the_module()

    @needs_mpich
    def test_an_mpi_that_does_not_know_the_launcher_is_refused(self) -> None:
        done = self.runnel(*RUN, ranks=2, env={"RUNNEL_MPI": "mpich"}, status=2)
        self.assert_refused(done, "the launcher started 2 ranks, but MPI (mpich) finds 1")


if __name__ == "__main__":
    unittest.main()
