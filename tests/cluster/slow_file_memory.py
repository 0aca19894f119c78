"""No rank's peak memory is much above that of one process with a grid of its slab's size."""

import sys
import unittest

import h5py
import numpy as np
from ranks import PROGRAM, RanksTest

RANKS, ROWS, COLUMNS = 3, 3072, 8192
SLAB_BYTES = 4 * ROWS * COLUMNS
# Runs the command, and leaves its peak memory and the bytes that it read and wrote in a file.
MEASURE = """
import os, sys
child = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:])
os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
read, written = open(f"/proc/{child}/io").read().split()[1:4:2]
_, status, usage = os.wait4(child, 0)
with open(f"usage-{child}", "w") as file:
    print(1024 * usage.ru_maxrss, read, written, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Memory(RanksTest):
    def usage(self, ranks, *arguments):
        """For each rank: its peak memory, and the bytes that it read and wrote."""
        env = {"RUNNEL_SHARES": ",".join("1" * RANKS), "RUNNEL_MPI": 1} if ranks else None
        self.mpirun(ranks, sys.executable, "-c", MEASURE, PROGRAM, "run", *arguments, env=env)
        files = list(self.folder.glob("usage-*"))
        self.assertEqual(len(files), ranks or 1)
        rows = np.array([np.loadtxt(file) for file in files])
        for file in files:
            file.unlink()
        return rows

    def runs(self, ranks):
        values = self.random.random((ROWS * (ranks or 1), COLUMNS), np.float32)
        np.save(self.folder / "in.npy", values)
        outputs = ("--out", "u=a.npy", "--out", "u=a.h5", "--checkpoint", "a.ckpt")
        series = ("--out", "u=a.vtkhdf", "--every", 1)
        usage = [self.usage(ranks, "heat", "--steps", 0, "--in", "u=in.npy", *outputs)]
        np.testing.assert_array_equal(np.load(self.folder / "a.npy"), values)
        usage.append(self.usage(ranks, "a.ckpt", "--steps", 1, *series))
        usage.append(
            self.usage(ranks, "heat", "--steps", 0, "--in", "u=a.h5", "--out", "u=b.vtkhdf")
        )
        with (
            h5py.File(self.folder / "a.vtkhdf") as frames,
            h5py.File(self.folder / "b.vtkhdf") as one,
        ):
            np.testing.assert_array_equal(frames["VTKHDF/PointData/u"][0], values)
            np.testing.assert_array_equal(one["VTKHDF/PointData/u"], values)
        for file in self.folder.iterdir():
            file.unlink()
        return usage

    def test_loading_and_saving(self):
        for alone, split, saved in zip(self.runs(None), self.runs(RANKS), (3, 2, 1), strict=True):
            print(
                f"peak MiB: {alone[0, 0] / 2**20:.0f} alone, {np.round(split[:, 0] / 2**20)} split"
            )
            self.assertLessEqual(split[:, 0].max(), 1.3 * alone[0, 0])
            self.assertLess(split[:, 1].max(), 1.2 * SLAB_BYTES)
            self.assertLess(split[:, 2].max(), (saved + 0.2) * SLAB_BYTES)


if __name__ == "__main__":
    unittest.main()
