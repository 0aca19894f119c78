"""The peers of what is not a kernel: transfers and starting up. Also published figures."""

import functools
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from peers import (
    Measurement,
    Peer,
    PeerError,
    checked_error,
    cuda_device,
    median_seconds,
    random_values,
)

# From the table of benchmarks in FluidX3D's README: D3Q19, in millions of cells a second. FP16S
# stores halves, and takes 55 bytes a cell.
FLUIDX3D_RATES = {
    "FP32": {"H100 80GB HBM3": 17_602, "H200": 23_056},
    "FP16S": {"H100 80GB HBM3": 29_561, "H200": 36_610},
}

ONE_HEAT_STEP = """
import cupy
u = cupy.random.default_rng(0).random(({side}, {side}), "float32")
around = cupy.roll(u, 1, 0) + cupy.roll(u, -1, 0) + cupy.roll(u, 1, 1) + cupy.roll(u, -1, 1)
u = u + 0.2 * (around - 4 * u)
print(u.max(), u.sum())
"""


def transfer(size: int, up: bool, pinned: bool) -> Measurement:
    import torch

    values = random_values((size,), 1)
    resident = torch.from_numpy(values).cuda()
    host = torch.from_numpy(values.copy())
    host = host.pin_memory() if pinned else host
    source, target = (host, resident) if up else (resident, host)
    target.zero_()
    seconds = median_seconds(
        lambda: target.copy_(source, non_blocking=True), torch.cuda.synchronize
    )
    name = "CUDA, pinned memory" if pinned else "CUDA, ordinary memory"
    error = checked_error(name, target.cpu().numpy(), values, 0)
    return Measurement(name, values.nbytes / seconds / 1e9, error)


def runs_a_second(command: Sequence[str | Path]) -> float:
    """Of the whole process. The first run, which fills the caches, does not count."""

    def seconds() -> float:
        start = time.perf_counter()
        if subprocess.run(command, capture_output=True, check=False).returncode != 0:
            raise PeerError(f"{command[0]} failed")
        return time.perf_counter() - start

    return 1 / statistics.median([seconds() for _ in range(6)][1:])


def cupy_script(side: int) -> Measurement:
    script = ONE_HEAT_STEP.format(side=side)
    return Measurement("a CuPy script", runs_a_second([sys.executable, "-c", script]), 0)


def fluidx3d(storage: str, _side: int) -> Measurement:
    for card, rate in FLUIDX3D_RATES[storage].items():
        if card in (cuda_device() or ""):
            return Measurement(f"FluidX3D {storage}, published", rate, 0)
    return Measurement("no published figure", float("nan"), 0)


CUDA_PEERS: dict[str, Peer] = {
    "upload": functools.partial(transfer, up=True, pinned=True),
    "download": functools.partial(transfer, up=False, pinned=True),
    "upload-ordinary": functools.partial(transfer, up=True, pinned=False),
    "download-ordinary": functools.partial(transfer, up=False, pinned=False),
    "start": cupy_script,
    "lbm3d": functools.partial(fluidx3d, "FP32"),
    "lbm3d-half": functools.partial(fluidx3d, "FP16S"),
}
