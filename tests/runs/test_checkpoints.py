"""Stopping a run and going on with it."""

import json
import random
import signal
import time
import unittest

import numpy as np
from runs import FOR_EVER, HERE, SMALL, RunTest, checkpoint_of, read_checkpoint


class Resuming(RunTest):
    def assert_resumes_exactly(self, sketch, *settings, backend="auto", steps=(7, 93)):
        run = ("run", sketch, "--backend", backend)
        start = (*run, *settings, "--seed", "18446744073709551557")
        self.runnel(*start, "--steps", sum(steps), "--checkpoint", "whole", "--json")
        whole = json.loads(self.output)
        self.runnel(*start, "--steps", steps[0], "--checkpoint", "cut")
        early = (self.folder / "cut").read_bytes()
        self.runnel(*run, "--resume", "cut", "--steps", steps[1], "--checkpoint", "cut", "--json")
        report = json.loads(self.output)
        self.assertEqual((report["steps"], report["step"]), (steps[1], sum(steps)))
        self.assertEqual(report["metrics"], whole["metrics"])
        self.assertTrue(early != (self.folder / "cut").read_bytes())
        self.assertTrue((self.folder / "whole").read_bytes() == (self.folder / "cut").read_bytes())

    def test_7_steps_and_93_more_are_100_bit_for_bit(self):
        for backend in ("auto", "fragment", "compute"):
            for sketch, *settings in (
                ("gray-scott", *SMALL),
                ("nbody", "--set", "n=70"),
                ("ising", *SMALL, "--set", "temperature=3.1"),
            ):
                with self.subTest(sketch=sketch, backend=backend):
                    self.assert_resumes_exactly(sketch, *settings, backend=backend)

    def test_so_are_scatters_neighbours_and_fields_of_arrays(self):
        for sketch, *settings in (
            ("physarum", *SMALL, "--set", "agents=50"),
            ("lennard-jones", "--set", "n=108"),
            ("cavity", "--set", "size=16", "--set", "reynolds=10"),
        ):
            with self.subTest(sketch=sketch):
                self.assert_resumes_exactly(sketch, *settings, steps=(3, 4))

    def test_version_1_opens(self):
        """It is a glider after 4 steps, from the top left corner."""
        fixture = HERE / "version-1.ckpt"
        self.runnel(
            "run", "life", "--resume", fixture, "--steps", 4, "--out", "cells=a.npy", "--json"
        )
        expected = np.zeros((8, 8))
        expected[2:5, 2:5] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
        np.testing.assert_array_equal(np.load(self.folder / "a.npy"), expected)
        self.assertEqual(json.loads(self.output)["step"], 8)

    def test_settings_apply_on_top_and_are_kept(self):
        self.write_counter()
        self.runnel("run", "counter", "--steps", 3, "--set", "by=2", "--checkpoint", "a")
        self.runnel("run", "counter", "--steps", 1, "--resume", "a", "--checkpoint", "a")
        self.runnel(
            "run", "counter", "--steps", 2, "--resume", "a", "--set", "by=10", "--checkpoint", "a"
        )
        header, fields = read_checkpoint(self.folder / "a")
        self.assertEqual((header["step"], header["params"]), (6, {"by": "10"}))
        np.testing.assert_array_equal(fields["n"], 28)

    def test_an_edited_sketch_goes_on_with_a_note(self):
        self.write_counter()
        self.runnel("run", "counter", "--steps", 3, "--checkpoint", "a")
        (self.folder / "counter" / "code.glsl").write_text("void update() { next.n = 2.0 * n; }")
        messages = self.runnel("run", "counter", "--steps", 1, "--resume", "a", "--out", "n=n.npy")
        self.assertIn("have changed", messages)
        np.testing.assert_array_equal(np.load(self.folder / "n.npy"), 6)


