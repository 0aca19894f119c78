"""Grids on several ranks have the bits of one process, in their fields and their metrics."""

import json
import unittest

import numpy as np
from ranks import PROGRAM, RanksTest

SIZES = ("--set", "width=37", "--set", "height=29")
FIELD = 'fields.u = { type = "float", shape = [23, 17], boundary = "wrap" }\n'
START = 'init = [{ map.code = "void update() { next.u = random(); }", writes = ["u"] }]\n'
SECOND = FIELD.replace("fields.u", "fields.v")
COPY_BACK = '{ map.code = "void update() { next.u = v; }", writes = ["u"] }'
BLUR = (
    '{ stencil.code = "void update() { next.u = 0.5 * u + 0.3 * u(0, -1) + 0.2 * u(1, 1); }",'
    ' radius = 1, writes = ["u"] }'
)


def blurred(u):
    return 0.5 * u + 0.3 * np.roll(u, 1, 0) + 0.2 * np.roll(u, (-1, -1), (0, 1))


class Grids(RanksTest):
    def check(self, sketch, fields, *arguments, **settings):
        outputs = [word for name in fields for word in ("--out", f"{name}={name}.npy")]
        settings.setdefault("ranks", (3,))
        return self.assert_as_one_process("run", sketch, *outputs, *arguments, **settings)

    def test_any_count_of_ranks_on_sizes_that_do_not_divide(self):
        reports = self.check("heat", "u", *SIZES, "--steps", 70, ranks=(1, 2, 3, 5))
        rows = [rank["rows"] for rank in reports[5]["ranks"]]
        self.assertEqual(rows, [[0, 6], [6, 12], [12, 17], [17, 23], [23, 29]])

    def test_against_numpy(self):
        u = self.random.random((23, 17), dtype=np.float32)
        np.save(self.folder / "u.npy", u)
        sketch = self.write_sketch("blur", f"{FIELD}step = [{BLUR}]")
        self.runnel("run", sketch, "--in", "u=u.npy", "--out", "u=v.npy", "--steps", 9, ranks=3)
        expected = u.astype(np.float64)
        for _ in range(9):
            expected = blurred(expected)
        np.testing.assert_allclose(np.load(self.folder / "v.npy"), expected, rtol=2e-6)

    def test_slabs_thinner_than_the_halo_and_ranks_without_rows(self):
        arguments = ("--set", "width=40", "--set", "height=30", "--set", "pml=5", "--steps", 24)
        more = ("--set", "samples=6", "--set", "receiver_y=4")
        shares = {"RUNNEL_SHARES": "1,2,0,1,26"}
        self.check("seismic", ["pressure", "traces"], *arguments, *more, ranks=(5,), env=shares)

    def test_a_rank_with_little_memory_gets_a_small_slab(self):
        run = (
            PROGRAM,
            "run",
            "heat",
            "--set=width=1024",
            "--set=height=1000",
            "--steps=2",
            "--json",
        )
        done = self.mpirun(1, "env", "RUNNEL_MEMORY_CAP=4M", *run, ":", "-n", 1, *run)
        small, large = (rank["rows"] for rank in json.loads(done.stdout)["ranks"])
        # The two ranks share the device, and a row with its spare takes 8 KiB.
        self.assertTrue(128 < small[1] <= 256, small)
        self.assertEqual(large, [small[1], 1000])

    def test_more_ranks_than_rows(self):
        self.check("heat", "u", "--set", "width=9", "--set", "height=2", "--steps", 5, ranks=(5,))

    def test_one_rank_that_sends_to_itself(self):
        self.check("heat", "u", *SIZES, "--steps", 9, ranks=(1,), env={"RUNNEL_SELF_EXCHANGE": 1})

    def test_lattices_stream_in_place_and_send_few_items(self):
        sizes = ("--set", "width=6", "--set", "height=5", "--set", "depth=19", "--steps", 5)
        for storage in ("full", "half"):
            self.check(
                "lbm3d", ["f", "velocity"], *sizes, "--set", f"storage={storage}", ranks=(2,)
            )
        plan = self.report("check", "lbm3d", "--ranks", 4, "--profile", "h100", "--plan")["plan"]
        (exchange,) = plan["passes"][0]["kernels"][0]["exchanges"]
        self.assertEqual(exchange["bytes_sent"], 2 * 5 * 32 * 32 * 4)

    def test_random_draws(self):
        self.check("ising", ["spin"], "--set", "width=18", "--set", "height=22", "--steps", 6)

    def test_equations_with_faces_and_an_adaptive_step(self):
        sketch = self.write_sketch(
            "plate",
            """
            precision = "double"
            time = { dt = "limit", method = "rk4" }
            equations.u = { rate = "laplace(u) - u * d_dy(u) + level", start = "sin(x) * y" }
            metrics.level = { mean = "u * u" }
            metrics.limit = { min = "0.002 / (1.0 + abs(u))" }
            [grid]
            shape = [19, 13]
            spacing = 0.2
            boundary = { x = "wrap", y = [{ value = "sin(x + t)" }, { derivative = 1 }] }
            """,
        )
        self.check(sketch, "u", "--until", "t > 0.004", "--metrics", "m.csv")

    def test_one_axis(self):
        self.check("kuramoto-sivashinsky", "h", "--steps", 4, ranks=(2,))

    def test_sums_over_many_blocks(self):
        metrics = 'metrics = { total.sum = "sin(9.0 * u)", slope.mean = "u(0, 1) * u" }\n'
        for shape in ("[701, 67]", "[5, 17001]"):
            field = FIELD.replace("[23, 17]", shape)
            sketch = self.write_sketch("sums", f"{field}{START}{metrics}step = [{BLUR}]")
            self.check(sketch, "", "--steps", 1)

    def test_reads_at_any_cell(self):
        code = """
            void update() {
                int row = int(u.at(cell.x, 0) * 23.0);
                next.v = 0.4 * u.sample(vec2(cell) + 7.0 * vec2(u, -u)) + 0.6 * u.at(3, row);
                next.v += 0.01 * u(0, 1);
            }"""
        step = '{ stencil = "move.glsl", radius = 1, writes = ["v"] }, ' + COPY_BACK
        probe = 'metrics.probe = { max = "u.at(2, 22)" }\n'
        manifest = f"{FIELD}{SECOND}{START}{probe}step = [{BLUR}, {step}]"
        self.check(self.write_sketch("move", manifest, **{"move.glsl": code}), "u", "--steps", 4)

    def test_loops_that_end_by_what_they_read(self):
        code = """void update() {
            int rows = 0;
            while (u.at(cell.x, cell.y + rows) < 0.5) ++rows;
            int doublings = 0;
            for (float at = u.at(0, cell.y + 9); at < 1.0; at *= 2.0) ++doublings;
            next.v = float(100 * rows + doublings);
        }"""
        u = np.full((23, 17), 0.125, np.float32)
        u[20] = 0.5
        np.save(self.folder / "u.npy", u)
        manifest = f'{FIELD}{SECOND}step = [{{ map = "find.glsl", writes = ["v"] }}]'
        sketch = self.write_sketch("find", manifest, **{"find.glsl": code})
        self.runnel("run", sketch, "--in=u=u.npy", "--out=v=v.npy", "--steps=1", ranks=3)
        row = np.arange(23)
        expected = 100 * ((20 - row) % 23) + np.where(row == 11, 1, 3)
        np.testing.assert_array_equal(
            np.load(self.folder / "v.npy"), np.tile(expected[:, None], 17)
        )

    def test_two_levels_that_read_each_other(self):
        sketch = self.write_sketch(
            "levels",
            f"""{FIELD}{START}
            fields.c = {{ type = "vec3", shape = [11, 9], storage = "half" }}
            step = [{{ map = "down.glsl", writes = ["c"] }},
                {{ stencil = "smooth.glsl", radius = 1, writes = ["c"] }},
                {{ map = "up.glsl", writes = ["u"] }}, {BLUR}]
            """,
            **{
                "down.glsl": "void update() { next.c = vec3(1, 2, 3) * u.at(2 * cell); }",
                "smooth.glsl": "void update() { next.c = 0.5 * c(0, -1) + 0.25 * c(1, 1).zxy; }",
                "up.glsl": "void update() { next.u = 0.5 * u + c.sample(0.5 * vec2(cell)).z; }",
            },
        )
        self.check(sketch, "uc", "--steps", 3)

    def test_sources_and_tallies_that_scatter(self):
        sketch = self.write_sketch(
            "tally",
            f"""{FIELD}{START}
            fields.bins = {{ type = "uint", shape = [8] }}
            fields.trace = {{ type = "float", shape = [6] }}
            step = [{BLUR},
                {{ map = "source.glsl", over = [4], scatters = ["u"] }},
                {{ map = "count.glsl", over = "u", scatters = ["bins", "trace"] }}]
            """,
            **{
                "source.glsl": "void update() { u.add(cell, 7 * cell + step_index, 0.25); }",
                "count.glsl": """void update() {
                    bins.add(min(int(8.0 * u), 7), 1u);
                    if (cell == ivec2(3, 4 * step_index)) trace.set(step_index, u);
                }""",
            },
        )
        self.check(sketch, ["u", "bins", "trace"], "--steps", 6)

    def test_an_op_at_the_start(self):
        start = 'init = [{ op = "uniform", writes = ["u"] }]\n'
        self.check(self.write_sketch("noise", f"{FIELD}{start}step = [{BLUR}]"), "u", "--steps", 2)

    def test_debugging_prints_each_line_once_and_names_the_cell(self):
        code = """void update() {
            if (cell.x == 0 && cell.y % 11 == 0) printf("row %d", cell.y);
            next.v = u.at(0, 22 - cell.y);
            assert(step_index < 1 || cell != ivec2(4, 20));
        }"""
        manifest = f'{FIELD}{SECOND}{START}step = [{{ map = "look.glsl", writes = ["v"] }}]'
        sketch = self.write_sketch("look", manifest, **{"look.glsl": code})
        printed = self.runnel("run", sketch, "--debug", "--steps", 1, ranks=3).stderr
        self.assertEqual([printed.count(f"row {row}\n") for row in (0, 11, 22)], [1, 1, 1])
        failed = self.runnel("run", sketch, "--debug", "--steps", 2, ranks=3, status=1).stderr
        self.assertIn("(4, 20)", failed)

    def test_what_cannot_be_split_is_refused_by_pass_and_reason(self):
        for sketch, reason in {
            "smoke": "runs an op",
            "physarum": "scatters into 'arrivals'",
            "colony": "spawns or kills",
        }.items():
            done = self.runnel("check", sketch, "--ranks", 2, "--profile", "h100", status=2)
            self.assertRegex(done.stderr, rf"toml:\d+: .*cannot be split.*'\w+' {reason}")
        done = self.runnel("run", "smoke", "--out", "velocity=v.npy", ranks=2, status=2)
        self.assertEqual(done.stderr.count("cannot be split"), 1)
        self.assertEqual(self.files(), [])

    def test_a_grid_of_over_2_to_the_32_cells_is_planned(self):
        sizes = ("--set", "width=1000000", "--set", "height=1000000", "--profile", "h100")
        plan = self.report("check", "heat", *sizes, "--ranks", 1000, "--plan")["plan"]
        self.assertEqual(plan["fields"][0]["rows"], [0, 1000])
        self.assertTrue(plan["fuses_steps"])
        self.assertIn(
            "on one rank", self.runnel("check", "heat", *sizes, "--ranks", 2, status=2).stderr
        )


if __name__ == "__main__":
    unittest.main()
