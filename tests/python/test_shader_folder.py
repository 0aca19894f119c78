"""A shader folder as a Simulation."""

import tempfile
import unittest
from pathlib import Path

import numpy as np

import runnel


class ShaderFolder(unittest.TestCase):
    def test_a_buffer_feeds_itself(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "shader.toml").write_text(
            'format = 1\nimage.iChannel0 = "buffer_a"\nbuffer_a.iChannel0 = "buffer_a"\n'
        )
        code = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + %s; }"
        (folder / "buffer_a.glsl").write_text(code % 0.25)
        (folder / "image.glsl").write_text(code % 0.125)
        shader = runnel.Simulation(folder, width=4, height=2)
        shader.step(3)
        np.testing.assert_array_equal(shader["image"][..., 0], np.full((2, 4), 0.875))


if __name__ == "__main__":
    unittest.main()
