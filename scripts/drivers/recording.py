"""Finds the kernels that a workload uses on a card."""

import functools
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from drivers.catalog import EXECUTING, Driver
from drivers.folders import WORK
from drivers.kernels import Kernel
from drivers.process import Failure, Timeout, run_module
from drivers.workloads import Workload


@dataclass(frozen=True)
class Recording:
    kernels: list[Kernel]
    failure: Failure | None = None


@functools.cache
def identify(driver: Driver) -> dict[str, str]:
    """Its "vendor" and "renderer"."""
    return dict(json.loads(run_module(["drivers.probe", "--identify"], driver.environment(), 30)))


def kernel_folder(driver: Driver) -> Path:
    return WORK / driver.name / "kernels"


def _run(
    driver: Driver, arguments: list[str], environment: dict[str, str], timeout: int
) -> Recording:
    kept = kernel_folder(driver)
    kept.mkdir(parents=True, exist_ok=True)
    failure = None
    with tempfile.TemporaryDirectory(dir=kept.parent) as dump:
        environment = environment | {"RUNNEL_DUMP_KERNELS": dump}
        try:
            run_module(["drivers.workloads", *arguments], environment, timeout)
        except Failure as error:
            failure = error
        files = [*Path(dump).glob("*.comp"), *Path(dump).glob("*.frag")]
        files.sort(key=lambda file: file.stat().st_mtime_ns)
        return Recording([Kernel(file.replace(kept / file.name)) for file in files], failure)


def record(driver: Driver, workload: Workload, timeout: int) -> Recording:
    """Runs the workload on the card's shim, where no kernel changes any memory.

    A workload that fails there, or that steers by its results, may not reach all its kernels. So it
    also runs on zink under the card's name, which adds the templates that the shim did not see.
    """
    on_shim = _run(driver, [workload.name], driver.environment(), timeout)
    if isinstance(on_shim.failure, Timeout) or not (on_shim.failure or workload.reads_results):
        return on_shim
    disguise = {f"force_gl_{key}": value for key, value in identify(driver).items()}
    environment = EXECUTING["zink8"].environment(**disguise, RUNNEL_FAMILY="")
    on_zink = _run(driver, [workload.name, "--brief"], environment, timeout)
    seen = {kernel.name for kernel in on_shim.kernels}
    more = [kernel for kernel in on_zink.kernels if kernel.name not in seen]
    return Recording(on_shim.kernels + more, on_zink.failure)
