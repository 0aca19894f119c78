"""Markers, alone and over a field, against geometry in NumPy."""

import unittest

import numpy as np
from pictures import BACKGROUND, PictureTest, pixel_centres

FIELDS = """
    params.n = { default = 1 }
    fields.u = { type = "float", shape = [4, 8] }
    fields.at = { type = "vec2", shape = ["n"] }
    fields.state = { type = "vec4", shape = ["n"] }
    view.particles = "at"
    view.colormap = "grey"
"""
OVER = FIELDS + "view.field = 'u'\nview.range = [0, 1]\n"


class Markers(PictureTest):
    def test_discs_take_their_size_and_colour_from_fields(self) -> None:
        u = self.random.random((4, 8), np.float32)
        at = (self.random.random((12, 2)) * [8, 4]).astype(np.float32)
        state = self.random.uniform(0.4, 1, (12, 4)).astype(np.float32)
        toml = (
            OVER
            + """
            view.markers.radius = 0.7
            view.markers.size = "state.x"
            view.markers.color = "state.zw"
            view.markers.colormap = "grey"
            view.markers.range = [0, 2]
        """
        )
        picture = self.draw(toml, "160x80", u=u, at=at, state=state)[..., 0]
        x, y = pixel_centres(160, 80)
        expected = np.kron(u, np.ones((20, 20)))
        # Each disc hides those before it. Its rim is left out.
        for (across, down), (size, _, *speed) in zip(20 * at, state, strict=True):
            outside = np.hypot(x - across, y - down) - 14 * size
            expected[outside < 0.6] = np.nan
            expected[outside < -1.3] = np.hypot(*speed) / 2
        known = ~np.isnan(expected)
        self.assertGreater(known.mean(), 0.8)
        self.assert_shows(picture[known], expected[known])

    def test_positions_follow_the_grid_or_the_extent(self) -> None:
        for more, place in (
            ("", (6, 1)),
            ("grid = { shape = [4, 8], spacing = 0.5, origin = [10.0, -1.0] }", (2, 10.5)),
            ("view.extent = { x = [0, 'n'], y = [0.25, -0.25] }", (0.75, 0.125)),
        ):
            with self.subTest(more):
                picture = self.draw(OVER + more, "160x100", at=np.float32([place]))[..., 0]
                self.assertTrue((picture[:10] == BACKGROUND[0]).all())
                light = picture[10:90]
                x, y = pixel_centres(160, 80)
                centre = [np.average(axis, weights=light) for axis in (x, y)]
                np.testing.assert_allclose(centre, [120, 20], atol=0.05)

    def test_darts_point_along_a_vector_or_an_angle(self) -> None:
        angles = np.float32([0.3, 2.0])
        at = np.float32([[2, 2], [6, 2]])
        state = np.stack([angles, angles, 1e-20 * np.cos(angles), 1e-20 * np.sin(angles)], axis=1)
        for heading in ("state.y", "state.zw"):
            toml = OVER + f"view.markers = {{ radius = 1.9, heading = '{heading}' }}"
            picture = self.draw(toml, "320x160", at=at, state=state)[..., 0]
            x, y = pixel_centres(320, 160)
            for (across, down), angle in zip(40 * at, angles, strict=True):
                seen = ((x - across) + 1j * (y - down)) * np.exp(-1j * angle) / 76
                # The tip reaches forward, and the tail has a notch between two wings.
                for point, is_inside in (
                    (0.85, True),
                    (-0.6, False),
                    (-0.55 + 0.42j, True),
                    (-0.55 - 0.42j, True),
                    (0.5 + 0.3j, False),
                ):
                    nearest = np.abs(seen - point).argmin()
                    self.assertEqual(picture.flat[nearest] > 150, is_inside, (heading, point))

    def test_alone_the_nearest_is_on_top(self) -> None:
        toml = """
            fields.at = { type = "dvec3", shape = [3] }
            view = { particles = "at", range = [-2, 2], colormap = "grey", markers = { radius = 1, color = "at.z" } }
        """  # noqa: E501
        at = np.array([[0, 0, 2], [-0.5, 0, 1], [0.5, 0, 5.0]])
        picture = self.draw(toml, "40x40", at=at)[20, :, 0]
        self.assert_shows(picture[[2, 20, 27, 32]], np.array([0, 0, 0.25, 1]))

    def test_a_large_marker_is_whole(self) -> None:
        toml = OVER + "view.markers = { radius = 0.5, size = 'state.x' }"
        state = np.float32([[-5, 0, 0, 0]])
        picture = self.draw(toml, "800x400", at=np.float32([[3, 2]]), state=state)[..., 0]
        x, y = pixel_centres(800, 400)
        apart = np.hypot(x - 300, y - 200)
        self.assertTrue((picture[apart < 248] == 255).all())
        self.assertTrue((picture[apart > 251] == 0).all())

    def test_the_dead_are_not_drawn(self) -> None:
        toml = (
            OVER.replace("default = 1", "default = 6")
            + """
            particles.bugs = { fields = ["at", "state"], alive = 0 }
            view.markers = { radius = 0.5, color = "#ff0000" }
            [[step]]
            map.code = "void update() { if (at.x < 4.0) die(); }"
            over = "bugs"
            kills = true
        """
        )
        at = np.float32([[1, 1], [5, 3], [3, 2]])
        for steps, alive in ((0, at), (1, at[1:2])):
            picture = self.draw(toml, "80x40", f"--steps={steps}", "--set=n=6", at=at)
            x, y = pixel_centres(80, 40)
            apart = np.min([np.hypot(x - 10 * a, y - 10 * b) for a, b in alive], axis=0)
            self.assertTrue((picture[apart > 5.6] == 0).all())
            self.assertTrue((picture[apart < 3.5] == (255, 0, 0)).all())

    def test_bad_keys_are_refused(self) -> None:
        for markers, message in (
            ("color = 'u'", "for each particle of 'at'"),
            ("size = 'state.xz'", "consecutive letters of 'xyzw'"),
            ("shape = 'dart'", "needs a heading"),
            ("range = [0, 1]", "goes with color"),
            ("radius = 0", "above 0"),
        ):
            self.assertIn(message, self.refusal(OVER + f"view.markers = {{ {markers} }}"))


if __name__ == "__main__":
    unittest.main()
