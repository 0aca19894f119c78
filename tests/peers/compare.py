#!/usr/bin/env python3
"""Times Runnel and its peers on the same sizes in one run, and prints the ratios.

The peers are CUDA's where PyTorch and CuPy find a GPU, and NumPy's elsewhere.
"""

import argparse
import functools
import json
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import array_peers
import peers
import simulation_peers
import solver_peers
import stencil_peers
import system_peers

DEFAULT_PROGRAM = Path(__file__).resolve().parents[2] / "build" / "runnel"
# The sizes on a GPU, and the one for the CPU where there is a peer for it.
SIZES: dict[str, tuple[tuple[int, ...], int | None]] = {
    "heat": ((16384, 256), 1024),
    "heat-fused": ((16384,), None),
    "heat-unfused": ((16384,), 1024),
    "gray-scott": ((8192, 256), 512),
    "nine-point": ((8191,), 511),
    "heat3d": ((512,), 64),
    **dict.fromkeys(("cahn-hilliard", "waves"), ((8192,), 512)),
    "maxwell3d": ((384,), 48),
    "acoustic3d": ((512,), 48),
    **dict.fromkeys(("fdtd", "seismic"), ((8192,), None)),
    **dict.fromkeys(("cavity", "wind-tunnel", "tsunami"), ((4096,), None)),
    **dict.fromkeys(("lenia", "smoke"), ((2048,), None)),
    "fdtd-step": ((320,), None),
    "smoke-step": ((128,), None),
    "nbody": ((270_336, 1000), 4096),
    **dict.fromkeys(("lbm3d", "lbm3d-half"), ((256,), None)),
    "matmul": ((4096, 4097, 1536, 1000), 512),
    "matmul-deep": ((1_000_000,), 4096),
    **dict.fromkeys(("eval", "sum", "cumsum", "sort"), ((2**26,), 2**20)),
    "fft2": ((4096,), 512),
    "spmv": ((2048,), 512),
    "mri": ((128,), None),
    **dict.fromkeys(("black-scholes", "greeks"), ((2**24,), None)),
    "kmeans": ((2**20,), None),
    "align": ((65536,), 128),
    **dict.fromkeys(
        ("upload", "download", "upload-ordinary", "download-ordinary"), ((2**26,), None)
    ),
    "start": ((512,), None),
}
# Those that are not the first row of a benchmark of their name.
OTHER_ROWS = {
    "heat-fused": ("heat", 0),
    "greeks": ("black-scholes", 1),
    "upload": ("transfers", 0),
    "download": ("transfers", 1),
    "upload-ordinary": ("transfers", 0),
    "download-ordinary": ("transfers", 1),
}
LINE = "{:<17} {:>8}  {:<12} {:>9}  {:<25} {:>9}  {:>6}  {:>10}"
HEADINGS = ("benchmark", "size", "unit", "Runnel", "peer", "", "ratio", "bytes/cell")


class RunnelError(Exception):
    """`runnel bench` gave no measurement."""


@dataclass(frozen=True)
class RunnelRow:
    device: str
    rate: float
    unit: str
    bytes_per_cell: float | None = None


@functools.cache
def report_of(program: Path, *arguments: str) -> Any:
    try:
        finished = subprocess.run(
            [program, *arguments, "--json"], capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise RunnelError(f"cannot start {program}: {error.strerror}") from error
    if finished.returncode != 0:
        raise RunnelError(f"runnel {' '.join(arguments)} failed: {finished.stderr.strip()}")
    return json.loads(finished.stdout)


def measure_runnel(program: Path, name: str, size: int) -> RunnelRow:
    if name == "start":
        run = ["run", "heat", "--steps", "1", "--set", f"width={size}", "--set", f"height={size}"]
        device = report_of(program, *run)["device"]
        return RunnelRow(device, system_peers.runs_a_second([program, *run]), "runs/s")
    benchmark, place = OTHER_ROWS.get(name, (name, 0))
    report = report_of(program, "bench", benchmark, "--size", str(size), "--backend", "auto")
    row = report["results"][place]
    if row.get("skipped"):
        raise RunnelError(f"runnel skipped {benchmark}: {row['skipped']}")
    return RunnelRow(report["device"], row["rate"], row["unit"], row["bytes_per_cell"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    known = ", ".join(SIZES)
    parser.add_argument(
        "benchmarks", nargs="*", help=f"any of {known}, as NAME or NAME:SIZE; all by default"
    )
    parser.add_argument("--runnel", type=Path, default=DEFAULT_PROGRAM, help="the program to time")
    parser.add_argument("--size", type=int, help="replaces each benchmark's own sizes")
    arguments = parser.parse_args()
    for name, colon, size in (word.partition(":") for word in arguments.benchmarks):
        if name not in SIZES:
            parser.error(f"unknown benchmark '{name}'; known: {known}")
        if colon and not (size.isdecimal() and int(size) > 0):
            parser.error(f"the size of {name} must be a whole number from 1, not '{size}'")
    if arguments.size is not None and arguments.size < 1:
        parser.error("--size must be at least 1")
    return arguments


def figure(value: float | None, digits: int) -> str:
    return "" if value is None or math.isnan(value) else f"{value:.{digits}g}"


def line_of(name: str, size: int, ours: RunnelRow, peer: peers.Measurement) -> str:
    rates = figure(ours.rate, 5), peer.name, figure(peer.rate, 5), figure(ours.rate / peer.rate, 3)
    return LINE.format(name, size, ours.unit, *rates, figure(ours.bytes_per_cell, 3)).rstrip()


def compare(program: Path, words: list[str], chosen_size: int | None) -> int:
    """Returns how many rows failed. The others still run, since time on a GPU may be short."""
    gpu = peers.cuda_device()
    peer_of = system_peers.CUDA_PEERS.copy() if gpu else {}
    for family in (peers, stencil_peers, simulation_peers, array_peers, solver_peers):
        peer_of |= family.CUDA_PEERS if gpu else family.CPU_PEERS
    jobs: list[tuple[str, int]] = []
    for word in words or [name for name in SIZES if name in peer_of]:
        name, _, own_size = word.partition(":")
        if name not in peer_of:
            raise peers.PeerError(f"the peer of {name} needs CUDA")
        on_gpu, on_cpu = SIZES[name]
        sizes = on_gpu if gpu or on_cpu is None else (on_cpu,)
        only = int(own_size) if own_size else chosen_size
        jobs += [(name, size) for size in ((only,) if only else sizes)]
    printed = 0
    for name, size in jobs:
        try:
            ours, peer = measure_runnel(program.absolute(), name, size), peer_of[name](size)
        except (RunnelError, peers.PeerError) as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            continue
        if printed == 0:
            print(f"Runnel on {ours.device}; peers on {gpu or 'the CPU'}")
            print(LINE.format(*HEADINGS))
        print(line_of(name, size, ours, peer), flush=True)
        printed += 1
    return len(jobs) - printed


def main() -> None:
    arguments = parse_arguments()
    try:
        failures = compare(arguments.runnel, arguments.benchmarks, arguments.size)
    except peers.PeerError as error:
        sys.exit(f"error: {error}")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
