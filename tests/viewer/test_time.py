"""The time bar: rewinding, real time, and undoing a Reset."""

import json
import subprocess
import time
import unittest

from desktop import wait_for

from viewer import ViewerTest, floats_of

NOISY = """
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
params.n.default = 8
fields.u = { type = "float", shape = ["n", 12] }
step = [{ stencil = "step.glsl", radius = 1, writes = ["u"] }]
metrics.level = { mean = "u" }
brush = { writes = ["u"], value = 1000.0, radius = 100.0 }
"""
SHIFTS = "void update() { next.u = 0.9 * u(1, 0) + gain * random(); }"
COUNTS = "void update() { next.u = u + gain; }"
TINY = ("--set", "width=16", "--set", "height=8")


def level(status):
    return status.get("metrics", {}).get("level")


def settled(viewer):
    return viewer.until(
        lambda status: not (status["playing"] or status["seeking"]) and status["calm_frames"] >= 3
    )


def go_to(viewer, step):
    viewer.enter("step", str(step))
    return settled(viewer)


class Rewinding(ViewerTest):
    def test_any_step_has_the_state_that_a_run_gives(self):
        self.write_sketch("live", NOISY, step=SHIFTS)
        for backend in ("fragment", "compute"):
            viewer = self.view("live", "--steps", "60", "--backend", backend)
            settled(viewer)
            viewer.click("scrubber", across=0.25)
            steps = [settled(viewer)["step"], 47, 75, 3]
            self.assertAlmostEqual(steps[0], 15, delta=1)
            for step in steps:
                self.assertEqual(go_to(viewer, step)["step"], step)
                run = ("live", "--steps", str(step), "--backend", backend)
                self.run_headless(*run, "--out", "u=u.npy")
                self.assertEqual(floats_of(viewer.save_field()), floats_of(self.folder / "u.npy"))
            self.assertEqual(viewer.status["span"], [0, 75])

    def test_it_never_shows_a_state_that_the_run_did_not_have(self):
        self.write_sketch("live", NOISY, step=COUNTS)
        viewer = self.view("live", "--steps", "4")
        settled(viewer)
        viewer.click("picture")
        for _ in range(3):
            viewer.press("s")
        viewer.drag(viewer.point("gain"), viewer.point("gain", 1.05))
        for _ in range(3):
            viewer.press("s")
        had = [{0}, {1}, {2}, {3}, {4, 1000}, {1001}, {1002}, {1003}, {1007}, {1011}, {1015}]
        for step in (9, 6, 5, 2, 0, 10):
            status = go_to(viewer, step)
            self.assertIn(level(status), had[status["step"]])
        self.assertEqual((status["step"], status["params"]["gain"]), (10, 4))

    def test_playing_on_after_an_edit_takes_a_new_path(self):
        folder = self.write_sketch("live", NOISY, step=COUNTS)
        viewer = self.view("live", "--steps", "30")
        settled(viewer)
        go_to(viewer, 10)
        (folder / "step.glsl").write_text(COUNTS.replace("gain", "100.0"))
        viewer.until(lambda status: status["notice"].startswith("Reloaded"))
        self.assertEqual(viewer.status["span"], [0, 30])
        viewer.press("s")
        self.assertEqual((level(settled(viewer)), viewer.status["span"]), (110, [0, 11]))
        self.assertEqual(level(go_to(viewer, 0)), 0)

    def test_a_far_step_can_be_given_up(self):
        self.write_sketch("live", NOISY, step=COUNTS)
        viewer = self.view("live", "--steps", "0")
        viewer.enter("step", "2000000000")
        viewer.until(lambda status: status["seeking"] and status["step"] > 0)
        viewer.click("Pause")
        self.assertLess(settled(viewer)["step"], 2_000_000_000)

    def test_it_goes_back_from_a_fault(self):
        strays = "void update() { next.u = u(step_index / 20 * 2, 0) + 1.0; }"
        self.write_sketch("live", NOISY, step=strays)
        viewer = self.view("live")
        viewer.until(lambda status: status["errors"] and not status["playing"])
        self.assertEqual(level(go_to(viewer, 7)), 7)

    def test_a_blow_up_that_no_metric_shows_pauses_the_run(self):
        manifest = NOISY.replace('metrics.level = { mean = "u" }', "")
        self.write_sketch("live", manifest, step="void update() { next.u = 1e10 * u + 1.0; }")
        status = self.view("live").until(lambda status: status["errors"] and not status["playing"])
        self.assertIn("cells of 'u' are NaN or infinite", status["errors"][0])

    def test_an_adaptive_time_and_a_population_go_back_too(self):
        for name, settings in {"sod": [], "colony": []}.items():
            viewer = self.view(name, "--steps", "0", *settings)
            early = go_to(viewer, 3)["metrics"]
            self.assertNotEqual(go_to(viewer, 12)["metrics"], early)
            for metric, value in go_to(viewer, 3)["metrics"].items():
                self.assertAlmostEqual(value, early[metric], delta=1e-5 * abs(value))

    def test_a_reset_and_a_switch_of_sketch_can_be_taken_back(self):
        live = self.write_sketch("live", NOISY, step=COUNTS)
        other = self.write_sketch("other", NOISY, step=SHIFTS)
        viewer = self.view("live", "--steps", "9")
        settled(viewer)
        viewer.click("Reset")
        viewer.click("Reset")
        self.assertEqual(level(settled(viewer)), 0)
        viewer.click("Undo reset")
        self.assertEqual(level(settled(viewer)), 9)
        self.assertEqual(level(go_to(viewer, 4)), 4)
        go_to(viewer, 9)
        viewer.enter("n", "5")
        viewer.until(lambda status: status["params"]["n"] == 5 and level(status) == 0)
        viewer.click("Undo reset")
        self.assertEqual((level(settled(viewer)), viewer.status["params"]["n"]), (9, 8))
        viewer.drop(other)
        viewer.until(lambda status: status["sketch"] == str(other))
        viewer.drop(live)
        viewer.until(lambda status: status["sketch"] == "live")
        viewer.drop(live)
        self.assertEqual((settled(viewer)["step"], level(viewer.status)), (9, 9))


