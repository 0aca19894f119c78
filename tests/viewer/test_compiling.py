"""Compiling while the window goes on, and edits to a paused run."""

import os
import signal
import time
import unittest
from pathlib import Path

from desktop import wait_for

from viewer import ViewerTest

SMALL = ("--set", "width=32", "--set", "height=18")


def flat(red, green, blue, extra=""):
    return f"void mainImage(out vec4 c, vec2 p) {{ c = vec4({red}, {green}, {blue}, 1){extra}; }}"


def shown(viewer):
    return viewer.colour_at(viewer.point("picture"))


def is_running(process):
    stat = Path(f"/proc/{process}/stat")
    return stat.exists() and stat.read_text().rsplit(")", 1)[1].split()[0] != "Z"


class Compiling(ViewerTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "toy.glsl"
        self.file.write_text(flat(1, 0, 0))

    def stall_the_compiler(self, viewer):
        """Stops the process that waits to compile, as if its next compile never ended."""
        children = Path(f"/proc/{viewer.process.pid}/task/{viewer.process.pid}/children")
        (process,) = map(int, wait_for(lambda: children.read_text().split()))
        # A child that is stopped before its exec would hold the viewer in posix_spawn.
        arguments = Path(f"/proc/{process}/cmdline")
        self.assertTrue(wait_for(lambda: b"--compile" in arguments.read_bytes()))
        os.kill(process, signal.SIGSTOP)
        return process

    def test_the_old_version_plays_and_a_newer_save_overtakes(self):
        viewer = self.view("toy.glsl", *SMALL)
        stalled = self.stall_the_compiler(viewer)
        self.file.write_text(flat(0, 1, 0))
        began = viewer.until(lambda status: status["compiling"])
        viewer.until(lambda status: status["step"] > began["step"] + 10)
        self.assertEqual(shown(viewer), (255, 0, 0))
        viewer.desktop.chord("space")
        status = viewer.until(lambda status: not status["playing"])
        self.assertEqual((status["compiling"], status["badge"]), (True, "Compiling"))

        self.file.write_text(flat(0, 0, 1))
        self.assertTrue(wait_for(lambda: shown(viewer) == (0, 0, 255)))
        self.assertFalse(is_running(stalled))

    def test_the_window_compiles_nothing_itself(self):
        viewer = self.view("toy.glsl", *SMALL, "--steps", "1")
        before = viewer.until(lambda status: status["calm_frames"] >= 3)["compiled_programs"]
        # No cache has seen this code.
        self.file.write_text(flat(0, 1, 0, f" + step({time.time_ns()}.0, p.x)"))
        self.assertTrue(wait_for(lambda: shown(viewer) == (0, 255, 0)))
        self.assertEqual(viewer.status["compiled_programs"], before)

    def test_a_crash_of_the_compiler_leaves_the_run(self):
        viewer = self.view("toy.glsl", *SMALL, "--steps", "3")
        stalled = self.stall_the_compiler(viewer)
        self.file.write_text(flat(0, 1, 0))
        viewer.until(lambda status: status["compiling"])
        os.kill(stalled, signal.SIGKILL)
        status = viewer.until(lambda status: status["errors"])
        self.assertIn("crashed", status["errors"][0])
        self.assertEqual((status["step"], shown(viewer)), (3, (255, 0, 0)))

    def test_quitting_does_not_wait_for_a_compile(self):
        viewer = self.view("toy.glsl", *SMALL, "--steps", "1")
        stalled = self.stall_the_compiler(viewer)
        self.file.write_text(flat(0, 1, 0))
        viewer.until(lambda status: status["compiling"])
        viewer.desktop.chord("Control_L", "q")
        self.assertEqual(viewer.process.wait(30), 0)
        self.assertFalse(is_running(stalled))

    def test_a_change_made_during_a_compile_follows_it(self):
        viewer = self.view("toy.glsl", *SMALL, "--steps", "1")
        stalled = self.stall_the_compiler(viewer)
        self.file.write_text(flat(0, 1, 0, '; if (p == vec2(0.5)) printf("new")'))
        events = viewer.until(lambda status: status["compiling"])["events"]
        viewer.desktop.chord("d")
        viewer.until(lambda status: status["events"] > events)
        os.kill(stalled, signal.SIGCONT)
        status = viewer.until(lambda status: status["printed"])
        self.assertTrue(status["printed"][0].endswith("new"))
        self.assertEqual(shown(viewer), (0, 255, 0))


class EditingWhilePaused(ViewerTest):
    def test_a_shader_draws_its_frame_again(self):
        file = self.folder / "toy.glsl"
        file.write_text(flat(1, 0, 0))
        viewer = self.view("toy.glsl", *SMALL, "--steps", "6")
        viewer.until(lambda status: status["step"] == 6 and not status["playing"])
        file.write_text(flat(0, "float(iFrame) / 255.0", "fract(iTime)"))
        self.assertTrue(wait_for(lambda: shown(viewer) == (0, 5, 21)), shown(viewer))
        self.assertEqual(viewer.status["step"], 6)

    def test_passes_that_only_draw_run_again_and_the_others_do_not(self):
        manifest = """
        params.gain = { default = 1.0, min = 0.0, max = 4.0 }
        fields.u = { type = "float", shape = [4, 4] }
        fields.before = { type = "float", shape = [4, 4] }
        fields.tone = { type = "float", shape = [4, 4] }
        step = [{ map = "before.glsl", writes = ["before"] }, { map = "add.glsl", writes = ["u"] },
                { map = "tone.glsl", writes = ["tone"] }]
        metrics.state = { mean = "u" }
        metrics.earlier = { mean = "before" }
        metrics.shown = { mean = "tone" }
        """
        folder = self.write_sketch(
            "live",
            manifest,
            before="void update() { next.before = 1.0 * u; }",
            add="void update() { next.u = u + 1.0; }",
            tone="void update() { next.tone = gain * u; }",
        )
        viewer = self.view("live", "--steps", "5")

        def shows(tone):
            metrics = {"state": 5, "earlier": 4, "shown": tone}
            return viewer.until(lambda status: status.get("metrics") == metrics)["step"]

        shows(5)
        (folder / "tone.glsl").write_text("void update() { next.tone = gain * u + step_index; }")
        self.assertEqual(shows(9), 5)
        viewer.drag(viewer.point("gain"), viewer.point("gain", 1.05))
        self.assertEqual(shows(24), 5)


if __name__ == "__main__":
    unittest.main()
