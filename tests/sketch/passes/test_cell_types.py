"""Fields of integer vectors, long vectors of doubles, and arrays of doubles, against NumPy."""

import json
import unittest

import numpy as np
from passes import PassTest

# The dtype and the components of each type.
TYPES = {
    "ivec2": ("i4", 2),
    "uvec3": ("u4", 3),
    "ivec4": ("i4", 4),
    "dvec3": ("f8", 3),
    "dvec4": ("f8", 4),
    "double[5]": ("f8", 5),
}
EDGES = '{ x = [3, "mirror"], y = ["clamp", 5] }'


def padded(u: np.ndarray) -> np.ndarray:
    """One more cell on each side, by EDGES."""
    u = np.concatenate([u[:1], u, np.full_like(u[:1], 5)])
    return np.concatenate([np.full_like(u[:, :1], 3), u, u[:, -1:]], axis=1)


def lopsided(u: np.ndarray) -> np.ndarray:
    p = padded(u)
    return p[1:-1, :-2] - p[2:, 1:-1] + p[:-2, 2:]


def lopsided_code(kind: str) -> str:
    if kind.endswith("]"):
        body = "for (int i = 0; i < 5; ++i) next.u[i] = u(-1, 0)[i] - u(0, 1)[i] + u(1, -1)[i];"
        return f"void update() {{ {body} }}"
    return "void update() { next.u = u(-1, 0) - u(0, 1) + u(1, -1); }"


