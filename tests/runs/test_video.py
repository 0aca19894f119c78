"""--video, read back through ffmpeg."""

import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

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

    def test_a_shader_plays_at_the_speed_of_its_own_time(self):
        (self.folder / "toy.glsl").write_text(
            "void mainImage(out vec4 c, vec2 p) { c = vec4(0.5 + 0.25 * iTime); }"
        )
        second = ("run", "toy.glsl", "--image-size", "16x16", "--steps", 60)
        cases = [
            ("a.mp4", (), 60, 1.0),
            ("a.mp4", ("--every", 4), 15, 1.0),
            ("a.mp4", ("--set", "frame_rate=24"), 60, 2.5),
            ("a.mp4", ("--fps", 30), 60, 2.0),
            ("a.gif", (), 30, 1.0),
        ]
        for name, options, frames, seconds in cases:
            self.runnel(*second, *options, "--video", name)
            probe = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0"]
            duration = float(subprocess.check_output([*probe, self.folder / name]))
            shown = self.frames_of(name, 16, 16)
            self.assertEqual(len(shown), frames)
            self.assertAlmostEqual(duration, seconds, delta=0.02)
            self.assertGreater(shown[0].mean(), 100)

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

    def steps_shown(self, name):
        """The counter's grey level is 5 a step."""
        return np.round(self.frames_of(name, 16, 16).mean(axis=(1, 2, 3)) / 5).tolist()

    def test_resuming_goes_on_with_each_step_once_and_the_old_frames_unchanged(self):
        self.write_counter()
        for name in ("a.mp4", "it's a.mov", "a.mkv", "a.webm", "a.gif"):
            with self.subTest(name):
                run = ("run", "counter", "--image-size", "16x16", "--every", 10)
                self.runnel(*run, "--steps", 20, "--video", name, "--checkpoint", f"{name}.ckpt")
                first = self.frames_of(name, 16, 16)
                # The second and third start before the video's end.
                for steps in (30, 0, 20) if name == "a.mp4" else (20,):
                    self.runnel(*run, "--steps", steps, "--video", name, "--resume", f"{name}.ckpt")
                frames = self.frames_of(name, 16, 16)
                np.testing.assert_array_equal(frames[:3], first)
                tens = np.round(frames.mean(axis=(1, 2, 3)) / 50)
                self.assertEqual(tens.tolist(), [0, 1, 2, 3, 4])
        self.assertFalse([name for name in self.files() if "old" in name or "tmp" in name])

    def test_a_video_of_another_run_or_size_is_moved_aside(self):
        self.write_counter()
        run = ("run", "counter", "--steps", 2, "--image-size", "16x16", "--video", "a.mp4")
        self.runnel("run", "counter", "--steps", 2, "--checkpoint", "a")
        self.runnel(*run, "--set", "by=10")
        self.assertIn("aside to a.old-1.mp4", self.runnel(*run, "--resume", "a"))
        self.assertEqual(self.steps_shown("a.old-1.mp4"), [0, 10, 20])
        self.assertEqual(self.steps_shown("a.mp4"), [2, 3, 4])
        self.assertIn("a.old-2.mp4", self.runnel(*run, "--resume", "a", "--fps", 5))

    def test_it_survives_a_blow_up_and_the_cap(self):
        self.write_counter()
        run = ("run", "counter", "--image-size", "16x16", "--every", 10, "--video", "a.mp4")
        self.runnel(*run, "--set", "by=1e37", status=1)
        self.assertEqual(len(self.steps_shown("a.mp4")), 4)
        self.runnel(*run, "--until", "top < 0", "--steps", 20, status=1)
        self.assertEqual(self.steps_shown("a.mp4"), [0, 10, 20])

    def test_it_survives_a_signal_that_ffmpeg_gets_too(self):
        self.write_counter()
        for number in (signal.SIGTERM, signal.SIGHUP):
            video, table = f"{number}.mp4", f"{number}.csv"
            run = ("run", "counter", *FOR_EVER, "--image-size", "16x16", "--metrics", table)
            process = self.start(*run, "--video", video)
            self.wait_for(process, lambda table=table: len(self.rows(table)) > 3)
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            for child in children.read_text().split() if children.exists() else ():
                os.kill(int(child), number)
            process.send_signal(number)
            self.assertIn("interrupted", self.ended(process, 1))
            self.assertEqual(len(self.steps_shown(video)), len(self.rows(table)))

    def test_refusals(self):
        run = ("run", "heat", *SMALL, "--video")
        self.assertIn(".mp4, .mov", self.runnel(*run, "a.png", status=2))
        self.assertIn("at most 100", self.runnel(*run, "a.gif", "--fps", 101, status=2))
        no_programs = os.environ | {"PATH": str(self.folder)}
        self.assertIn(
            "needs the program ffmpeg", self.runnel(*run, "a.mp4", status=2, env=no_programs)
        )
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()
