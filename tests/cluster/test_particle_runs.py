"""Split particles on unlike devices, beside whole ones, and under a script that changes them."""

import sys
import unittest

import numpy as np
from particles import ParticlesTest, offsets_within
from ranks import PROGRAM

PACKAGE = PROGRAM.parent / "python"

MIXED = '''
params.n = { default = 1 }
fields.place = { type = "vec2", shape = ["n"] }
fields.probe = { type = "vec2", shape = [2] }
fields.near = { type = "int", shape = ["n"] }
fields.right = { type = "int", shape = ["n"] }
fields.seen = { type = "ivec2", shape = [2] }

[[step]]
position = "place"
cutoff = 1
box = [50, 4]
writes = ["near"]
neighbors.code = "int pair() { return other_index; } void update(int sum) { next.near = sum; }"

[[step]]
position = "probe"
others = "place"
cutoff = 9
box = [50, 4]
writes = ["seen"]
neighbors.code = """
ivec2 pair() { return ivec2(1, other_index); }
void update(ivec2 sum) { next.seen = sum; }"""

[[step]]
writes = ["right"]
pairs.code = """
int pair() { return int(other.place.x > place.x); }
void update(int sum) { next.right = sum; }"""
'''

# A split set with fields of several kinds, which meets a set that is born and so stays whole.
RAIN = '''
params.n = { default = 700 }
fields.place = { type = "dvec2", shape = ["n"] }
fields.wave = { type = "complex", shape = ["n"] }
fields.items = { type = "float[3]", shape = ["n"] }
fields.wet = { type = "int", shape = ["n"] }
fields.drop = { type = "vec2", shape = [50] }
fields.hits = { type = "int", shape = [50] }
particles.drops = { fields = ["drop", "hits"], alive = 0 }

[[init]]
writes = ["place", "wave", "items"]
map.code = """
void update() {
    next.place = dvec2(40.0 * random(), 3.0 * random());
    next.wave = complex(random(), random());
    next.items[1] = random();
}"""

[[step]]
over = [3]
spawns = ["drops"]
map.code = "void update() { child.drop = vec2(40.0 * random(), 1.0); spawn(drops); }"

[[step]]
position = "place"
SEARCH
writes = ["items", "place"]
neighbors.code = """
float pair() { return real(other.wave) - imag(other.wave) * items[1]; }
void update(float sum) { next.items[2] += sum; next.place.x += random(); }"""

[[step]]
position = "drop"
others = "place"
SEARCH
writes = ["hits"]
neighbors.code = "int pair() { return other_index; } void update(int sum) { next.hits += sum; }"

[[step]]
position = "place"
others = "drop"
SEARCH
writes = ["wet"]
neighbors.code = "int pair() { return other.hits; } void update(int sum) { next.wet += sum; }"
'''.replace("SEARCH", "cutoff = 1\nbox = [40, 3]\nperiodic = true")

SCRIPT = """
import numpy as np
import runnel

gas = runnel.Simulation("lennard-jones", n=500, density=0.4, cutoff=1.5, thermostat=True)
if gas.is_split:
    for _ in range(6):
        gas.step(2)
        gas["shares"], gas.field("position"), gas.metrics
else:
    gas.step(12)
gas["velocity"] = gas["velocity"][::-1]
gas.step(3)
gas.set_slab("velocity", -gas.slab("velocity"))
# The longer side becomes the better one to cut, and the table of bins changes.
gas.set(box_y=40.0, cutoff=2.0)
gas.step(12)
turned = gas["position"][::-1].copy()
turned[[7, 400]] = np.nan
gas["position"] = turned
try:
    gas.step(1)
except runnel.RunError as error:
    assert "2 of the 500 cells of 'position' are NaN" in str(error), error
for name in ("position", "velocity", "shares"):
    values = gas[name]
    if runnel.rank() == 0:
        np.save(f"{name}{runnel.ranks()}.npy", values)
gas.save(["velocity", "shares"], f"both{runnel.ranks()}.npz")
try:
    gas.save(["velocity", "shares"], "both.npy")
except runnel.InputError as error:
    assert "both.npy" in str(error), error
"""


class Runs(ParticlesTest):
    def test_unlike_devices_share_the_sums(self) -> None:
        place = (self.random.random((1200, 2)) * [50, 4]).astype(np.float32)
        probe = np.array([[10, 2], [26, 1]], np.float32)
        np.save(self.folder / "place.npy", place)
        np.save(self.folder / "probe.npy", probe)
        run = [
            *(PROGRAM, "run", self.write_sketch("mixed", MIXED), "--steps=2"),
            *("--in=place=place.npy", "--in=probe=probe.npy"),
            *(f"--out={name}={name}.npy" for name in ("near", "right", "seen")),
        ]
        # A strict device has a GPU's teams and slices.
        self.mpirun(
            *(1, "env", "RUNNEL_STRICT=0", *run, ":", "-n", 2, "env", "RUNNEL_STRICT=1", *run),
            env={"RUNNEL_SHARES": "2,1,3"},
        )
        index = np.arange(len(place))
        near = offsets_within(place, place, 1)[1]
        np.testing.assert_array_equal(np.load(self.folder / "near.npy"), near @ index)
        right = (place[None, :, 0] > place[:, None, 0]).sum(1)
        np.testing.assert_array_equal(np.load(self.folder / "right.npy"), right)
        seen = offsets_within(probe, place, 9)[1]
        np.testing.assert_array_equal(
            np.load(self.folder / "seen.npy"), np.stack([seen.sum(1), seen @ index], 1)
        )

    def test_a_split_set_meets_one_that_grows(self) -> None:
        run = (self.write_sketch("rain", RAIN), ["place", "wave", "items", "wet", "hits"])
        alone = self.run_on(None, *run, "--steps", 6)
        self.assertGreater(alone.fields["wet"].max(), 0)
        result = self.run_on("1,2", *run, "--steps", 6)
        self.assertGreater(result.sent("migrants"), 0)
        self.assert_same_bits(result, alone)

    @unittest.skipUnless((PACKAGE / "runnel").exists(), "the Python module is not built")
    def test_looks_change_nothing_and_changes_reach_the_right_particles(self) -> None:
        (self.folder / "script.py").write_text(SCRIPT)
        self.mpirun(None, sys.executable, "-B", "script.py", env={"PYTHONPATH": PACKAGE})
        env = {"PYTHONPATH": PACKAGE, "RUNNEL_SHARES": "2,1,2"}
        self.mpirun(3, sys.executable, "-B", "script.py", env=env)
        for name in ("position", "velocity", "shares"):
            alone, split = (np.load(self.folder / f"{name}{ranks}.npy") for ranks in (1, 3))
            np.testing.assert_array_equal(split, alone, name)
            self.assertEqual(np.isnan(split).any(1).sum(), 2 if name == "position" else 0)
            if name != "position":
                np.testing.assert_array_equal(np.load(self.folder / "both3.npz")[name], alone)
        self.assertNotIn("both.npy", self.files())


if __name__ == "__main__":
    unittest.main()
