"""Runs Shadertoy exports that are written on the spot."""

import json
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest


def channel(kind, path="", index=0, identity="x", **sampler):
    settings = {"filter": "nearest", "wrap": "clamp", "vflip": "false", **sampler}
    return {"channel": index, "type": kind, "id": identity, "filepath": path, "sampler": settings}


def render_pass(kind, code, inputs=(), identity="none"):
    return {"type": kind, "code": code, "inputs": list(inputs), "outputs": [{"id": identity}]}


def main_image(body):
    return f"void mainImage(out vec4 o, in vec2 p) {{ ivec2 i = ivec2(p); {body} }}"


class ShaderTest(ArrayTest):
    def export(self, body, *inputs, passes=(), before="", name="toy.json"):
        """Buffer A has the body and the inputs, since its values are not clamped."""
        buffer = render_pass("buffer", before + main_image(body), inputs, "4dXGR8")
        image = render_pass("image", main_image("o = vec4(0);"))
        (self.folder / name).write_text(json.dumps({"renderpass": [image, buffer, *passes]}))

    def draw(self, width=1, height=1, *flags, steps=1, name="toy.json", **settings):
        """Buffer A, indexed by the shader's own y and x."""
        settings = {"width": width, "height": height, **settings}
        sets = [f"--set={key}={value}" for key, value in settings.items()]
        done = self.runnel("run", name, f"--steps={steps}", *sets, *flags, "--out=buffer_a=a.npy")
        self.notes = done.stderr
        return np.load(self.folder / "a.npy")[::-1]

    def frames(self, width, height, steps, **settings):
        """Buffer A after each step."""
        self.draw(width, height, "--out=buffer_a=%03d.npy", steps=steps, **settings)
        return [np.load(self.folder / f"{step + 1:03}.npy")[::-1] for step in range(steps)]

    def refused(self, name="toy.json"):
        return self.runnel("run", name, "--steps=1", "--set=width=1", status=2).stderr
