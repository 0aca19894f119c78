"""The code editor, driven through the real window."""

import os
import random
import signal
import time
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from desktop import wait_for
from Xlib import X

from viewer import LEFT, RIGHT, Viewer, ViewerTest

MANIFEST = """
params.gain_factor = { default = 1.0, doc = "Added in each step" }
fields.heat = { type = "float", shape = [4, 4] }
step = [{ map = "step.glsl", writes = ["heat"] }]
metrics.level = { mean = "heat" }
"""
STEP = "void update() {\n    float more = gain_factor;\n    next.heat = heat + more;\n}\n"
SHADER = "void mainImage(out vec4 c, in vec2 p) {\n    c = vec4(1);\n}\n"
KEY_NAMES = {"ctrl": "Control_L", "shift": "Shift_L", "alt": "Alt_L"}
SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))

Status = dict[str, Any]
Point = tuple[float, float]


def typed(text: str) -> list[str]:
    """The chords that type the text on a US keyboard."""
    names = {"\n": "Return", "\t": "Tab", " ": "space"}
    names |= {sign: f"shift+{key}" for sign, key in SHIFTED.items()}
    return [names.get(c, f"shift+{c.lower()}" if c.isupper() else c) for c in text]


class EditorTest(ViewerTest):
    viewer: Viewer

    def edit(self, code: bytes = STEP.encode(), **others: str) -> Path:
        """Opens a sketch whose step has this code, with the cursor at its start."""
        file = self.write_sketch("live", MANIFEST, **others) / "step.glsl"
        file.write_bytes(code)
        self.open_editor("live")
        return file

    def open_editor(self, *arguments: str) -> None:
        self.viewer = self.view(*arguments, "--steps", "0")
        self.viewer.press("e")
        self.viewer.click("code")
        self.keys("ctrl+Home")

    @property
    def editor(self) -> Status:
        state: Status = self.viewer.status["editor"]
        return state

    @contextmanager
    def one_frame(self) -> Iterator[None]:
        """All that is done inside reaches the viewer at once, as it would after a slow frame."""
        with self.viewer.acting():
            self.viewer.process.send_signal(signal.SIGSTOP)
            try:
                yield
            finally:
                self.viewer.process.send_signal(signal.SIGCONT)

    def send(self, *chords: str) -> None:
        for chord in chords:
            self.viewer.desktop.chord(*(KEY_NAMES.get(key, key) for key in chord.split("+")))
            # GLFW takes two presses of a key in one millisecond for an input method's echo.
            time.sleep(0.002)

    def keys(self, *chords: str) -> Status:
        with self.one_frame():
            self.send(*chords)
        return self.editor

    def cell(self, line: int, column: int) -> Point:
        """A point just inside the left edge of a character. Both count from 1."""
        left, top, right, bottom = self.viewer.box("code:first_cell")
        return left + (column - 0.8) * (right - left), top + (line - 0.5) * (bottom - top)

    def send_clicks(self, count: int) -> None:
        for _ in range(count):
            self.viewer.desktop.fake(X.ButtonPress, LEFT)
            self.viewer.desktop.fake(X.ButtonRelease, LEFT)

    def until_editor(self, key: str, value: object) -> None:
        self.viewer.until(lambda status: status.get("editor", {}).get(key) == value)


