"""Hand-written passes and metrics see conditions at faces, coordinates and the precision."""

import subprocess
import unittest

import numpy as np
from problems import GHOSTS, PROGRAM, EquationTest, Problem, toml
from scipy import ndimage

SIDES = (
    [{"value": "1 + y * t"}, {"robin": ["1 + y", "k * y"]}],
    [{"derivative": "sin(x)"}, {"value": "x * y"}],
)


def stencil(code: str, writes: str, radius: int = 2) -> str:
    return toml([{"stencil": {"code": code}, "radius": radius, "writes": writes.split()}])


class Faces(EquationTest):
    def test_every_kind_of_read_sees_the_ghost_cells(self) -> None:
        problem = Problem(
            (7, 6), (0.5, 0.25), SIDES, {"u": ("0", "cos(x + 3 * y)")}, 0.5, params={"k": 2.0}
        )
        code = """const float dx = 1.0;
            void update() {
                int i = 0;
                float sum = u(-1, 0) + 2.0 * u(2, -1) + 3.0 * u(ivec2(-2, 2)) + 4.0 * u(i++, -2);
                for (int j = -1; j <= 1; ++j) sum += (5.0 + j) * u(j, j);
                next.near = sum * dx * i;
                next.far = u.at(cell + 3) + u.sample(vec2(cell) - vec2(1.25, 0.5)) + x * y;
            }"""
        manifest = (
            problem.manifest()
            + f"""fields.near = {{}}\nfields.far = {{}}
            step = {stencil(code, "near far")}
            metrics.edge = {{ sum = "x * u(-1, 1)" }}"""
        )
        results = self.run_sketch(manifest, 2, "near far")
        x, y = problem.coordinate(0, 0), problem.coordinate(1, 0)

        def u(dx: float, dy: float, t: float = 0.5) -> np.ndarray:
            padded = problem.padded(problem.start()[0], t)
            return ndimage.shift(padded, (-dy, -dx), order=1)[GHOSTS:-GHOSTS, GHOSTS:-GHOSTS]

        near = u(-1, 0) + 2 * u(2, -1) + 3 * u(-2, 2) + 4 * u(0, -2)
        self.assert_close(results["near"], near + sum((5 + j) * u(j, j) for j in (-1, 0, 1)))
        self.assert_close(results["far"], u(3, 3) + u(-1.25, -0.5) + x * y)
        self.assert_close(results["edge"], (x * u(-1, 1, 1.0)).sum())

    def test_components_have_their_own_conditions_without_a_grid(self) -> None:
        wall = ["mirror", {"value": 0}, {"derivative": "x"}]
        for kind in ("vec3", "float[3]"):
            boundary = toml({"x": [{"value": [1, 2, "3 + x"]}, wall]})
            code = "void update() { for (int i = 0; i < 3; ++i)"
            code += " next.q[i] = q(-1)[i] + 2.0 * q(1)[i]; }"
            manifest = f"""fields.q = {{ type = "{kind}", shape = [5], boundary = {boundary} }}
                step = {stencil(code, "q", 1)}"""
            q = self.random.random((5, 3), np.float32)
            np.save(self.folder / "in.npy", q)
            padded = np.vstack([[2, 4, 6] - q[0], q, q[-1] * [1, -1, 1] + [0, 0, 5]])
            result = self.run_sketch(manifest, 1, "q", "--in=q=in.npy")["q"]
            self.assert_close(result, padded[:-2] + 2 * padded[2:], 1e-6)

    def test_double_precision_reaches_every_pass(self) -> None:
        code = "void update() { float tiny = 1e-12; next.n = int((1.0 + tiny * k - 1.0) * 1e13); }"
        manifest = f"""precision = "double"
            params.k = {{ default = 0.75 }}
            grid = {{ shape = [3], spacing = 0.1 }}
            fields = {{ n = {{ type = "int" }}, v = {{ type = "vec3" }} }}
            step = {stencil(code, "n", 0)}
            metrics.place = {{ max = "x / 3.0" }}"""
        results = self.run_sketch(manifest, 1, "n v")
        self.assertEqual(results["n"].tolist(), [7, 7, 7])
        self.assertEqual(results["v"].dtype, np.float64)
        self.assert_close(results["place"], 0.25 / 3, 1e-15)

    def test_the_sketchs_own_names_come_first(self) -> None:
        code = """struct P { float x, z; };
            float x_sum(P p) { return p.x + p.z; }
            void update() { next.x = x_sum(P(y, dx)) + x; }"""
        manifest = f"""params.dx = {{ default = 7.0 }}
            grid = {{ shape = [2, 2], spacing = 2.0 }}
            time = {{ dt = 1.0, method = "rk4" }}
            equations.x = {{ start = "dx + dy", rate = 0 }}
            step = {stencil(code, "x", 0)}"""
        self.assertEqual(self.run_sketch(manifest, 1, "x")["x"].tolist(), [[17, 17], [19, 19]])
        done = subprocess.run(
            [PROGRAM, "check", self.folder], capture_output=True, text=True, check=True
        )
        self.assertIn("hides the grid's dx, which is 2", done.stderr)


if __name__ == "__main__":
    unittest.main()
