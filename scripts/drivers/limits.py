"""What a compiled kernel must keep to."""

import re

from drivers.catalog import Driver
from drivers.kernels import Compiled, Kernel
from drivers.workloads import Workload

MAX_FLOAT_SECONDS = 3
MAX_DOUBLE_SECONDS = 15
# Stencils, particles and matmuls.
_MUST_NOT_SPILL = re.compile(
    r"shaders/(sketch/passes/(cells|wide|vectors|fused|pairs_tiled|neighbor_sums)"
    r"|ops/linalg/matmul\w*)\.(comp|frag)"
)


def misses(driver: Driver, workload: Workload, kernel: Kernel, compiled: Compiled) -> list[str]:
    found = []
    emulated = driver.emulates_doubles and compiled.has_doubles
    if driver.emulates_doubles:
        limit = MAX_DOUBLE_SECONDS if workload.asks_for_doubles else MAX_FLOAT_SECONDS
        if compiled.cpu_seconds > limit:
            found.append(f"takes {compiled.cpu_seconds:.1f} s, over {limit}")
    if emulated and not workload.asks_for_doubles:
        found.append("uses doubles")
    must_not_spill = not emulated and any(map(_MUST_NOT_SPILL.fullmatch, kernel.origins))
    if must_not_spill and (compiled.spills or compiled.scratch_bytes):
        found.append("spills")
    return found
