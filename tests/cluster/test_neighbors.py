"""Neighbors passes whose particles are split between ranks by space."""

import unittest

import numpy as np
from particles import ParticlesTest, Values, offsets_within

# The particles drift across the regions, and note whom they meet at the end of each step.
DRIFT = '''
params.n = { default = 1 }
params.reach = { default = 1.0 }
fields.place = { type = "TYPE", shape = ["n"] }
fields.speed = { type = "TYPE", shape = ["n"] }
fields.weight = { type = "float", shape = ["n"], storage = "half" }
fields.pull = { type = "TYPE", shape = ["n"] }
fields.met = { type = "ivec4", shape = ["n"] }
fields.wider = { type = "int", shape = ["n"] }
metrics.named = { sum = "cell * met.x" }
metrics.crowding = { mean = "wider" }

[[step]]
writes = ["place"]
map.code = "void update() { next.place += speed * (random() + float(cell % 2)); }"

[[step]]
position = "place"
cutoff = "reach"
SPACE
writes = ["pull", "met"]
neighbors.code = """
struct Sums { TYPE pull; ivec3 met; };
Sums pair() {
    return Sums(other.weight * other_offset, ivec3(1, other_index, int(99.0 * random())));
}
void update(Sums sums) {
    next.pull = sums.pull;
    next.met = ivec4(sums.met, cell);
}"""

[[measure]]
position = "place"
cutoff = "1.5 * reach"
SPACE
writes = ["wider"]
neighbors.code = "int pair() { return 1; } void update(int total) { next.wider = total; }"
'''

TWO_SETS = '''
params.n = { default = 1 }
params.m = { default = 1 }
fields.fish = { type = "vec2", shape = ["n"] }
fields.shark = { type = "dvec2", shape = ["m"] }
fields.of_fish = { type = "ivec3", shape = ["n"] }
fields.of_shark = { type = "dvec3", shape = ["m"] }

[[step]]
writes = ["fish"]
map.code = "void update() { next.fish.x += 0.75; }"

[[step]]
position = "fish"
others = "shark"
cutoff = 1
box = [40, 4]
periodic = [true, false]
writes = ["of_fish"]
neighbors.code = """
ivec2 pair() { return ivec2(1, other_index); }
void update(ivec2 total) { next.of_fish = ivec3(total, cell); }"""

[[step]]
position = "shark"
others = "fish"
cutoff = 1
box = [40, 4]
periodic = [true, false]
writes = ["of_shark"]
neighbors.code = """
dvec2 pair() { return dvec2(other.fish.y, other_index); }
void update(dvec2 total) { next.of_shark = dvec3(total, cell); }"""
'''

# Everything but the neighbors pass and the map needs the particles by index.
BY_INDEX = '''
params.n = { default = 600 }
fields.place = { type = "vec2", shape = ["n"], boundary = "wrap" }
fields.near = { type = "int", shape = ["n"] }
fields.bond = { type = "vec2", shape = ["n"] }
fields.order = { type = "int", shape = ["n"] }
fields.above = { type = "int", shape = ["n"] }
fields.partner = { type = "float", shape = ["n"] }
fields.trace = { type = "vec2", shape = [3] }
fields.columns = { type = "int", shape = [30] }
metrics.stretch = { sum = "distance(place(1), place)" }

[[init]]
writes = ["place"]
map.code = "void update() { next.place = vec2(30.0 * random(), 3.0 * random()); }"

[[init]]
position = "place"
cutoff = 1
box = [30, 3]
writes = ["near"]
neighbors.code = "int pair() { return 1; } void update(int total) { next.near = total; }"

[[init]]
op = "argsort"
inputs = ["near"]
writes = ["order"]

[[step]]
position = "place"
cutoff = 1
box = [30, 3]
writes = ["near", "place"]
neighbors.code = """
int pair() { return other.order; }
void update(int total) { next.near = total; next.place.x = mod(place.x + random(), 30.0); }"""

[[step]]
over = ["n"]
scatters = ["columns"]
map.code = "void update() { columns.add(min(int(place.x), 29), cell); }"

[[step]]
every = 2
radius = 1
writes = ["bond"]
stencil.code = "void update() { next.bond = place(1) - place(-1); }"

[[step]]
every = 3
writes = ["above"]
pairs.code = """
int pair() { return int(other.place.x > place.x) * other_index; }
void update(int total) { next.above = total; }"""

[[step]]
every = 4
position = "place"
cutoff = 1
box = [30, 3]
writes = ["partner"]
neighbors.code = """
float pair() { return place.at(other_index + 1).y; }
void update(float total) { next.partner = total; }"""

[[step]]
every = 5
writes = ["trace"]
map.code = "void update() { next.trace = place.at(200 * cell); }"
'''


