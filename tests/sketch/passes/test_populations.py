"""Birth and death of particles, against Python's lists."""

import json
import subprocess
import unittest

import numpy as np
from passes import PROGRAM, PassTest

FORMS = (["--backend=auto"], ["--backend=fragment"], ["--debug"])

FIELDS = """
params.n = { default = 700 }
fields.id = { type = "int", shape = ["n"] }
fields.age = { type = "float", shape = ["n"] }
fields.tag = { type = "dvec3", shape = ["n"] }
particles.bugs = { fields = ["id", "age", "tag"], alive = 0 }
"""

LIFE = (
    FIELDS
    + """
step = [{ map = "pass.glsl", writes = ["age"], spawns = ["bugs"], kills = true }]
[metrics]
total = { sum = "age + 1.0" }
typical = { mean = "id" }
least = { min = "id" }
most = { max = "-id" }
share = { value = "bugs / n" }
"""
)

LIVE = """
void update() {
    next.age = age + 1.0;
    if ((id + step_index) % 3 == 0) die();
    for (int k = 0; k < (id + bugs) % 5 - 2; ++k) {
        child.id = (7 * id + k) % 1000 + 1;
        if (k == 1) child.age = 0.0;
        spawn(bugs);
    }
}"""


def live(bugs, steps):
    """Each bug is (id, age, tag)."""
    for step in range(steps):
        children = [
            ((7 * name + k) % 1000 + 1, age if k == 0 else 0, tag)
            for name, age, tag in bugs
            for k in range((name + len(bugs)) % 5 - 2)
        ]
        bugs = [(name, age + 1, tag) for name, age, tag in bugs if (name + step) % 3] + children
    return bugs


class PopulationTest(PassTest):
    def start(self, count=150):
        ids = self.random.integers(1, 1000, count).astype(np.int32)
        return {"id": ids, "tag": self.random.standard_normal((count, 3))}

    def assert_lived(self, result, start, steps):
        bugs = live([(i, 0, tag) for i, tag in zip(start["id"], start["tag"], strict=True)], steps)
        ids, ages, tags = map(np.array, zip(*bugs, strict=True))
        for name, expected in (("id", ids), ("age", ages), ("tag", tags)):
            np.testing.assert_array_equal(result[name], expected)
        metrics = [result[name] for name in ("bugs", "total", "typical", "least", "most")]
        self.assertEqual(metrics, [len(ids), sum(ages + 1), ids.mean(), min(ids), -min(ids)])

    def command(self, *arguments):
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class Turnover(PopulationTest):
    def test_births_and_deaths_in_every_form(self):
        start = self.start()
        for flags in FORMS:
            with self.subTest(flags):
                result = self.simulate(
                    LIFE, LIVE, start, ["id", "age", "tag"], steps=4, flags=flags
                )
                self.assert_lived(result, start, 4)
                self.assertEqual(result["share"], result["bugs"] / 700)

    def test_a_large_capacity(self):
        start, flags = self.start(), ["--set=n=600000"]
        result = self.simulate(LIFE, LIVE, start, ["id", "age", "tag"], steps=2, flags=flags)
        self.assert_lived(result, start, 2)

    def test_a_run_resumes_with_any_capacity(self):
        start = self.start()
        self.launch(LIFE, LIVE, start, steps=2, flags=["--checkpoint=saved.ckpt"])
        names = ("id", "age", "tag")
        for flags in ([], ["--set=n=900"]):
            outputs = [f"--out={name}={name}.npy" for name in names]
            report = self.command(
                "run", ".", "--resume=saved.ckpt", "--steps=2", "--json", *outputs, *flags
            )
            fields = {name: np.load(self.folder / f"{name}.npy") for name in names}
            self.assert_lived(json.loads(report)["metrics"] | fields, start, 4)

    def test_each_member_of_a_sweep_has_its_own_count(self):
        toml = "params.first = { default = 1 }\n" + LIFE.replace("alive = 0", 'alive = "first"')
        toml = toml.replace(
            "[metrics]", 'init = [{ map = { code = "%s" }, writes = ["id"] }]\n[metrics]'
        )
        toml %= "void update() { next.id = 5 * cell * cell % 97 + 1; }"
        result = self.simulate(toml, LIVE, outputs=["id"], steps=3, flags=["--sweep=first=40,9"])
        for member, first in enumerate((40, 9)):
            ids = [bug[0] for bug in live([(5 * i * i % 97 + 1, 0, 0) for i in range(first)], 3)]
            np.testing.assert_array_equal(result["id"][member], ids + [0] * (700 - len(ids)))
            self.assertEqual(result["bugs"][member], len(ids))
            self.assertEqual(result["typical"][member], np.mean(ids))

    def test_a_grid_emits_into_an_empty_set(self):
        toml = (
            FIELDS
            + """
        fields.u = { type = "float", shape = [4, 8] }
        fields.trace = { type = "float[3]", shape = ["n"], storage = "half" }
        particles.dust = { fields = ["trace"], alive = 0 }
        step = [{ map = "pass.glsl", writes = ["u"], spawns = ["bugs", "dust"] }]"""
        )
        code = """
        void update() {
            next.u = u + 1.0;
            child.id = 100 * step_index + 10 * cell.y + cell.x;
            if (cell.x % 3 == 0) spawn(bugs);
            child.trace[1] = u + bugs;
            if (cell == ivec2(1, 2)) spawn(dust);
        }"""
        result = self.simulate(toml, code, outputs=["id", "age", "trace"], steps=3)
        ids = [100 * s + 10 * y + x for s in range(3) for y in range(4) for x in (0, 3, 6)]
        np.testing.assert_array_equal(result["id"], ids)
        np.testing.assert_array_equal(result["age"], np.zeros(36))
        np.testing.assert_array_equal(result["trace"], [[0, 0, 0], [0, 13, 0], [0, 26, 0]])

    def test_extinction(self):
        toml = FIELDS + 'step = [{ map = "pass.glsl", over = "bugs", kills = true }]\n'
        toml += 'metrics = { a = { sum = "age + 1.0" }, b = { mean = "age" }, c = { min = "id" } }'
        result = self.simulate(toml, "void update() { die(); }", self.start(), ["tag"], steps=2)
        self.assertEqual(result.pop("tag").shape, (0, 3))
        self.assertEqual(result, {"bugs": 0, "a": 0, "b": None, "c": None})

    def test_running_out_of_capacity(self):
        toml = FIELDS + 'step = [{ map = "pass.glsl", over = [175], spawns = ["bugs"] }]'
        code = "void update() { spawn(bugs); spawn(bugs); }"
        self.assertEqual(self.simulate(toml, code, steps=2)["bugs"], 700)
        message = "at step 2, 'pass' adds 350 to the 700 live bugs, and their capacity is 700"
        self.assertIn(message, self.refusal(toml, code, status=1, steps=5))