class History(EditorTest):
    def test_undo_goes_by_words_to_the_file_as_opened_whatever_came_between(self) -> None:
        original = STEP + "".join(f"// line {number}\n" for number in range(500))
        file = self.edit(original.encode())
        viewer = self.viewer
        self.assertEqual(self.keys("ctrl+a", *typed("one two"))["text"], "one two")
        self.assertEqual(self.keys("ctrl+z")["text"], "one ")
        self.assertEqual(self.keys("ctrl+z")["text"], original)
        self.assertFalse(self.editor["edited"])

        mine = original + "// mine"
        before = self.keys("ctrl+End", *typed("// mine"))
        self.assertEqual(before["tabs"], ["sketch.toml", "step.glsl*"])
        viewer.click("tab:sketch.toml")
        self.assertEqual((self.editor["path"], self.editor["top_line"]), ("live/sketch.toml", 1))
        (self.folder / "other.glsl").write_text(SHADER)
        viewer.drop(self.folder / "other.glsl")
        self.until_editor("text", SHADER)
        self.assertEqual(self.editor["tabs"], ["other.glsl", "live/step.glsl*"])
        viewer.drop(self.folder / "live")
        self.until_editor("tabs", before["tabs"])
        viewer.click("tab:step.glsl")
        self.assertEqual(self.editor["text"], mine)
        place = ("line", "column", "top_line")
        self.assertEqual([self.editor[key] for key in place], [before[key] for key in place])

        self.keys("alt+Return")
        self.assertEqual(file.read_text(), mine)
        (self.folder / "draft").write_text("// theirs\n" + mine)
        (self.folder / "draft").replace(file)
        self.until_editor("text", "// theirs\n" + mine)
        self.assertEqual(self.editor["line"], before["line"] + 1)
        self.assertEqual(self.keys("ctrl+z")["text"], mine)
        self.assertEqual(self.keys(*["ctrl+z"] * 5)["text"], original)
        self.assertEqual(self.keys("ctrl+y", "ctrl+shift+z")["text"], mine)

    def test_reverting_and_loading_theirs_can_be_undone(self) -> None:
        file = self.edit()
        self.keys(*typed("// a\n"), "ctrl+Return", *typed("// b\n"))
        self.assertEqual(file.read_text(), "// a\n" + STEP)
        edited = "// a\n// b\n" + STEP
        for entry, expected in (("saved file", "// a\n" + STEP), ("file as first opened", STEP)):
            self.viewer.click("Revert")
            self.viewer.click(f"menu:To the {entry}")
            self.assertEqual(self.editor["text"], expected)
            self.assertEqual(self.keys("ctrl+z")["text"], edited)
        file.write_text(STEP + "// theirs")
        self.viewer.click("Load theirs")
        self.until_editor("text", STEP + "// theirs")
        self.assertEqual(self.keys("ctrl+z")["text"], edited)

    def test_any_keys_can_be_undone_and_redone(self) -> None:
        original = "\tint a; // é光😀\r\n\n  void f() {\r\n/* x */ }\n" + STEP
        self.edit(original.encode())
        moves = ["Left", "Right", "Up", "Down", "Home", "End", "ctrl+Left", "ctrl+Right"]
        edits = "BackSpace Delete ctrl+BackSpace ctrl+Delete shift+Tab ctrl+slash ctrl+d ctrl+x"
        edits += " ctrl+v ctrl+shift+Up ctrl+shift+Down ctrl+z ctrl+y"
        chords = [*moves, *(f"shift+{move}" for move in moves), *edits.split()]
        chords += typed("aaee1 {}(\n\n\t")
        for seed in range(3):
            with self.subTest(seed=seed):
                final = self.keys(*random.Random(seed).choices(chords, k=150), "x")["text"]
                self.assertNotEqual(final, original)
                self.assertNotIn("\ufffd", final)
                self.assertEqual(self.keys(*["ctrl+z"] * 150)["text"], original)
                state = self.keys(*["ctrl+y"] * 150, "ctrl+End")
                self.assertEqual((state["text"], state["line"]), (final, final.count("\n") + 1))
                self.keys(*["ctrl+z"] * 150)

    def test_every_byte_that_was_not_edited_is_saved(self) -> None:
        comment = "// 光线 Привет 😀".encode()
        rest = b"\r\n// caf\xe9\n" + STEP.encode()
        file = self.edit(b"\xef\xbb\xbf" + comment + rest)
        self.keys("End", "shift+Left", "ctrl+c", "End", "ctrl+v", "x", "Home", *["Right"] * 3)
        self.keys("Delete", "ctrl+s")
        self.until_editor("edited", False)
        self.assertEqual(file.read_bytes(), "\ufeff// 线 Привет 😀😀x".encode() + rest)


