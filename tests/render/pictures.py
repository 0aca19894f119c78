"""Draws sketches that are written on the spot, through --image."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import PROGRAM, SeededTest

BACKGROUND = (16, 16, 20)
MAGENTA = (255, 0, 255)


def pixel_centres(width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    """x and y, for a picture whose top left corner is at 0."""
    y, x = np.mgrid[:height, :width] + 0.5
    return x, y


class PictureTest(SeededTest):
    def call(self, toml: str, *arguments: str, status: int = 0) -> str:
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def draw(self, toml: str, size: str | None, *flags: str, **inputs: np.ndarray) -> np.ndarray:
        """Rows of red, green and blue. Unless `flags` say otherwise, it takes no step."""
        arguments = ["run", ".", "--image=picture.png", *flags]
        if not any(flag.startswith("--steps") for flag in flags):
            arguments.append("--steps=0")
        if size:
            arguments.append(f"--image-size={size}")
        for name, values in inputs.items():
            np.save(self.folder / f"{name}.npy", values)
            arguments.append(f"--in={name}={name}.npy")
        self.call(toml, *arguments)
        with Image.open(self.folder / "picture.png") as picture:
            return np.asarray(picture.convert("RGB")).astype(int)

    def refusal(self, toml: str) -> str:
        return self.call(toml, "check", ".", status=2)

    def assert_shows(self, picture: np.ndarray, expected: np.ndarray) -> None:
        """`expected` runs from 0 to 1. A byte may round either way."""
        self.assertGreater(picture.size, 0)
        self.assertLessEqual(np.abs(picture - 255 * np.clip(expected, 0, 1)).max(), 0.6)
