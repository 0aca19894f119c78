"""Times an ensemble of 100 grids of 128x128 beside one grid of as many cells."""

import json
import os
import subprocess

PROGRAM = os.environ.get("RUNNEL_PROGRAM", "build/runnel")
STEPS = 24_000
CASES = [
    ("heat", "rate", 0.1, 0.2, ["width", "height"]),
    ("gray-scott", "feed", 0.03, 0.04, ["width", "height"]),
    ("cahn-hilliard", "gamma", 0.5, 1.0, ["size"]),
]


def microseconds(sketch: str, axes: list[str], side: int, *flags: str) -> float:
    """The best of three runs, for one step."""
    sizes = [f"--set={axis}={side}" for axis in axes]
    command = [PROGRAM, "run", sketch, f"--steps={STEPS}", "--json", *sizes, *flags]
    seconds = [json.loads(subprocess.check_output(command))["seconds"] for _ in range(3)]
    return 1e6 * float(min(seconds)) / STEPS


def main() -> None:
    print("| sketch | 100 members of 128², µs a step | one grid of 1280² | ratio |")
    print("|---|---|---|---|")
    for sketch, param, low, high, axes in CASES:
        values = ",".join(str(low + (high - low) * index / 99) for index in range(100))
        members = microseconds(sketch, axes, 128, f"--sweep={param}={values}")
        whole = microseconds(sketch, axes, 1280)
        print(f"| `{sketch}` | {members:.2f} | {whole:.2f} | {members / whole:.2f} |")


if __name__ == "__main__":
    main()