class Typing(EditorTest):
    def test_keys_keep_their_order_and_are_no_shortcuts(self) -> None:
        self.edit()
        viewer = self.viewer
        viewer.click("panel:status")
        self.assertFalse(self.editor["active"])
        viewer.move(self.cell(4, 2))
        with self.one_frame():
            self.send_clicks(1)
            self.send(*typed(" // sx 22"), "Left", "Left", "BackSpace", "e", "End", "d")
        self.assertEqual(self.editor["text"], STEP[:-1] + " // sxe22d\n")
        self.keys("Escape")
        self.assertEqual(self.keys("Up")["line"], 3)
        status = viewer.status
        self.assertEqual((status["sketch"], status["step"], status["playing"]), ("live", 0, False))

        x, y = viewer.point("splitter:editor")
        viewer.drag((x, y), (450, y))
        with self.one_frame():
            self.send("ctrl+End", "s", "ctrl+e")
        self.assertNotIn("editor", viewer.status)
        self.assertEqual(self.keys("e")["text"], STEP[:-1] + " // sxe22d\ns")

    def test_indenting_comments_and_lines(self) -> None:
        self.edit()
        state = self.keys("ctrl+End", *typed("void f() {\nif (true) {\nreturn;\n}\n}"))
        self.assertEqual(
            state["text"], STEP + "void f() {\n    if (true) {\n        return;\n    }\n}"
        )
        left, top, right, bottom = self.viewer.box("code:bracket")
        x, y = self.cell(5, 10)
        self.assertTrue(left <= x < right and top <= y < bottom)
        self.viewer.click("Revert")
        self.viewer.click("menu:To the saved file")

        state = self.keys("ctrl+Home", "Down", "ctrl+Right", "Left", "shift+Down", "Tab")
        self.assertEqual(state["text"], STEP.replace("    ", "        "))
        self.assertEqual(state["selection"], "t more = gain_factor;\n        next")
        self.assertEqual(self.keys(*["shift+Tab"] * 3)["text"], STEP.replace("    ", ""))
        self.assertEqual(self.keys("Tab", "ctrl+slash")["text"], STEP.replace("    ", "    // "))
        self.assertEqual(self.keys("ctrl+slash")["text"], STEP)
        first, second, third, last = STEP.splitlines(keepends=True)
        state = self.keys("Escape", "ctrl+shift+Up", "ctrl+d")
        self.assertEqual(state["text"], first + third + third + second + last)
        state = self.keys("ctrl+x", "ctrl+Home", "Right", "ctrl+v")
        self.assertEqual(state["text"], third + first + third + second + last)
        state = self.keys("ctrl+Tab", "ctrl+slash")
        self.assertEqual(state["text"], "# format = 1\n" + MANIFEST)

    def test_the_mouse_selects_words_lines_and_past_the_edge(self) -> None:
        self.edit((STEP + "// more\n" * 100).encode())
        viewer = self.viewer
        for clicks, column, expected in (
            (2, 20, "gain_factor"),
            (3, 7, STEP.splitlines()[1] + "\n"),
        ):
            viewer.move(self.cell(2, column))
            with self.one_frame():
                self.send_clicks(clicks)
            self.assertEqual(self.editor["selection"], expected)
        viewer.drag(self.cell(1, 6), self.cell(2, 10))
        viewer.drag(self.cell(2, 1), button=RIGHT)
        viewer.click("menu:Copy")
        self.assertEqual(viewer.desktop.clipboard(), "update() {\n    float")
        viewer.drag(self.cell(4, 1), self.cell(4, 1))
        viewer.move(self.cell(3, 1))
        with viewer.acting():
            viewer.desktop.fake(X.ButtonPress, LEFT)
        viewer.move(viewer.point("panel:status", 0.2))
        self.until_editor("line", 105)
        with viewer.acting():
            viewer.desktop.fake(X.ButtonRelease, LEFT)
        self.assertEqual(self.editor["selection"], STEP.split("\n", 2)[2] + "// more\n" * 100)
        top_line = self.editor["top_line"]
        viewer.scroll(viewer.point("code"), 2)
        self.assertEqual(self.editor["top_line"], top_line - 6)

    def test_find_replace_and_go_to_line(self) -> None:
        code = STEP + "// Heat, and heated\n"
        self.edit(code.encode())
        state = self.keys("ctrl+f", *typed("heat"))
        self.assertEqual((state["found"], state["line"], state["text"]), ("1 of 4", 3, code))
        self.assertEqual(self.keys("Return", "F3")["selection"], "Heat")
        self.assertEqual(self.keys(*["shift+Return"] * 3)["found"], "4 of 4")
        self.viewer.click("Aa")
        self.assertEqual(self.editor["found"], "3 of 3")
        self.viewer.click("Word")
        self.assertEqual(self.editor["found"], "1 of 2")
        state = self.keys("ctrl+h", *typed("\tu\n"))
        self.assertEqual(state["text"], code.replace("heat", "u", 1))
        self.keys("Escape", "ctrl+z", "ctrl+h")
        self.viewer.click("Replace all")
        self.assertEqual(self.editor["text"], code.replace("heat ", "u "))
        self.assertEqual(self.editor["found"], "2 replaced")
        self.assertEqual(self.keys("ctrl+z")["text"], code)
        self.assertIn("from 1 to 6", self.keys("ctrl+g", *typed("x\n"))["problem"])
        state = self.keys("BackSpace", *typed("2\n"), "Delete")
        self.assertEqual(state["text"], code.replace("float", "loat"))

    def test_completion_knows_the_sketch_and_leaves_enter_alone(self) -> None:
        noise = "float fractal_noise(vec2 p, int octaves) { return p.x; }\n"
        code = '#include "noise.glsl"\n' + STEP
        self.edit(code.encode(), noise=noise)
        self.keys("ctrl+End", *typed("ga"))
        self.viewer.box("completion:gain_factor")
        state = self.keys(*typed("\ngai\t lev\t next.\t heat.sa\t mor\t smo\t iRes\t\n// ga\t"))
        added = "ga\ngain_factor level next.heat heat.sample more smoothstep iRes"
        self.assertEqual(state["text"].split(), (code + added + " // ga").split())
        state = self.keys(*typed("\nfra"), "Down", "Return", *typed(" fra\t("))
        self.assertTrue(state["text"].endswith("\nfract fractal_noise("), state["text"])
        self.assertEqual(state["signature"], "float fractal_noise(vec2 p, int octaves)")

        (self.folder / "toy.glsl").write_text(SHADER)
        self.viewer.drop(self.folder / "toy.glsl")
        self.until_editor("text", SHADER)
        self.keys(*typed(" "), "Left", *typed("ires"))
        self.viewer.click("completion:iResolution")
        self.assertEqual(self.editor["text"], "iResolution " + SHADER)

    def test_a_long_file_with_a_long_line(self) -> None:
        code = STEP + "// some words\n" * 20_000 + "// " + "word, " * 50_000
        self.edit(code.encode())
        state = self.keys("ctrl+End", *typed("end"))
        self.assertEqual((state["line"], state["column"]), (20_005, 300_007))
        left, top, right, bottom = self.viewer.box("code")
        x, y = self.cell(20_005, 300_007)
        self.assertTrue(left < x < right and top < y < bottom)
        state = self.keys("ctrl+h", *typed("word\tw"), "ctrl+alt+Return")
        self.assertTrue(state["text"] == code.replace("word", "w") + "end")
        self.assertTrue(self.keys("ctrl+z", "ctrl+z")["text"] == code)


