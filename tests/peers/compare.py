#!/usr/bin/env python3
"""Times Runnel and its peers on the same sizes in one run, and prints the ratios.

The peers are CUDA's where PyTorch and CuPy find a GPU, and NumPy's elsewhere.
"""

import argparse
import importlib
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import array_peers
import peers
import solver_peers

DEFAULT_PROGRAM = Path(__file__).resolve().parents[2] / "build" / "runnel"
VECTOR_OPS = ("sum", "cumsum", "sort", "eval")
CUDA_SIZES = {"matmul": 4096, "heat": 16384, "nbody": 270_336, "fft2": 4096, "spmv": 2048}
CUDA_SIZES |= dict.fromkeys(VECTOR_OPS, 2**26)
CUDA_SIZES |= {"mri": 128, "black-scholes": 2**24, "greeks": 2**24, "kmeans": 2**20, "align": 65536}
NUMPY_SIZES = {"matmul": 512, "heat": 1024, "nbody": 4096, "fft2": 512, "spmv": 512, "align": 128}
NUMPY_SIZES |= dict.fromkeys(VECTOR_OPS, 2**20)
# Rows that are not the first of a benchmark of their name.
LATER_ROWS = {"greeks": ("black-scholes", 1)}
LINE = "{:<13} {:>8}  {:<12} {:<10} {:>9}  {:<24} {:>9}  {:>6}"


class RunnelError(Exception):
    """`runnel bench` gave no measurement."""


@dataclass(frozen=True)
class RunnelRow:
    device: str
    variant: str
    rate: float
    unit: str


def measure_runnel(program: Path, benchmark: str, size: int) -> RunnelRow:
    benchmark, place = LATER_ROWS.get(benchmark, (benchmark, 0))
    arguments = ["bench", benchmark, "--size", str(size), "--backend", "auto", "--json"]
    try:
        finished = subprocess.run(
            [program.absolute(), *arguments], capture_output=True, text=True, check=False
        )
    except OSError as error:
        raise RunnelError(f"cannot start {program}: {error.strerror}") from error
    if finished.returncode != 0:
        raise RunnelError(f"runnel {' '.join(arguments)} failed: {finished.stderr.strip()}")
    report = json.loads(finished.stdout)
    row = report["results"][place]
    if row.get("skipped"):
        raise RunnelError(f"runnel skipped {benchmark}: {row['skipped']}")
    return RunnelRow(report["device"], row["variant"], row["rate"], row["unit"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    known = ", ".join(CUDA_SIZES)
    parser.add_argument("benchmarks", nargs="*", help=f"any of {known}; all by default")
    parser.add_argument("--runnel", type=Path, default=DEFAULT_PROGRAM, help="the program to time")
    parser.add_argument("--size", type=int, help="replaces each benchmark's own size")
    arguments = parser.parse_args()
    for name in arguments.benchmarks:
        if name not in CUDA_SIZES:
            parser.error(f"unknown benchmark '{name}'; known: {known}")
    if arguments.size is not None and arguments.size < 1:
        parser.error("--size must be at least 1")
    return arguments


def compare(program: Path, benchmarks: list[str], chosen_size: int | None) -> None:
    gpu = peers.cuda_device()
    sizes, peer_of = (CUDA_SIZES, peers.CUDA_PEERS) if gpu else (NUMPY_SIZES, peers.NUMPY_PEERS)
    peer_of = peer_of | (solver_peers.CUDA_PEERS if gpu else solver_peers.CPU_PEERS)
    for place, benchmark in enumerate(benchmarks or sizes):
        if benchmark not in sizes:
            raise peers.PeerError(f"the peer of {benchmark} needs CUDA")
        size = chosen_size or sizes[benchmark]
        ours = measure_runnel(program, benchmark, size)
        if benchmark in peer_of:
            peer = peer_of[benchmark](size)
        else:
            module = importlib.import_module("cupy" if gpu else "numpy")
            peer = array_peers.PEERS[benchmark](module, size)
        if place == 0:
            print(f"Runnel on {ours.device}; peers on {gpu or 'the CPU'}")
            print(LINE.format("benchmark", "size", "unit", "Runnel", "", "peer", "", "ratio"))
        figures = (ours.variant, f"{ours.rate:.5g}", peer.name, f"{peer.rate:.5g}")
        ratio = f"{ours.rate / peer.rate:.3g}"
        print(LINE.format(benchmark, size, ours.unit, *figures, ratio), flush=True)


def main() -> None:
    arguments = parse_arguments()
    try:
        compare(arguments.runnel, arguments.benchmarks, arguments.size)
    except (RunnelError, peers.PeerError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