class OnlyTheLive(PopulationTest):
    SETS = """
    fields.p = { type = "vec2", shape = [300] }
    fields.met = { type = "int", shape = [300] }
    fields.q = { type = "vec2", shape = [5000] }
    particles.prey = { fields = ["p", "met"] }
    particles.hunters = { fields = ["q"] }
    """

    def test_pairs_and_neighbours(self):
        own = self.random.uniform(0, 2, (90, 2)).astype(np.float32)
        theirs = self.random.uniform(0, 2, (1100, 2)).astype(np.float32)
        search = 'neighbors = "pass.glsl"\nposition = "p"\ncutoff = 0.5\nbox = 2\n'
        for others, keys in ((own, ""), (theirs, 'others = "q"')):
            lengths = np.linalg.norm(others[None].astype(float) - own[:, None], axis=2)
            for kind, cutoff in (('pairs = "pass.glsl"\n', 9), (search, 0.5)):
                toml = self.SETS + f'[[step]]\n{kind}writes = ["met"]\nkills = true\n{keys}'
                code = """
                    int pair() { return 1; }
                    void update(int total) { next.met = total; if (p.x > 1.5) die(); }"""
                result = self.simulate(toml, code, {"p": own, "q": theirs}, ["met"])["met"]
                expected = (lengths < cutoff).sum(axis=1) - (others is own)
                with self.subTest(kind=kind, keys=keys):
                    np.testing.assert_array_equal(result, expected[own[:, 0] <= 1.5])

    def test_scatters_from_and_to_a_set(self):
        toml = self.SETS + 'metrics.far = { sum = "met.at(cell + 10)" }\n'
        code = "void update() { met.add(cell, 1); }"
        start = {"p": np.ones((20, 2)), "q": np.ones((15, 2))}
        raw = "layout(local_size_x = 64) in;\n" + code.replace("update", "main")
        for kind, text, hunters in (("map", code, 15), ("compute", raw, 15), ("map", code, 40)):
            start["q"] = np.ones((hunters, 2))
            passes = f'step = [{{ {kind} = "pass.glsl", over = "q", scatters = ["met"] }}]'
            result = self.simulate(toml + passes, text, start, ["met"])
            np.testing.assert_array_equal(result["met"], np.arange(20) < hunters)
            self.assertEqual(result["far"], min(hunters, 20) - 10)

    def test_a_pass_reads_metrics_of_the_live(self):
        toml = FIELDS + 'metrics = { typical = { mean = "id" }, least = { min = "id" } }\n'
        toml += 'step = [{ map = "pass.glsl", writes = ["tag"] }]'
        start = self.start()
        code = "void update() { next.tag = dvec3(typical, least, bugs); }"
        result = self.simulate(toml, code, start, ["tag"])["tag"]
        np.testing.assert_array_equal(result, [[start["id"].mean(), start["id"].min(), 150]] * 150)

    def test_a_picture_has_no_dead_particles(self):
        points = {"p": self.random.uniform(1, 2, (50, 2))}
        plain = 'fields.p = { type = "vec2", shape = [50] }\n'
        for name, toml in (("set", self.SETS), ("plain", plain)):
            self.launch(toml + 'view.particles = "p"', "", points, flags=[f"--image={name}.png"])
        self.assertEqual(*[(self.folder / f"{name}.png").read_bytes() for name in ("set", "plain")])

    def test_a_trajectory_resumes(self):
        common = ["--every=10", "--set=side=16", "--set=n=512"]
        self.command("run", "colony", "--steps=40", "--out=position=whole.xyz", *common)
        common += ["--out=position=parts.xyz"]
        self.command("run", "colony", "--steps=20", "--checkpoint=saved.ckpt", *common)
        self.command("run", "colony", "--resume=saved.ckpt", "--steps=20", *common)
        whole = (self.folder / "whole.xyz").read_text()
        self.assertEqual(whole, (self.folder / "parts.xyz").read_text())
        self.assertGreater(len({line for line in whole.splitlines() if line.isdigit()}), 2)


