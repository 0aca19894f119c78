"""What Runnel is measured against: CUDA where there is any, and NumPy elsewhere.

Each peer is checked against a float64 reference before it is timed. A hand-written kernel is
tried in several launch shapes, and the fastest counts.
"""

import functools
import importlib.util
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

WARM_UP_SECONDS = 0.5
SAMPLE_SECONDS = 0.05
SAMPLES = 7
CHECKED_ROWS = 16
SOFTENING_SQUARED = 1e-4
# Relative to the largest reference value. TF32 would miss the first by a factor of ten.
MATMUL_TOLERANCE = 2e-5
GRAVITY_TOLERANCE = 1e-4


class PeerError(Exception):
    """A peer gave a wrong result, or cannot take the size."""


@dataclass(frozen=True)
class Measurement:
    name: str
    rate: float
    """In units of 10^9 a second, as `runnel bench` reports."""
    error: float


def median_seconds(run: Callable[[], object], wait: Callable[[], object] = lambda: None) -> float:
    def seconds_each(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            run()
        wait()
        return (time.perf_counter() - start) / repeats

    warm = time.perf_counter() + WARM_UP_SECONDS
    once = seconds_each(1)
    while time.perf_counter() < warm:
        once = seconds_each(1)
    repeats = max(1, round(SAMPLE_SECONDS / once))
    return statistics.median(seconds_each(repeats) for _ in range(SAMPLES))


def checked_error(name: str, result: Floats, reference: Floats, tolerance: float) -> float:
    error = float(np.abs(result - reference).max() / (np.abs(reference).max() or 1.0))
    if not error <= tolerance:
        raise PeerError(f"{name} is wrong: its error is {error:.1e}, above {tolerance:.0e}")
    return error


def fastest(measurements: Iterable[Measurement]) -> Measurement:
    return max(measurements, key=lambda peer: peer.rate)


def random_values(shape: tuple[int, ...], seed: int) -> Floats:
    values = np.random.default_rng(seed).random(shape, dtype=np.float32)
    values *= 2
    values -= 1
    return values


def random_bodies(count: int) -> Floats:
    bodies = random_values((count, 4), 1)
    bodies[:, 3] = (bodies[:, 3] + 2) / count
    return bodies


def checked_rows(count: int) -> NDArray[np.int64]:
    return np.linspace(0, count - 1, CHECKED_ROWS).astype(np.int64)


def matmul_error(name: str, a: Floats, b: Floats, product: Floats) -> float:
    rows = checked_rows(len(a))
    reference = a[rows].astype(np.float64) @ b.astype(np.float64)
    return checked_error(name, product[rows], reference, MATMUL_TOLERANCE)


def gravity_error(name: str, bodies: Floats, accelerations: Floats) -> float:
    rows = checked_rows(len(bodies))
    exact = bodies.astype(np.float64)
    offsets = exact[None, :, :3] - exact[rows, None, :3]
    strengths = exact[:, 3] * ((offsets**2).sum(axis=2) + SOFTENING_SQUARED) ** -1.5
    reference = (strengths[:, :, None] * offsets).sum(axis=1)
    return checked_error(name, accelerations[rows, :3], reference, GRAVITY_TOLERANCE)


def factors(terms: int, side: int | None) -> tuple[Floats, Floats]:
    return random_values((side or terms, terms), 1), random_values((terms, side or terms), 2)


def numpy_matmul(size: int, side: int | None = None) -> Measurement:
    a, b = factors(size, side)
    product = a @ b
    error = matmul_error("NumPy", a, b, product)
    seconds = median_seconds(lambda: np.matmul(a, b, out=product))
    return Measurement("NumPy", 2 * size * len(a) ** 2 / seconds / 1e9, error)


def numpy_nbody(size: int) -> Measurement:
    bodies = random_bodies(size)
    positions, masses = bodies[:, :3].T.copy(), bodies[:, 3].copy()
    accelerations = np.empty((size, 3), np.float32)
    block = max(1, 2**15 // size)  # Keeps the temporaries in cache.

    def step() -> None:
        for first in range(0, size, block):
            offsets = positions[:, None, :] - positions[:, first : first + block, None]
            squares = np.einsum("kij,kij->ij", offsets, offsets) + SOFTENING_SQUARED
            strengths = masses / (squares * np.sqrt(squares))
            accelerations[first : first + block] = np.einsum("kij,ij->ik", offsets, strengths)

    step()
    error = gravity_error("NumPy", bodies, accelerations)
    return Measurement("NumPy", size**2 / median_seconds(step) / 1e9, error)


def cuda_device() -> str | None:
    """The GPU's name, if both PyTorch and CuPy are there to use it."""
    if not all(importlib.util.find_spec(module) for module in ("torch", "cupy")):
        return None
    import torch

    return str(torch.cuda.get_device_name()) if torch.cuda.is_available() else None


def cuda_kernel(name: str, entry: str | None = None, /, **defines: int) -> Any:
    """The function `entry` of NAME.cu, which by default has the file's name."""
    import cupy

    source = (Path(__file__).parent / f"{name}.cu").read_text()
    options = ("--use_fast_math", *(f"-D{key}={value}" for key, value in defines.items()))
    return cupy.RawKernel(source, entry or name, options=options)


def cuda_matmul(size: int, side: int | None = None) -> Measurement:
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    a, b = factors(size, side)
    left, right = torch.from_numpy(a).cuda(), torch.from_numpy(b).cuda()
    product = left @ right
    error = matmul_error("cuBLAS", a, b, product.cpu().numpy())
    seconds = median_seconds(lambda: torch.mm(left, right, out=product), torch.cuda.synchronize)
    return Measurement("cuBLAS, no TF32", 2 * size * len(a) ** 2 / seconds / 1e9, error)


def cuda_nbody(size: int) -> Measurement:
    import cupy

    bodies = random_bodies(size)
    device_bodies = cupy.asarray(bodies)

    def measure(threads: int, bodies_each: int) -> Measurement:
        name = "CUDA, tiled"
        accelerations = cupy.zeros_like(device_bodies)
        step = functools.partial(
            cuda_kernel("gravity", THREADS=threads, BODIES=bodies_each),
            (-(-size // (threads * bodies_each)),),
            (threads,),
            (device_bodies, accelerations, np.int32(size), np.float32(SOFTENING_SQUARED)),
        )
        step()
        error = gravity_error(name, bodies, accelerations.get())
        seconds = median_seconds(step, cupy.cuda.Device().synchronize)
        return Measurement(name, size**2 / seconds / 1e9, error)

    shapes = ((256, 2), (128, 4), (256, 4)) if size > 2**16 else ((32, 1), (64, 1), (128, 1))
    return fastest(measure(*shape) for shape in shapes)


Peer = Callable[[int], Measurement]
CUDA_PEERS: dict[str, Peer] = {
    "matmul": cuda_matmul,
    "matmul-deep": functools.partial(cuda_matmul, side=64),
    "nbody": cuda_nbody,
}
CPU_PEERS: dict[str, Peer] = {
    "matmul": numpy_matmul,
    "matmul-deep": functools.partial(numpy_matmul, side=64),
    "nbody": numpy_nbody,
}
