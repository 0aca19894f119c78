"""Editing, reloading and debugging in the window."""

import json
import time
import unittest

from viewer import ViewerTest

COUNTER = """
params.gain = { default = 1.0, min = 0.0, max = 4.0 }
fields.u = { type = "float", shape = [24, 32] }
step = [{ map = "step.glsl", writes = ["u"] }]
metrics.level = { mean = "u" }
"""
ADDS = "void update() {\n    next.u = u + gain;\n}\n"


def level(status):
    return status.get("metrics", {}).get("level")


class Reloading(ViewerTest):
    def test_every_save_is_picked_up_and_a_broken_one_changes_nothing(self):
        code = '#include "value.glsl"\nvoid update() { next.u = VALUE; }'
        folder = self.write_sketch("live", COUNTER, step=code, value="#define VALUE 0.5")
        included = folder / "value.glsl"
        viewer = self.view("live")

        def save_by_renaming(value):
            (folder / "draft").write_text(f"#define VALUE {value}.0")
            (folder / "draft").replace(included)

        for value in range(1, 6):
            save_by_renaming(value)
            viewer.until(lambda status, value=value: level(status) == value)
        for value in range(11, 16):
            save_by_renaming(value)
            time.sleep(0.02)
        viewer.until(lambda status: level(status) == 15)

        with included.open("w") as truncated:
            broken = viewer.until(lambda status: status["errors"])
            self.assertTrue(broken["errors"][0].startswith("live/step.glsl:2: error: "))
            later = viewer.until(lambda status: status["step"] > broken["step"] + 5)
            self.assertEqual(level(later), 15)
            truncated.write("#define VALUE 16.0")
        fixed = viewer.until(lambda status: level(status) == 16)
        self.assertEqual(fixed["errors"], [])
        self.assertGreater(fixed["step"], later["step"])

    def test_an_edit_to_a_nested_op_is_picked_up(self):
        step = '{ op = "./inner", inputs = ["u"], writes = ["u"] }'
        self.write_sketch("live", COUNTER.replace('{ map = "step.glsl", writes = ["u"] }', step))
        inner = COUNTER + 'op = { inputs = ["u"], results = ["u"] }\n'
        code = "void update() { next.u = %d.0 * gain; }"
        folder = self.write_sketch("live/inner", inner, step=code % 2)
        viewer = self.view("live")
        viewer.until(lambda status: level(status) == 2)
        (folder / "step.glsl").write_text(code % 3)
        viewer.until(lambda status: level(status) == 3)
        (folder / "sketch.toml").write_text("format = 1\n" + inner.replace("= 1.0", "= 2.0"))
        viewer.until(lambda status: level(status) == 6)

    def test_a_data_file_is_read_again_only_when_it_changes(self):
        manifest = COUNTER.replace("[24, 32]", '["n"], file = "u.csv"') + "params.n.default = 1\n"
        folder = self.write_sketch("live", manifest, step=ADDS)
        (folder / "u.csv").write_text("10\n30\n")
        viewer = self.view("live", "--steps", "2")
        viewer.until(lambda status: level(status) == 22)
        self.write_sketch("live", manifest + 'metrics.twice = { value = "2 * level" }')
        viewer.until(lambda status: status.get("metrics", {}).get("twice") == 44)
        (folder / "u.csv").write_text("1\n2\n6\n")
        status = viewer.until(lambda status: level(status) == 3)
        self.assertEqual((status["params"]["n"], status["errors"]), (3, []))

    def test_vectors_and_colours_have_widgets_and_outlast_an_edit(self):
        manifest = COUNTER + "params.wind = { default = [0.0, 0.0], min = -1, max = 1 }\n"
        manifest += 'params.tint = { default = "#ff0000" }\n'
        self.write_sketch("live", manifest, step=ADDS)
        viewer = self.view("live", "--steps", "0", "--set", "wind=0.25,0")
        viewer.drag(viewer.point("wind.y"), viewer.point("wind.y", 1.05))
        viewer.click("tint:swatch")
        viewer.press("Escape")
        viewer.enter("tint", "0,1,0")
        viewer.until(lambda status: status["params"]["tint.g"] == 1)
        self.assertEqual(viewer.colour_at(viewer.point("tint:swatch")), (0, 255, 0))
        self.write_sketch("live", manifest + 'metrics.both = { value = "wind.x + wind.y" }')
        status = viewer.until(lambda status: "both" in status.get("metrics", {}))
        self.assertEqual((status["metrics"]["both"], status["params"]["tint.r"]), (1.25, 0))

    def test_a_paused_sketch_keeps_its_state_through_a_new_manifest(self):
        folder = self.write_sketch("live", COUNTER, step=ADDS)
        viewer = self.view("live", "--steps", "7", "--set", "gain=2")
        viewer.until(lambda status: level(status) == 14)
        self.write_sketch("live", COUNTER + 'metrics.twice = { value = "2 * level" }')
        status = viewer.until(lambda status: "twice" in status.get("metrics", {}))
        self.assertEqual((status["step"], status["metrics"]["twice"]), (7, 28))
        self.assertEqual(status["params"]["gain"], 2)
        (folder / "sketch.toml").write_text("format = 1\n" + COUNTER.replace("24", "25"))
        viewer.until(lambda status: (status["step"], level(status)) == (0, 0))

    def test_a_sketch_that_starts_broken_opens_once_it_is_fixed(self):
        folder = self.write_sketch("live", COUNTER, step="void update() {\n\n    next.u = ;\n}")
        viewer = self.view("live")
        viewer.until(lambda status: status["errors"])
        viewer.click("Go to line")
        viewer.until(lambda status: status.get("editor", {}).get("line") == 3)
        (folder / "step.glsl").write_text(ADDS)
        status = viewer.until(lambda status: status.get("step", 0) > 0)
        self.assertEqual(status["errors"], [])
        viewer.until(lambda status: status["editor"]["text"] == ADDS)


