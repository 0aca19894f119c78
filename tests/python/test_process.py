"""Ctrl-C, threads, forks and exits, each in a Python of its own."""

import os
import subprocess
import sys
import textwrap
import unittest
from pathlib import Path

PRELUDE = """
import multiprocessing, os, signal, sys, threading, time
import numpy as np
import runnel

def ctrl_c_soon():
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
"""


class Process(unittest.TestCase):
    def output_of(self, code, prelude=PRELUDE, **settings):
        command = [sys.executable, "-B", "-W", "ignore", "-c", prelude + textwrap.dedent(code)]
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=240, env=os.environ | settings
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def test_ctrl_c_stops_after_a_whole_step(self):
        code = """
            stopped, again = (runnel.Simulation("ising", width=64, height=64) for _ in range(2))
            stopped.step()
            try:
                ctrl_c_soon()
                stopped.step(2_000_000_000)
            except KeyboardInterrupt:
                again.step(stopped.step_index)
                print(np.array_equal(stopped["spin"], again["spin"]))
        """
        self.assertEqual(self.output_of(code), "True")

    def test_ctrl_c_stops_an_op(self):
        code = """
            sinogram = runnel.uniform(shape=(64, 64))
            try:
                ctrl_c_soon()
                runnel.iradon(sinogram, method="sirt", iterations=1_000_000).numpy()
            except KeyboardInterrupt:
                print(int(runnel.sum([1, 2, 3])))
        """
        self.assertEqual(self.output_of(code), "6")

    def test_threads_share_arrays_and_simulations(self):
        code = """
            from concurrent.futures import ThreadPoolExecutor
            with ThreadPoolExecutor(4) as pool:
                ones = pool.submit(runnel.asarray, np.ones(10, np.int32)).result()
                heat = pool.submit(runnel.Simulation, "heat", width=8, height=8).result()
                sums = pool.map(lambda k: heat.step() or int(runnel.sum(ones * k)), range(200))
                print(list(sums) == list(range(0, 2000, 10)), heat.step_index)
        """
        self.assertEqual(self.output_of(code), "True 200")

    def test_python_exits_while_a_daemon_thread_computes(self):
        code = """
            heat = runnel.Simulation("heat", width=8, height=8)
            def add_for_ever():
                while True:
                    runnel.sum([1.0])
            threading.Thread(target=heat.step, args=[2_000_000_000], daemon=True).start()
            threading.Thread(target=add_for_ever, daemon=True).start()
            time.sleep(1)
            print("done")
        """
        self.assertEqual(self.output_of(code), "done")

    def test_python_exits_cleanly_with_imported_memory(self):
        """The stand-in driver crashes where NVIDIA's would."""
        stand_in = Path(os.environ["RUNNEL_PROGRAM"]).parent / "tests" / "faulty"
        self.assertTrue((stand_in / "libEGL.so.1").exists())
        libraries = f"{stand_in}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        code = """
            import atexit
            atexit.register(lambda: print(int(runnel.sum(kept))))  # It runs after Runnel's own.
            import runnel
            kept = runnel.asarray([4, 5]).compute()
        """
        for settings in ({"RUNNEL_IMPORT": "all"}, {"LD_LIBRARY_PATH": libraries, "FAULT": ""}):
            with self.subTest(**settings):
                self.assertEqual(self.output_of(code, prelude="", **settings), "9")

    def test_a_fork_before_the_first_use_works_and_one_after_it_raises(self):
        code = """
            def try_in_a_fork(*kept):
                if os.fork() == 0:
                    try:
                        print(int(runnel.sum([1, 2])), flush=True)
                    except runnel.RunError as error:
                        print("spawn" in str(error), flush=True)
                    sys.exit(0)
                print(os.wait()[1], flush=True)
            try_in_a_fork()
            kept = runnel.asarray([4, 5])
            try_in_a_fork(runnel.sum(kept), runnel.Simulation("heat", width=8, height=8))
            print(int(runnel.sum(kept)))
        """
        self.assertEqual(self.output_of(code).split(), ["3", "0", "True", "0", "9"])

    def test_the_device_is_chosen_once(self):
        code = """
            for choice in ("no such card", 0, 0, "another"):
                try:
                    print(runnel.device(choice) == runnel.devices()[0], int(runnel.sum([1])))
                except runnel.InputError:
                    print("refused")
        """
        self.assertEqual(self.output_of(code), "refused\nTrue 1\nTrue 1\nrefused")


if __name__ == "__main__":
    unittest.main()
