"""Times the same NumPy code on `runnel.numpy` and on CuPy, and prints docs/performance.md's table.

It needs an NVIDIA GPU, CuPy and the runnel module. Each result is first checked against CuPy's.
"""

from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import runnel.numpy
from peers import checked_error, median_seconds

import runnel

Shapes = list[tuple[int, ...]]
SMALL: Shapes = [(1000,)]
LINE: Shapes = [(2**24,)]
SQUARE: Shapes = [(4096, 4096)]
# Relative to the largest value. A float32 factorization of 4096 rows needs this much.
TOLERANCE = 1e-3


def add_in_place(_: Any, a: Any, b: Any) -> Any:
    a += b
    return a


def jacobi_step(_: Any, a: Any, b: Any) -> Any:
    b[1:-1, 1:-1] = 0.2 * (a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:])
    return b


def rolled_laplacian(xp: Any, u: Any) -> Any:
    return xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1) - 4 * u


def softmax(xp: Any, a: Any) -> Any:
    weights = xp.exp(a - a.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


ROWS: list[tuple[str, Shapes, Callable[..., Any]]] = [
    ("`a + b`, 1000", SMALL * 2, lambda _, a, b: a + b),
    ("`a += b`, 1000", SMALL * 2, add_in_place),
    ("`float(a.sum())`, 1000", SMALL, lambda _, a: float(a.sum())),
    ("`a + b`, 2^24", LINE * 2, lambda _, a, b: a + b),
    ("A sliced Jacobi step, 8192²", [(8192, 8192)] * 2, jacobi_step),
    ("A Laplacian of four rolls, 4096²", SQUARE, rolled_laplacian),
    ("`a + a.T`, 4096²", SQUARE, lambda _, a: a + a.T),
    ("`sum(a * b)`, 2^24", LINE * 2, lambda xp, a, b: xp.sum(a * b)),
    ("Softmax of rows, 4096²", SQUARE, softmax),
    ("`a[a > 0.5]`, 2^24", LINE, lambda _, a: a[a > 0.5]),
    ("`argsort`, 2^24", LINE, lambda xp, a: xp.argsort(a)),
    ("`rfftn`, 256³", [(256,) * 3], lambda xp, a: xp.fft.rfftn(a)),
    ("Matrix times vector, 4096", [*SQUARE, (4096,)], lambda _, a, b: a @ b),
    ("`solve`, 4096", [*SQUARE, (4096,)], lambda xp, a, b: xp.linalg.solve(a, b)),
    ("`qr`, 4096", SQUARE, lambda xp, a: xp.linalg.qr(a)[0]),
    ("`cholesky`, 4096", SQUARE, lambda xp, a: xp.linalg.cholesky(a)),
    ("`eigh`, 1024", [(1024, 1024)], lambda xp, a: xp.linalg.eigh(a)[0]),
    ("`svd`, 1024", [(1024, 1024)], lambda xp, a: xp.linalg.svd(a)[1]),
]


def operand(random: np.random.Generator, shape: tuple[int, ...]) -> Any:
    """A square matrix is symmetric and positive definite, so that it suits every row."""
    values = random.random(shape, np.float32)
    if len(shape) == 2:
        values = values + values.T + np.eye(shape[0], dtype=np.float32) * (shape[0] // 8)
    return values


def measure(name: str, hosts: list[Any], work: Callable[..., Any]) -> tuple[float, float]:
    ours, theirs = list(map(runnel.asarray, hosts)), list(map(cupy.asarray, hosts))

    def run_ours() -> Any:
        result = work(runnel.numpy, *ours)
        return result.compute() if isinstance(result, runnel.Array) else result

    results = np.asarray(run_ours()), cupy.asnumpy(work(cupy, *theirs))
    checked_error(name, results[0], results[1], TOLERANCE)
    return (
        median_seconds(run_ours, runnel.finish),
        median_seconds(lambda: work(cupy, *theirs), cupy.cuda.Device().synchronize),
    )


def main() -> None:
    random = np.random.default_rng(1)
    print(runnel.device())
    for name, shapes, work in ROWS:
        ours, theirs = measure(name, [operand(random, shape) for shape in shapes], work)
        print(f"| {name} | {ours * 1e6:.1f} | {theirs * 1e6:.1f} | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
