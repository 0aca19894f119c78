"""Compound totals, second sets and doubles, in pairs and neighbors passes."""

import json
import subprocess
import unittest

import numpy as np
from passes import PROGRAM, PassTest

FORMS = (["--backend=auto"], ["--backend=compute"], ["--backend=fragment"], ["--debug"])

MIXED = """
const int bins = 2 + 1;
struct Moments { vec2 first; mat2 second; };
struct Sums { int count, by_quadrant[4]; Moments moments[2]; uint[bins] rings; double exact; };

Sums pair() {
    vec2 offset = other.p - p;
    Sums share;
    share.count = -1;
    int by_quadrant[4];
    by_quadrant[int(offset.x > 0.0) + 2 * int(offset.y > 0.0)] = other_index;
    share.by_quadrant = by_quadrant;
    share.moments[1] = Moments(offset, outerProduct(offset, other.p));
    share.rings = uint[bins](7u, uint(other_index % bins == 1), 9u);
    share.exact = double(other.p.x);
    return share;
}

void update(Sums sums) {
    Moments m = sums.moments[1];
    next.r = float[9](sums.count, sums.by_quadrant[2], float(sums.rings[1]), m.first.x, m.first.y,
                      m.second[0][1], m.second[1][0], sums.moments[0].first.x, float(sums.exact));
}
"""


def field(name, kind, length):
    return f'fields.{name} = {{ type = "{kind}", shape = [{length}] }}\n'


def step(kind, keys="", writes="r"):
    return f'[[step]]\n{kind} = "pass.glsl"\nwrites = ["{writes}"]\n{keys}\n'


def offsets_between(own, others, box=None):
    offsets = others[None].astype(np.float64) - own[:, None]
    return offsets if box is None else offsets - box * np.round(offsets / box)


def mixed_sums(points, meets):
    offsets = offsets_between(points, points)
    index = np.arange(len(points))
    shares = [
        -1,
        ((offsets[..., 0] <= 0) & (offsets[..., 1] > 0)) * index,
        index % 3 == 1,
        offsets[..., 0],
        offsets[..., 1],
        offsets[..., 1] * points[:, 0],
        offsets[..., 0] * points[:, 1],
        0,
        points[:, 0],
    ]
    return np.stack([(meets * share).sum(axis=1) for share in shares], axis=1)


class PairsTest(PassTest):
    def lattice_points(self, count, axes=2):
        """Multiples of 1/16 below 4, whose sums and products floats hold exactly."""
        return (self.random.integers(0, 64, (count, axes)) / 16).astype(np.float32)


