"""Metrics and trajectories: what a run that stops leaves, and how a resumed one goes on."""

import signal
import unittest

import numpy as np
from runs import FOR_EVER, RunTest


def counted(*steps):
    return [[step, step] for step in steps]


class Metrics(RunTest):
    def setUp(self):
        super().setUp()
        self.write_counter()
        self.run_counter = ("run", "counter", "--metrics", "m.csv", "--every", 10)

    def test_rows_appear_as_it_runs_and_survive_every_signal(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            process = self.start(*self.run_counter, *FOR_EVER)
            self.wait_for(process, lambda: len(self.rows("m.csv")) >= 3)
            process.send_signal(number)
            self.ended(process, -number if number == signal.SIGKILL else 1)
            self.assertEqual(self.rows("m.csv")[:3], counted(0, 10, 20))
            (self.folder / "m.csv").unlink()

    def test_under_nohup_a_hangup_changes_nothing(self):
        def nohup():
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

        process = self.start(*self.run_counter, *FOR_EVER, preexec_fn=nohup)
        self.wait_for(process, lambda: self.rows("m.csv"))
        process.send_signal(signal.SIGHUP)
        rows = len(self.rows("m.csv"))
        self.wait_for(process, lambda: len(self.rows("m.csv")) > rows + 5)
        process.terminate()
        self.ended(process, 1)

    def test_at_the_cap_the_results_are_saved_and_the_status_is_1(self):
        capped = ("--until", "top < 0", "--steps", 25, "--out", "n=n.npy", "--image", "n.png")
        self.assertIn("top = 25", self.runnel(*self.run_counter, *capped, status=1))
        self.assertEqual(self.rows("m.csv"), counted(0, 10, 20, 25))
        np.testing.assert_array_equal(np.load(self.folder / "n.npy"), 25)
        self.assertIn("n.png", self.files())

    def test_a_blow_up_ends_it_at_the_next_look(self):
        """The largest float is 3.4e38."""
        messages = self.runnel(*self.run_counter, *FOR_EVER, "--set", "by=1e37", status=1)
        self.assertIn("after 40 steps", messages)
        np.testing.assert_allclose(
            self.rows("m.csv"), [[step, step * 1e37] for step in (0, 10, 20, 30)], rtol=1e-6
        )

    def test_resuming_gives_each_step_once(self):
        self.runnel(*self.run_counter, "--steps", 25, "--checkpoint", "a")
        self.runnel(*self.run_counter, "--steps", 35, "--resume", "a")
        self.assertEqual(self.rows("m.csv"), counted(0, 10, 20, 25, 30, 40, 50, 60))
        self.runnel(*self.run_counter, "--steps", 15, "--resume", "a", "--checkpoint", "a")
        with open(self.folder / "m.csv", "a") as cut_by_a_kill:
            cut_by_a_kill.write("5")
        self.runnel(*self.run_counter, "--steps", 10, "--resume", "a")
        self.assertEqual(self.rows("m.csv"), counted(0, 10, 20, 25, 30, 40, 50))

    def test_a_table_that_cannot_be_continued_is_moved_aside(self):
        self.runnel("run", "counter", "--steps", 10, "--checkpoint", "a")
        tables = ("step,other\n0,1\n", "step,top\n0,0\nnotes\n", "step,top\n500,500\n")
        tables += ("step,top\n0,0\n10,20\n20,40\n",)
        for number, table in enumerate(tables, 1):
            (self.folder / "m.csv").write_text(table)
            self.assertIn("aside", self.runnel(*self.run_counter, "--steps", 10, "--resume", "a"))
            self.assertEqual((self.folder / f"m.old-{number}.csv").read_text(), table)
            self.assertEqual(self.rows("m.csv"), counted(10, 20))

    def test_later_rows_that_the_run_may_not_repeat_are_kept_aside(self):
        self.runnel("run", "counter", "--steps", 15, "--checkpoint", "a")
        table = "step,top\n0,0\n10,10\n20,77\n"
        (self.folder / "m.csv").write_text(table)
        self.runnel(*self.run_counter, "--steps", 5, "--resume", "a")
        self.assertEqual((self.folder / "m.old-1.csv").read_text(), table)
        self.assertEqual(self.rows("m.csv"), counted(0, 10, 15, 20))
        self.runnel(*self.run_counter, "--steps", 5, "--resume", "a", "--set", "by=2")
        self.assertEqual(self.rows("m.old-2.csv"), counted(0, 10, 15, 20))
        self.assertEqual(self.rows("m.csv"), [*counted(0, 10, 15), [20, 25]])


class BlowingUp(RunTest):
    def write_row(self, code, extra=""):
        self.write_sketch(
            "row",
            'fields.u = { type = "float", shape = [4], boundary = "clamp" }\n'
            'fields.v = { type = "float", shape = [4] }\n'
            'step = [{ stencil = "code.glsl", radius = 1, writes = ["u", "v"] }]\n'
            f'metrics.ticks = {{ max = "v" }}\n{extra}',
            f"void update() {{ {code} next.v = v + 1.0; }}",
        )

    def test_it_stops_though_no_metric_shows_it(self):
        self.write_row("next.u = 2.0 * u + 1.0;")
        for looks in ((), ("--until", "ticks < 0"), ("--metrics", "m.csv")):
            self.assertIn("of 'u' are NaN", self.runnel("run", "row", *FOR_EVER, *looks, status=1))

    def test_so_does_a_run_that_is_past_its_limits(self):
        self.write_row("", 'require = [{ condition = "ticks < 5", message = "too late" }]')
        self.assertIn("too late", self.runnel("run", "row", *FOR_EVER, status=1))

    def test_infinities_that_the_steps_fill_in_are_no_blow_up(self):
        self.write_row("next.u = min(u, u(-1) + 1.0);")
        np.save(self.folder / "u.npy", np.float32([0, np.inf, np.inf, np.inf]))
        self.runnel("run", "row", "--in", "u=u.npy", "--out", "u=u.npy", "--metrics", "m.csv")
        np.testing.assert_array_equal(np.load(self.folder / "u.npy"), [0, 1, 2, 3])


class Trajectories(RunTest):
    def assert_frames(self, steps):
        lines = (self.folder / "t.xyz").read_text().splitlines()
        self.assertEqual(lines[::4], ["2"] * len(steps))
        self.assertEqual([title.split()[-1] for title in lines[1::4]], [f"step={s}" for s in steps])
        positions = [[float(word) for word in line.split()[1:]] for line in lines[3::4]]
        self.assertEqual(positions, [[step, 2 * step, 0] for step in steps])

    def test_one_file_has_every_frame_once(self):
        self.write_sketch(
            "drift",
            'fields.position = { type = "vec3", shape = [2] }\n'
            'step = [{ map = "code.glsl", writes = ["position"] }]\n',
            "void update() { next.position = position + vec3(1, 2, 0); }",
        )
        run = ("run", "drift", "--out", "position=t.xyz", "--every", 10)
        self.runnel(*run, "--steps", 20, "--checkpoint", "a")
        self.assert_frames([0, 10, 20])
        with open(self.folder / "t.xyz", "a") as cut_by_a_kill:
            cut_by_a_kill.write("2\nProperties=species:S:1:pos:R:3 step=30\nX 30 60 0\nX 3")
        self.runnel(*run, "--steps", 25, "--resume", "a")
        self.assert_frames([0, 10, 20, 30, 40, 45])
        self.runnel(*run, "--steps", 10, "--resume", "a")
        self.assertIn("give --every", self.runnel(*run[:-2], "--resume", "a", status=2))
        self.assert_frames([0, 10, 20, 30])
        self.runnel("run", "drift", "--steps", 0, "--in=position=t.xyz", "--out=position=p.npy")
        np.testing.assert_array_equal(np.load(self.folder / "p.npy"), [[30, 60, 0]] * 2)
        self.runnel(*run, "--steps", 20, "--in=position=p.npy")
        self.assertIn("t.old-1.xyz", self.runnel(*run, "--steps", 10, "--resume", "a"))
        self.assert_frames([20, 30])


if __name__ == "__main__":
    unittest.main()
