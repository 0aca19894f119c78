"""Pairs passes whose sets are split between ranks."""

import unittest

import numpy as np
from particles import ParticlesTest, Values

ONE_SET = '''
params.n = { default = 1 }
fields.place = { type = "vec3", shape = ["n"] }
fields.charge = { type = "dvec3", shape = ["n"] }
fields.weight = { type = "float", shape = ["n"], storage = "half" }
fields.pull = { type = "dvec4", shape = ["n"] }
fields.tally = { type = "ivec4", shape = ["n"] }
fields.far = { type = "float", shape = ["n"] }

[[step]]
writes = ["pull"]
pairs.code = """
struct Sums { dvec3 charge; float apart; };
Sums pair() { return Sums(other.charge * other.weight, distance(place, other.place)); }
void update(Sums sums) { next.pull = dvec4(sums.charge, sums.apart); }"""

[[step]]
writes = ["tally"]
pairs.code = """
ivec3 pair() { return ivec3(1, other_index * (cell + 1), int(1000.0 * random())); }
void update(ivec3 total) { next.tally = ivec4(total, int(1000.0 * random())); }"""

[[step]]
writes = ["far"]
pairs.code = """
float pair() { return place.at(n - 1 - other_index).x; }
void update(float total) { next.far = total + place.at(0).y; }"""
'''

TWO_SETS = '''
params.n = { default = 1 }
params.m = { default = 1 }
fields.point = { type = "vec2", shape = ["n"] }
fields.centre = { type = "vec2", shape = ["m"] }
fields.of_point = { type = "vec2", shape = ["n"] }
fields.of_centre = { type = "dvec3", shape = ["m"] }
fields.echo = { type = "double", shape = ["n"] }

[[step]]
others = "centre"
writes = ["of_point"]
pairs.code = """
vec2 pair() { return vec2(distance(point, other.centre), other_index); }
void update(vec2 total) { next.of_point = total; }"""

[[step]]
others = "point"
writes = ["of_centre"]
pairs.code = """
struct Sums { float apart; int indices; double height; };
Sums pair() { return Sums(distance(centre, other.point), -other_index, double(other.point.y)); }
void update(Sums sums) { next.of_centre = dvec3(sums.apart, sums.indices, sums.height); }"""

# Shows the copy of the centres that each point's rank has.
[[step]]
writes = ["echo"]
map.code = "void update() { next.echo = of_centre.at(0).x; }"
'''


def distances(own: Values, others: Values) -> Values:
    return np.linalg.norm(own[:, None].astype(float) - others[None], axis=-1)


class Pairs(ParticlesTest):
    def test_nbody_agrees_with_one_process_and_with_numpy(self) -> None:
        fields = ["position", "velocity", "field_strength"]
        arguments = ["--set", "n=301", "--steps", 5]
        alone = self.run_on(None, "nbody", fields, *arguments)
        for ranks in (1, 2, 3, 5, "3,0,1"):
            with self.subTest(ranks=ranks):
                result = self.run_on(ranks, "nbody", fields, *arguments)
                for name in fields:
                    self.assert_close(result.fields[name], alone.fields[name], 1e-5)
                self.assert_close_metrics(result, alone, 1e-5)
                bodies = result.fields["position"].astype(float)
                apart = bodies[None, :, :3] - bodies[:, None, :3]
                strengths = bodies[:, 3] / ((apart**2).sum(-1) + 0.05**2) ** 1.5
                pull = (strengths[..., None] * apart).sum(1)
                self.assert_close(result.fields["field_strength"], pull)

    def test_indices_draws_and_types_survive_the_ring(self) -> None:
        sketch = self.write_sketch("ring", ONE_SET)
        fields = ["pull", "tally", "far"]
        for n, ranks, backend in ((173, "2,0,5,1", "auto"), (41, 2, "fragment"), (2, 3, "auto")):
            with self.subTest(n=n, backend=backend):
                place = self.random.random((n, 3), np.float32)
                charge = self.random.normal(size=(n, 3))
                weight = self.random.integers(1, 9, n).astype(np.float32)
                inputs = {"place": place, "charge": charge, "weight": weight}
                arguments = ["--steps", 2, "--backend", backend]
                found = self.run_on(ranks, sketch, fields, *arguments, inputs=inputs).fields
                weighted = charge * weight[:, None]
                self.assert_close(found["pull"][:, :3], weighted.sum(0) - weighted, 1e-14)
                self.assert_close(found["pull"][:, 3], distances(place, place).sum(1))
                index = np.arange(n)
                np.testing.assert_array_equal(found["tally"][:, 0], n - 1)
                indices = (index.sum() - index) * (index + 1)
                np.testing.assert_array_equal(found["tally"][:, 1], indices)
                far = place[:, 0].sum(dtype=float) - place[::-1, 0] + place[0, 1]
                self.assert_close(found["far"], far)
                alone = self.run_on(None, sketch, ["tally"], *arguments, inputs=inputs)
                np.testing.assert_array_equal(found["tally"], alone.fields["tally"])

    def test_two_sets_that_are_split_or_whole(self) -> None:
        sketch = self.write_sketch("two", TWO_SETS)
        for n, m, ranks in ((5000, 3, "1,0,2,2"), (200, 90, "0,1,2"), (64, 64, 2)):
            with self.subTest(n=n, m=m):
                point = self.random.random((n, 2), np.float32)
                centre = self.random.random((m, 2), np.float32)
                found = self.run_on(
                    *(ranks, sketch, ["of_point", "of_centre", "echo"], "--steps", 2),
                    inputs={"point": point, "centre": centre},
                ).fields
                apart = distances(point, centre)
                self.assert_close(found["of_point"][:, 0], apart.sum(1))
                np.testing.assert_array_equal(found["of_point"][:, 1], m * (m - 1) // 2)
                self.assert_close(found["of_centre"][:, 0], apart.sum(0))
                np.testing.assert_array_equal(found["of_centre"][:, 1], -n * (n - 1) // 2)
                height = np.full(m, point[:, 1].sum(dtype=float))
                self.assert_close(found["of_centre"][:, 2], height, 1e-14)
                np.testing.assert_array_equal(found["echo"], found["of_centre"][0, 0])


if __name__ == "__main__":
    unittest.main()
