"""The view's own color function, against NumPy and SciPy."""

import unittest

import numpy as np
from pictures import BACKGROUND, MAGENTA, PictureTest, pixel_centres
from scipy.ndimage import map_coordinates


def view(body: str, axes: int = 2) -> str:
    return f"view.color.code = 'vec3 color(vec{axes} position) {{ {body} }}'\n"


class ColorFunction(PictureTest):
    def test_fields_by_cell_and_interpolated_at_each_boundary(self) -> None:
        u = self.random.random((5, 8), np.float32)
        x, y = pixel_centres(64, 40)
        row, column = (y // 8).astype(int), (x // 8).astype(int)
        code = view("return vec3(u.sample(position), u, u(2, -1) * u.at(u.size - 1));")
        for boundary, mode, padding, backend in (
            ("'wrap'", "grid-wrap", {"mode": "wrap"}, "fragment"),
            ("0.25", "grid-constant", {"constant_values": 0.25}, "compute"),
        ):
            with self.subTest(boundary):
                toml = f"fields.u = {{ type = 'float', shape = [5, 8], boundary = {boundary} }}\n"
                picture = self.draw(toml + code, "64x40", f"--backend={backend}", u=u)
                places = [y / 8 - 0.5, x / 8 - 0.5]
                smooth = map_coordinates(u, places, order=1, mode=mode, cval=0.25)
                beside = np.pad(u, 2, **padding)[row + 1, column + 4]
                self.assert_shows(picture, np.dstack([smooth, u[row, column], beside * u[-1, -1]]))

    def test_params_time_metrics_and_coordinates(self) -> None:
        toml = """
            params.tint = { default = [0.5, 0.25] }
            grid = { shape = [4, 8], spacing = 0.125, origin = [2.0, 1.0] }
            time.dt = 0.05
            equations.u = { rate = "2", start = "0" }
            metrics.top = { max = "u" }
        """ + view(
            "return vec3(x - 1.0, (y - 2.0) * tint.x + t, top + step_index * pixel_size / 8.0);"
        )
        for precision in ("single", "double"):
            with self.subTest(precision):
                start = f"precision = '{precision}'"
                picture = self.draw(start + toml, "32x24", "--steps=3", "--set=tint=0.75,0")
                x, y = pixel_centres(32, 16)
                blue = np.full_like(x, 0.3 + 3 * 0.25 / 8)
                self.assert_shows(picture[4:20], np.dstack([x / 32, y / 32 * 0.75 + 0.15, blue]))
                self.assertTrue((picture[:4] == BACKGROUND).all())

    def test_colormap_follows_the_range_and_marks_nan(self) -> None:
        toml = "fields.color = { type = 'float', shape = [1, 4] }\nview.colormap = 'grey'\n"
        toml += view("return cell.x == 1 ? vec3(sqrt(-color)) : 0.5 * colormap(color);")
        values = np.float32([[2, 3, 4, 10]])
        for more, greys in (("", [0, 0.125, 0.5]), ("view.range = [0, 4]", [0.25, 0.5, 0.5])):
            picture = self.draw(toml + more, "4x1", color=values)[0]
            self.assert_shows(picture[[0, 2, 3], 0], np.array(greys))
            self.assertEqual(tuple(picture[1]), MAGENTA)

    def test_a_slice_of_halves_and_a_set_of_particles(self) -> None:
        toml = """
            fields.u = { type = "float", shape = [5, 2, 2], storage = "half" }
            fields.mass = { type = "float", shape = [9] }
            particles.bugs = { fields = ["mass"], alive = 0 }
        """ + view("return vec3(u, position.z / 4.0, bugs * (mass.at(1) + mass.at(8)));", axes=3)
        u = np.arange(20, dtype=np.float32).reshape(5, 2, 2) / 32
        picture = self.draw(toml, "2x2", u=u, mass=np.float32([1, 0.2, 1]))
        self.assert_shows(picture, np.dstack([u[2], np.full((2, 2), 0.5), np.full((2, 2), 0.6)]))

    def test_each_member_has_its_own_params(self) -> None:
        toml = "params.a = { default = 0.0 }\nfields.u = { type = 'float', shape = [2, 2] }\n"
        picture = self.draw(toml + view("return vec3(a);"), "5x2", "--sweep=a=0.2,0.8")
        self.assert_shows(picture[0, :, 0], np.array([0.2, 0.2, 0, 0.8, 0.8]))

    def test_a_field_larger_than_a_strict_storage_block(self) -> None:
        toml = """
            fields.u = { type = "vec4", shape = [1100, 1100] }
            init = [{ map.code = "void update() { next.u.w = cell.y / 1100.0; }", writes = ["u"] }]
        """
        picture = self.draw(toml + view("return u.sample(position).www;"), "4x4")
        self.assert_shows(picture[:, 0, 0], (np.arange(4) + 0.5) / 4 - 0.5 / 1100)

    def test_mistakes_are_reported_at_their_place_before_any_step(self) -> None:
        toml = "fields.u = { type = 'float', shape = [4, 4] }\nview.color = 'look.glsl'"
        look = self.folder / "look.glsl"
        look.write_text("// A look.\nvec3 color(vec2 position) {\n    return vec3(missing);\n}\n")
        self.assertRegex(self.refusal(toml), r"look.glsl:3: error: .*missing")
        run = ("run", ".", "--steps=2e9", "--image=never.png")
        self.assertIn("look.glsl:3", self.call(toml, *run, status=2))
        look.write_text("vec3 color(vec3 position) { return position; }")
        self.assertRegex(self.refusal(toml), r"sketch.toml:3: .*vec3 color\(vec2 position\)")
        look.unlink()
        self.assertIn("cannot find", self.refusal(toml))

    def test_rgb_follows_the_data_only_if_asked(self) -> None:
        toml = "fields.u = { type = 'vec3', shape = [1, 2] }\nview.colormap = 'rgb'\n"
        u = np.float32([[[0.2, -1, 0.6], [0.4, 1, 3]]])
        self.assert_shows(self.draw(toml, "2x1", u=u), u)
        self.assert_shows(self.draw(toml + "view.range = 'auto'", "2x1", u=u), (u + 1) / 4)


if __name__ == "__main__":
    unittest.main()