class Clocks(ViewerTest):
    def assert_keeps_time(self, viewer, speed=1):
        """The window draws 5 frames a second, so one step a frame would fall far behind."""

        def next_reading():
            frame = viewer.status["frame"]
            asked = time.monotonic()
            status = viewer.until(lambda status: status["frame"] >= frame + 2)
            return status["time"], asked, time.monotonic()

        next_reading()
        first, first_asked, first_seen = next_reading()
        time.sleep(1.5)
        last, last_asked, last_seen = next_reading()
        self.assertGreater(last - first, speed * (last_asked - first_seen - 0.1))
        self.assertLess(last - first, speed * (last_seen - first_asked + 0.1))

    def test_a_shader_plays_in_real_time_and_goes_to_any_time(self):
        code = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime / 255.0); }"
        (self.folder / "toy.glsl").write_text(code)
        viewer = self.view("toy.glsl", *TINY, "--fps", "5", "--set", "start_time=100")
        self.assertGreaterEqual(viewer.status["time"], 100)
        self.assert_keeps_time(viewer)
        viewer.enter("time", "204")
        self.assertEqual((settled(viewer)["time"], viewer.status["step"]), (204, 104 * 60 + 1))
        self.assertEqual(viewer.colour_at(viewer.point("picture")), (204, 204, 204))

    def test_a_buffer_gets_every_frame_and_its_length(self):
        sums = """void mainImage(out vec4 c, vec2 p) {
            c = texelFetch(iChannel0, ivec2(p), 0) + vec4(1, iFrame > 0 ? iTimeDelta : iTime, 0, 0);
            c.zw = vec2(iFrame + 1, iTime);
        }"""
        shows = """void mainImage(out vec4 c, vec2 p) {
            vec4 a = texelFetch(iChannel0, ivec2(p), 0);
            c = vec4(a.x == a.z, abs(a.y - a.w) < 1e-3, a.w > 0.1 * a.z, 1);
        }"""
        inputs = [{"channel": 0, "type": "buffer", "id": 257}]
        passes = [
            {"type": "buffer", "name": "Buffer A", "code": sums, "inputs": inputs},
            {"type": "image", "code": shows, "inputs": inputs},
        ]
        (self.folder / "toy.json").write_text(json.dumps({"renderpass": passes}))
        viewer = self.view("toy.json", *TINY, "--fps", "5")
        self.assert_keeps_time(viewer)
        self.assertEqual(viewer.colour_at(viewer.point("picture")), (255, 255, 255))

    def test_a_sketch_starts_at_its_time_and_can_follow_the_clock(self):
        self.write_sketch("live", NOISY + "time = { dt = 0.1, start = -3 }", step=COUNTS)
        viewer = self.view("live", "--steps", "0", "--fps", "5")
        self.assertEqual(settled(viewer)["time"], -3)
        viewer.enter("time", "1")
        self.assertEqual(level(settled(viewer)), 40)
        viewer.click("Real time")
        viewer.click("Play")
        self.assert_keeps_time(viewer)

    def test_a_recording_has_the_shader_s_rate(self):
        (self.folder / "toy.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c = vec4(1); }")
        viewer = self.view("toy.glsl", *TINY, "--steps", "1")
        viewer.scroll(viewer.point("panel:controls", 0.02), -20)
        viewer.click("Record")
        viewer.press("s")
        video = viewer.saved_by(lambda: viewer.click("Record"))
        self.assertTrue(wait_for(video.exists))
        probe = ["ffprobe", "-v", "error", "-show_entries", "stream=r_frame_rate", "-of", "csv=p=0"]
        self.assertEqual(subprocess.check_output([*probe, video], text=True).strip(), "60/1")


if __name__ == "__main__":
    unittest.main()