class Refusals(RunTest):
    def refusal(self, data, *settings, sketch="heat"):
        (self.folder / "bad").write_bytes(data)
        return self.runnel("run", sketch, "--resume", "bad", *settings, status=2)

    def test_another_sketch_or_size(self):
        self.runnel("run", "heat", *SMALL, "--steps", 1, "--checkpoint", "a")
        data = (self.folder / "a").read_bytes()
        self.assertIn("of the sketch 'heat'", self.refusal(data, sketch="poisson"))
        self.assertIn("20x24", self.refusal(data, "--set", "width=25"))
        self.write_counter()
        self.runnel("run", "counter", "--steps", 1, "--checkpoint", "a")
        self.write_counter(title="Another")
        data = (self.folder / "a").read_bytes()
        self.assertIn("another sketch", self.refusal(data, sketch="counter"))

    def test_damage_anywhere(self):
        self.runnel("run", "heat", *SMALL, "--steps", 1, "--checkpoint", "a")
        data = (self.folder / "a").read_bytes()
        for at in (12, 15, 40, len(data) // 2, len(data) - 1):
            flipped = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
            self.assertIn("damaged", self.refusal(flipped))
            self.assertIn("damaged", self.refusal(data[:at]))
        self.assertIn("damaged", self.refusal(data + b"\0"))
        self.assertIn("not a checkpoint", self.refusal(b""))
        self.assertIn("format 1, not 2", self.refusal(checkpoint_of({}, version=2)))


class Replacing(RunTest):
    def test_another_runs_checkpoint_is_moved_aside(self):
        self.write_counter()
        run = ("run", "counter", "--checkpoint", "a.ckpt", "--checkpoint-every", 1)
        self.assertNotIn("aside", self.runnel(*run, "--steps", 5))
        self.assertIn("aside to a.old-1.ckpt", self.runnel(*run, "--steps", 2))
        self.assertIn("a.old-2.ckpt", self.runnel(*run, "--steps", 2, "--resume", "a.old-1.ckpt"))
        (self.folder / "link").symlink_to("a.ckpt")
        self.assertNotIn("aside", self.runnel(*run, "--steps", 2, "--resume", "link"))
        steps = {name: self.assert_counted(name) for name in self.files() if "ckpt" in name}
        self.assertEqual(steps, {"a.ckpt": 9, "a.old-1.ckpt": 5, "a.old-2.ckpt": 2})

    def test_a_forgotten_resume_keeps_the_history_too(self):
        self.write_counter()
        run = ("run", "counter", "--checkpoint", "a.ckpt", "--metrics", "m.csv")
        self.runnel(*run, "--steps", 5)
        self.runnel(*run, "--steps", 1)
        self.assertEqual(self.assert_counted("a.old-1.ckpt"), 5)
        self.assertEqual((len(self.rows("m.old-1.csv")), len(self.rows("m.csv"))), (6, 2))

    def test_a_pattern_keeps_each_checkpoint(self):
        self.write_counter()
        self.runnel("run", "counter", "--steps", 5, "--checkpoint", "%d.ckpt", "--every", 2)
        self.assertEqual([self.assert_counted(f"{step}.ckpt") for step in (2, 4, 5)], [2, 4, 5])


class Stopping(RunTest):
    def test_a_signal_saves_the_state_and_no_result(self):
        self.write_counter()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            saved, frame = f"{number}.ckpt", self.folder / f"{number}-0.npy"
            process = self.start(
                *("run", "counter", *FOR_EVER, "--checkpoint", saved, "--image", "never.png"),
                *("--out", f"n={number}-%d.npy", "--every", "1e9"),
            )
            self.wait_for(process, frame.exists)
            process.send_signal(number)
            messages = self.ended(process, 1)
            self.assertIn(f"interrupted at step {self.assert_counted(saved)};", messages)
            self.assertNotIn("never.png", self.files())

    def test_kill_9_at_any_moment_leaves_a_checkpoint_that_opens(self):
        self.write_counter()
        run = ("run", "counter", "--checkpoint", "a")
        self.runnel(*run, "--steps", 1)
        moments, step = random.Random(9), 1
        for _ in range(50):
            process = self.start(*run, "--resume", "a", *FOR_EVER, "--checkpoint-every", 1)
            self.wait_for(process, lambda before=step: self.assert_counted("a") > before)
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            self.ended(process, -signal.SIGKILL)
            step = self.assert_counted("a")
        self.runnel(*run, "--resume", "a", "--steps", 1)
        self.assertEqual(self.assert_counted("a"), step + 1)

    def test_a_run_that_blows_up_keeps_the_last_good_state(self):
        self.write_counter()
        run = ("run", "counter", "--set", "by=1e37", "--steps", 100, "--checkpoint", "a")
        self.assertIn("'n'", self.runnel(*run, "--checkpoint-every", 10, status=1))
        self.assertEqual(read_checkpoint(self.folder / "a")[0]["step"], 30)


if __name__ == "__main__":
    unittest.main()
