"""Problems as plain data, from which come a manifest and a solution by NumPy.

NumPy pads each field with its ghost cells, and Python evaluates the same text on the padded arrays.
The weights of the differences come from Taylor's series.
"""

import json
import math
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
from harness import PROGRAM, SeededTest

AXES = "xyz"
GHOSTS = 12
NUMPY_NAMES = {name: getattr(np, name) for name in ("sin", "cos", "exp", "abs", "pi")}
PAD_MODES = {"wrap": "wrap", "mirror": "symmetric", "clamp": "edge"}
Fields = dict[str, Any]


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def run_sketch(
    folder: Path, manifest: str, steps: int, outputs: Iterable[str] = (), *flags: str
) -> Fields:
    """The metrics, the fields in `outputs`, and the whole report under "report"."""
    (folder / "sketch.toml").write_text("format = 1\n" + manifest)
    saves = [f"--out={name}={name}.npy" for name in outputs]
    arguments = [str(PROGRAM), "run", ".", f"--steps={steps}", "--json", *saves, *flags]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{done.stderr}\n{manifest}"
    report = json.loads(done.stdout)
    fields = {name: np.load(folder / f"{name}.npy") for name in outputs}
    return dict(report["metrics"]) | fields | {"report": report}


def taylor_weights(offsets: range, derivative: int) -> Any:
    powers = np.vander(np.array(offsets, float), increasing=True).T
    return np.linalg.solve(powers, math.factorial(derivative) * np.eye(len(offsets))[derivative])


