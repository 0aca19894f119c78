"""The built-in ops that are sketches."""

import sys
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest


def gradient(u):
    return np.stack([np.diff(u, axis=axis, append=u.take([-1], axis)) for axis in (0, 1)])


def chambolle(image, weight, iterations):
    """Chambolle's fixed-point iteration, which is not the op's method."""
    p = np.zeros((2, *image.shape))
    for _ in range(iterations):
        u = image + np.diff(p[0], axis=0, prepend=0) + np.diff(p[1], axis=1, prepend=0)
        g = gradient(u) / 4.01
        p = (p + g) / (1 + np.hypot(*g) / weight)
    return u


class BuiltIns(ArrayTest):
    def test_distances_match_scipy(self):
        for shape, spacing in (((101,), (1,)), ((37, 53), (0.5, 3)), ((9, 14, 11), (2, 1, 1.5))):
            with self.subTest(shape):
                mask = self.random.random(shape) > 0.03
                mask.flat[7] = False
                options = dict(zip(("dx", "dy", "dz"), reversed(spacing), strict=False))
                actual = self.op("distance-transform", mask, **options)
                self.assert_close(actual, ndimage.distance_transform_edt(mask, spacing), np.float32)
        actual = self.op("distance-transform", mask, dtype="float64", **options)
        self.assert_close(actual, ndimage.distance_transform_edt(mask, spacing), np.float64)
        self.assertTrue(np.isposinf(self.op("distance-transform", np.ones(mask.shape))).all())

    def test_labels_match_scipy(self):
        snake = np.ones((61, 67), bool)
        snake[:, 1::2] = False
        snake[0, 1::4] = snake[-1, 3::4] = True
        for mask, connectivity in (
            (snake, 1),
            (self.random.random((61, 67)) < 0.59, 1),
            (self.random.random((61, 67)) < 0.4, 2),
            (np.zeros((61, 67)), 1),
            (self.random.random((9, 14, 11)) < 0.15, 2),
        ):
            with self.subTest(shape=mask.shape, connectivity=connectivity):
                structure = ndimage.generate_binary_structure(mask.ndim, connectivity)
                labels, count = ndimage.label(mask, structure)
                self.assert_same(self.op("label", mask, connectivity=connectivity), labels)
                self.assertEqual(self.report["count"], count)

    def test_denoising_finds_the_minimum(self):
        image = np.pad(np.ones((9, 14)), 6) + 0.2 * self.values((21, 26))
        expected = chambolle(image, 0.15, 5000)
        actual = self.op("denoise-tv", image.astype(np.float32), weight=0.15, tol=1e-6)
        self.assert_close(actual, expected, np.float32, 1e-3)
        self.assert_close(
            self.op("denoise-tv", image, weight=0.15, tol=1e-6), expected, np.float64, 1e-3
        )


if __name__ == "__main__":
    unittest.main()