class Editing(ViewerTest):
    def test_a_copy_of_a_built_in_goes_on_from_its_state(self):
        viewer = self.view("heat", "--steps", "5")
        before = viewer.until(lambda status: status["step"] == 5 and not status["playing"])
        viewer.click("Edit a copy")
        status = viewer.until(lambda status: "editor" in status and "metrics" in status)
        self.assertEqual((status["sketch"], status["step"]), ("my-heat", 5))
        self.assertEqual(status["metrics"], before["metrics"])
        self.assertEqual(status["editor"]["text"], (self.folder / "my-heat/heat.glsl").read_text())
        viewer.choose("file", "Generated GLSL")
        viewer.box("shader")

    def test_typing_saving_and_jumping_to_the_error(self):
        file = self.write_sketch("live", COUNTER, step="") / "step.glsl"
        windows_form = b"\xef\xbb\xbf" + ADDS.replace("\n", "\r\n").encode()
        file.write_bytes(windows_form)
        viewer = self.view("live", "--steps", "3")
        viewer.press("e")
        viewer.click("code")
        viewer.press("x")
        viewer.press("Escape")
        self.assertEqual(viewer.status["editor"]["text"], ADDS + "x")
        viewer.press("Control_L", "s")
        viewer.until(lambda status: status["errors"])
        self.assertEqual(file.read_bytes(), windows_form + b"x")
        viewer.press("F8")
        viewer.until(lambda status: status["editor"]["line"] == 4)
        viewer.press("Delete")
        viewer.press("Control_L", "s")
        viewer.until(lambda status: not status["errors"] and level(status) == 3)
        self.assertEqual(file.read_bytes(), windows_form)

    def test_edits_are_never_lost_and_never_overwrite_unasked(self):
        file = self.write_sketch("live", COUNTER, step=ADDS) / "step.glsl"
        viewer = self.view("live", "--steps", "0")
        viewer.press("e")
        viewer.click("code")
        viewer.press("Return")
        file.write_text(ADDS + "// theirs")
        viewer.press("Control_L", "s")
        viewer.box("Overwrite")
        self.assertEqual(file.read_text(), ADDS + "// theirs")
        with viewer.acting():
            viewer.desktop.ask_to_close(viewer.window)
            viewer.desktop.chord("Shift_L")
        viewer.click("Cancel")
        self.assertEqual(viewer.status["editor"]["text"], ADDS + "\n")
        viewer.click("Overwrite")
        viewer.until(lambda status: not status["editor"]["edited"])
        self.assertEqual(file.read_text(), ADDS + "\n")