class Showing(EditorTest):
    def hue_at(self, line: int, column: int) -> str:
        """The channels of a character's brightest pixel, strongest first; "white" if even."""
        left, top, right, bottom = self.viewer.box("code:first_cell")
        x, y = (column - 1) * (right - left), (line - 1) * (bottom - top)
        box = (left + x, top + y, right + x, bottom + y)
        rows = self.viewer.desktop.pixels(self.viewer.window, box)
        pixel = max((pixel for row in rows for pixel in row), key=sum)
        if max(pixel) - min(pixel) < 35:
            return "white" if max(pixel) > 170 else "grey"
        return "".join(name for _, name in sorted(zip(pixel, "rgb", strict=True), reverse=True))

    def test_each_kind_of_token_has_its_color(self) -> None:
        code = "/* M\nM */ const float M = sin(8.0);\n" + STEP
        self.edit(code.encode())
        places = ((2, 1), (2, 7), (2, 14), (2, 18), (2, 24), (2, 26), (4, 19))
        hues = ["grey", "brg", "gbr", "white", "bgr", "grb", "rgb"]
        self.assertEqual([self.hue_at(*place) for place in places], hues)
        self.keys("Delete")
        self.assertEqual(self.hue_at(2, 1), "white")
        self.keys("ctrl+z", "ctrl+Tab")
        self.assertEqual([self.hue_at(1, 4), self.hue_at(1, 10)], ["bgr", "grb"])

    def test_generated_glsl_can_be_searched_but_not_edited(self) -> None:
        self.edit()
        self.viewer.choose("file", "Generated GLSL")
        glsl = self.editor["text"]
        state = self.keys("x", "Delete", "Return", "ctrl+x", "ctrl+f", *typed("void main"))
        self.assertEqual((state["text"], state["selection"]), (glsl, "void main"))
        self.assertIn("void main", glsl.splitlines()[int(state["line"]) - 1])
        self.viewer.click("tab:step.glsl")
        self.assertEqual(self.editor["text"], STEP)

    def test_all_errors_are_marked_and_follow_their_lines(self) -> None:
        file = self.edit()
        file.write_text(STEP.replace("gain_factor", "first_typo").replace("+ more", "+ other_typo"))
        self.until_editor("error_lines", [2, 3])
        self.assertEqual(self.editor["tabs"], ["sketch.toml", "step.glsl!"])
        self.assertEqual(self.keys("ctrl+Home", "End", "Return")["error_lines"], [3, 4])
        self.viewer.move(self.cell(4, 8))
        self.viewer.until(
            lambda status: any(
                name.startswith("tooltip:") and "other_typo" in name for name in status["widgets"]
            )
        )
        state = self.keys("x", "F8", "y")
        self.assertIn("{\n    x\n    yfloat", state["text"])
        file.write_text(STEP)
        self.until_editor("error_lines", [])