@dataclass
class Problem:
    """The tuples have x first. An axis's boundary is one side for both, or a list of two."""

    cells: tuple[int, ...]
    spacing: tuple[float, ...]
    boundary: tuple[Any, ...]
    equations: dict[str, tuple[str, str]]
    """The rate and the start of each field."""
    dt: float
    method: str = "euler"
    steps: int = 10
    order: int = 2
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    params: dict[str, float] = field(default_factory=dict)

    def manifest(self, precision: str = "double") -> str:
        axes = AXES[: len(self.cells)]
        grid = {
            "shape": self.cells[::-1],
            "spacing": self.spacing[::-1],
            "origin": dict(zip(axes, self.origin, strict=False)),
            "boundary": dict(zip(axes, self.boundary, strict=True)),
            "order": self.order,
        }
        tables: dict[str, Any] = {"precision": precision, "grid": grid}
        tables["time"] = {"dt": self.dt, "method": self.method}
        tables |= {f"params.{name}": {"default": value} for name, value in self.params.items()}
        for name, (rate, start) in self.equations.items():
            tables[f"equations.{name}"] = {"rate": rate, "start": start}
        return "".join(f"{key} = {toml(value)}\n" for key, value in tables.items())

    def run(self, folder: Path, precision: str = "double") -> Fields:
        return run_sketch(folder, self.manifest(precision), self.steps, self.equations)

    def sides(self, axis: int) -> list[Any]:
        sides = self.boundary[axis]
        return sides if isinstance(sides, list) else [sides, sides]

    def coordinate(self, axis: int, ghosts: int) -> Any:
        """It wraps or mirrors where the fields do."""
        index = np.arange(-ghosts, self.cells[axis] + ghosts)
        for side, beyond in zip(
            self.sides(axis), (index < 0, index >= self.cells[axis]), strict=True
        ):
            if isinstance(side, str):
                index[beyond] = np.pad(np.arange(self.cells[axis]), ghosts, PAD_MODES[side])[beyond]
        places = self.origin[axis] + (index + 0.5) * self.spacing[axis]
        return places.reshape(-1, *[1] * axis)

    def evaluate(self, text: Any, names: Fields) -> Any:
        return eval(str(text), NUMPY_NAMES | self.params | names)

    def ghost(self, side: Any, mirrored: Any, distance: Any, names: Fields) -> Any:
        if not isinstance(side, dict):
            return side + 0 * mirrored
        ((kind, given),) = side.items()
        if kind == "value":
            return 2 * self.evaluate(given, names) - mirrored
        a, b = (self.evaluate(text, names) for text in (given if kind == "robin" else (0, given)))
        return (b + mirrored * (1 / distance - a / 2)) / (1 / distance + a / 2)

    def padded(self, values: Any, t: float) -> Any:
        rank = len(self.cells)
        for axis in reversed(range(rank)):
            along = rank - 1 - axis
            widths = [(GHOSTS, GHOSTS) if other == along else (0, 0) for other in range(rank)]
            names = {AXES[k]: self.coordinate(k, GHOSTS * (k > axis)) for k in range(rank)}
            depths = np.arange(GHOSTS).reshape(-1, *[1] * axis)
            beyond = []
            for end, side in enumerate(self.sides(axis)):
                mode = PAD_MODES[side] if isinstance(side, str) else "symmetric"
                ghosts = np.split(np.pad(values, widths, mode), [GHOSTS, -GHOSTS], along)[2 * end]
                if not isinstance(side, str):
                    face = self.origin[axis] + end * self.cells[axis] * self.spacing[axis]
                    distance = (2 * (depths if end else depths[::-1]) + 1) * self.spacing[axis]
                    ghosts = self.ghost(side, ghosts, distance, names | {AXES[axis]: face, "t": t})
                beyond.append(ghosts)
            values = np.concatenate([beyond[0], values, beyond[1]], along)
        return values

    def operators(self) -> dict[str, Callable[..., Any]]:
        """Vectors are arrays with a first axis of components."""
        half, axes = self.order // 2, range(len(self.cells))
        zero = np.zeros([n + 2 * GHOSTS for n in self.cells[::-1]])

        def difference(f: Any, axis: int, count: int = 1, low: int = half, high: int = half) -> Any:
            offsets = range(-low, high + 1)
            terms = zip(offsets, taylor_weights(offsets, count), strict=True)
            total = sum(w * np.roll(f + zero, -k, -1 - axis) for k, w in terms)
            return total / self.spacing[axis] ** count

        def upwind(velocity: list[Any], f: Any) -> Any:
            return sum(
                v * np.where(v > 0, difference(f, k, high=half - 1), difference(f, k, low=half - 1))
                for k, v in enumerate(velocity)
            )

        names: dict[str, Callable[..., Any]] = {
            "laplace": lambda f: sum(difference(f, k, 2) for k in axes),
            "grad": lambda f: np.array([difference(f, k) for k in axes]),
            "div": lambda f: sum(difference(f[k], k) for k in axes),
            "dot": lambda a, b: sum(p * q for p, q in zip(a, b, strict=True)),
            "upwind": upwind,
        }
        for k in axes:
            names[f"d_d{AXES[k]}"] = lambda f, k=k: difference(f, k)
            names[f"d2_d{AXES[k]}2"] = lambda f, k=k: difference(f, k, 2)
        return names

    def start(self) -> Any:
        names = {AXES[k]: self.coordinate(k, 0) for k in range(len(self.cells))}
        zero = np.zeros(self.cells[::-1])
        return np.array([zero + self.evaluate(text, names) for _, text in self.equations.values()])

    def rates(self, state: Any, t: float) -> Any:
        names = {AXES[k]: self.coordinate(k, GHOSTS) for k in range(len(self.cells))}
        names |= {name: self.padded(u, t) for name, u in zip(self.equations, state, strict=True)}
        names |= self.operators() | {"t": t}
        inside = (slice(GHOSTS, -GHOSTS),) * len(self.cells)
        return np.array([self.evaluate(text, names)[inside] for text, _ in self.equations.values()])

    def solve(self) -> Fields:
        u, dt, f = self.start(), self.dt, self.rates
        for step in range(self.steps):
            t = step * dt
            k1 = f(u, t)
            if self.method == "euler":
                u = u + dt * k1
            elif self.method == "ssp-rk3":
                k2 = f(u + dt * k1, t + dt)
                u = u + dt / 6 * (k1 + k2 + 4 * f(u + dt / 4 * (k1 + k2), t + dt / 2))
            else:
                k2 = f(u + dt / 2 * k1, t + dt / 2)
                k3 = f(u + dt / 2 * k2, t + dt / 2)
                u = u + dt / 6 * (k1 + 2 * k2 + 2 * k3 + f(u + dt * k3, t + dt))
        return dict(zip(self.equations, u, strict=True))