class CompoundTotals(PairsTest):
    def test_a_nested_struct_in_every_form(self):
        points = self.lattice_points(70)
        toml = field("p", "vec2", 70) + field("r", "float[9]", 70) + step("pairs")
        for flags in FORMS:
            with self.subTest(flags):
                result = self.simulate(toml, MIXED, {"p": points}, ["r"], flags=flags)["r"]
                np.testing.assert_array_equal(result, mixed_sums(points, ~np.eye(70, dtype=bool)))

    def test_others_of_every_width_share_a_tile(self):
        n = 173
        code = """
            struct Sums { int count; dvec4 total; };
            Sums pair() { return Sums(1, dvec4(other.a, other.b) * other.c.x + other.d.xyxy); }
            void update(Sums sums) { next.r = sums.total + sums.count; }"""
        for kinds in (("dvec3", "float", "vec3", "dvec4"), ("dvec3", "double", "dvec2", "dvec3")):
            types = dict(zip("abcd", kinds, strict=True))
            given = {
                name: self.random.integers(1, 99, (n, int(kind[-1])) if "vec" in kind else n)
                for name, kind in types.items()
            }
            toml = "".join(field(name, kind, n) for name, kind in types.items())
            toml += field("r", "dvec4", n) + step("pairs")
            a, b, c, d = given.values()
            shares = np.column_stack([a, b]) * c[:, :1] + np.tile(d[:, :2], 2) + 1
            result = self.simulate(toml, code, given, ["r"])["r"]
            np.testing.assert_array_equal(result, shares.sum(0) - shares)

    def test_a_nested_struct_among_neighbours(self):
        points = self.lattice_points(200)
        toml = field("p", "vec2", 200) + field("r", "float[9]", 200)
        toml += step("neighbors", 'position = "p"\ncutoff = 0.7\nbox = 4')
        meets = np.linalg.norm(offsets_between(points, points), axis=2) < 0.7
        np.fill_diagonal(meets, False)
        for flags in ([], ["--debug"]):
            result = self.simulate(toml, MIXED, {"p": points}, ["r"], flags=flags)["r"]
            np.testing.assert_array_equal(result, mixed_sums(points, meets))

    def test_an_array_over_several_launches(self):
        values = self.random.integers(0, 3, 4200).astype(np.int32)
        toml = "params.kinds = { default = 3, const = true }\n"
        toml += field("v", "int", 4200) + field("r", "int", 4200) + step("pairs")
        code = """
            int[kinds] pair() { return int[](int(other.v == 0), int(other.v == 1), -other.v); }
            void update(int total[kinds]) { next.r = total[v]; }"""
        result = self.simulate(toml, code, {"v": values}, ["r"])["r"]
        totals = np.array([(values == 0).sum() - 1, (values == 1).sum() - 1, 2 - values.sum()])
        np.testing.assert_array_equal(result, totals[values])

    def test_what_cannot_be_summed(self):
        toml = field("r", "float", 4) + step("pairs")
        cases = {
            "struct S { bool near; };\nS": "pass.glsl:1: error: pair() returns numbers",
            "void": "'void' cannot be summed",
            "vec4[65]": "at most 256 numbers",
            "const int n = int(2.5);\nfloat[n]": "pass.glsl:2: error: an array that pair()",
        }
        for start, message in cases.items():
            code = start + " pair() {}\nvoid update(float total) { next.r = total; }"
            self.assertIn(message, self.refusal(toml, code))


class TwoSets(PairsTest):
    CODE = """
        vec3 pair() { return vec3(other.q - p, float(other_index % 7 == cell % 7)); }
        void update(vec3 total) { next.r = total; }"""

    def check(self, count, others, flags=(), cutoff=None):
        own, theirs = self.lattice_points(count), self.lattice_points(others)
        toml = field("p", "vec2", count) + field("q", "vec2", others) + field("r", "vec3", count)
        offsets = offsets_between(own, theirs)
        meets = np.ones((count, others))
        if cutoff:
            search = f'position = "p"\ncutoff = {cutoff}\nbox = 4\nperiodic = true'
            toml += step("neighbors", 'others = "q"\n' + search)
            meets = np.linalg.norm(offsets_between(own, theirs, 4), axis=2) < cutoff
        else:
            toml += step("pairs", 'others = "q"')
        alike = np.arange(others) % 7 == np.arange(count)[:, None] % 7
        expected = (np.dstack([offsets, alike]) * meets[..., None]).sum(axis=1)
        result = self.simulate(toml, self.CODE, {"p": own, "q": theirs}, ["r"], flags=flags)["r"]
        np.testing.assert_array_equal(result, expected)

    def test_every_form(self):
        for flags in FORMS:
            with self.subTest(flags):
                self.check(37, 90, flags)

    def test_lopsided_sizes(self):
        for count, others in ((3, 20000), (9000, 5), (5, 0)):
            for cutoff in (None, 1.3):
                with self.subTest(count=count, others=others, cutoff=cutoff):
                    self.check(count, others, cutoff=cutoff)

    def test_few_against_many_fill_a_gpu(self):
        toml = field("p", "vec2", 10) + field("q", "vec2", 1000000) + field("r", "vec3", 10)
        toml += step("pairs", 'others = "q"')
        kernel = self.plan(toml, self.CODE)["passes"][0]["kernels"][0]
        self.assertGreaterEqual(kernel["launches"][0]["groups"] * kernel["threads"], 100000)

    def plan(self, toml, code):
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        (self.folder / "pass.glsl").write_text(code)
        arguments = [PROGRAM, "check", self.folder, "--plan", "--profile=h100", "--json"]
        return json.loads(subprocess.check_output(arguments))["plan"]

    def test_mistakes(self):
        fields = field("p", "vec2", 4) + field("q", "vec2", 6) + field("r", "vec3", 4)
        search = 'position = "p"\ncutoff = 1\nbox = 4\n'
        cases = {
            step("pairs"): 'others = "q"',
            step("pairs", 'others = "p"'): "the others are the 4 elements of 'p'",
            step("map", 'others = "q"'): "only a pairs or neighbors pass has others",
            step("neighbors", search + 'others = "r"'): "in 2 dimensions, and 'r' in 3",
        }
        for passes, message in cases.items():
            self.assertIn(message, self.refusal(fields + passes, self.CODE))


