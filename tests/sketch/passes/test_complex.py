"""Complex fields and their arithmetic, against NumPy's."""

import os
import unittest

import numpy as np
from passes import PassTest

KINDS = {"complex": (np.complex64, 2e-6), "dcomplex": (np.complex128, 4e-15)}

# Code that sees the complex fields a and b and the real field r, and the same in NumPy.
OPERATORS = {
    "a + b": lambda a, b, r: a + b,
    "a * b": lambda a, b, r: a * b,
    "a / b": lambda a, b, r: a / b,
    "a + r": lambda a, b, r: a + r,
    "2 - a": lambda a, b, r: 2 - a,
    "r * 0.1 + a": lambda a, b, r: r * 0.1 + a,
    "a - r * b": lambda a, b, r: a - r * b,
    "1 / a": lambda a, b, r: 1 / a,
    "-a / r": lambda a, b, r: -a / r,
    "I * a * conj(b)": lambda a, b, r: 1j * a * b.conj(),
    "complex(imag(a), real(b))": lambda a, b, r: a.imag + 1j * b.real,
    "complex(r) + complex(vec2(a).yx) + b.y": lambda a, b, r: r + 1j * a.conj() + b.imag,
    "r": lambda a, b, r: r,
    "r > 0 ? a : 1": lambda a, b, r: np.where(r > 0, a, 1),
    "twice(r) + twice(a)": lambda a, b, r: 2 * r + 2 * a,
    "updated(a, b)": lambda a, b, r: ((a * b + 1) / b - 2) * 3,
    "Pair(r, a).first * Pair(r, a).second": lambda a, b, r: r * a,
    "complex[2](a, 3)[1] * b": lambda a, b, r: 3 * b,
    "pow(a, 3)": lambda a, b, r: a**3,
}
DECLARATIONS = """
const complex I = complex(0, 1);
struct Pair { complex first; complex second; };
complex twice(complex z) { return 2 * z; }
vec2 twice(vec2 v) { return -v; }
complex updated(complex z, complex w) { z *= w; z += 1; z /= w; z -= 2.0; z *= 3; return z; }
"""
FUNCTIONS = {
    f"{name}(a)": lambda a, b, r, name=name: getattr(np, name)(a)
    for name in ["abs", "exp", "log", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh"]
} | {
    "arg(a)": lambda a, b, r: np.angle(a),
    "pow(a, b)": lambda a, b, r: a**b,
    "pow(a, -2)": lambda a, b, r: a**-2,
}
SCHRODINGER = """
    params.dt = { default = 0.05 }
    step = [{ stencil = "pass.glsl", radius = 1, writes = ["u"] }]
    metrics.norm = { sum = "real(u * conj(u))" }
    [fields.u]
    shape = [6, 8]
    boundary = { x = 0.5, y = ["clamp", -1] }
"""
SCHRODINGER_CODE = """void update() {
    next.u += complex(0, dt) * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u + abs(u) * u);
}"""


def schrodinger(u: np.ndarray) -> np.ndarray:
    p = np.pad(np.vstack([u[:1], u, np.full(8, -1)]), [(0, 0), (1, 1)], constant_values=0.5)
    around = p[1:-1, :-2] + p[1:-1, 2:] + p[:-2, 1:-1] + p[2:, 1:-1]
    return u + 0.05j * (around - 4 * u + abs(u) * u)


class Complex(PassTest):
    def numbers(self, kind: str, *shape: int) -> np.ndarray:
        parts = self.random.normal(size=(2, *shape))
        return (parts[0] + 1j * parts[1]).astype(KINDS[kind][0])

    def check(self, kind: str, cases: dict, a: np.ndarray, source: str = "") -> None:
        """Compares each case with NumPy's long doubles, relative to the size of the result."""
        count = len(a)
        toml = f"""fields.a = {{ type = "{source or kind}", shape = [{count}] }}
            fields.b = {{ type = "{source or kind}", shape = [{count}] }}
            fields.r = {{ type = "float", shape = [{count}] }}
            fields.rows = {{ type = "{kind}", shape = [{len(cases)}, {count}] }}
            step = [{{ map = "pass.glsl", over = "a", scatters = ["rows"] }}]"""
        body = "".join(f"rows.set(cell, {row}, {text});\n" for row, text in enumerate(cases))
        b = self.numbers(source or kind, count)
        r = self.random.normal(size=count).astype("f")
        code = f"{DECLARATIONS}void update() {{\n{body}}}"
        z = self.simulate(toml, code, {"a": a, "b": b, "r": r}, ["rows"])["rows"]
        self.assertEqual(z.dtype, KINDS[kind][0])
        for found, (text, function) in zip(z, cases.items(), strict=True):
            with self.subTest(text, kind=kind):
                exact = function(a.astype("G"), b.astype("G"), r.astype("g"))
                np.testing.assert_allclose(found, exact, rtol=KINDS[kind][1])

    def test_operators(self) -> None:
        for kind in KINDS:
            self.check(kind, OPERATORS, self.numbers(kind, 16))
        self.check("dcomplex", OPERATORS, self.numbers("complex", 16), source="complex")

    def test_functions(self) -> None:
        for kind in KINDS:
            a = self.numbers(kind, 64)
            a[:4] = [-2, complex(-2, -0.0), 3j, 1 + 1e-5j]
            self.check(kind, FUNCTIONS, a)

    def test_sizes_whose_squares_are_out_of_range(self) -> None:
        cases = {text: (OPERATORS | FUNCTIONS)[text] for text in ["abs(a)", "sqrt(a)", "log(a)"]}
        cases["b / a"] = lambda a, b, r: b / a
        for kind, size in [("complex", 1e30), ("dcomplex", 1e290)]:
            a = self.numbers(kind, 4) * np.array([size, size, 1 / size, 1 / size])
            self.check(kind, cases, a.astype(KINDS[kind][0]))

    def test_a_stencil_is_the_same_however_it_is_run(self) -> None:
        for kind, (_, tolerance) in KINDS.items():
            toml = f'{SCHRODINGER}type = "{kind}"'
            u = self.numbers(kind, 6, 8)
            found = self.simulate(toml, SCHRODINGER_CODE, {"u": u}, ["u"], steps=4)
            if os.environ.get("RUNNEL_STRICT") == "1":
                self.assertEqual(self.report["passes"][0]["form"], "fused")
            expected = u.astype("D")
            for _ in range(4):
                expected = schrodinger(expected)
            np.testing.assert_allclose(found["u"], expected, rtol=0, atol=tolerance)
            self.assertAlmostEqual(found["norm"] / np.sum(abs(expected) ** 2), 1, delta=tolerance)

            flags = ["--backend=fragment", f"--checkpoint={kind}"]
            self.launch(toml, SCHRODINGER_CODE, {"u": u}, flags=flags)
            flags = ["--backend=compute", f"--resume={kind}"]
            resumed = self.simulate(toml, SCHRODINGER_CODE, outputs=["u"], steps=3, flags=flags)
            np.testing.assert_array_equal(resumed["u"], found["u"], strict=True)

    def test_pairs_and_samples(self) -> None:
        toml = """fields.z = { type = "complex", shape = [9] }
            fields.w = { type = "complex", shape = [9], boundary = 2 }
            step = [{ pairs = "pass.glsl", writes = ["z"] }]"""
        code = """complex pair() { return 1 / (z - other.z); }
            void update(complex total) { next.z = total * w.sample(cell + 0.5); }"""
        z = self.numbers("complex", 9)
        w = self.random.normal(size=9)
        apart = z[:, None] - z + np.eye(9)
        expected = (np.sum(1 / apart, axis=1) - 1) * (w + np.append(w[1:], 2)) / 2
        found = self.simulate(toml, code, {"z": z, "w": w}, ["z"])
        np.testing.assert_allclose(found["z"], expected, rtol=1e-5)

    def test_fourier_transforms(self) -> None:
        for kind, (_, tolerance) in KINDS.items():
            toml = f"""fields.u = {{ type = "{kind}", shape = [12] }}
                fields.k = {{ type = "{kind}", shape = [12] }}
                step = [{{ op = "fft", inputs = ["u"], writes = ["k"] }},
                        {{ map = "pass.glsl", writes = ["k"] }},
                        {{ op = "ifft", inputs = ["k"], writes = ["u"] }}]"""
            code = "void update() { next.k *= exp(complex(0, -2.0 * pi * cell / 12)); }"
            u = self.numbers(kind, 12)
            found = self.simulate(toml, code, {"u": u}, ["u"])
            np.testing.assert_allclose(found["u"], np.roll(u, 1), rtol=0, atol=tolerance)

    def test_a_picture_shows_the_modulus(self) -> None:
        z = np.array([[3 + 4j, 0, -1j], [6 - 8j, -2, 5 + 12j]])
        pictures = []
        for kind, values in [("complex", z), ("dcomplex", z), ("float", abs(z))]:
            toml = f'fields.u = {{ type = "{kind}", shape = [2, 3] }}\nview.range = [0, 17]'
            self.launch(toml, "", {"u": values}, steps=0, flags=["--image=u.png"])
            pictures.append((self.folder / "u.png").read_bytes())
        self.assertEqual(pictures, [pictures[-1]] * 3)

    def test_the_names_give_way(self) -> None:
        toml = 'fields.z = { type = "complex", shape = [1] }\nparams.arg = { default = 4.0 }'
        before = """struct complex { float re, im; };
            float real(complex c) { return c.re + 1; }
            vec2 conj(vec2 v) { return v.yx; }"""
        cases = {"real(complex(2.0, 3.0))": 3, "conj(vec2(5, 6)).x": 6, "arg + arg(z.at(0) + 1)": 4}
        self.assert_values(cases, before=before, toml=toml)
        self.assert_values({"complex + imag": 3}, before="float complex = 1, imag = 2;", toml=toml)

    def test_mistakes(self) -> None:
        toml = """fields.z = { type = "complex", shape = [2] }
            step = [{ map = "pass.glsl", writes = ["z"] }]"""
        for code, words in {
            "next.z = z < z ? z : z;": "complex numbers have no <",
            "float x = z * z; next.z = x;": "take real(), imag() or abs()",
            "next.z *= vec2(1, 2);": "does not combine with a vec2",
            "next.z = floor(z);": "no function 'floor'",
            "next.z = complex(z, z);": "complex() takes",
            "next.z = pow(z);": "pow() takes two numbers",
        }.items():
            message = self.refusal(toml, f"void update() {{\n{code}\n}}")
            self.assertIn("pass.glsl:2", message)
            self.assertIn(words, message)
        code = "void update() { complex c = complex(1, 2); next.z = c; }"
        self.assertIn("pass.glsl:1", self.refusal(toml.replace("complex", "vec2"), code))


if __name__ == "__main__":
    unittest.main()
