"""Runs sketches and shaders that are written on the spot, and reads their messages."""

import json
import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import PROGRAM, SeededTest

SMALL = ["--set=width=8", "--set=height=6"]


def places(message: str) -> list[str]:
    """The file and line of each error."""
    return re.findall(r"^(?:\./)?(\S[^\n]*?:\d+): error: ", message, re.MULTILINE)


def marked(code: str, mark: str = "HERE", file: str = "pass.glsl") -> list[str]:
    """The places of the lines that end in this comment."""
    lines = enumerate(code.split("\n"), 1)
    return [f"{file}:{number}" for number, line in lines if line.endswith(f"// {mark}")]


class DebugTest(SeededTest):
    def launch(self, name: str, *flags: str, status: int) -> str:
        has_steps = any(flag.startswith("--steps") for flag in flags)
        arguments = [PROGRAM, "run", name, *flags, *([] if has_steps else ["--steps=1"])]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def sketch(self, toml: str, code: str, *flags: str, status: int = 1, **files: str) -> str:
        """Runs a sketch with `code` in pass.glsl, and gives what it wrote to standard error."""
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        for name, text in (files | {"pass": code}).items():
            (self.folder / f"{name}.glsl").write_text(text)
        return self.launch(".", *flags, status=status)

    def shader(self, code: str, *flags: str, status: int = 1) -> str:
        (self.folder / "pass.glsl").write_text(code)
        return self.launch("pass.glsl", *SMALL, *flags, status=status)

    def export(self, buffer: str, image: str, *flags: str, status: int = 1, **more: str) -> str:
        """Runs a Buffer A and an Image pass, which both have the buffer as iChannel0."""
        inputs = [{"channel": 0, "type": "buffer", "id": 257, "sampler": {"filter": "nearest"}}]
        passes = [
            {"type": "buffer", "name": "Buffer A", "code": buffer, "inputs": inputs},
            {"type": "image", "name": "Image", "code": image, "inputs": inputs},
        ]
        passes += [
            {"type": kind, "name": kind.title(), "code": code} for kind, code in more.items()
        ]
        (self.folder / "toy.json").write_text(json.dumps({"renderpass": passes}))
        return self.launch("toy.json", *SMALL, *flags, status=status)
