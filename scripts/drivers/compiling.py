"""Compiles the workloads' kernels on one driver, and prints a row for each."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from drivers import limits
from drivers.catalog import Driver
from drivers.folders import ROOT
from drivers.kernels import Compiled, Kernel, compile_kernel
from drivers.process import Failure
from drivers.recording import identify, kernel_folder, record
from drivers.workloads import Workload

_ROW = "{:34} {:34} {:16} {:>6} {:>5} {:>9} {:>6} {:>7} {:>8} {}"
_HEADINGS = "workload kernel source seconds lanes registers spills scratch bytes"
# A workload may take this many times as long as one kernel.
_WORKLOAD_TIMEOUTS = 4


@dataclass
class _Outcome:
    compiled: dict[Kernel, Compiled] = field(default_factory=dict)
    misses: list[str] = field(default_factory=list)


def _check(driver: Driver, workload: Workload, timeout: int) -> _Outcome:
    outcome = _Outcome()
    recording = record(driver, workload, _WORKLOAD_TIMEOUTS * timeout)
    if recording.failure or not recording.kernels:
        outcome.misses.append(f"{workload.name}: {recording.failure or 'it has no kernels'}")
    for kernel in recording.kernels:
        try:
            compiled = outcome.compiled[kernel] = compile_kernel(driver, kernel, timeout)
            problems = limits.misses(driver, workload, kernel, compiled)
        except Failure as failure:
            problems = [str(failure)]
        if problems:
            where = f"{workload.name}: {kernel.name} ({kernel.file.name})"
            outcome.misses.append(f"{where}: {'; '.join(problems)}")
    return outcome


def _row(workload: Workload, kernel: Kernel, compiled: Compiled) -> str:
    return _ROW.format(
        workload.name,
        kernel.name,
        kernel.file.stem,
        f"{compiled.cpu_seconds:.2f}",
        compiled.lanes,
        compiled.registers,
        compiled.spills,
        "-" if compiled.scratch_bytes is None else compiled.scratch_bytes,
        compiled.code_bytes,
        "doubles" if compiled.has_doubles else "",
    ).rstrip()


def _unreached_templates(kernels: list[Kernel]) -> list[str]:
    reached = {origin for kernel in kernels for origin in kernel.origins}
    files = sorted(str(file.relative_to(ROOT)) for file in ROOT.glob("shaders/**/*.comp"))
    return [file for file in files if file not in reached and not file.startswith("shaders/bench")]


def check(
    driver: Driver, workloads: list[Workload], *, timeout: int, jobs: int, is_complete: bool
) -> list[str]:
    """Returns the misses. A kernel that several workloads share is printed with the first."""
    print(f"\n{driver.name}: {identify(driver)['renderer']}; sources in {kernel_folder(driver)}")
    print(_ROW.format(*_HEADINGS.split(), "").rstrip())
    seen: dict[Kernel, Compiled] = {}
    misses = []
    with ThreadPoolExecutor(jobs) as pool:
        outcomes = pool.map(lambda workload: _check(driver, workload, timeout), workloads)
        for workload, outcome in zip(workloads, outcomes, strict=True):
            for kernel, compiled in outcome.compiled.items():
                if kernel not in seen:
                    seen[kernel] = compiled
                    print(_row(workload, kernel, compiled))
            for miss in outcome.misses:
                print("MISS", miss)
                misses.append(f"{driver.name}: {miss}")
    slowest = max((compiled.cpu_seconds for compiled in seen.values()), default=0)
    print(f"{driver.name}: {len(seen)} kernels, of which the slowest took {slowest:.2f} s")
    if is_complete:
        print("No workload reached:", *_unreached_templates(list(seen)))
    return misses