class Debugging(ViewerTest):
    def test_a_failed_check_pauses_on_its_cell_and_a_fix_plays_on(self):
        checks = """void update() {
            next.u = u + 1.0 + 0.001 * float(cell.x);
            if (cell == ivec2(0)) printf("u = %g", u);
            assert(step_index < 4 || cell != ivec2(29, 3));
        }"""
        folder = self.write_sketch("live", COUNTER, step=checks)
        viewer = self.view("live", "--debug")
        status = viewer.until(lambda status: status["errors"] and not status["playing"])
        self.assertIn("live/step.glsl:4: error: at step 4, cell (29, 3)", status["errors"][0])
        self.assertEqual(status["step"], 4)
        self.assertEqual(status["printed"][-1], "live/step.glsl:3: step 4, cell (0, 0): u = 4")
        viewer.move(viewer.point("framed_cell"))
        self.assertTrue(viewer.status["probe"].startswith("u at (29, 3) = 4.11"))
        (folder / "step.glsl").write_text(ADDS)
        status = viewer.until(lambda status: status["step"] > 10)
        self.assertNotIn("framed_cell", status["widgets"])

    def test_debugging_can_be_turned_on_while_it_runs(self):
        self.write_sketch("live", COUNTER, step='void update() { next.u = u; printf("hi"); }')
        viewer = self.view("live")
        self.assertEqual(viewer.until(lambda status: status["step"] > 3)["printed"], [])
        viewer.click("Debug")
        status = viewer.until(lambda status: status["dropped"] > 0)
        self.assertEqual(len(status["printed"]), 1000)
        self.assertNotIn("step 0,", status["printed"][0])


class Shadertoy(ViewerTest):
    def test_the_mouse_and_keys_reach_a_dropped_export(self):
        # The buffer counts the frames in which a press shows.
        counts = """void mainImage(out vec4 o, vec2 p) {
            o = texelFetch(iChannel1, ivec2(p), 0);
            o.xy += vec2(iMouse.w > 0., texelFetch(iChannel0, ivec2(65, 1), 0).x);
            o.z = float(p.y > iMouse.y) * texelFetch(iChannel0, ivec2(65, 2), 0).x;
        }"""
        shows = (
            "void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel1, ivec2(p), 0) / 5.; }"
        )
        inputs = [{"channel": 0, "type": "keyboard"}, {"channel": 1, "type": "buffer", "id": 257}]
        passes = [
            {"type": "buffer", "name": "Buffer A", "code": counts, "inputs": inputs},
            {"type": "image", "code": shows, "inputs": inputs},
        ]
        (self.folder / "toy.json").write_text(json.dumps({"renderpass": passes}))
        viewer = self.view("heat")
        viewer.drop(self.folder / "toy.json")
        viewer.until(lambda status: status["sketch"].endswith("toy.json") and status["step"] > 1)
        viewer.drag(viewer.point("picture", 0.25, 0.75), viewer.point("picture", 0.5, 0.5))
        viewer.press("a")
        viewer.press("space")
        viewer.until(lambda status: status["playing"])
        params = viewer.status["params"]
        for name, expected in {"x": 320, "y": 180, "z": -160, "w": -90}.items():
            self.assertAlmostEqual(params[f"mouse_{name}"], expected, delta=2)
        self.assertEqual(viewer.colour_at(viewer.point("picture", 0.1, 0.4)), (51, 51, 51))
        self.assertEqual(viewer.colour_at(viewer.point("picture", 0.1, 0.6)), (51, 51, 0))


if __name__ == "__main__":
    unittest.main()