class CellTypes(PassTest):
    def values(self, kind: str, *shape: int) -> np.ndarray:
        dtype, components = TYPES[kind]
        size = (*shape, components)
        if dtype == "f8":
            return self.random.normal(size=size)
        return self.random.integers(0, 2**27, size).astype(dtype)

    def check_stencil(self, kind: str, width: int, *flags: str) -> None:
        toml = f'fields.u = {{ type = "{kind}", shape = [9, {width}], boundary = {EDGES} }}\n'
        toml += 'step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]'
        u = self.values(kind, 9, width)
        with self.subTest(kind, flags=flags):
            found = self.simulate(toml, lopsided_code(kind), {"u": u}, ["u"], steps=3, flags=flags)
            np.testing.assert_array_equal(found["u"], lopsided(lopsided(lopsided(u))), strict=True)

    def test_stencils_in_the_default_forms(self) -> None:
        for kind in TYPES:
            self.check_stencil(kind, 12)
        self.check_stencil("dvec3", 7)

    def test_stencils_on_each_back_end(self) -> None:
        for kind in ["uvec3", "dvec3", "double[5]"]:
            self.check_stencil(kind, 12, "--backend=compute")
            self.check_stencil(kind, 8, "--backend=fragment")

    def test_a_run_long_enough_to_fuse_on_a_gpu(self) -> None:
        toml = f'fields.u = {{ type = "dvec3", shape = [96, 128], boundary = {EDGES} }}\n'
        toml += 'step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]'
        u = self.values("dvec3", 96, 128)
        found = self.simulate(toml, lopsided_code("dvec3"), {"u": u}, ["u"], steps=64)
        for _ in range(64):
            u = lopsided(u)
        np.testing.assert_array_equal(found["u"], u)

    def test_three_axes(self) -> None:
        for kind, item in [("dvec4", ""), ("double[5]", "[2]")]:
            toml = f'fields.u = {{ type = "{kind}", shape = [9, 4, 8], boundary = "wrap" }}\n'
            toml += 'step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]'
            code = f"void update() {{ next.u{item} = u(1, 0, -1){item} - u(0, 1, 0){item}; }}"
            u = self.values(kind, 9, 4, 8)
            found = self.simulate(toml, code, {"u": u}, ["u"], steps=2)
            changed = u[..., 2] if item else u
            for _ in range(2):
                changed[:] = np.roll(changed, (1, -1), (0, 2)) - np.roll(changed, -1, 1)
            np.testing.assert_array_equal(found["u"], u)

    def test_wide_stencil(self) -> None:
        toml = 'fields.u = { type = "dvec3", shape = [9, 11], boundary = "wrap" }\n'
        toml += "params.reach = { default = 5 }\n"
        toml += 'step = [{ stencil = "pass.glsl", radius = 5, writes = ["u"] }]'
        code = "void update() { for (int i = 1; i <= reach; ++i) next.u += u(i, -1); }"
        u = self.values("dvec3", 9, 11)
        expected = u.copy()
        for i in range(1, 6):
            expected += np.roll(u, (1, -i), (0, 1))
        np.testing.assert_array_equal(self.simulate(toml, code, {"u": u}, ["u"])["u"], expected)

    def test_at_sample_and_metrics_in_a_raw_pass(self) -> None:
        toml = """fields.a = { type = "dvec4", shape = [6], boundary = 2 }
            fields.n = { type = "uvec2", shape = [6], boundary = "wrap" }
            fields.u = { type = "dvec3", shape = [6] }
            step = [{ compute = "pass.glsl", writes = ["u"] }]
            metrics.last = { sum = "a.w" }
            metrics.counts = { sum = "n.y" }"""
        code = """layout(local_size_x = 4) in;
            void main() { next.u = vec3(a.sample(cell + 0.25).zw, n.at(cell + 1).y); }"""
        a = self.values("dvec4", 6)
        n = self.values("uvec3", 6)[:, :2]
        found = self.simulate(toml, code, {"a": a, "n": n}, ["u"])
        blend = 0.75 * a + 0.25 * np.vstack([a[1:], np.full(4, 2.0)])
        np.testing.assert_allclose(found["u"][:, :2], blend[:, 2:], rtol=0, atol=1e-15)
        np.testing.assert_array_equal(found["u"][:, 2], np.roll(n[:, 1], -1))
        self.assertAlmostEqual(found["last"], a[:, 3].sum(), 14)
        self.assertEqual(found["counts"], n[:, 1].sum())

    def test_pairs(self) -> None:
        toml = """fields.body = { type = "dvec4", shape = [21] }
            fields.tag = { type = "ivec3", shape = [21] }
            fields.pull = { type = "dvec3", shape = [21] }
            step = [{ pairs = "pass.glsl", writes = ["pull"] }]"""
        code = """dvec3 pair() { return (other.body.xyz - body.xyz) * other.body.w * other.tag.z; }
            void update(dvec3 total) { next.pull = total; }"""
        body = self.values("dvec4", 21)
        tag = self.random.integers(-3, 4, (21, 3))
        weights = body[:, 3] * tag[:, 2]
        expected = weights @ body[:, :3] - weights.sum() * body[:, :3]
        for backend in ["auto", "fragment"]:
            flags = [f"--backend={backend}"]
            found = self.simulate(toml, code, {"body": body, "tag": tag}, ["pull"], flags=flags)
            np.testing.assert_allclose(found["pull"], expected, rtol=0, atol=1e-13)

    def test_scatters_of_integer_vectors(self) -> None:
        toml = """fields.n = { type = "ivec3", shape = [4] }
            fields.d = { type = "dvec3", shape = [2] }
            step = [{ map = "pass.glsl", over = [50], scatters = ["n", "d"] }]"""
        code = """void update() {
            n.add(0, ivec3(1, cell, -2));
            n.min(1, ivec3(cell, -cell, 3 - cell));
            if (cell != 7) return;
            n.set(2, ivec3(4, 5, 6));
            n.compare_swap(3, ivec3(0, 1, 0), ivec3(7, 8, 9));
            d.set(1, vec3(0.1, 0.2, 0.3));
        }"""
        found = self.simulate(toml, code, outputs=["n", "d"])
        expected = [[50, 1225, -100], [0, -49, -46], [4, 5, 6], [7, 0, 9]]
        np.testing.assert_array_equal(found["n"], expected)
        np.testing.assert_array_equal(found["d"], [[0, 0, 0], [0.1, 0.2, 0.3]])

    def test_nan_is_found_in_the_last_component(self) -> None:
        for kind in ["dvec4", "double[4]"]:
            toml = f'fields.u = {{ type = "{kind}", shape = [2, 3] }}\n'
            toml += 'step = [{ map = "pass.glsl", writes = ["u"] }]'
            code = 'void update() { next.u[3] = 1.0 / (cell.x - 2); printf("%g", next.u[3]); }'
            self.assertIn("2 of the 6 cells of 'u'", self.refusal(toml, code, 1))
            self.assertIn("cell (2, 0)", self.refusal(toml, code, 1, flags=["--debug"]))

    def test_computed_indices_keep_every_digit(self) -> None:
        toml = """fields.f = { type = "double[4]", shape = [3, 4], boundary = "wrap" }
            fields.k = { type = "int", shape = [3, 4] }
            step = [{ stencil = "pass.glsl", radius = 1, writes = ["f"] }]"""
        code = """const float weights[4] = float[](0.1, 0.2, 0.3, 1);
            const vec2 ways[2] = { vec2(0.1, 0.7), vec2(0.9, 1.1) };
            void trade(inout float a, inout float b) { float c = a; a = b; b = c; }
            float[4] rolled(float given[4]) {
                float first = given[0], items[4], last = given[3];
                int count = 0;
                items[count++] = last;
                for (int i = 0; i < 3; ++i) items[count++] = i == 0 ? first : given[i];
                return items;
            }
            void update() {
                vec3 both[2];
                both[k & 1] = vec3(f[k], f(1, 0)[3 - k], 0);
                both[k & 1].y *= weights[k];
                both[k & 1][2] = ways[k >> 1].x;
                next.f = rolled(f);
                next.f[k] /= 3.0;
                next.f[k]++;
                next.f[0] += both[0].y + both[1].y + both[k & 1].z;
                trade(next.f[1], next.f[k]);
            }"""
        f = self.random.normal(size=(3, 4, 4))
        k = self.random.integers(0, 4, (3, 4))
        expected = np.roll(f, 1, axis=2)
        for (y, x), at in np.ndenumerate(k):
            items = expected[y, x]
            items[at] = items[at] / 3 + 1
            items[0] += f[y, (x + 1) % 4, 3 - at] * [0.1, 0.2, 0.3, 1][at] + [0.1, 0.9][at >> 1]
            items[[1, at]] = items[[at, 1]]
        for flags in [[], ["--debug"]]:
            found = self.simulate(toml, code, {"f": f, "k": k}, ["f"], flags=flags)
            np.testing.assert_allclose(found["f"], expected, rtol=0, atol=1e-15)

    def test_resuming(self) -> None:
        toml = f'fields.u = {{ type = "double[5]", shape = [4, 6], boundary = {EDGES} }}\n'
        toml += 'step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]'
        u = self.values("double[5]", 4, 6)
        code = lopsided_code("double[5]")
        self.launch(toml, code, {"u": u}, flags=["--checkpoint=saved"])
        found = self.simulate(toml, code, outputs=["u"], flags=["--resume=saved"])
        np.testing.assert_array_equal(found["u"], lopsided(lopsided(u)))

    def picture(self, kind: str, values: np.ndarray, view: str) -> bytes:
        axes = values.shape if np.iscomplexobj(values) else values.shape[:-1]
        toml = f'fields.u = {{ type = "{kind}", shape = {json.dumps(axes)} }}\nview = {view}'
        flags = ["--image=u.png", "--image-size=48x48"]
        self.launch(toml, "", {"u": values}, steps=0, flags=flags)
        return (self.folder / "u.png").read_bytes()

    def test_pictures_are_those_of_float_vectors(self) -> None:
        # Whole lengths leave no rounding for the two precisions to differ in.
        sides = np.array([[2, 3, 6], [1, 4, 8], [0, 0, 0], [4, 4, 7], [2, 6, 9], [1, 2, 2]])
        grid = sides.reshape(2, 3, 3)
        view = '{ field = "u", range = [0, 13] }'
        expected = self.picture("vec3", grid, view)
        self.assertNotEqual(expected, self.picture("vec3", grid * [1, 1, 0], view))
        for kind in ["dvec3", "ivec3"]:
            self.assertEqual(self.picture(kind, grid, view), expected, kind)
        view = '{ particles = "u", range = [-1, 12] }'
        self.assertEqual(self.picture("dvec3", sides, view), self.picture("vec3", sides, view))


