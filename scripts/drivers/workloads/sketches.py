"""Each built-in sketch, with its metrics and picture, at its default size and at a large one."""

import functools
import re
from collections.abc import Iterator
from typing import Any

import runnel
from drivers.folders import ROOT
from drivers.workloads.workload import Workload

# A run fuses steps only if it is long. An odd number leaves some for the plain kernels too.
_STEPS = 257
# A large run takes the first of these whose params the sketch has.
_LARGE_SIZES = [
    {"size": 128, "depth": 128},
    {"size": 512},
    {"width": 256, "height": 256, "depth": 256},
    {"agents": 1 << 20, "width": 4096, "height": 4096},
    {"width": 4096, "height": 4096},
    {"n": 1 << 17},
]


def _run(name: str, params: dict[str, Any]) -> object:
    simulation = runnel.Simulation(name, **params)
    simulation.step(_STEPS)
    return simulation.metrics, simulation.render()


def _variants(name: str, manifest: str) -> dict[str, dict[str, Any]]:
    params = set(re.findall(r"^(\w+) = \{ default", manifest, re.M))
    large = next((size for size in _LARGE_SIZES if params >= size.keys()), None)
    if large is None:
        raise LookupError(f"{__file__} has no large size for the sketch {name}")
    variants: dict[str, dict[str, Any]] = {"default": {}, "large": large}
    if "storage" in params:
        variants["half"] = large | {"storage": "half"}
    return variants


def workloads() -> Iterator[Workload]:
    for name in runnel.sketches():
        manifest = (ROOT / "assets/sketches" / name / "sketch.toml").read_text()
        asks_for_doubles = re.search(r'type = "(double|dvec)', manifest) is not None
        for variant, params in _variants(name, manifest).items():
            call = functools.partial(_run, name, params)
            yield Workload(f"sketch/{name}/{variant}", [call], asks_for_doubles)
