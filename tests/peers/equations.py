#!/usr/bin/env python3
"""Times Cahn-Hilliard as an equation beside a hand-written sketch, and its RK4 form beside JAX.

Each result is first checked against NumPy in float64. Without JAX, its row is left out.
"""

import argparse
import importlib.util
import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from peers import Floats, checked_error, median_seconds, random_values

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_PROGRAM = ROOT / "build" / "runnel"
# The sketch of `runnel bench cahn-hilliard`, whose defaults are DT and GAMMA.
BY_HAND = ROOT / "assets" / "bench" / "cahn-hilliard"
DT = 0.01
GAMMA = 0.5
CHECKED_SIZE = 64
CHECKED_STEPS = 24
TOLERANCE = 1e-5
SAMPLES = 5
JAX_STEPS = 100

EQUATION = f"""format = 1
params = {{ width.default = 64, height.default = 64, gamma.default = {GAMMA} }}
grid = {{ shape = ["height", "width"], boundary = "wrap" }}
time = {{ dt = {DT}, method = "METHOD" }}
equations.c.rate = "laplace(c**3 - c - gamma * laplace(c))"
"""


def stepper(xp: Any, method: str) -> Callable[[Any], Any]:
    """`xp` is NumPy, or JAX's."""

    def laplace(f: Any) -> Any:
        return xp.roll(f, 1, 0) + xp.roll(f, -1, 0) + xp.roll(f, 1, 1) + xp.roll(f, -1, 1) - 4 * f

    def rate(c: Any) -> Any:
        return laplace(c**3 - c - GAMMA * laplace(c))

    def rk4(c: Any) -> Any:
        k1 = rate(c)
        k2 = rate(c + DT / 2 * k1)
        k3 = rate(c + DT / 2 * k2)
        return c + DT / 6 * (k1 + 2 * k2 + 2 * k3 + rate(c + DT * k3))

    return rk4 if method == "rk4" else lambda c: c + DT * rate(c)


def check(name: str, method: str, solve: Callable[[Floats], Floats]) -> None:
    start = random_values((CHECKED_SIZE, CHECKED_SIZE), 1)
    expected = start.astype(np.float64)
    for _ in range(CHECKED_STEPS):
        expected = stepper(np, method)(expected)
    checked_error(name, solve(start), expected, TOLERANCE)


def runnel_rate(
    program: Path, name: str, sketch: Path | None, method: str, size: int, steps: int
) -> float:
    """Prints and returns Gcells/s. Without a sketch, it times the equation."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sketch.toml").write_text(EQUATION.replace("METHOD", method))

        def run(*arguments: str) -> Any:
            return json.loads(
                subprocess.check_output(
                    [program, "run", sketch or ".", "--json", *arguments], cwd=folder
                )
            )

        def solve(start: Floats) -> Any:
            np.save(Path(folder, "start.npy"), start)
            run(f"--steps={CHECKED_STEPS}", "--in=c=start.npy", "--out=c=end.npy")
            return np.load(Path(folder, "end.npy"))

        check(name, method, solve)
        np.save(Path(folder, "start.npy"), 0.1 * random_values((size, size), 2))
        reports = [run(f"--steps={steps}", "--in=c=start.npy") for _ in range(SAMPLES)]
    rate = size**2 * steps / float(statistics.median(report["seconds"] for report in reports)) / 1e9
    first = reports[0]["passes"][0]
    how = f"{first['form']}, {first['steps_per_pass']} a pass, on {reports[0]['device']}"
    print(f"{name:14} {method:6} {size:6} {rate:9.4g} Gcells/s  {how}", flush=True)
    return rate


def jax_rate(size: int) -> float:
    import jax

    step = stepper(jax.numpy, "rk4")

    def looped(steps: int) -> Any:
        return jax.jit(lambda c: jax.lax.fori_loop(0, steps, lambda _, u: step(u), c))

    check("JAX", "rk4", lambda start: np.asarray(looped(CHECKED_STEPS)(start)))
    run, c = looped(JAX_STEPS), jax.numpy.asarray(0.1 * random_values((size, size), 2))
    rate = size**2 * JAX_STEPS / median_seconds(lambda: run(c).block_until_ready()) / 1e9
    device = jax.devices()[0].device_kind
    print(f"{'JAX, jit':14} {'rk4':6} {size:6} {rate:9.4g} Gcells/s  on {device}")
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runnel", type=Path, default=DEFAULT_PROGRAM, help="the program to time")
    parser.add_argument("--size", type=int, help="replaces 8192 for Euler, and 4096 for RK4")
    parser.add_argument("--steps", type=int, default=1920)
    arguments = parser.parse_args()
    program, steps = arguments.runnel.absolute(), arguments.steps
    size = arguments.size or 8192
    by_hand = runnel_rate(program, "by hand", BY_HAND, "euler", size, steps)
    equation = runnel_rate(program, "equation", None, "euler", size, steps)
    print(f"equation / by hand: {equation / by_hand:.3g}")
    size = arguments.size or 4096
    equation = runnel_rate(program, "equation", None, "rk4", size, steps)
    if importlib.util.find_spec("jax"):
        print(f"equation / JAX: {equation / jax_rate(size):.3g}")


if __name__ == "__main__":
    main()
