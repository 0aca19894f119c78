"""Playing, changing and saving a simulation."""

import os
import subprocess
import unittest

from viewer import PROGRAM, ViewerTest, floats_of

SMALL = ("--set", "width=40", "--set", "height=30")


class Control(ViewerTest):
    def test_it_opens_running_and_a_click_picks_another_sketch(self):
        viewer = self.view()
        self.assertEqual(viewer.until(lambda status: status["step"] > 0)["sketch"], "gray-scott")
        self.assertEqual(viewer.colour_at(viewer.point("picture", 0.01, 0.01)), (0, 0, 4))
        viewer.pick("life")
        status = viewer.until(lambda status: status["sketch"] == "life" and "pass_ms" in status)
        self.assertGreater(status["metrics"]["population"], 0)
        self.assertGreater(status["pass_ms"]["life"], 0)
        viewer.press("Control_L", "Prior")
        viewer.until(lambda status: status["sketch"] == "lennard-jones")
        viewer.desktop.ask_to_close(viewer.window)
        self.assertEqual(viewer.process.wait(30), 0)

    def test_pause_step_play_and_reset(self):
        viewer = self.view("heat", *SMALL)
        viewer.click("Pause")
        paused = viewer.until(lambda status: not status["playing"])["step"]
        viewer.click("Step")
        viewer.until(lambda status: status["step"] == paused + 1)
        viewer.press("s")
        viewer.until(lambda status: status["step"] == paused + 2)
        viewer.press("space")
        viewer.until(lambda status: status["step"] > paused + 10)
        viewer.press("space")
        self.assertEqual((viewer.status["step"] - paused - 2) % 4, 0)
        viewer.click("Reset")
        viewer.until(lambda status: status["step"] == 0)
        viewer.click("Max")
        viewer.click("Play")
        first = viewer.until(lambda status: status["step"] > 500)
        later = viewer.until(lambda status: status["frame"] > first["frame"] + 10)
        self.assertGreater(later["step"] - first["step"], 8 * (later["frame"] - first["frame"]))

    def test_widgets_set_params(self):
        manifest = """
            params.gain = { default = 0.0, min = 0.0, max = 10.0, doc = "Added in each step" }
            params.twice = { default = false }
            params.way = { default = "up", choices = ["up", "down"] }
            params.n = { default = 2 }
            fields.u = { type = "float", shape = ["n"] }
            step = [{ map = "add.glsl", writes = ["u"] }]
            metrics.total = { sum = "u" }"""
        add = "void update() { next.u += (twice ? 2 : 1) * (way == way_up ? gain : -gain); }"
        viewer = self.view(str(self.write_sketch("adder", manifest, add=add)), "--steps", "0")
        viewer.move(viewer.point("gain"))
        viewer.box("tooltip:Added in each step")
        viewer.drag(viewer.point("gain", 0.1), viewer.point("gain", 1.05))
        viewer.click("twice")
        viewer.choose("way", "down")
        viewer.enter("n", "3")
        viewer.until(lambda status: status["params"]["n"] == 3)
        viewer.press("s")
        viewer.until(lambda status: status["metrics"]["total"] == -60)
        viewer.enter("n", "2.5")
        self.assertIn("cannot be 2.5", viewer.until(lambda status: status["errors"])["errors"][0])
        self.assertEqual(viewer.status["metrics"]["total"], -60)

    def test_its_state_is_that_of_runnel_run(self):
        for backend in ("auto", "fragment", "compute"):
            with self.subTest(backend):
                options = ("gray-scott", *SMALL, "--seed", "5", "--steps", "50")
                viewer = self.view(*options, "--backend", backend)
                viewer.until(lambda status: not status["playing"])
                self.run_headless(
                    *options, "--backend", backend, "--out", "v=v.npy", "--image", "v.png"
                )
                self.assertEqual(
                    viewer.save_field().read_bytes(), (self.folder / "v.npy").read_bytes()
                )
                picture = viewer.saved_by(lambda viewer=viewer: viewer.click("Picture"))
                self.assertEqual(picture.read_bytes(), (self.folder / "v.png").read_bytes())
                viewer.desktop.chord("Control_L", "q")
                self.assertEqual(viewer.process.wait(30), 0)
        self.assertEqual(len(list(self.folder.glob("gray-scott-v-50*.npy"))), 3)

    def test_switching_back_end_keeps_the_state(self):
        viewer = self.view("life", *SMALL, "--steps", "7")
        viewer.until(lambda status: not status["playing"])
        for backend in ("fragment", "compute"):
            viewer.choose("backend", backend)
            viewer.until(lambda status, backend=backend: status["backends"] == [backend])
            viewer.press("s")
        viewer.until(lambda status: status["step"] == 9)
        self.run_headless("life", *SMALL, "--steps", "9", "--out", "cells=cells.npy")
        self.assertEqual(viewer.save_field().read_bytes(), (self.folder / "cells.npy").read_bytes())

    def test_dropped_files_load_and_the_copied_command_replays_them(self):
        table = self.folder / "it's $(a) table.csv"
        table.write_text("0,0,0\n0,8,0\n")
        viewer = self.view("heat", *SMALL, "--steps", "0")
        viewer.click("rate", 0.3)
        viewer.drop(table)
        viewer.until(lambda status: status["metrics"]["total"] == 8)
        self.assertEqual(floats_of(viewer.save_field()), [0, 0, 0, 0, 8, 0])
        viewer.press("s")
        viewer.click("Copy as command")
        viewer.until(lambda status: status["notice"].startswith("Copied: "))
        command = viewer.desktop.clipboard() + " --out u=replayed.npy"
        path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "-c", command], cwd=self.folder, env=os.environ | path, check=True)
        self.assertEqual(floats_of(viewer.save_field()), floats_of(self.folder / "replayed.npy"))

        viewer.pick("nbody")
        viewer.until(lambda status: status["sketch"] == "nbody")
        viewer.press("space")
        bodies = self.folder / "bodies.csv"
        bodies.write_text("mass,x,y,z,vx,vy,vz\n2,1,0,0,0,3,0\n2,-1,0,0,0,-3,0\n")
        viewer.drop(bodies)
        viewer.until(lambda status: status["metrics"]["kinetic_energy"] == 18)

    def test_errors_go_to_a_panel_and_the_last_good_sketch_runs_on(self):
        manifest = """fields.u = { type = "float", shape = [4, 4] }
            step = [{ stencil = "p.glsl", radius = 1, writes = ["u"] }]"""
        typo = self.write_sketch("typo", manifest, p="void update() { next.u = rat; }")
        far = "void update() { next.u = u(step_index, 0); }"
        viewer = self.view(str(typo))
        self.assertIn("p.glsl:1", viewer.status["errors"][0])
        viewer.pick("heat")
        viewer.until(lambda status: status.get("step") and not status["errors"])

        (self.folder / "cut.npy").write_bytes(b"\x93NUMPY")
        for bad in (typo / "sketch.toml", self.folder / "cut.npy"):
            viewer.drop(bad)
            step = viewer.until(lambda status: status["errors"])["step"]
            viewer.until(lambda status, step=step: status["step"] > step)
            self.assertLessEqual(viewer.box("panel:canvas")[3], viewer.box("panel:errors")[1])
            viewer.click("Dismiss")
            viewer.until(lambda status: not status["errors"])

        viewer.drop(self.write_sketch("far", manifest, p=far))
        status = viewer.until(lambda status: status["errors"] and not status["playing"])
        self.assertIn("beyond the radius", status["errors"][0])

    def test_bad_usage_and_a_missing_display_are_explained(self):
        headless = {name: text for name, text in os.environ.items() if "DISPLAY" not in name}
        for arguments, status, cause in (
            ([], 1, "needs no display"),
            (["view", "haet"], 2, "did you mean 'heat'"),
            (["view", "--steps", "-1"], 2, "whole number"),
            (["view", "--device", "0"], 2, "draws its window"),
        ):
            ended = subprocess.run(
                [PROGRAM, *arguments], env=headless, capture_output=True, text=True
            )
            self.assertEqual(ended.returncode, status)
            self.assertIn(cause, ended.stderr)


if __name__ == "__main__":
    unittest.main()