class Mistakes(PopulationTest):
    def test_in_the_sketch(self):
        plain = 'step = [{ map = "pass.glsl", writes = ["age"] }]\n'
        loose = 'fields.w = { type = "float", shape = ["n"] }\n'
        cases = [
            (plain, "die();", "pass.glsl:1: error: die() needs kills = true"),
            (plain, "spawn(bugs);", 'needs spawns = ["bugs"]'),
            (plain, "bugs = 2;", "only spawn(bugs) and die() change"),
            (plain + loose, "next.age = w;", "list it in [particles.bugs]"),
            (plain.replace("age", "w") + loose, "next.w = age;", "read it with age.at(...)"),
            (plain.replace("age", "bugs"), "", "counts the live particles"),
            ('step = [{ map = "pass.glsl", over = [3], kills = true }]', "", "a pass that kills"),
            ('measure = [{ map = "pass.glsl", over = "id", kills = true }]', "", "cannot spawn"),
            (
                'step = [{ op = "sort", inputs = ["age"], writes = ["age"] }]',
                "",
                "an op takes whole",
            ),
            ('particles.more.fields = ["id"]', "", "already a field of 'bugs'"),
        ]
        for toml, code, message in cases:
            self.assertIn(message, self.refusal(FIELDS + toml, f"void update() {{ {code} }}"))

    def test_in_the_inputs(self):
        message = "has 701 bugs, and their capacity is 700; --set a larger n"
        self.assertIn(message, self.refusal(LIFE, LIVE, inputs=self.start(701)))
        uneven = self.start() | {"age": np.zeros(4)}
        self.assertIn("but that for 'age' has 4", self.refusal(LIFE, LIVE, inputs=uneven))

    def test_the_new_names_stay_free(self):
        toml = FIELDS.replace("alive = 0", "alive = 3")
        toml += 'step = [{ map = "pass.glsl", writes = ["id"] }]'
        code = """
            int die() { return 4; }
            int spawn(int bugs) { return 10 * bugs; }
            void update() { ivec2 child = ivec2(die()); next.id = spawn(bugs) + child.x; }"""
        np.testing.assert_array_equal(self.simulate(toml, code, outputs=["id"])["id"], [34] * 3)


if __name__ == "__main__":
    unittest.main()
