"""Sweeps of sketches with particles, births and ops, and into every kind of file."""

import shutil
import subprocess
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
            *("run", "burgers", "--sweep", "seed=1,2,3", "--steps", 3, "--out", "v=v.npz"),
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
                np.testing.assert_array_equal(frames[-1], one[member])

    @unittest.skipUnless(shutil.which("ffmpeg"), "there is no ffmpeg")
    def test_video(self) -> None:
        run = ("run", "heat", "--set", "width=12", "--set", "height=10", "--sweep", "rate=0,0.2")
        frames = []
        for ranks in (None, 2):
            video = self.folder / f"{ranks}.mp4"
            self.runnel(*run, "--steps", 2, "--video", video, "--image-size", "64x64", ranks=ranks)
            # The file's bytes also say how many threads encoded it.
            decode = ["ffmpeg", "-v", "error", "-i", str(video), "-f", "rawvideo", "-"]
            frames.append(subprocess.run(decode, capture_output=True, check=True).stdout)
        self.assertTrue(frames[0] and frames[0] == frames[1])


if __name__ == "__main__":
    unittest.main()
