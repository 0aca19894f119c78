import functools
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import spsolve

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ArrayTest


def ghost(side, h):
    """The factor and offset that give the cell beyond a side from the one inside it."""
    kind, _, numbers = side.partition("=")
    *factors, g = map(float, (numbers or "0").split(":"))
    if kind == "robin":
        a, b = factors
        return (b / h - a / 2) / (b / h + a / 2), g / (b / h + a / 2)
    return (-1, 2 * g) if kind == "value" else (1, h * g)


def system(shape, spacing, sides, shift=0):
    """The matrix of laplace - shift, and what the sides add to its product. Axes are NumPy's."""
    size = np.prod(shape)
    matrix, constant = -shift * sparse.identity(size), np.zeros(shape)
    for axis, (n, h, pair) in enumerate(zip(shape, spacing, sides, strict=True)):
        line = (sparse.eye(n, k=-1) - 2 * sparse.eye(n) + sparse.eye(n, k=1)).tolil()
        for end, side in ((0, pair.split(",")[0]), (-1, pair.split(",")[-1])):
            if side == "wrap":
                line[end, -1 - end] += 1
            else:
                factor, offset = ghost(side, h)
                line[end, end] += factor
                np.moveaxis(constant, axis, 0)[end] += offset / h**2
        before = int(np.prod(shape[:axis]))
        spread = sparse.kron(sparse.identity(before), line / h**2)
        matrix = matrix + sparse.kron(spread, sparse.identity(size // before // n))
    return matrix.tocsc(), constant


def solve(matrix, b, is_singular):
    if not is_singular:
        return spsolve(matrix, b.ravel()).reshape(b.shape)
    u = np.r_[0, spsolve(matrix[1:, 1:], (b - b.mean()).ravel()[1:])]
    return (u - u.mean()).reshape(b.shape)


# Each has a shape, spacings, sides and a shift.
PROBLEMS = [
    ((1,), (1,), ["value=2,derivative=1"], 0),
    ((1009,), (0.01,), ["derivative=-1,value=3"], 0),
    ((7, 5), (1, 2), ["wrap", "value=1,value=2"], 0),
    ((67, 101), (0.1, 0.1), ["value=1,derivative=2", "derivative=-1,value=0.5"], 0),
    ((64, 96), (1, 1), ["wrap", "wrap"], 0),
    ((53, 71), (1, 1.3), ["derivative=1,derivative=2", "wrap"], 0),
    ((3, 515), (1, 1), ["derivative", "value=1"], 0),
    ((131, 1), (1, 0.5), ["wrap", "value=1,derivative"], 0),
    ((70, 45), (0.05, 1), ["wrap", "value"], 0.01),
    ((49, 66), (1, 1), ["derivative", "derivative=1"], 300),
    ((50, 61), (0.5, 0.5), ["robin=1:2:3,value", "robin=0.01:1:0,robin=5:0.1:1"], 0),
    ((11, 13, 17), (1, 1.2, 0.9), ["value=1", "wrap", "derivative=1,value"], 0),
    ((2, 37, 40), (0.2, 1, 1), ["derivative", "derivative", "wrap"], 0),
]


class Poisson(ArrayTest):
    def poisson(self, f, spacing, sides, *guess, **options):
        options |= dict(zip("xyz", reversed(sides), strict=False))
        return self.op("poisson", f, *guess, spacing=",".join(map(str, spacing)), **options)

    def check(self, problems, dtype, tolerance, **options):
        for shape, spacing, sides, shift in problems:
            with self.subTest(shape=shape, sides=sides):
                f = self.values(shape, dtype)
                matrix, constant = system(shape, spacing, sides, shift)
                is_singular = shift == 0 and not any("value" in pair for pair in sides)
                u = self.poisson(f, spacing, sides, shift=shift, **options)
                self.assert_close(u, solve(matrix, f - constant, is_singular), dtype, tolerance)
                self.assertLessEqual(self.report["cycles"], 12)
                b = (f - constant).ravel()
                b -= b.mean() * is_singular
                residual = np.linalg.norm(b - matrix @ u.ravel().astype(float)) / np.linalg.norm(b)
                np.testing.assert_allclose(
                    self.report["residual"], residual, 0.2, 1000 * np.finfo(dtype).eps
                )

    def test_multigrid_matches_scipy(self):
        self.check(PROBLEMS, np.float64, 1e-8, method="multigrid")

    def test_float32_succeeds_with_default_options(self):
        self.check([PROBLEMS[at] for at in (1, 3, 4, 5, 9, 11)], np.float32, 2e-5)

    def test_the_fft_matches_scipy(self):
        self.check([PROBLEMS[at] for at in (2, 4, 11)], np.float64, 1e-11, method="fft")
        self.assertEqual((self.report["form"], self.report["cycles"]), ("fft", 1))

    def test_float32_goes_on_below_the_floor_of_its_residual(self):
        """A sine is an eigenvector. Rounding leaves a residual that would hide an error of 1%."""
        for shape in ((100003,), (20, 3001)):
            n = shape[-1]
            exact = np.broadcast_to(np.sin(np.pi * (np.arange(n) + 0.5) / n), shape)
            f = (-4 * np.sin(np.pi / 2 / n) ** 2 * exact).astype(np.float32)
            u = self.op("poisson", f, boundary="derivative", x="value")
            self.assertGreater(self.report["residual"], 1e-2)
            self.assert_close(u, exact, np.float32, 1e-5)
        self.assertIn(
            "rounding",
            self.refusal("poisson", f, boundary="derivative", x="value", tol=1e-6, status=1),
        )

    @unittest.skipUnless(os.environ.get("RUNNEL_FULL") == "1", "it wants a GPU")
    def test_large_grids_take_at_most_12_cycles(self):
        for shape in ((4096, 4096), (4097, 4093), (255, 256, 257)):
            waves = [
                np.cos(2.3 * (axis + 0.5) / axis.size + 1)
                for axis in np.indices(shape, sparse=True)
            ]
            f = self.file_of("f", functools.reduce(np.multiply, waves))
            for sides in ("value", "derivative", "wrap", "value,derivative"):
                with self.subTest(shape=shape, sides=sides):
                    self.op("poisson", f, boundary=sides, tol=1e-8, method="multigrid")
                    print(shape, sides, self.report["cycles"], "cycles")
                    self.assertLessEqual(self.report["cycles"], 12)

    def test_a_guess_saves_cycles_and_runs_repeat(self):
        f = self.values((67, 101), np.float64)
        u = self.op("poisson", f, tol=1e-9)
        cycles = self.report["cycles"]
        self.assert_same(self.op("poisson", f, tol=1e-9), u)
        self.assert_same(self.op("poisson", f, u, tol=1e-9), u)
        self.assertEqual(self.report["cycles"], 0)
        self.assert_close(self.op("poisson", f, 1.0001 * u, tol=1e-9), u, np.float64, 1e-7)
        self.assertLess(self.report["cycles"], cycles)

    def test_a_singular_problem_says_what_it_subtracted(self):
        f = self.values((7, 5), np.float64)
        for mean in (0, 0.25):
            arguments = self.op_arguments("poisson", [f - f.mean() + mean], {"boundary": "wrap"})
            said = self.runnel(*arguments, "-o", "u.npy").stderr
            self.assertEqual("off by 0.25" in said, mean != 0)
            self.assertEqual("off by" in said, mean != 0)
        self.assertFalse(self.op("poisson", np.full((7, 5), 0.1), boundary="wrap").any())

    def run_sketch(self, toml, *flags):
        (self.folder / "sketch.toml").write_text("format = 1\n" + toml)
        self.runnel("run", ".", "--out=u=u.npy", *flags)
        return np.load(self.folder / "u.npy")

    def test_a_pass_takes_the_boundary_and_spacing_of_its_field(self):
        """A constant lies in the cell beyond the side, and the conditions at the face."""
        f = self.values((37, 41), np.float64)
        toml = """
            precision = "double"
            params.wall = { default = 2.0 }
            grid = { shape = [37, 41], spacing = [0.5, 0.25] }
            fields.f = { type = "float", shape = [37, 41] }
            fields.u = { type = "float", shape = [37, 41], boundary = %s }
            step = [{ op = "poisson", inputs = ["f"], writes = ["u"], options = { %s } }]
        """
        stated = '{ x = ["wall", "clamp"], y = [{ value = "2 * wall" }, { robin = [3, 1] }] }'
        for options, sides in (
            ("", ["value=4,robin=3:1:1", "robin=1:0.125:2,derivative"]),
            ('x = "wrap"', ["value=4,robin=3:1:1", "wrap"]),
        ):
            matrix, constant = system(f.shape, (0.5, 0.25), sides)
            u = self.run_sketch(
                toml % (stated, options), "--steps=1", f"--in=f={self.file_of('f', f)}"
            )
            self.assert_close(u, solve(matrix, f - constant, False), np.float64, 1e-8)

    def test_a_pass_solves_at_the_order_of_its_grid(self):
        toml = """
            precision = "double"
            grid = { shape = [9, 14], spacing = [0.5, 0.25], order = %d, boundary = %s }
            fields = { f = {}, u = {} }
            equations.again = { value = "laplace(u)" }
            step = [{ op = "poisson", inputs = ["f"], writes = ["u"], options = { %s } }]
        """
        f = self.values((9, 14), np.float64)
        f -= f.mean()
        flags = ["--steps=1", f"--in=f={self.file_of('f', f)}", "--out=again=again.npy"]
        for order, boundary in (
            (4, '"wrap"'),
            (6, '"mirror"'),
            (8, '{ x = "wrap", y = "mirror" }'),
        ):
            self.run_sketch(toml % (order, boundary, ""), *flags)
            self.assert_close(np.load(self.folder / "again.npy"), f, np.float64, 1e-10)

        matrix, _ = system(f.shape, (0.5, 0.25), ["value", "value"])
        u = self.run_sketch(toml % (4, "{ value = 0 }", "order = 2"), *flags)
        self.assert_close(u, solve(matrix, f, False), np.float64, 1e-8)
        for boundary in ("{ value = 0 }", "{ derivative = 0 }", '"clamp"', "0"):
            (self.folder / "sketch.toml").write_text("format = 1\n" + toml % (4, boundary, ""))
            self.assertIn("order = 2", self.runnel("check", ".", status=2).stderr)

    def test_higher_orders_match_a_dense_solve(self):
        weights = {4: [-1, 16, -30, 16, -1], 6: [2, -27, 270, -490, 270, -27, 2]}
        for n, order, side in ((2, 6, "mirror"), (2, 6, "wrap"), (31, 4, "mirror")):
            stencil = np.array(weights[order]) / {4: 12, 6: 180}[order]
            mode = "wrap" if side == "wrap" else "reflect"
            matrix = ndimage.correlate1d(np.eye(n), stencil, 0, mode=mode) - 0.5 * np.eye(n)
            f = self.values(n, np.float32)
            u = self.op("poisson", f, order=order, boundary=side, shift=0.5)
            self.assert_close(u, np.linalg.solve(matrix, f), np.float32)
            self.assertLess(self.report["residual"], 1e-5)
        self.assertIn("wrap or mirror", self.refusal("poisson", f, order=4))
        self.assertIn("2, 4, 6 or 8", self.refusal("poisson", f, order=3))

    def test_implicit_steps_follow_sides_that_vary(self):
        """Backward Euler and the stencil are exact for u = (x y + x) t."""
        toml = """
            precision = "double"
            grid = { shape = [35, 33], spacing = 0.1, origin = [1, 2] }
            time.dt = 0.25
            fields.f = { type = "float", shape = [35, 33] }
            [fields.u]
            type = "float"
            shape = [35, 33]
            boundary.x = { value = "(x * y + x) * (t + dt)" }
            boundary.y = [{ derivative = "-x * (t + dt)" }, { derivative = "x * (t + dt)" }]
            [[step]]
            map.code = "void update() { next.f = -u / dt - (x * y + x); }"
            writes = ["f"]
            [[step]]
            op = "poisson"
            inputs = ["f", "u"]
            writes = ["u"]
            options.shift = "1 / dt"
        """
        y, x = np.ogrid[:35, :33]
        expected = (2.05 + 0.1 * x) * (2.05 + 0.1 * y) * 0.75
        self.assert_close(self.run_sketch(toml, "--steps=3"), expected, np.float64, 1e-8)

    def test_refusals(self):
        f = self.values((67, 101), np.float64)
        self.assertIn("after 2 cycles", self.refusal("poisson", f, status=1, **{"max-cycles": 2}))
        for inputs, options, words in (
            ([f], {"boundary": "dirichlet"}, "value=G"),
            ([f], {"x": "wrap,value"}, "both sides"),
            ([f], {"z": "wrap"}, "no z axis"),
            ([f], {"spacing": "1,2,3"}, "one spacing"),
            ([f], {"spacing": 0}, "a spacing"),
            ([f], {"shift": -1}, "shift"),
            ([f], {"x": "robin=1:-1:0"}, "one sign"),
            ([f], {"x": "robin=1:1:0", "method": "fft"}, "use multigrid"),
            ([f, f.T], {}, "the guess is"),
            ([f + 1j], {}, "complex"),
            ([np.where(f > 2, np.nan, f)], {}, "NaN"),
            ([np.zeros((2, 2, 2, 2))], {}, "1 to 3 axes"),
        ):
            with self.subTest(words):
                self.assertIn(words, self.refusal("poisson", *inputs, **options))


if __name__ == "__main__":
    unittest.main()
