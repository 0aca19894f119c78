"""Curves of fields with one axis, against NumPy."""

import unittest

import numpy as np
from pictures import BACKGROUND, MAGENTA, PictureTest
from scipy.ndimage import minimum_filter

BLUE, ORANGE, GREEN = (86, 180, 233), (230, 159, 0), (0, 178, 130)


def rows_of(values: np.ndarray, low: float, high: float, height: int) -> np.ndarray:
    """A plot leaves 4% of the range free at each end."""
    return height * (1 - ((values - low) / (high - low) + 0.04) / 1.08)


def ink(picture: np.ndarray, colour: tuple[int, int, int]) -> np.ndarray:
    return np.abs(picture - colour).max(axis=-1) < 30


class Curves(PictureTest):
    def test_a_line_for_each_component_and_field(self) -> None:
        toml = """
            fields.q = { type = "vec2", shape = [50] }
            fields.k = { type = "int", shape = [50] }
            view.curve = ["q", "k"]
        """
        cells = np.arange(50)
        q = np.stack([np.sin(cells / 9), 3 - cells / 40], axis=1).astype(np.float32)
        # A picture this small is all plot, with no labels.
        picture = self.draw(toml, "200x130", q=q, k=np.full(50, 4, np.int32))
        for colour, values in ((BLUE, q[:, 0]), (ORANGE, q[:, 1]), (GREEN, np.full(50, 4))):
            line = ink(picture, colour)[:, 2:-2]
            found = (line * (np.arange(130)[:, None] + 0.5)).sum(axis=0) / line.sum(axis=0)
            heights = np.interp(np.arange(2, 198) + 0.5, 4 * cells + 2, values)
            np.testing.assert_allclose(found, rows_of(heights, q.min(), 4, 130), atol=0.75)

    def test_an_envelope_keeps_every_spike_and_gap(self) -> None:
        # Past a strict storage block, and with several threads to a column.
        u = self.random.uniform(-1, 1, 2_200_000) * np.linspace(0.2, 1, 2_200_000)
        u[1_000_003], u[2_150_001] = 5, -3
        toml = """
            fields.u = { type = "double", shape = [2200000] }
            view.curve = true
        """
        columns = u.reshape(100, -1)
        drawn = (self.draw(toml, "100x120", u=u) != BACKGROUND).any(axis=-1)
        top = rows_of(columns.max(axis=1), -3, 5, 120)
        bottom = 120 - rows_of(columns.min(axis=1), -3, 5, 120)
        for blank, rows in ((drawn.argmax(axis=0), top), (drawn[::-1].argmax(axis=0), bottom)):
            # The outline is 2 pixels wide and smoothed, and joins each column to those beside it.
            self.assertTrue((blank <= rows).all())
            self.assertTrue((blank >= minimum_filter(rows, 5) - 2).all())

    def test_what_is_not_finite_leaves_a_marked_gap(self) -> None:
        toml = """
            fields.u = { type = "float", shape = [10] }
            fields.v = { type = "float", shape = [10] }
            measure = [{ map.code = "void update() { next.v = cell == 4 ? 1.0 / u : 1.0; }", writes = ["v"] }]
            view = { field = "v", curve = true }
        """  # noqa: E501
        picture = self.draw(toml, "100x60")
        self.assertEqual(np.flatnonzero(ink(picture, MAGENTA)[-1]).tolist(), list(range(40, 50)))
        self.assertFalse(ink(picture, BLUE)[:, 38:52].any())

    def test_ticks_lie_at_round_coordinates_of_the_grid(self) -> None:
        toml = """
            grid = { shape = [70], origin = -0.25, spacing = 0.1 }
            fields.u = {}
            view = { curve = true, range = [1, 2] }
        """
        picture = self.draw(toml, None)
        self.assertEqual(picture.shape, (512, 1024, 3))
        below_axis = (picture[483] != BACKGROUND).any(axis=-1)
        axis = np.flatnonzero((picture[480] != BACKGROUND).any(axis=-1))
        left, right = axis[0] + 1, axis[-1]
        coordinates = -0.25 + 7 * (np.flatnonzero(below_axis) - left) / (right - left)
        np.testing.assert_allclose(coordinates, np.arange(7), atol=0.01)

    def test_without_the_key_an_image_is_a_strip(self) -> None:
        toml = "fields.u = { type = 'float', shape = [4] }\nview.colormap = 'grey'"
        picture = self.draw(toml, None, u=np.float32([0, 1, 2, 5]))
        self.assertEqual(picture.shape, (128, 1024, 3))
        self.assert_shows(picture[:, ::256, 0], np.array([0, 0.2, 0.4, 1]))

    def test_curves_of_unlike_fields_are_refused(self) -> None:
        toml = """
            fields.u = { type = "float", shape = [4] }
            fields.v = { type = "float", shape = [5] }
            fields.w = { type = "float", shape = [4, 4] }
        """
        self.assertIn("share one axis", self.refusal(toml + "view.curve = ['u', 'v']"))
        self.assertIn("one axis", self.refusal(toml + "view.curve = ['u', 'w']"))


if __name__ == "__main__":
    unittest.main()