class DoublePrecision(PassTest):
    """Code that is written for floats, in a sketch that has `precision = "double"`."""

    def run_double(self, toml: str, code: str, inputs: dict, steps: int = 1) -> dict:
        toml = f'precision = "double"\n{toml}'
        return self.simulate(toml, code, inputs, list(inputs), steps=steps)

    def test_a_sod_tube_of_vec3(self) -> None:
        toml = """fields.q = { type = "vec3", shape = [16] }
            step = [{ stencil = "pass.glsl", radius = 1, writes = ["q"] }]"""
        code = """vec3 flux(vec3 s) {
                float v = s.y / s.x, p = 0.4 * (s.z - 0.5 * s.y * v);
                return s * v + vec3(0, p, p * v);
            }
            void update() { next.q = 0.5 * (q(-1) + q(1)) - 0.1 * (flux(q(1)) - flux(q(-1))); }"""
        q = start = np.repeat([[1, 0, 2.5], [0.125, 0, 0.25]], 8, axis=0)
        for _ in range(5):
            s = np.pad(q, [(1, 1), (0, 0)], "edge")
            v = s[:, 1] / s[:, 0]
            p = 0.4 * (s[:, 2] - 0.5 * s[:, 1] * v)
            flux = s * v[:, None] + np.stack([0 * p, p, p * v], axis=1)
            q = 0.5 * (s[:-2] + s[2:]) - 0.1 * (flux[2:] - flux[:-2])
        found = self.run_double(toml, code, {"q": start}, 5)
        np.testing.assert_allclose(found["q"], q, rtol=0, atol=1e-14)

    def test_a_lattice_of_nine_floats(self) -> None:
        toml = """fields.f = { type = "float[9]", shape = [4, 8], boundary = "wrap" }
            step = [{ stencil = "pass.glsl", radius = 1, writes = ["f"] }]"""
        code = """const float w[9] = float[](1.0 / 36, 1.0 / 9, 1.0 / 36, 1.0 / 9, 4.0 / 9,
                                            1.0 / 9, 1.0 / 36, 1.0 / 9, 1.0 / 36);
            void update() {
                float moved[9], density = 0.0;
                for (int i = 0; i < 9; ++i) density += moved[i] = f(1 - i % 3, 1 - i / 3)[i];
                for (int i = 0; i < 9; ++i) next.f[i] = mix(moved[i], w[i] * density, 0.7);
            }"""
        f = start = self.random.uniform(size=(4, 8, 9))
        weights = np.outer([1, 4, 1], [1, 4, 1]).ravel() / 36
        for _ in range(3):
            moved = np.dstack(
                [np.roll(f[..., i], (i // 3 - 1, i % 3 - 1), (0, 1)) for i in range(9)]
            )
            f = 0.3 * moved + 0.7 * weights * moved.sum(axis=2, keepdims=True)
        found = self.run_double(toml, code, {"f": start}, 3)
        np.testing.assert_allclose(found["f"], f, rtol=1e-14)

    def test_bodies_of_vec4(self) -> None:
        toml = """fields.b = { type = "vec4", shape = [10] }
            step = [{ pairs = "pass.glsl", writes = ["b"] }]"""
        code = """vec3 pair() {
                vec3 apart = other.b.xyz - b.xyz;
                return float(other.b.w) * apart * pow(dot(apart, apart) + 0.01, -1.5);
            }
            void update(vec3 pull) { next.b.xyz += 0.1 * pull; }"""
        b = self.random.uniform(size=(10, 4))
        apart = b[None, :, :3] - b[:, None, :3]
        pulls = b[:, 3:] * apart * ((apart**2).sum(axis=2, keepdims=True) + 0.01) ** -1.5
        found = self.run_double(toml, code, {"b": b})
        np.testing.assert_allclose(
            found["b"][:, :3], b[:, :3] + 0.1 * pulls.sum(1), atol=1e-14, rtol=0
        )


if __name__ == "__main__":
    unittest.main()
