"""scripts/check-layers on a tiny project, with one violation planted at a time."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "check-layers"
LAYERS = "runnel/core runnel/gl runnel/ops/low runnel/ops/high runnel/sketch/model viewer/ui"


class CheckLayers(unittest.TestCase):
    def problems(self, planted, links=False):
        folders = [*LAYERS.split(), "cli", "viewer"]
        files = {f"src/{folder}/a.hpp": "" for folder in folders} | {
            "src/layers.txt": LAYERS.replace(" ", "\n"),
            "src/runnel/gl/a.cpp": "#include <glad/gl.h>",
            "src/runnel/ops/high/a.hpp": '#include "runnel/gl/a.hpp"',
            "src/viewer/a.hpp": '#include "viewer/ui/a.hpp"',
            "shaders/ops/low/a.glsl": "",
            "tests/physics/a.py": "",
        }
        with tempfile.TemporaryDirectory() as root:
            for name, text in (files | planted).items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text)
            command = [sys.executable, SCRIPT, "--root", root]
            if links:
                self.build(Path(root))
                command.append(root)
            done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, int(bool(done.stderr)))
        return done.stderr

    def build(self, root):
        for layer in LAYERS.split():
            name = layer.removeprefix("runnel/").replace("/", "_")
            compile_header = ["c++", "-I.", "-c", "-xc++", f"{layer}/a.hpp", "-o", "a.o"]
            for command in (compile_header, ["ar", "rc", f"librunnel_{name}.a", "a.o"]):
                subprocess.run(command, cwd=root / "src", check=True)

    def test_each_violation_is_named(self):
        self.assertEqual(self.problems({}), "")
        for name, text, message in (
            ("src/runnel/ops/low/b.cpp", '#include "runnel/ops/high/a.hpp"', "b.cpp:1: runnel/ops"),
            ("src/runnel/core/b.cpp", "# include <runnel/gl/a.hpp>", "not in a lower layer"),
            ("src/viewer/ui/b.cpp", '#include "viewer/a.hpp"', "not in a lower layer"),
            ("src/cli/b.cpp", '#include "viewer/ui/a.hpp"', "not in a lower layer"),
            ("src/runnel/core/b.cpp", '#include "runnel/core/../gl/a.hpp"', "path from src/"),
            ("src/runnel/ops/new/b.cpp", "", "not in src/layers.txt"),
            ("src/runnel/b.cpp", "", "in no layer"),
            ("src/cli/b.cpp", "void f() { glFinish(); }", "may use OpenGL"),
            ("src/runnel/gl/b.hpp", "#include <EGL/egl.h>", "may use OpenGL"),
            ("src/runnel/sketch/model/b.cpp", '#include "runnel/ops/high/a.hpp"', "-> runnel/gl"),
            ("shaders/misc/b.glsl", "", "no such folder"),
            ("tests/ops/misc/b.cpp", "", "no such folder"),
        ):
            with self.subTest(name=name, text=text):
                self.assertIn(message, self.problems({name: text}))
        crowd = {f"shaders/ops/low/{index}.glsl": "" for index in range(50)}
        self.assertIn("51 files", self.problems(crowd))

    def test_a_call_must_point_down(self):
        caller = "namespace runnel { void f(); void g() { f(); } }"
        callee = "namespace runnel { void f() {} }"
        low, high = "src/runnel/ops/low/a.hpp", "src/runnel/ops/high/a.hpp"
        self.assertEqual(self.problems({low: callee, high: caller}, links=True), "")
        upward = self.problems({low: caller, high: callee}, links=True)
        self.assertIn("ops/low: it needs runnel::f()", upward)


if __name__ == "__main__":
    unittest.main()
