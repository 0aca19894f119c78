"""Times what splitting costs on one GPU, and from that models weak scaling on many.

With `--cpu` it also times the GPU beside a rank on llvmpipe. It needs Open MPI's `mpirun`, and
`cluster_probe` beside the program.
"""

import json
import os
import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("RUNNEL_PROGRAM", "build/runnel")
# Assumed, in bytes a microsecond: PCIe 5 in each direction, and 200 Gbit/s of network for each GPU.
LINK_RATE = 50_000
NETWORK_RATE = 25_000
NETWORK_LATENCY = 5


@dataclass
class Case:
    title: str
    arguments: list[str]
    steps: int
    axes: int


CASES = [
    Case("`heat`, 16384²", ["heat", "--set=width=16384", "--set=height=16384"], 9600, 2),
    Case("`lbm3d`, 256³", ["lbm3d", "--set=size=256"], 1000, 3),
]


def output_of(ranks: int, *command: str, **variables: str) -> str:
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks else []
    return subprocess.check_output([*launcher, *command], env=os.environ | variables, text=True)


def microseconds(case: Case, ranks: int, *flags: str, **variables: str) -> float:
    """The median of three runs, for one step."""
    command = [PROGRAM, "run", *case.arguments, f"--steps={case.steps}", "--json", *flags]
    reports = [json.loads(output_of(ranks, *command, **variables)) for _ in range(3)]
    return 1e6 * float(statistics.median(report["seconds"] for report in reports)) / case.steps


def exchange_of(case: Case) -> tuple[int, int]:
    """The steps between a rank's exchanges, and the bytes that it sends in each."""
    command = [PROGRAM, "check", *case.arguments, "--ranks=2", "--plan", "--json"]
    step: Any = json.loads(output_of(0, *command))["plan"]["passes"][0]
    kernel = (step["fused"] or step["kernels"])[0]
    return step["steps_per_pass"], kernel["exchanges"][0]["bytes_sent"]


def rate_between_ranks() -> float:
    """The bytes a microsecond that each of two ranks on this host sends while it receives."""
    printed = output_of(2, str(Path(PROGRAM).with_name("cluster_probe")), "costs")
    length, taken = re.findall(r"2 x (\d+) bytes: ([\d.]+) us", printed)[-1]
    return 2 * int(length) / float(taken)


def efficiency(work: float, cost: float, sent: int, widening: float, rate: float) -> float:
    """`work` and `cost` are an exchange's microseconds of stepping, and what it was seen to add."""
    travel = NETWORK_LATENCY + widening * sent * (2 / LINK_RATE + 1 / rate)
    return work / (widening * cost + max(work, travel))


def main() -> None:
    host_rate = rate_between_ranks()
    print(f"Two ranks on this host exchange {host_rate / 1000:.1f} GB/s each way.")
    for case in CASES:
        plain = microseconds(case, 0)
        depth, sent = exchange_of(case)
        print(f"{case.title}: {plain:.1f} µs a step; {sent} bytes for every {depth} steps")
        others = {
            "one rank that sends to itself": microseconds(case, 1, RUNNEL_SELF_EXCHANGE="1"),
            "two ranks on the card": microseconds(case, 2),
        }
        if "--cpu" in sys.argv:
            others["the card and a CPU"] = microseconds(case, 2, "--device=0,llvmpipe")
        for name, taken in others.items():
            print(f"  {name}: {taken:.1f} µs, {plain / taken:.1%} of the rate")
        cost = depth * (others["one rank that sends to itself"] - plain)
        for gpus, rate in ((8, host_rate), (1000, min(host_rate, NETWORK_RATE))):
            longer, alike = (
                efficiency(depth * plain, cost, sent, widening, rate)
                for widening in (1, gpus ** (1 - 1 / case.axes))
            )
            print(f"  model of {gpus} GPUs: {longer:.0%} if longer, {alike:.0%} in the same shape")


if __name__ == "__main__":
    main()