class Files(EditorTest):
    def test_a_new_file_gets_a_tab_and_overwrites_nothing(self) -> None:
        file = self.edit()
        self.viewer.click("+")
        self.viewer.click("menu:New file...")
        self.assertEqual(self.keys(*typed("step\n"))["problem"], "step.glsl already exists.")
        self.assertIn("plain file name", self.keys("ctrl+a", *typed("../out\n"))["problem"])
        state = self.keys("ctrl+a", *typed("noise\n// new"), "ctrl+Return")
        self.assertEqual(state["tabs"], ["sketch.toml", "step.glsl", "noise.glsl"])
        self.assertEqual((file.parent / "noise.glsl").read_text(), "// new")
        self.assertEqual(file.read_text(), STEP)
        self.assertFalse((self.folder / "out.glsl").exists())

    def test_a_shader_folder_has_a_tab_for_each_pass(self) -> None:
        folder = self.write_sketch("toy", "", image=SHADER, common="float shared_value;\n")
        (folder / "sketch.toml").rename(folder / "shader.toml")
        self.open_editor("toy")
        self.assertEqual(self.editor["tabs"], ["Image", "Common", "shader.toml"])
        self.assertLessEqual(self.viewer.box("code")[3], self.viewer.box("slot:iChannel0")[1])
        state = self.keys("End", *typed(" shared_\t iTi\t"))
        self.assertIn("{ shared_value iTime\n", state["text"])
        self.viewer.click("+")
        self.viewer.click("menu:Buffer A")
        self.until_editor("path", "toy/buffer_a.glsl")
        self.assertEqual(self.editor["tabs"], ["Image*", "Buffer A", "Common", "shader.toml"])

    def test_the_users_own_editor_gets_the_path_as_it_is(self) -> None:
        program = self.folder / "mock editor"
        program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > draft && mv draft arguments\n')
        program.chmod(0o755)
        shader = self.folder / "it's $HOME *.glsl"
        shader.write_text(SHADER)
        with mock.patch.dict(os.environ, VISUAL=f"'{program}' --wait"):
            self.open_editor(shader.name)
        self.keys("Return")
        self.viewer.click("My editor")
        self.assertTrue(wait_for((self.folder / "arguments").exists))
        self.assertEqual((self.folder / "arguments").read_text(), f"--wait\n{shader}\n")
        self.assertEqual(shader.read_text(), "\n" + SHADER)
        self.viewer.until(lambda status: status["notice"].startswith("Reloaded"))
        program.unlink()
        self.viewer.click("My editor")
        errors = self.viewer.until(lambda status: status["errors"])["errors"]
        self.assertIn("there is no such program", errors[0])


if __name__ == "__main__":
    unittest.main()
