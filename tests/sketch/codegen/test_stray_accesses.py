"""--debug finds indices and texel fetches out of bounds, and counts pixels upwards."""

import unittest

import numpy as np
from debugged import DebugTest, marked, places

FIELD = 'fields.u = { type = "float", shape = [6] }\n'
MAP = FIELD + 'step = [{ map = "pass.glsl", writes = ["u"] }]'
DECLARED = """
    struct Ray { vec3 at; float weights[3]; };
    const int steps[4] = int[](1, 0, -1, 0);
    float everywhere[2][4];
    float last_of(float items[4], int at) { return items[at]; }
    float[4] four() { return float[](1.0, 2.0, 3.0, 4.0); }
    void clear(inout float x) { x = 0.0; }
"""


class Indices(DebugTest):
    def test_every_kind_of_array_vector_and_matrix(self) -> None:
        cases = {
            "float a[4]; next.u = a[cell];": "(4), 'pass' indexes 'a' at 4, outside its size of 4",
            "float a[9]; a[cell - 1] = 1.0;": "indexes 'a' at -1, outside its size of 9",
            "float a[5]; clear(a[cell]);": "indexes 'a' at 5, outside its size of 5",
            "float a[9]; a[uint(cell) - 1u]++;": "indexes 'a' at 4294967295,",
            "next.u = float(steps[cell]);": "indexes 'steps' at 4, outside its size of 4",
            "everywhere[cell][0] += 1.0;": "indexes 'everywhere' at 2, outside its size of 2",
            "next.u = everywhere[1][cell];": "an item of 'everywhere' at 4, outside its size of 4",
            "Ray r[8]; next.u = r[cell].weights[cell];": "'weights' at 3, outside its size of 3",
            "next.u = four()[cell];": "indexes an array at 4, outside its size of 4",
            "next.u = float[](1.0, 2.0)[cell];": "indexes an array at 2, outside its size of 2",
            "vec3 v = vec3(u); v[cell] = 2.0;": "indexes 'v' at 3, outside its size of 3",
            "mat2x4 m; next.u = m[cell].x;": "indexes 'm' at 2, outside its size of 2",
            "mat2x4 m; next.u = m[0][cell];": "an item of 'm' at 4, outside its size of 4",
        }
        for statement, expected in cases.items():
            with self.subTest(statement):
                code = f"{DECLARED}void update() {{ next.u = u;\n{statement} // HERE\n}}"
                message = self.sketch(MAP, code, "--debug")
                self.assertEqual(places(message), marked(code), message)
                self.assertIn(expected, message)

    def test_every_kind_of_pass_and_back_end(self) -> None:
        helper = "float item(int at) {\nfloat a[5]; return a[at]; // HERE\n}\n"
        sums = "float pair() { return item(other_index); }\nvoid update(float s) { next.u = s; }"
        main = "void main() { next.u = item(cell); }"
        update = "void update() { next.u = item(cell); }"
        near = 'position = "x", cutoff = 1.0, box = [4.0, 4.0]'
        cases = [
            ('stencil = "pass.glsl", radius = 1', update, ["compute", "fragment"]),
            ('pairs = "pass.glsl"', sums, ["compute", "fragment"]),
            (f'neighbors = "pass.glsl", {near}', sums, ["auto"]),
            ('compute = "pass.glsl"', "layout(local_size_x = 2) in; " + main, ["auto"]),
            ('fragment = "pass.glsl"', main, ["auto"]),
        ]
        for kind, code, backends in cases:
            toml = FIELD + 'fields.x = { type = "vec2", shape = [6] }\n'
            toml += f'step = [{{ {kind}, writes = ["u"] }}]'
            for backend in backends:
                with self.subTest(kind=kind, backend=backend):
                    message = self.sketch(toml, helper + code, "--debug", f"--backend={backend}")
                    self.assertEqual(places(message), marked(helper), message)
                    self.assertIn("indexes 'a' at 5, outside its size of 5", message)

    def test_code_within_bounds_keeps_its_meaning(self) -> None:
        code = f"""{DECLARED}
            #define AT(i) a[(i) & 3]
            const int count = steps[0] + 3;
            float first = everywhere[0][int(u) - 1];
            void update() {{
                float a[count] = four();
                int at = 0;
                a[at++] += 10.0;
                a[at++] *= 3.0;
                clear(AT(cell + at));
                switch (cell) {{ case steps[0]: at += 100; }}
                bool has_item = cell < a.length() && a[cell] > 0.0;
                next.u = float(at) + a[0] + a[1] + last_of(a, 2) + (has_item ? a[cell] : -1.0);
            }}"""
        expected = []
        for cell in range(6):
            a = [11, 6, 3, 4]
            a[(cell + 2) & 3] = 0
            own = a[cell] if cell < 4 and a[cell] > 0 else -1
            expected.append((102 if cell == 1 else 2) + sum(a[:3]) + own)
        np.save(self.folder / "ones.npy", np.ones(6, np.float32))
        self.sketch(MAP, code, "--debug", "--in=u=ones.npy", "--out=u=u.npy", status=0)
        np.testing.assert_array_equal(np.load(self.folder / "u.npy"), expected)

    def test_a_stray_index_is_reported_before_what_it_causes(self) -> None:
        code = """void update() {
            float a[2] = float[](0.0, 1.0);
            float x = a[cell + 1]; // HERE
            assert(x > 0.0);
            next.u = 1.0 / x;
        }"""
        self.assertEqual(places(self.sketch(MAP, code, "--debug")), marked(code))


