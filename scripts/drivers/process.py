"""Runs one of this package's modules on a driver, within limits."""

import resource
import signal
import subprocess
import sys

_MAX_MEMORY = 8 << 30
_MAX_WAIT_PER_CPU_SECOND = 10


class Failure(Exception):
    """The process did not end well. The message says how."""


class Timeout(Failure):
    pass


def run_module(command: list[str], environment: dict[str, str], cpu_seconds: int) -> str:
    """`command` is the module's name and its arguments. Returns what it printed."""
    with subprocess.Popen(
        [sys.executable, "-m", *command],
        env=environment | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 1))
        resource.prlimit(child.pid, resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
        resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
        try:
            output, errors = child.communicate(timeout=cpu_seconds * _MAX_WAIT_PER_CPU_SECOND)
        except subprocess.TimeoutExpired:
            child.kill()
            raise Timeout("it hung") from None
    if child.returncode == -signal.SIGXCPU:
        raise Timeout(f"it was stopped after {cpu_seconds} s")
    if child.returncode < 0:
        raise Failure(f"it ended with {signal.Signals(-child.returncode).name}")
    if child.returncode > 0:
        raise Failure(errors.strip().rpartition("\n")[2])
    return output
