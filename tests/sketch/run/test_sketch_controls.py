"""[controls] without a window, where the mouse and keys are params like any other."""

import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "passes"))
from passes import PROGRAM, PassTest

SPOT = """
controls = { mouse = "pointer", heats = ["left_button", "Space"] }
fields.u = { type = "float", shape = [12, 16] }
step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]
"""
HEAT = """void update() {
    next.u = 0.5 * (u + u(1, 0));
    if (heats && vec2(cell) == mouse) next.u += 1.0;
}"""


class Controls(PassTest):
    def test_passes_read_them_on_every_back_end(self) -> None:
        expected = np.zeros((12, 16), np.float32)
        for _ in range(8):
            expected = 0.5 * (expected + np.pad(expected, ((0, 0), (0, 1)), "edge")[:, 1:])
            expected[2, 9] += 1
        for backend in ("compute", "fragment"):
            with self.subTest(backend):
                flags = ["--set=mouse=9,2", "--set=heats=true", f"--backend={backend}"]
                result = self.simulate(SPOT, HEAT, outputs=["u"], flags=flags, steps=8)
                np.testing.assert_array_equal(result["u"], expected)
        self.assertFalse(self.simulate(SPOT, HEAT, outputs=["u"])["u"].any())

    def test_a_gpu_fuses_a_stencil_that_reads_them(self) -> None:
        large = SPOT.replace("[12, 16]", "[8192, 8192]")
        (self.folder / "sketch.toml").write_text("format = 1\n" + large)
        (self.folder / "pass.glsl").write_text(HEAT)
        command = [PROGRAM, "check", self.folder, "--plan", "--profile=h100"]
        self.assertIn("fused", subprocess.check_output(command, text=True))

    def test_equations_read_them(self) -> None:
        toml = """
            params.at = { default = [1.0, 2.0] }
            controls = { at = "pointer_xy", down = "left_button" }
            grid = { shape = [4, 6], spacing = 0.5 }
            time = { dt = 0.25, method = "euler" }
            equations.u = { rate = "down * (x - at.x) * at.y" }
        """
        u = self.simulate(toml, "", outputs=["u"], flags=["--set=down=true"])["u"]
        x = (np.arange(6) + 0.5) * 0.5
        np.testing.assert_allclose(u, np.tile(0.25 * (x - 1) * 2, (4, 1)), rtol=1e-6)

    def test_mistakes(self) -> None:
        for old, new, words in [
            ('"Space"', '"spase"', "did you mean 'space'"),
            ('"Space"', '"pointer"', "needs a name of its own"),
            ('["left_button", "Space"]', "[]", "at least one"),
            ('"pointer"', '"pointer_xyz"', "[grid]"),
            ("heats =", "cell =", "cannot be called 'cell'"),
            ("heats =", 'u = "a", heats =', "'u'"),
            ("controls =", "params.mouse.default = 1.0\ncontrols =", "sets a vec2"),
            ("controls =", "params.heats = { default = true, const = true }\ncontrols =", "const"),
        ]:
            with self.subTest(new):
                message = self.refusal(SPOT.replace(old, new), HEAT)
                self.assertIn("sketch.toml:", message)
                self.assertIn(words, message)


if __name__ == "__main__":
    unittest.main()
