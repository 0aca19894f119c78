"""The peers of simulations with several passes, wide stencils or fused steps.

The built-in sketches have no CUDA twin, and stand beside the one-step limit: the rate of a kernel
that moved each step's bytes once, as fast as a copy does.
"""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from peers import (
    Floats,
    Measurement,
    Peer,
    PeerError,
    checked_error,
    checked_rows,
    cuda_kernel,
    fastest,
    median_seconds,
    random_values,
)

TOLERANCE = 2e-6
EIGHTH_ORDER_WEIGHTS = (8 / 5, -1 / 5, 8 / 315, -1 / 560)
QUAD_BLOCKS = ((64, 4), (256, 1), (32, 8))
# The bytes of a cell that a step must read and write, as in src/bench.
STEP_BYTES = {
    "fdtd": 36,
    "cavity": 72,
    "seismic": 32,
    "wind-tunnel": 76,
    "tsunami": 28,
    "lenia": 8,
    "smoke": 24,
}

Shift = Callable[[Any, int, int], Any]
"""Gives each cell the value of a field that lies some cells along an axis, where x is 0."""


def shift_wrapped(values: Any, axis: int, cells: int) -> Any:
    return np.roll(values, -cells, -1 - axis)


def shift_in_zeros(values: Any, axis: int, cells: int) -> Any:
    shifted = shift_wrapped(values, axis, cells)
    shifted.swapaxes(0, -1 - axis)[slice(-cells, None) if cells > 0 else slice(-cells)] = 0
    return shifted


def second_difference(shift: Shift, values: Any, cells: int = 1) -> Any:
    around = sum(shift(values, axis, d) for axis in range(values.ndim) for d in (-cells, cells))
    return around - 2 * values.ndim * values


def heat(shift: Shift, u: Any) -> list[Any]:
    return [u + 0.2 * second_difference(shift, u)]


def cahn_hilliard(shift: Shift, c: Any) -> list[Any]:
    mu = c * c * c - c - 0.5 * second_difference(shift, c)
    return [c + 0.01 * second_difference(shift, mu)]


def waves(shift: Shift, p: Any, previous: Any, medium: Any) -> list[Any]:
    return [2 * p - previous + medium * second_difference(shift, p)]


def acoustic3d(shift: Shift, p: Any, previous: Any, medium: Any) -> list[Any]:
    terms = enumerate(EIGHTH_ORDER_WEIGHTS, 1)
    return [2 * p - previous + medium * sum(w * second_difference(shift, p, k) for k, w in terms)]


def maxwell3d(shift: Shift, *fields: Any) -> list[Any]:
    def curl(field: Sequence[Any], side: int) -> list[Any]:
        def slope(part: int, axis: int) -> Any:
            return side * (shift(field[part % 3], axis % 3, side) - field[part % 3])

        return [slope(axis + 2, axis + 1) - slope(axis + 1, axis + 2) for axis in range(3)]

    h = [old - 0.5 * turn for old, turn in zip(fields[3:], curl(fields[:3], 1), strict=True)]
    e = [old + 0.5 * turn for old, turn in zip(fields[:3], curl(h, -1), strict=True)]
    return e + h


@dataclass(frozen=True)
class Launches:
    """The CUDA kernels of one trip through the grid, in one launch shape."""

    name: str
    kernels: list[Any]
    blocks: tuple[int, ...]
    threads: tuple[int, ...]
    arguments: tuple[Any, ...]
    results: list[Any]
    """The arrays that then hold what the scheme's `step` gives."""
    steps: int = 1

    def run(self) -> None:
        for kernel in self.kernels:
            kernel(self.blocks, self.threads, self.arguments)


