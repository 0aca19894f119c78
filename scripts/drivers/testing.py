"""Runs the numeric tests on one driver that executes."""

import json
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from drivers.catalog import Driver
from drivers.folders import BUILD, WORK

# CTest's entries that check results outside strict mode, which would hide the driver's extensions.
_NUMERIC = re.compile(r"(compute|ops|solvers|sketch|render)\.(\w+\.)?normal|physics\.drawn")
_FUSED_CASES = "3-D stencils fuse*,stencils that read along the axes*,steps need not be a multiple*"
# Mesa 26.1's lavapipe overruns an array in lp_build_pack when it makes 16 lanes of 64-bit values.
# So wider subgroups get only the tests of shuffles, which use none.
_MAX_LANES_WITH_DOUBLES = 8
_TIMEOUT = 1800


@dataclass(frozen=True)
class _Test:
    name: str
    command: list[str]
    variables: dict[str, str]

    @property
    def is_of_shuffles(self) -> bool:
        return self.name.startswith("shuffles.")


def _ctest_entries() -> dict[str, _Test]:
    listing = subprocess.check_output(["ctest", "--test-dir", BUILD, "--show-only=json-v1"])
    tests = {}
    for entry in json.loads(listing)["tests"]:
        name = entry["name"]
        properties = {one["name"]: one["value"] for one in entry["properties"]}
        variables = dict(setting.split("=", 1) for setting in properties.get("ENVIRONMENT", []))
        # Each driver has a cache of its own.
        variables.pop("XDG_CACHE_HOME", None)
        # CTest leaves out the command of a program that has not been built.
        program = str(BUILD / "tests" / f"test_{name.partition('.')[0]}")
        tests[name] = _Test(name, entry.get("command", [program, "~[data]~[slow]"]), variables)
    return tests


def _tests_for(driver: Driver) -> list[_Test]:
    entries = _ctest_entries()
    sketch = entries["sketch.normal"]
    tests = [
        replace(entries["python.shuffles"], name="shuffles.ops"),
        replace(sketch, name="shuffles.stencils", command=[sketch.command[0], _FUSED_CASES]),
    ]
    if driver.lanes <= _MAX_LANES_WITH_DOUBLES:
        tests += [test for name, test in entries.items() if _NUMERIC.fullmatch(name)]
    return tests


def _build(tests: list[_Test]) -> None:
    programs = {Path(test.command[0]).name for test in tests}
    targets = ["runnel", *(name for name in programs if name.startswith("test_"))]
    subprocess.run(["cmake", "--build", BUILD, "--target", *targets], check=True)


def _problem(driver: Driver, test: _Test, log: Path) -> str | None:
    with tempfile.TemporaryDirectory() as dump, log.open("w") as output:
        must_shuffle = test.is_of_shuffles and driver.lanes > 0
        variables = test.variables | ({"RUNNEL_DUMP_KERNELS": dump} if must_shuffle else {})
        try:
            status = subprocess.call(
                test.command,
                cwd=BUILD / "tests",
                env=driver.environment(**variables),
                stdout=output,
                stderr=output,
                timeout=_TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            return f"it was stopped after {_TIMEOUT} s"
        if status != 0:
            return f"it failed; see {log}"
        sources = (file.read_text() for file in Path(dump).iterdir())
        if must_shuffle and not any("GL_KHR_shader_subgroup" in source for source in sources):
            return "none of its kernels used subgroups"
    return None


def _run(driver: Driver, test: _Test) -> str | None:
    """Returns the miss, if there is one."""
    log = WORK / driver.name / "logs" / f"{test.name}.txt"
    log.parent.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    problem = _problem(driver, test, log)
    seconds = time.monotonic() - start
    print(f"{driver.name:10} {test.name:32} {seconds:6.1f} s  {problem or 'passed'}")
    return problem and f"{driver.name}: {test.name}: {problem}"


def check(drivers: list[Driver], only: str, jobs: int) -> list[str]:
    """Returns the misses."""
    runs = [
        (driver, test)
        for driver in drivers
        for test in _tests_for(driver)
        if re.search(only, test.name)
    ]
    if not runs:
        return [f"no test matches {only!r}"]
    print()
    _build([test for _, test in runs])
    with ThreadPoolExecutor(jobs) as pool:
        return [miss for miss in pool.map(lambda run: _run(*run), runs) if miss]
