"""Lit volumes, against rays that NumPy intersects with spheres and planes."""

import unittest

import numpy as np
from pictures import BACKGROUND, PictureTest, pixel_centres
from scipy.spatial.transform import Rotation

SIDE, PIXELS = 32, 96
SPAN = SIDE * np.sqrt(3)
# The default camera's.
RIGHT, DOWN, AWAY = Rotation.from_euler("YX", [-0.6, -0.45]).as_matrix().T
LAMP = -0.48 * RIGHT - 0.6 * DOWN - 0.64 * AWAY
ACROSS, BELOW = ((axis / PIXELS - 0.5) * SPAN for axis in pixel_centres(PIXELS, PIXELS))
# Where each pixel's ray passes the grid's middle, from there.
ORIGINS = ACROSS[..., None] * RIGHT + BELOW[..., None] * DOWN
APART = np.hypot(ACROSS, BELOW)
# 1 in the middle, and 0.5 at 10 cells from it.
BALL = (1 - np.linalg.norm(np.indices((SIDE,) * 3) - 15.5, axis=0) / 20).astype(np.float32)


def shade(grey: np.ndarray | float, normal: np.ndarray, gloss: float) -> np.ndarray:
    halfway = (LAMP - AWAY) / np.linalg.norm(LAMP - AWAY)
    diffuse = 0.22 + 0.62 * np.maximum(0, normal @ LAMP) - 0.28 * normal @ AWAY
    return grey * diffuse + gloss * np.maximum(0, normal @ halfway) ** 48


def sphere_normals(radius: float) -> np.ndarray:
    depth = np.sqrt(np.maximum(0, radius**2 - APART**2))
    return (ORIGINS - depth[..., None] * AWAY) / radius


class Volumes(PictureTest):
    def volume(self, keys: str, u: np.ndarray = BALL, ends: str = "0, 1") -> np.ndarray:
        toml = f"""
            params.level = {{ default = 0.5 }}
            fields.u = {{ type = "float", shape = {list(u.shape)} }}
            view = {{ colormap = "grey", range = [{ends}], volume = {keys} }}
        """
        return self.draw(toml, f"{PIXELS}x{PIXELS}", u=u)[..., 0]

    def assert_near(self, picture: np.ndarray, expected: np.ndarray, where: np.ndarray) -> None:
        """Normals come from differences of cells, and are stored in bytes."""
        self.assertGreater(where.sum(), 100)
        self.assertLess(np.abs(picture - 255 * expected)[where].max(), 4)

    def test_an_isosurface_is_a_shaded_sphere(self) -> None:
        for level, ends, radius, grey in (
            ("'level'", "0, 1", 10, 0.5),
            ("'80%'", "0, 0.5", 12, 0.8),
            (0.6, "0, 0.25", 8, 1.0),
        ):
            with self.subTest(level):
                picture = self.volume(f"{{ isosurface = {level}, box = false }}", ends=ends)
                expected = np.minimum(1, shade(grey, sphere_normals(radius), 0.3))
                self.assert_near(picture, expected, radius - 0.5 > APART)
                self.assertTrue((picture[radius + 0.1 < APART] == BACKGROUND[0]).all())

    def test_an_outer_surface_lets_the_inner_show(self) -> None:
        picture = self.volume("{ isosurface = [0.7, 0.4], box = false }")
        outer, inner = shade(0.4, sphere_normals(12), 0.3), shade(0.7, sphere_normals(6), 0.3)
        self.assert_near(picture, 0.3 * outer + 0.7 * inner, APART < 5.5)

    def test_a_plane_cuts_the_surface_open_and_shows_the_values(self) -> None:
        picture = self.volume(
            "{ isosurface = 0.5, box = false, clip = { normal = [0, 0, -2], at = 0.625 } }"
        )
        # Five eighths of the depth are left, so the plane is 4 cells before the middle.
        on_plane = ORIGINS + ((-4 - ORIGINS[..., 2]) / AWAY[2])[..., None] * AWAY
        radii = np.linalg.norm(on_plane, axis=-1)
        self.assert_near(picture, shade(1 - radii / 20, np.array([0, 0, -1]), 0), radii < 9.7)

    def test_a_plane_shortens_the_path_through_fog(self) -> None:
        block = np.full((SIDE,) * 3, 0.5, np.float32)
        enters, leaves = np.sort([(face - ORIGINS) / AWAY for face in (-16, 16)], axis=0)
        plane = -ORIGINS[..., 2] / AWAY[2]
        depth = np.maximum(0, np.minimum(leaves.min(axis=-1), plane) - enters.max(axis=-1))
        passes = np.exp(-0.25 * 6 / SIDE * depth)
        for lit in ("true", "false"):
            keys = f"{{ lit = {lit}, box = false, opacity = 6, clip.normal = [0, 0, 1] }}"
            expected = 0.5 * (1 - passes) + passes * BACKGROUND[0] / 255
            self.assert_shows(self.volume(keys, block), expected)

    def test_lit_fog_is_brighter_towards_the_lamp(self) -> None:
        puff = np.clip(5 * BALL - 2, 0, 1)
        toward = (APART < 9) & (ORIGINS @ LAMP > 2)
        ratios = []
        for lit in ("true", "false"):
            picture = self.volume(f"{{ lit = {lit}, box = false }}", puff)
            ratios.append(picture[toward].mean() / picture[toward[::-1, ::-1]].mean())
        self.assertGreater(ratios[0], 1.3)
        self.assertAlmostEqual(ratios[1], 1, delta=0.01)

    def test_the_box_has_twelve_edges_and_only_a_table_asks_for_it(self) -> None:
        empty = np.zeros((SIDE,) * 3, np.float32)
        self.assertTrue((self.volume("true", empty) == BACKGROUND[0]).all())
        shares = np.linspace(-16, 16, 200)
        points = [
            np.roll([share, first, second], axis)
            for axis in range(3)
            for first in (-16, 16)
            for second in (-16, 16)
            for share in shares
        ]
        apart = np.full(APART.shape, np.inf)
        for point in points:
            apart = np.minimum(apart, np.hypot(ACROSS - point @ RIGHT, BELOW - point @ DOWN))
        apart *= PIXELS / SPAN
        picture = self.volume("{}", empty)
        self.assertTrue((picture[apart < 0.7] > BACKGROUND[0]).all())
        self.assertTrue((picture[apart > 1.1] == BACKGROUND[0]).all())

    def test_bad_keys_are_refused(self) -> None:
        for keys, message in (
            ("isosurface = '140%'", '"0%" to "100%"'),
            ("isosurface = [1, 2, 3, 4, 5]", "at most 4"),
            ("clip.normal = [0, 0, 0]", "not all 0"),
            ("opacity = -1", "below 0"),
        ):
            toml = f"fields.u = {{ type = 'float', shape = [2, 2, 2] }}\nview.volume = {{ {keys} }}"
            self.assertIn(message, self.refusal(toml))


if __name__ == "__main__":
    unittest.main()