def blocks_over(sizes: Sequence[int], each: Sequence[int]) -> tuple[int, ...]:
    return tuple(-(-size // part) for size, part in zip(sizes, each, strict=True))


def heat_launches(size: int, u: Any) -> Iterator[Launches]:
    for depth in (8, 12, 16):
        for rows in sorted({math.gcd(size, rows) for rows in (128, 256, 512)}):
            kernel = cuda_kernel("heat_fused", SIZE=size, DEPTH=depth, ROWS=rows)
            after, blocks = 0 * u, blocks_over((size, size), (4 * (128 - 2 * depth), rows))
            name = f"CUDA, {depth} steps a pass"
            yield Launches(name, [kernel], blocks, (128,), (u, after), [after], depth)


def cahn_hilliard_launches(size: int, start: Any) -> Iterator[Launches]:
    kernels = [cuda_kernel("cahn_hilliard", entry, SIZE=size) for entry in ("potential", "diffuse")]
    for threads in QUAD_BLOCKS:
        c, blocks = start.copy(), blocks_over((size // 4, size), threads)
        yield Launches("CUDA, two kernels", kernels, blocks, threads, (c, 0 * c), [c])


def waves_launches(size: int, p: Any, previous: Any, medium: Any) -> Iterator[Launches]:
    kernel = cuda_kernel("waves", SIZE=size)
    for threads in QUAD_BLOCKS:
        after, blocks = previous.copy(), blocks_over((size // 4, size), threads)
        yield Launches("CUDA, one step", [kernel], blocks, threads, (p, after, medium), [after])


def acoustic3d_launches(size: int, p: Any, previous: Any, medium: Any) -> Iterator[Launches]:
    slices = math.gcd(size, 64)
    for cells, across, down in ((1, 32, 16), (1, 32, 32), (4, 16, 16), (4, 32, 8)):
        if size % (cells * across) != 0:
            continue
        kernel = cuda_kernel(
            "acoustic3d", SIZE=size, CELLS=cells, THREADS_X=across, THREADS_Y=down, SLICES=slices
        )
        after, blocks = previous.copy(), blocks_over([size] * 3, (cells * across, down, slices))
        name = "CUDA, marching tiles"
        yield Launches(name, [kernel], blocks, (across, down), (p, after, medium), [after])


def maxwell3d_launches(size: int, *start: Any) -> Iterator[Launches]:
    for cells, across, down in ((1, 128, 2), (1, 32, 8), (4, 32, 4), (4, 32, 8)):
        kernels = [
            cuda_kernel("maxwell3d", entry, SIZE=size, CELLS=cells)
            for entry in ("magnetic", "electric")
        ]
        fields = [values.copy() for values in start]
        blocks = blocks_over([size] * 3, (cells * across, down, 1))
        yield Launches("CUDA, two kernels", kernels, blocks, (across, down), tuple(fields), fields)


@dataclass(frozen=True)
class Scheme:
    step: Callable[..., list[Any]]
    launches: Callable[..., Iterator[Launches]]
    axes: int
    shift: Shift
    reach: int
    """The cells that a step reads on each side."""
    ranges: tuple[tuple[float, float], ...]
    """Of the noise that each field starts as."""

    def start(self, size: int) -> list[Floats]:
        fields = [random_values((size,) * self.axes, seed) for seed in range(len(self.ranges))]
        for values, (low, high) in zip(fields, self.ranges, strict=True):
            values *= (high - low) / 2
            values += (high + low) / 2
        return fields

    def expected_rows(self, before: list[Floats], steps: int) -> dict[int, list[Floats]]:
        """The results at some indices of the first axis, each from a float64 slab around it."""
        size, halo = len(before[0]), steps * self.reach
        expected = {}
        for row in checked_rows(size).tolist():
            first, end = row - halo, row + halo + 1
            if self.shift is shift_in_zeros:
                first, end = max(first, 0), min(end, size)
            slabs = [u[np.arange(first, end) % size].astype(np.float64) for u in before]
            for _ in range(steps):
                slabs = self.step(self.shift, *slabs)
            expected[row] = [slab[row - first] for slab in slabs]
        return expected


def largest_error(
    name: str, expected: dict[int, list[Floats]], results: list[Any], fetch: Callable[[Any], Floats]
) -> float:
    return max(
        checked_error(name, fetch(result[row]), reference, TOLERANCE)
        for row, references in expected.items()
        for result, reference in zip(results, references, strict=True)
    )


def with_numpy(scheme: Scheme, size: int) -> Measurement:
    before = scheme.start(size)
    step = functools.partial(scheme.step, scheme.shift, *before)
    error = largest_error("NumPy", scheme.expected_rows(before, 1), step(), np.asarray)
    return Measurement("NumPy", before[0].size / median_seconds(step) / 1e9, error)


def with_cuda(scheme: Scheme, size: int) -> Measurement:
    import cupy

    if size % 32 != 0 or size**scheme.axes > 2**30:
        raise PeerError(
            f"the CUDA kernels need a multiple of 32 and at most 2^30 cells, not {size}"
        )
    before = scheme.start(size)
    expected = functools.cache(functools.partial(scheme.expected_rows, before))

    def measure(launches: Launches) -> Measurement:
        launches.run()
        name, steps = launches.name, launches.steps
        error = largest_error(name, expected(steps), launches.results, cupy.asnumpy)
        seconds = median_seconds(launches.run, cupy.cuda.Device().synchronize)
        return Measurement(name, steps * before[0].size / seconds / 1e9, error)

    return fastest(map(measure, scheme.launches(size, *map(cupy.asarray, before))))


@functools.cache
def cuda_copy_rate() -> float:
    """In GB/s, read and written together."""
    import cupy

    source = cupy.arange(2**28, dtype=np.int32)
    target = cupy.zeros_like(source)
    seconds = median_seconds(lambda: cupy.copyto(target, source), cupy.cuda.Device().synchronize)
    checked_error("the copy", cupy.asnumpy(target[::4099]), cupy.asnumpy(source[::4099]), 0)
    return float(2 * source.nbytes / seconds / 1e9)


def one_step_limit(step_bytes: int, _size: int) -> Measurement:
    return Measurement("the one-step limit", cuda_copy_rate() / step_bytes, 0)


def no_peer(_size: int) -> Measurement:
    return Measurement("no peer", math.nan, 0)


WAVE = ((-1.0, 1.0), (-1.0, 1.0))
SCHEMES = {
    "cahn-hilliard": Scheme(
        cahn_hilliard, cahn_hilliard_launches, 2, shift_wrapped, 2, ((-0.5, 0.5),)
    ),
    "maxwell3d": Scheme(maxwell3d, maxwell3d_launches, 3, shift_in_zeros, 1, ((-1.0, 1.0),) * 6),
    "waves": Scheme(waves, waves_launches, 2, shift_wrapped, 1, (*WAVE, (0.125, 0.375))),
    "acoustic3d": Scheme(
        acoustic3d, acoustic3d_launches, 3, shift_in_zeros, 4, (*WAVE, (0.0625, 0.1875))
    ),
}
FUSED_HEAT = Scheme(heat, heat_launches, 2, shift_wrapped, 1, ((0.0, 0.5),))
CUDA_PEERS: dict[str, Peer] = {
    "heat-fused": functools.partial(with_cuda, FUSED_HEAT),
    **{name: functools.partial(with_cuda, scheme) for name, scheme in SCHEMES.items()},
    **{name: functools.partial(one_step_limit, count) for name, count in STEP_BYTES.items()},
    **dict.fromkeys(("fdtd-step", "smoke-step"), no_peer),
}
CPU_PEERS: dict[str, Peer] = {n: functools.partial(with_numpy, s) for n, s in SCHEMES.items()}