class Neighbors(ParticlesTest):
    def test_lennard_jones_has_the_bits_of_one_process(self) -> None:
        fields = ["position", "velocity", "force", "shares"]
        settings = ["n=864", "cutoff=1.5", "thermostat=true", "kT=3", "dt=0.008"]
        arguments = [*(f"--set={each}" for each in settings), "--steps", 40]
        alone = self.run_on(None, "lennard-jones", fields, *arguments)
        for ranks in (1, 2, 3, 5):
            with self.subTest(ranks=ranks):
                result = self.run_on(ranks, "lennard-jones", fields, *arguments)
                self.assert_same_bits(result, alone)
        position = result.fields["position"]
        offsets, near = offsets_within(position, position, 1.5, [(864 / 0.84) ** (1 / 3)] * 3)
        squared = np.where(near, (offsets**2).sum(-1), 1)
        force = ((24 * squared**-4 - 48 * squared**-7)[..., None] * offsets).sum(1)
        self.assert_close(result.fields["force"], force, 2e-5)

    def test_a_dam_break_resumes_on_other_ranks(self) -> None:
        fields = ["position", "velocity", "density", "pressure"]
        start = ["dam-break", fields, "--set=n=450", "--set=gravity=30"]
        alone = self.run_on(None, *start, "--steps", 60, "--image", self.folder / "alone.png")
        saved = self.folder / "saved.npz"
        first = self.run_on("3,0,1,2", *start, "--steps", 40, "--checkpoint", saved)
        self.assertGreater(first.sent("ghosts"), 0)
        for ranks in ("1,0,1", "0,1"):
            picture = self.folder / f"{ranks}.png"
            options = ["--resume", saved, "--steps", 20, "--image", picture]
            self.assert_same_bits(self.run_on(ranks, "dam-break", fields, *options), alone)
            self.assertEqual(picture.read_bytes(), (self.folder / "alone.png").read_bytes())

    def drift(self, kind: str, space: str) -> object:
        return self.write_sketch("drift", DRIFT.replace("TYPE", kind).replace("SPACE", space))

    def drifters(self, place: Values, speed: float) -> dict[str, Values]:
        return {
            "place": place,
            "speed": (speed * self.random.normal(size=place.shape)).astype(place.dtype),
            "weight": self.random.integers(1, 9, len(place)).astype(np.float32),
        }

    def test_sums_in_any_box(self) -> None:
        cases = [
            # Long in x, and with particles that have left it.
            ("vec2", np.float32, [60, 3], [0, 3], 5),
            ("dvec3", np.float64, [3, 25, 3], [3, 25, 0], "1,0,4"),
            # The regions are thinner than the cutoff.
            ("vec3", np.float32, [3.5, 4.5, 3], [3.5, 4.5, 3], 5),
            # Distant bins share the table.
            ("vec2", np.float32, [1e6, 1e6], [0, 0], 3),
        ]
        for kind, dtype, box, periods, ranks in cases:
            with self.subTest(box=box):
                periodic = str([each > 0 for each in periods]).lower()
                sketch = self.drift(kind, f"box = {box}\nperiodic = {periodic}")
                spread = self.random.uniform(-0.1, 1.1, (397, len(box))) * np.minimum(box, 60)
                inputs = self.drifters(spread.astype(dtype), 0.3)
                inputs["place"][5] = 3e20
                # Exact products leave only the order of a sum to set its bits, and not whether a
                # compiler fuses its multiply-adds.
                inputs["weight"] = np.exp2(self.random.integers(0, 4, 397)).astype(np.float32)
                fields = ["place", "pull", "met", "wider"]
                result = self.run_on(ranks, sketch, fields, "--steps", 6, inputs=inputs)
                alone = self.run_on(None, sketch, fields, "--steps", 6, inputs=inputs)
                self.assert_same_bits(result, alone)

                place = result.fields["place"].astype(float)
                place[5] = np.nan
                offsets, near = offsets_within(place, place, 1, periods)
                index = np.arange(len(place))
                met = result.fields["met"]
                np.testing.assert_array_equal(met[:, 0], near.sum(1))
                np.testing.assert_array_equal(met[:, 1], near @ index)
                np.testing.assert_array_equal(met[:, 3], index)
                pull = (inputs["weight"][:, None] * offsets).sum(1)
                self.assert_close(result.fields["pull"], pull, 1e-14 if "d" in kind else 1e-5)
                wider = offsets_within(place, place, 1.5, periods)[1]
                np.testing.assert_array_equal(result.fields["wider"], wider.sum(1))
                self.assertEqual(result.report["metrics"]["named"], index @ near.sum(1))

    def test_only_particles_near_the_cuts_travel(self) -> None:
        sketch = self.drift("vec2", "box = [200, 4]\nperiodic = true")
        n, steps = 3000, 30
        inputs = self.drifters((self.random.random((n, 2)) * [200, 4]).astype(np.float32), 0.5)
        first = self.run_on(3, sketch, [], "--steps", 1, inputs=inputs)
        later = self.run_on(3, sketch, [], "--steps", 1 + steps, inputs=inputs)
        # Two in three start on a rank that is not their region's.
        self.assertAlmostEqual(first.sent("migrants") / n, 2 / 3, delta=0.05)
        migrants = (later.sent("migrants") - first.sent("migrants")) / steps
        self.assertTrue(0 < migrants < 0.03 * n, migrants)
        # Each of three cuts has up to three of the 200 layers as ghosts, and a fifth more may be.
        ghosts = later.sent("ghosts") / (1 + steps)
        self.assertTrue(0.02 * n < ghosts < 0.06 * n, ghosts)

    def test_two_sets_that_are_split_or_whole(self) -> None:
        sketch = self.write_sketch("two", TWO_SETS)
        for n, m, ranks in ((900, 5, "2,0,1"), (300, 200, "1,0,1,3"), (250, 250, 3)):
            with self.subTest(n=n, m=m):
                fish = (self.random.random((n, 2)) * [40, 4]).astype(np.float32)
                shark = self.random.random((m, 2)) * [40, 4]
                result = self.run_on(
                    *(ranks, sketch, ["fish", "of_fish", "of_shark"], "--steps", 4),
                    inputs={"fish": fish, "shark": shark},
                )
                self.assert_close(result.fields["fish"], fish + np.array([3, 0]))
                near = offsets_within(result.fields["fish"], shark, 1, [40])[1]
                of_fish = np.stack([near.sum(1), near @ np.arange(m), np.arange(n)], 1)
                np.testing.assert_array_equal(result.fields["of_fish"], of_fish)
                heights = fish[:, 1].astype(float) @ near
                of_shark = np.stack([heights, np.arange(n) @ near, np.arange(m)], 1)
                self.assert_close(result.fields["of_shark"], of_shark, 1e-14)
                # Sets of one length still move each by its own positions.
                self.assertLess(result.sent("ghosts"), 4 * 0.4 * (n + m))

    def test_passes_that_need_indices_find_them(self) -> None:
        sketch = self.write_sketch("indexed", BY_INDEX)
        fields = ["place", "near", "bond", "order", "above", "partner", "trace", "columns"]
        alone = self.run_on(None, sketch, fields, "--steps", 8)
        for ranks, options in ((3, []), ("0,2,1", ["--debug"])):
            with self.subTest(ranks=ranks):
                result = self.run_on(ranks, sketch, fields, "--steps", 8, *options)
                self.assertGreater(result.sent("migrants"), 600)
                self.assert_same_bits(result, alone)

    def test_debugging_names_a_particle_by_its_index(self) -> None:
        manifest = DRIFT.replace("TYPE", "vec2").replace("SPACE", "box = [60, 3]")
        check = "assert(step_index < 2 || cell != 123); next.place +="
        sketch = self.write_sketch("checked", manifest.replace("next.place +=", check))
        np.save(self.folder / "place.npy", self.random.random((300, 2), np.float32) * 60)
        done = self.runnel(
            *("run", sketch, "--in=place=place.npy", "--steps=4", "--debug"), ranks=3, status=1
        )
        self.assertIn("at step 2, cell (123)", done.stderr)


if __name__ == "__main__":
    unittest.main()
