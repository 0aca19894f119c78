"""Tries the kernels on Mesa's current drivers, with no card. The exit status is 1 on a miss."""

import argparse
import io
import os
import re
import shutil
import subprocess
import sys

from drivers import compiling, mesa, testing
from drivers.catalog import COMPILING, EXECUTING
from drivers.folders import WORK
from drivers.process import Failure
from drivers.workloads import MissingWorkload, all_workloads

_DRIVERS = COMPILING | EXECUTING
_DEFAULT_COMPILERS = ["rdna", "apu", "skylake", "xe"]
_DEFAULT_TIMEOUT = 60
_FORMS = "sketch/(heat|heat3d|gray-scott|nbody|dam-break)/large|op/matmul/float32"
_FLOAT_WORK = "/(sum|cumsum|sort|fft|lu|normal|black-scholes|divide|sqrt|log|sin|power)/float32"
_DOUBLE_WORK = "sketch/poisson/default|/(sum|divide|log|sin)/float64"
# What CI has time to compile with each driver.
_QUICK = {"rdna": _FORMS, "xe": f"{_FORMS}|{_FLOAT_WORK}|{_DOUBLE_WORK}"}
_QUICK_EMULATED = "ops.signals|sketch.functions"
_JOBS = len(os.sched_getaffinity(0))


def _regex(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("scripts/check-drivers", description=__doc__)
    commands = parser.add_subparsers(dest="command", help="default: compile, and then test")
    compile_ = commands.add_parser("compile", help="compile kernels for AMD's and Intel's cards")
    test = commands.add_parser("test", help="run the numeric tests on llvmpipe and zink")
    for command, drivers in ((compile_, COMPILING), (test, EXECUTING)):
        command.add_argument("--driver", action="append", choices=drivers, help="(repeatable)")
        command.add_argument(
            "--only", type=_regex, default="", metavar="REGEX", help="choose by name"
        )
        command.add_argument("--jobs", "-j", type=int, default=_JOBS, metavar="N")
    compile_.add_argument(
        "--timeout", type=int, default=_DEFAULT_TIMEOUT, metavar="S", help="CPU seconds a kernel"
    )
    compile_.add_argument("--fresh", action="store_true", help="measure known kernels again")
    commands.add_parser("quick", help="the part of both that CI runs")
    commands.add_parser("list", help="name the workloads that compile has")
    run = commands.add_parser("run", help="run any command on a driver")
    run.add_argument("driver", choices=_DRIVERS)
    run.add_argument("program")
    run.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser


def _compile(
    drivers: list[str], only: str = "", jobs: int = _JOBS, timeout: int = _DEFAULT_TIMEOUT
) -> list[str]:
    workloads = [workload for workload in all_workloads() if re.search(only, workload.name)]
    if not workloads:
        return [f"no workload matches {only!r}"]
    return [
        miss
        for name in drivers
        for miss in compiling.check(
            COMPILING[name], workloads, timeout=timeout, jobs=jobs, is_complete=not only
        )
    ]


def _test(drivers: list[str], only: str = "", jobs: int = _JOBS) -> list[str]:
    return testing.check([EXECUTING[name] for name in drivers], only, jobs)


def _check(options: argparse.Namespace) -> list[str]:
    if options.command == "compile":
        drivers = options.driver or _DEFAULT_COMPILERS
        for name in drivers if options.fresh else []:
            shutil.rmtree(WORK / name, ignore_errors=True)
        return _compile(drivers, options.only, options.jobs, options.timeout)
    if options.command == "test":
        return _test(options.driver or list(EXECUTING), options.only, options.jobs)
    if options.command == "quick":
        misses = [miss for name, only in _QUICK.items() for miss in _compile([name], only)]
        misses += _test([name for name in EXECUTING if EXECUTING[name].lanes], "shuffles")
        return misses + _test(["llvmpipe-xe"], _QUICK_EMULATED)
    return _compile(_DEFAULT_COMPILERS) + _test(list(EXECUTING))


def main() -> int:
    options = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    if options.command == "list":
        print(*(workload.name for workload in all_workloads()), sep="\n")
        return 0
    version = mesa.set_up()
    if options.command == "run":
        environment = _DRIVERS[options.driver].environment()
        return subprocess.call([options.program, *options.arguments], env=environment)
    print("Mesa", version)
    misses = _check(options)
    print(f"\n{len(misses)} missed:" if misses else "\nNothing missed.", *misses, sep="\n  ")
    return 1 if misses else 0


try:
    sys.exit(main())
except (Failure, MissingWorkload, OSError, subprocess.CalledProcessError) as problem:
    sys.exit(f"check-drivers: {problem}")
