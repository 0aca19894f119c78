"""Runs the numeric tests on one driver that executes."""

import json
import re
import subprocess

from drivers.catalog import Driver
from drivers.folders import BUILD, WORK

# The tests of results that run without strict mode, which would hide the driver's extensions.
_NUMERIC = re.compile(r"(compute|ops|solvers|sketch|render)\.(.*\.)?normal|physics\.drawn")


def _chosen_tests(only: str) -> list[str]:
    listing = subprocess.check_output(["ctest", "--test-dir", BUILD, "--show-only=json-v1"])
    names = [test["name"] for test in json.loads(listing)["tests"]]
    return [name for name in names if _NUMERIC.fullmatch(name) and re.search(only, name)]


def check(driver: Driver, only: str, jobs: int) -> list[str]:
    """Returns the misses."""
    names = _chosen_tests(only)
    if not names:
        return [f"no test matches {only!r}"]
    # A test's name is its folder's and "normal" if it is in that folder's C++ program.
    programs = [f"test_{name.split('.')[0]}" for name in names if re.match(r"\w+\.normal", name)]
    subprocess.run(["cmake", "--build", BUILD, "--target", "runnel", *programs], check=True)

    print(f"\n{driver.name}")
    (WORK / driver.name).mkdir(exist_ok=True)
    command = ["ctest", f"--test-dir={BUILD}", "--output-on-failure", f"-j{jobs}"]
    command += ["-R", f"^({'|'.join(names)})$"]
    status = subprocess.call(command, env=driver.environment())
    return [f"{driver.name}: tests failed"] if status else []