class EquationTest(SeededTest):
    def run_sketch(self, manifest: str, steps: int = 0, outputs: str = "", *flags: str) -> Fields:
        return run_sketch(self.folder, manifest, steps, outputs.split(), *flags)

    def runnel(self, manifest: str, *arguments: str, status: int = 0) -> str:
        (self.folder / "sketch.toml").write_text("format = 1\n" + manifest)
        done = subprocess.run(
            [str(PROGRAM), *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr + manifest)
        return done.stderr if status else done.stdout

    def assert_close(self, actual: Any, expected: Any, tolerance: float = 1e-12) -> None:
        """Relative to the largest expected value."""
        np.testing.assert_allclose(actual, expected, 0, tolerance * np.abs(expected).max())

    def assert_solves(self, problem: Problem, precision: str = "double") -> None:
        results = problem.run(self.folder, precision)
        for name, expected in problem.solve().items():
            self.assert_close(results[name], expected, 1e-12 if precision == "double" else 2e-6)


# tests/peers/py_pde.py compares these with py-pde.
CLASSICS = {
    "heat": Problem(
        (40,),
        (0.025,),
        ([{"value": "1 + sin(30 * t)"}, {"robin": [2.0, 0.5]}],),
        {"u": ("k * laplace(u) + exp(-t) * x", "cos(3 * x)")},
        2e-4,
        "rk4",
        200,
        params={"k": 0.8},
    ),
    "cahn-hilliard": Problem(
        (20, 14),
        (0.5, 0.5),
        ({"derivative": 0}, {"derivative": 0}),
        {"c": ("laplace(c**3 - c - laplace(c))", "0.4 * cos(x) * sin(y) + 0.1")},
        0.001,
        "euler",
        100,
    ),
    "kuramoto-sivashinsky": Problem(
        (48,),
        (math.pi / 6,),
        ("wrap",),
        {"u": ("-u * d_dx(u) - laplace(u + laplace(u))", "cos(x / 4) * (1 + sin(x / 4))")},
        0.005,
        "rk4",
        200,
    ),
    "burgers": Problem(
        (18, 12),
        (0.1, 0.15),
        ([{"value": "1 + y**2 / 4"}, {"value": -0.5}], "wrap"),
        {"u": ("nu * laplace(u) - u * (d_dx(u) + d_dy(u))", "-x + 0.3 * sin(y)")},
        0.005,
        "rk4",
        40,
        origin=(-0.9, 0.0),
        params={"nu": 0.1},
    ),
    "brusselator": Problem(
        (16, 12),
        (0.6, 0.5),
        ("wrap", [{"derivative": "0.2 * sin(x) * cos(t)"}, {"derivative": -0.1}]),
        {
            "u": ("laplace(u) + 1 - 4 * u + v * u**2", "1 + 0.1 * cos(x)"),
            "v": ("0.1 * laplace(v) + 3 * u - v * u**2", "3 + 0.2 * sin(x * y / 5)"),
        },
        0.01,
        "euler",
        100,
    ),
    "wave": Problem(
        (9, 8, 7),
        (0.2, 0.25, 0.3),
        (
            {"value": 0},
            [{"robin": [1.5, 0.2]}, {"derivative": 0.3}],
            [{"value": "x * t"}, {"derivative": 0}],
        ),
        {"u": ("v", "exp(-4 * ((x - 1)**2 + (y - 1)**2 + (z - 1)**2))"), "v": ("laplace(u)", "0")},
        0.02,
        "rk4",
        20,
    ),
}
