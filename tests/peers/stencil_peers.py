"""The peers of the stencils, which take one step a pass: CUDA, torch.compile, or NumPy."""

import functools
from collections.abc import Callable, Iterator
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

TOLERANCE = 1e-6

Field = Callable[..., Any]
"""Gives its values at an offset, x first."""


def sides(u: Field) -> Any:
    return u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)


def heat(u: Field) -> list[Any]:
    return [u() + 0.2 * (sides(u) - 4 * u())]


def gray_scott(u: Field, v: Field) -> list[Any]:
    reaction = u() * v() * v()
    return [
        u() + 0.2 * (sides(u) - 4 * u()) - reaction + 0.0545 * (1 - u()),
        v() + 0.1 * (sides(v) - 4 * v()) + reaction - (0.0545 + 0.062) * v(),
    ]


def nine_point(u: Field) -> list[Any]:
    corners = u(-1, -1) + u(1, -1) + u(-1, 1) + u(1, 1)
    return [u() + 0.2 / 6 * (4 * sides(u) + corners - 20 * u())]


def heat3d(u: Field) -> list[Any]:
    return [u() + 0.15 * (sides(u) + u(0, 0, -1) + u(0, 0, 1) - 6 * u())]


def inside(padded: Any, *offset: int) -> Any:
    """The grid, shifted, within a copy that has one more cell on every side."""
    offsets = reversed((*offset, 0, 0, 0)[: padded.ndim])
    return padded[
        tuple(slice(1 + d, n - 1 + d) for d, n in zip(offsets, padded.shape, strict=True))
    ]


@dataclass(frozen=True)
class Stencil:
    update: Callable[..., list[Any]]
    """Its name is that of the CUDA kernel too."""
    shape: Callable[[int], tuple[int, ...]]
    wraps: bool
    fields: int = 1
    cells_across: int = 4
    """That one CUDA thread takes."""
    rows: tuple[int, ...] = (1,)
    """Choices for how many it takes along the first axis."""
    tries_torch: bool = False

    def start(self, size: int) -> list[Floats]:
        return [(random_values(self.shape(size), seed) + 1) / 4 for seed in range(self.fields)]

    def padded(self, values: Floats) -> Floats:
        return np.pad(values, 1, "wrap") if self.wraps else np.pad(values, 1, "edge")

    def error(self, name: str, before: list[Floats], after: list[Any]) -> float:
        """`after` may be on the GPU."""
        errors = []
        for row in checked_rows(len(before[0])).tolist():
            around = [
                values.take([row - 1, row, row + 1], 0, mode="wrap" if self.wraps else "clip")
                for values in before
            ]
            exact = [self.padded(values.astype(np.float64)) for values in around]
            expected = self.update(*(functools.partial(inside, values) for values in exact))
            for result, reference in zip(after, expected, strict=True):
                got = np.array(result[row].tolist())
                errors.append(checked_error(name, got, reference[1], TOLERANCE))
        return max(errors)


def with_numpy(stencil: Stencil, size: int) -> Measurement:
    before = stencil.start(size)

    def step() -> list[Any]:
        return stencil.update(*(functools.partial(inside, stencil.padded(u)) for u in before))

    error = stencil.error("NumPy", before, step())
    return Measurement("NumPy", before[0].size / median_seconds(step) / 1e9, error)


def with_torch(stencil: Stencil, before: list[Floats]) -> Measurement:
    import torch

    def field_of(values: Any) -> Field:
        if stencil.wraps:
            return lambda dx=0, dy=0: torch.roll(values, (-dy, -dx), (0, 1))
        padded = torch.nn.functional.pad(values[None], (1, 1, 1, 1), "replicate")[0]
        return functools.partial(inside, padded)

    compiled = torch.compile(lambda grids: stencil.update(*[field_of(u) for u in grids]))
    step = functools.partial(compiled, [torch.from_numpy(values).cuda() for values in before])
    error = stencil.error("torch.compile", before, step())
    seconds = median_seconds(step, torch.cuda.synchronize)
    return Measurement("torch.compile", before[0].size / seconds / 1e9, error)


def with_kernels(stencil: Stencil, before: list[Floats]) -> Iterator[Measurement]:
    import cupy

    name, sizes = "CUDA, one step", before[0].shape[::-1]
    if sizes[0] % stencil.cells_across != 0:
        raise PeerError(f"the CUDA kernel needs a width that is a multiple of 4, not {sizes[0]}")
    grids = [cupy.asarray(values) for values in before]
    for rows in stencil.rows:
        for block in (
            ((128, 2), (32, 8)) if len(stencil.rows) > 1 else ((256, 1), (128, 2), (32, 8))
        ):
            cells = [block[0] * stencil.cells_across, block[1], 1][: len(sizes)]
            cells[-1] *= rows
            after = [cupy.zeros_like(grid) for grid in grids]
            step = functools.partial(
                cuda_kernel(stencil.update.__name__, ROWS=rows),
                tuple(-(-size // each) for size, each in zip(sizes, cells, strict=True)),
                block,
                (*grids, *after, *map(np.int32, sizes)),
            )
            step()
            seconds = median_seconds(step, cupy.cuda.Device().synchronize)
            error = stencil.error(name, before, after)
            yield Measurement(name, before[0].size / seconds / 1e9, error)


@functools.cache
def with_cuda(stencil: Stencil, size: int) -> Measurement:
    before = stencil.start(size)
    compiled = [with_torch(stencil, before)] if stencil.tries_torch else []
    return fastest([*compiled, *with_kernels(stencil, before)])


STENCILS = {
    "heat": Stencil(heat, lambda side: (side, side), wraps=True),
    "gray-scott": Stencil(
        gray_scott, lambda side: (side, side), wraps=True, fields=2, tries_torch=True
    ),
    "nine-point": Stencil(
        nine_point,
        lambda width: (max(1, width - 1), width),
        wraps=False,
        cells_across=1,
        rows=(4, 8),
        tries_torch=True,
    ),
    "heat3d": Stencil(heat3d, lambda side: (side,) * 3, wraps=False, rows=(1, 4, 16)),
}
STENCILS["heat-unfused"] = STENCILS["heat"]
CUDA_PEERS: dict[str, Peer] = {n: functools.partial(with_cuda, s) for n, s in STENCILS.items()}
CPU_PEERS: dict[str, Peer] = {n: functools.partial(with_numpy, s) for n, s in STENCILS.items()}