class Pixels(DebugTest):
    def test_messages_count_rows_as_fragcoord_does(self) -> None:
        code = """void mainImage(out vec4 c, vec2 p) {
            if (int(p.x) == 3 && p.y < 2.0) printf("%g", p);
            assert(p.x < 5.0 || p.y < 4.0);
            c = vec4(1);
        }"""
        message = self.shader(code, "--debug")
        lines = ["step 0, cell (3, 0): (3.5, 0.5)", "step 0, cell (3, 1): (3.5, 1.5)"]
        self.assertIn("".join(f"pass.glsl:2: {line}\n" for line in lines), message)
        self.assertIn("pass.glsl:3: error: at step 0, cell (5, 4), 'image' fails", message)

    def test_a_cube_pass_counts_within_each_face(self) -> None:
        fill = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"
        cube = """void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 ray) {
            if (ivec2(p) == ivec2(1, 2) && ray.y < -0.7) printf("%g", p);
        }"""
        message = self.export(fill, fill, "--debug", "--set=cube_size=4", status=0, cubemap=cube)
        self.assertIn("step 0, cell (1, 2) of face -y: (1.5, 2.5)", message)

    def test_a_fetch_outside_a_texture_or_its_levels(self) -> None:
        fill = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"
        cases = {
            "texelFetch(iChannel0, at + ivec2(0, 2), 0)": (
                "(0, 4), 'image' fetches texel (0, 6) of 'iChannel0', outside its size of (8, 6)"
            ),
            "texelFetchOffset(iChannel0, at, 0, ivec2(-1, 0))": "fetches texel (-1, 0) of",
            "texelFetch(iChannel0, ivec2(0), at.x / 7 * 9)": "(7, 0), 'image' fetches level 9 of",
            "texelFetchOffset(iChannel0, at / 2, 0, ivec2(4, 3))": None,
        }
        for fetch, expected in cases.items():
            with self.subTest(fetch):
                image = (
                    f"void mainImage(out vec4 c, vec2 p) {{ ivec2 at = ivec2(p);\nc = {fetch}; }}"
                )
                message = self.export(fill, image, "--debug", status=1 if expected else 0)
                self.assertEqual(places(message), ["toy.json (Image):2"] if expected else [])
                self.assertIn(expected or "", message)


if __name__ == "__main__":
    unittest.main()