class Doubles(PairsTest):
    def test_neighbours_agree_with_float64(self):
        cutoff, box = 0.3, np.array([1.1, 0.9, 1.3])
        for kind, axes in (("dvec2", 2), ("dvec3", 3), ("dvec4", 3)):
            points = self.random.uniform(-1, 2, (300, int(kind[-1])))
            # In floats, these two pairs would lie on the same side of the cutoff.
            points[:4] = 0.5
            points[1, 0] += cutoff - 1e-13
            points[3, 1] += cutoff + 1e-13
            points[2, 0] += 1e-14
            toml = field("p", kind, 300) + field("r", "dvec2", 300)
            search = f'position = "p"\ncutoff = {cutoff}\nbox = {box[:axes].tolist()}'
            toml += step("neighbors", search + "\nperiodic = true")
            code = """
                vec2 pair() { return other_offset.xy * exp(-length(other_offset)) / 3.0; }
                void update(vec2 total) { next.r = total; }"""
            offsets = offsets_between(points[:, :axes], points[:, :axes], box[:axes])
            lengths = np.linalg.norm(offsets, axis=2, keepdims=True)
            expected = (offsets[..., :2] * np.exp(-lengths) / 3 * (lengths < cutoff)).sum(axis=1)
            with self.subTest(kind):
                result = self.simulate(toml, code, {"p": points}, ["r"])["r"]
                np.testing.assert_allclose(result, expected, rtol=0, atol=1e-13)

    def test_a_sketch_in_double_precision(self):
        points = self.random.uniform(0, 1.7, (200, 3))
        toml = 'precision = "double"\nparams.reach = { default = 0.6 }\n'
        toml += field("p", "vec3", 200) + field("r", "vec3", 200) + field("k", "int", 200)
        toml += 'particles.atoms.fields = ["p", "r", "k"]\n'
        search = 'position = "p"\ncutoff = "reach"\nbox = 1.7\nperiodic = true'
        toml += step("neighbors", search + '\nspawns = ["atoms"]\nkills = true')
        code = """
            vec3[2] pair() { return vec3[](other_offset * (reach - length(other_offset)), p); }
            void update(vec3[2] total) {
                next.r = child.r = total[0] / 3.0;
                spawn(atoms);
                die();
            }"""
        offsets = offsets_between(points, points, 1.7)
        overlaps = np.maximum(0.6 - np.linalg.norm(offsets, axis=2, keepdims=True), 0)
        result = self.simulate(toml, code, {"p": points}, ["r"])["r"]
        np.testing.assert_allclose(result, (offsets * overlaps).sum(axis=1) / 3, rtol=0, atol=1e-13)

    def test_floats_meet_doubles_in_a_struct(self):
        own, theirs = self.lattice_points(20), self.random.uniform(0, 4, (600, 2))
        toml = field("p", "vec2", 20) + field("q", "dvec2", 600) + field("r", "double", 20)
        toml += step("neighbors", 'position = "p"\nothers = "q"\ncutoff = 0.9\nbox = 4')
        code = """
            struct Sums { float far; int count; };
            Sums pair() { return Sums(length(other_offset), 1); }
            void update(Sums sums) { next.r = sums.far / sums.count; }"""
        lengths = np.linalg.norm(offsets_between(own, theirs), axis=2)
        result = self.simulate(toml, code, {"p": own, "q": theirs}, ["r"])["r"]
        np.testing.assert_allclose(result, lengths.mean(axis=1, where=lengths < 0.9), rtol=1e-13)


if __name__ == "__main__":
    unittest.main()
