"""Checkpoints and videos, shared with the command line."""

import subprocess
import unittest

from viewer import ViewerTest

SMALL = ("--set", "width=40", "--set", "height=30")


class LongRuns(ViewerTest):
    def test_it_goes_on_from_a_checkpoint_and_saves_the_same_bytes(self):
        start = ("ising", *SMALL, "--seed", "5")
        self.run_headless(*start, "--steps", "7", "--checkpoint", "7.ckpt")
        self.run_headless(*start, "--steps", "12", "--checkpoint", "12.ckpt")
        viewer = self.view("--resume", "7.ckpt", "--steps", "5")
        viewer.until(lambda status: status["step"] == 12 and not status["playing"])
        saved = viewer.saved_by(lambda: viewer.click("Checkpoint"))
        self.assertEqual(saved.read_bytes(), (self.folder / "12.ckpt").read_bytes())

    def test_a_dropped_checkpoint_opens_its_sketch_and_a_damaged_one_does_not(self):
        self.run_headless("life", *SMALL, "--steps", "7", "--checkpoint", "saved")
        (self.folder / "cut").write_bytes((self.folder / "saved").read_bytes()[:-1])
        viewer = self.view("heat", *SMALL, "--steps", "0")
        viewer.drop(self.folder / "cut")
        status = viewer.until(lambda status: status["errors"])
        self.assertIn("damaged", status["errors"][0])
        self.assertEqual(status["sketch"], "heat")
        viewer.drop(self.folder / "saved")
        status = viewer.until(lambda status: status["sketch"] == "life" and not status["playing"])
        self.assertEqual((status["step"], status["params"]["width"]), (7, 40))

    def test_a_recording_has_a_frame_for_each_change(self):
        viewer = self.view("heat", *SMALL, "--steps", "0")
        viewer.click("Record")
        for step in (1, 2, 3):
            viewer.press("s")
            viewer.until(lambda status, step=step: status["step"] == step)
        video = viewer.saved_by(lambda: viewer.click("Record"))
        count = ["-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
        self.assertEqual(int(subprocess.check_output(["ffprobe", "-v", "0", *count, video])), 4)

    def test_a_signal_saves_the_recording(self):
        viewer = self.view("heat", *SMALL, "--steps", "0")
        viewer.click("Record")
        viewer.press("s")
        viewer.until(lambda status: status["step"] == 1)
        viewer.process.terminate()
        self.assertEqual(viewer.process.wait(60), 1)
        self.assertEqual(len(list(self.folder.glob("*.mp4"))), 1)

    def test_a_run_that_blows_up_pauses_and_says_so(self):
        (self.folder / "a.glsl").write_text("void update() { next.u = 2.0 + u * u; }")
        (self.folder / "a.toml").write_text(
            'format = 1\nfields.u = { type = "float", shape = [4, 4] }\n'
            'step = [{ map = "a.glsl", writes = ["u"] }]\nmetrics.top = { max = "u" }\n'
        )
        status = self.view("a.toml").until(lambda now: now["errors"] and not now["playing"])
        self.assertIn("NaN or infinite", status["errors"][0])


if __name__ == "__main__":
    unittest.main()
