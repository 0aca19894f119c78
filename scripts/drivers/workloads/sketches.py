"""Each built-in sketch, with its metrics and picture, at its default size and at a large one."""

import functools
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import runnel
from drivers.folders import ROOT
from drivers.workloads.workload import MissingWorkload, Workload

_FOLDER = ROOT / "assets/sketches"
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


def _manifest_in(folder: Path) -> Path:
    [manifest] = folder.glob("*.toml")
    return manifest


def _run(name: str, params: dict[str, Any], steps: int) -> object:
    with tempfile.TemporaryDirectory() as scratch:
        # Requirements on metrics would stop a run whose kernels compute nothing.
        manifest = _manifest_in(Path(shutil.copytree(_FOLDER / name, Path(scratch, name))))
        manifest.write_text(re.sub(r"\[\[require\]\]\n(\w.*\n)+", "", manifest.read_text()))
        # So would a condition of a repeat that is never met.
        manifest.write_text(re.sub(r'until = "[^"]*"', 'until = "1 > 0"', manifest.read_text()))
        simulation = runnel.Simulation(manifest, **params)
        simulation.step(steps)
        return simulation.metrics, simulation.render()


def _variants(name: str, manifest: Path) -> dict[str, dict[str, Any]]:
    params = set(re.findall(r"(\w+) = \{ default", manifest.read_text()))
    if manifest.name == "shader.toml":
        params = {"width", "height"}
    large = next((size for size in _LARGE_SIZES if params >= size.keys()), None)
    if large is None:
        raise MissingWorkload(f"{__file__} has no large size for the sketch {name}")
    variants: dict[str, dict[str, Any]] = {"default": {}, "large": large}
    if "storage" in params:
        variants["half"] = large | {"storage": "half"}
    return variants


def workloads() -> Iterator[Workload]:
    for name in runnel.sketches():
        manifest = _manifest_in(_FOLDER / name)
        text = manifest.read_text()
        asks_for_doubles = re.search(r'(type|precision) = "(double|dvec)', text) is not None
        for variant, params in _variants(name, manifest).items():
            yield Workload(
                f"sketch/{name}/{variant}",
                [functools.partial(_run, name, params, _STEPS)],
                asks_for_doubles,
                brief_calls=[functools.partial(_run, name, {}, 3)],
            )
