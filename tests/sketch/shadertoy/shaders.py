"""Runs fragment shaders that are written on the spot. NumPy's formulas are the references."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import ArrayTest

WIDTH, HEIGHT = 8, 4
# Each pixel's gl_FragCoord. Row 0 is the top.
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT)[::-1] + 0.5)
U, V = X / WIDTH, Y / HEIGHT


class ShaderTest(ArrayTest):
    def launch(
        self, code: str, *flags: str, name: str = "toy.frag", steps: int = 1, status: int = 0
    ) -> str:
        """Runs the shader, and returns what went to standard error."""
        (self.folder / name).write_bytes(code.encode())
        size = [f"--set=width={WIDTH}", f"--set=height={HEIGHT}"]
        outputs = ["--out=image=image.npy"]
        done = self.runnel("run", name, f"--steps={steps}", *size, *outputs, *flags, status=status)
        return str(done.stderr)

    def assert_drawn(self, *channels: ArrayLike, file: str = "image.npy") -> None:
        """Compares the first channels of the last run's picture."""
        actual = np.load(self.folder / file)[..., : len(channels)]
        expected = np.stack([np.broadcast_to(c, actual.shape[:2]) for c in channels], axis=-1)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=2e-6)
