"""Sweeps of sketches with particles, births and ops, and into every kind of file."""

import shutil
import unittest

import h5py
import numpy as np
from ranks import RanksTest


class Gallery(RanksTest):
    def test_particles_that_are_born_and_die(self) -> None:
        run = ("run", "colony", "--set", "n=64", "--set", "side=8", "--sweep", "seed=1,2,3")
        files = ("--out", "position=p.npy", "--image", "p.png", "--image-size", "64x64")
        for more in ((), ("--checkpoint", "a.ckpt")):
            self.assert_as_one_process(*run, "--steps", 20, *files, *more, ranks=[2])

    def test_equations_with_formats_that_pass_through_one_rank(self) -> None:
        self.assert_as_one_process(
            *("run", "burgers", "--sweep", "seed=1,2,3", "--steps", 3, "--out", "u=u.npz"),
            ranks=[2],
        )

    def test_hdf5_in_and_out(self) -> None:
        start = self.random.random((3, 6, 8), np.float32)
        with h5py.File(self.folder / "in.h5", "w") as file:
            file["u"] = start
        run = ("run", "heat", "--sweep", "rate=0,0.1,0.2", "--in", "u=in.h5:u", "--steps", 4)
        self.runnel(*run, "--out", "u=one.npy")
        self.runnel(*run, "--out", "u=u.h5", ranks=2)
        self.runnel(*run, "--out", "u=u.vtkhdf", "--every", 2, ranks=2)
        one = np.load(self.folder / "one.npy")
        np.testing.assert_array_equal(one[0], start[0])
        with h5py.File(self.folder / "u.h5") as file:
            np.testing.assert_array_equal(file["u"], one)
        with h5py.File(self.folder / "u.vtkhdf") as file:
            for member in range(3):
                frames = file[f"VTKHDF/PointData/u[{member}]"]
                np.testing.assert_array_equal(frames[-1, 0], one[member])

    @unittest.skipUnless(shutil.which("ffmpeg"), "there is no ffmpeg")
    def test_video(self) -> None:
        self.assert_as_one_process(
            *("run", "heat", "--set", "width=12", "--set", "height=10", "--sweep", "seed=1,2,3"),
            *("--steps", 4, "--every", 2, "--video", "u.mp4", "--image-size", "64x64"),
            ranks=[2],
        )


if __name__ == "__main__":
    unittest.main()
