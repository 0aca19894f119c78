#!/usr/bin/env python3
"""Solves six PDEs with Runnel and with py-pde, by the same scheme and step, and prints the errors.

It needs `pip install py-pde`, and takes the program from RUNNEL_PROGRAM.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

# On grids this small, compiling takes far longer than Python does.
os.environ.setdefault("NUMBA_DISABLE_JIT", "1")
import pde

sys.path.append(str(Path(__file__).resolve().parents[1] / "sketch" / "equations"))
from problems import AXES, CLASSICS, Problem

TOLERANCE = 1e-10


def condition_of(side: dict[str, Any]) -> dict[str, Any]:
    ((kind, given),) = side.items()
    if kind == "robin":
        return {"type": "mixed", "value": given[0], "const": given[1]}
    return {f"{kind}_expression" if isinstance(given, str) else kind: given}


def solve_with_py_pde(problem: Problem) -> Any:
    """The fields, with their axes in NumPy's order."""
    axes = range(len(problem.cells))
    bounds = [
        (problem.origin[k], problem.origin[k] + problem.cells[k] * problem.spacing[k]) for k in axes
    ]
    grid = pde.CartesianGrid(bounds, problem.cells, [side == "wrap" for side in problem.boundary])
    conditions: dict[str, Any] = {}
    for k in axes:
        if problem.boundary[k] == "wrap":
            conditions[AXES[k]] = "periodic"
        else:
            for sign, side in zip("-+", problem.sides(k), strict=True):
                conditions[AXES[k] + sign] = condition_of(side)
    rates = {name: rate for name, (rate, _) in problem.equations.items()}
    state = pde.FieldCollection([pde.ScalarField(grid, values.T) for values in problem.start()])
    result = pde.PDE(rates, bc=conditions, consts=problem.params).solve(
        state,
        t_range=problem.steps * problem.dt,
        dt=problem.dt,
        solver={"euler": "euler", "rk4": "runge-kutta"}[problem.method],
        adaptive=False,
        tracker=None,
    )
    return [values.data.T for values in result]


def main() -> None:
    print(f"py-pde {pde.__version__}; the error is the largest difference over the largest value")
    worst = 0.0
    for name, problem in CLASSICS.items():
        with tempfile.TemporaryDirectory() as folder:
            ours = problem.run(Path(folder))
        theirs = np.array(solve_with_py_pde(problem))
        error = (
            np.abs([ours[field] for field in problem.equations] - theirs).max()
            / np.abs(theirs).max()
        )
        print(f"{name:22} {problem.method:6} {problem.steps:4} steps  {error:.1e}", flush=True)
        worst = max(worst, error if np.isfinite(error) else np.inf)
    sys.exit(0 if worst <= TOLERANCE else 1)


if __name__ == "__main__":
    main()
