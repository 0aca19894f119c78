"""A kernel's source, as RUNNEL_DUMP_KERNELS writes it, and what a compiler makes of it."""

import functools
import json
import re
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath

from drivers.catalog import COMPILING, Driver
from drivers.process import Failure, run_module

_FRAMES = ("shaders/ops/kernel/each.comp", "shaders/ops/kernel/groups.comp")
_INTEL = re.compile(r"[CF]S SIMD(\d+) shader: .* (\d+):\d+ spills:fills, .* to (\d+) bytes")
_AMD = re.compile(
    r"VGPRS: (\d+) Code Size: (\d+) .* Scratch: (\d+) .* Spilled VGPRs: (\d+) .*\([CP]S, W(\d+)\)"
)
# Each of Intel's threads has this many, whatever it uses, and its lanes share them.
_INTEL_REGISTERS = 128


@dataclass(frozen=True)
class Kernel:
    file: Path

    @functools.cached_property
    def origins(self) -> list[str]:
        """The files that it came from, with the most specific last."""
        files = re.findall(r"^// from (.*)", self.file.read_text(), re.M)
        return [file for file in files if file != "generated"]

    @property
    def name(self) -> str:
        """Its template, and the code that was put in it."""
        templates = [file for file in self.origins if file.endswith((".comp", ".frag"))]
        files = [file for file in templates if file not in _FRAMES] + self.origins[-1:]
        return "+".join(dict.fromkeys(PurePath(file).stem for file in files))


@dataclass(frozen=True)
class Compiled:
    cpu_seconds: float
    lanes: int
    registers: int
    spills: int
    # Intel's compiler does not report it.
    scratch_bytes: int | None
    code_bytes: int
    has_doubles: bool


def _probe(driver: Driver, kernel: Kernel, timeout: int, **variables: str) -> str:
    # Mesa's threaded context would drop the compiler's messages.
    variables |= {"GALLIUM_THREAD": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
    return run_module(["drivers.probe", str(kernel.file)], driver.environment(**variables), timeout)


def _has_doubles(kernel: Kernel, timeout: int) -> bool:
    """Whether arithmetic on doubles is left once dead code is gone. Emulation would hide it, so
    this reads the code that AMD's compiler makes."""
    if not re.search(r"double|dvec|dmat|[\d.]lf\b", kernel.file.read_text(), re.I):
        return False
    listing = _probe(COMPILING["rdna"], kernel, timeout, AMD_DEBUG="cs,ps,aco")
    if "p_startpgm" not in listing:
        raise Failure("radeonsi gave no listing")
    return re.search(r"\bv_\w*f64", listing) is not None


def _measure(driver: Driver, kernel: Kernel, timeout: int) -> Compiled:
    answer = json.loads(_probe(driver, kernel, timeout).splitlines()[-1])
    seconds, messages = answer["seconds"], answer["messages"]
    has_doubles = driver.emulates_doubles and _has_doubles(kernel, timeout)
    # Intel compiles a fragment shader at several widths, and the widest comes last.
    for message in reversed(messages):
        if found := _INTEL.search(message):
            lanes, spills, size = map(int, found.groups())
            return Compiled(seconds, lanes, _INTEL_REGISTERS, spills, None, size, has_doubles)
        if found := _AMD.search(message):
            registers, size, scratch, spills, lanes = map(int, found.groups())
            return Compiled(seconds, lanes, registers, spills, scratch, size, has_doubles)
    raise Failure("the driver gave no statistics")


def compile_kernel(driver: Driver, kernel: Kernel, timeout: int) -> Compiled:
    """The result is kept beside the source, whose name is its digest."""
    saved = kernel.file.with_suffix(".json")
    if saved.exists():
        return Compiled(**json.loads(saved.read_text()))
    compiled = _measure(driver, kernel, timeout)
    # Another job may be looking for the same kernel's result.
    with tempfile.NamedTemporaryFile("w", dir=saved.parent, delete=False) as pending:
        json.dump(asdict(compiled), pending)
    Path(pending.name).replace(saved)
    return compiled
