"""--video, read back through ffmpeg."""

import os
import shutil
import signal
import subprocess
import unittest

import numpy as np
from runs import FOR_EVER, SMALL, RunTest


@unittest.skipUnless(shutil.which("ffmpeg"), "ffmpeg is not installed")
class Video(RunTest):
    def frames_of(self, name, width, height):
        command = ["ffmpeg", "-v", "error", "-i", f"file:{self.folder / name}", "-vsync", "0"]
        pixels = subprocess.check_output([*command, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        return np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 3).astype(float)

    def test_its_frames_are_the_pictures(self):
        run = ("run", "heat", *SMALL, "--steps", 20, "--every", 10, "--image-size", "240x200")
        self.runnel(*run, "--video", "a.mp4", "--image", "%d.png")
        pictures = np.concatenate([self.frames_of(f"{step}.png", 240, 200) for step in (0, 10, 20)])
        frames = self.frames_of("a.mp4", 240, 200)
        distances = np.abs(frames[:, None] - pictures).mean(axis=(2, 3, 4))
        self.assertEqual(distances.argmin(axis=1).tolist(), [0, 1, 2])
        self.assertLess(distances.diagonal().max(), 5)

    def test_each_format_odd_sizes_and_names_that_a_shell_would_run(self):
        names = ["$(touch b); c.MP4", "-y.mkv", "http:a.webm", "a%d.mov", "a b.gif"]
        for name in names:
            self.runnel(
                "run", "heat", *SMALL, "--steps", 3, "--image-size", "33x21", f"--video={name}"
            )
            size = (33, 21) if name.endswith(".gif") else (34, 22)
            self.assertEqual(len(self.frames_of(name, *size)), 4)
        self.assertEqual(self.files(), sorted(names))

    def test_ctrl_c_leaves_the_frames_so_far(self):
        run = ("run", "heat", *SMALL, *FOR_EVER, "--image-size", "24x20", "--video", "a.mp4")
        process = self.start(*run, "--image", "%d.png", start_new_session=True)
        self.wait_for(process, (self.folder / "3.png").exists)
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("interrupted", self.ended(process, 1))
        self.assertEqual(len(self.frames_of("a.mp4", 24, 20)), len(self.files()) - 1)

    def test_refusals(self):
        run = ("run", "heat", *SMALL, "--video")
        self.assertIn(".mp4, .mov", self.runnel(*run, "a.png", status=2))
        no_programs = os.environ | {"PATH": str(self.folder)}
        self.assertIn(
            "needs the program ffmpeg", self.runnel(*run, "a.mp4", status=2, env=no_programs)
        )
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()
