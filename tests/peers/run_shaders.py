#!/usr/bin/env python3
"""Runs every shader in a folder unedited, counts those that run, and draws contact sheets.

OUT gets results.json, with each shader's outcome and its place on the sheets, and sheet-NN.png.
On a sheet, a shader that failed is a red cross.
"""

import argparse
import json
import os
import re
import struct
import subprocess
import tempfile
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", ROOT / "build" / "runnel")).resolve()
EXTENSIONS = (".json", ".glsl", ".frag", ".fs")
TILE_WIDTH, TILE_HEIGHT, COLUMNS, ROWS = 160, 90, 10, 10

Pixels = NDArray[np.uint8]


@dataclass
class Outcome:
    name: str
    seconds: float
    #: Empty if the shader ran.
    error: str = ""
    is_flat: bool = False
    #: A stand-in took the place of some of its media.
    has_stand_in: bool = False
    place: str = ""


def tile_of(picture: NDArray[np.float32]) -> Pixels:
    """The mean of 2 by 2 samples for each of the tile's pixels."""
    rows = np.arange(2 * TILE_HEIGHT) * picture.shape[0] // (2 * TILE_HEIGHT)
    columns = np.arange(2 * TILE_WIDTH) * picture.shape[1] // (2 * TILE_WIDTH)
    samples = picture[rows][:, columns].reshape(TILE_HEIGHT, 2, TILE_WIDTH, 2, 3)
    return np.asarray(np.round(255 * samples.mean(axis=(1, 3))), np.uint8)


def red_cross() -> Pixels:
    tile = np.full((TILE_HEIGHT, TILE_WIDTH, 3), 255, np.uint8)
    columns = np.arange(TILE_WIDTH)
    rows = columns * TILE_HEIGHT // TILE_WIDTH
    tile[rows, columns] = tile[rows, columns[::-1]] = (255, 0, 0)
    return tile


def run_shader(path: Path, options: argparse.Namespace) -> tuple[Outcome, Pixels]:
    width, height = options.size.split("x")
    settings = [f"--set={text}" for text in (f"width={width}", f"height={height}", *options.set)]
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch) / "image.npy"
        command = [str(PROGRAM), "run", str(path.resolve()), f"--steps={options.steps}", *settings]
        try:
            done = subprocess.run(
                [*command, f"--out=image={saved}"], capture_output=True, timeout=options.timeout
            )
        except subprocess.TimeoutExpired:
            return Outcome(path.name, options.timeout, "timed out"), red_cross()
        outcome = Outcome(path.name, round(time.monotonic() - began, 2))
        said = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            lines = [line for line in said.splitlines() if "note: " not in line]
            outcome.error = "\n".join(lines[:8]) or f"exit status {done.returncode}"
            return outcome, red_cross()
        picture = np.load(saved)[..., :3]
    outcome.is_flat = bool(np.ptp(picture, axis=(0, 1)).max() < 1 / 255)
    outcome.has_stand_in = "stands in" in said
    return outcome, tile_of(picture)


def write_png(path: Path, pixels: Pixels) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def write_sheets(results: list[tuple[Outcome, Pixels]], folder: Path) -> None:
    """Also gives each outcome its place, counted from 0."""
    for number, first in enumerate(range(0, len(results), ROWS * COLUMNS)):
        part = results[first : first + ROWS * COLUMNS]
        rows = -(-len(part) // COLUMNS)
        sheet = np.full((rows, TILE_HEIGHT + 2, COLUMNS, TILE_WIDTH + 2, 3), 96, np.uint8)
        for index, (outcome, tile) in enumerate(part):
            row, column = divmod(index, COLUMNS)
            sheet[row, 1:-1, column, 1:-1] = tile
            outcome.place = f"sheet {number}, row {row}, column {column}"
        pixels = sheet.reshape(rows * (TILE_HEIGHT + 2), -1, 3)
        write_png(folder / f"sheet-{number:02}.png", pixels)


def cause_of(error: str) -> str:
    """The first line, without its place and with its names and numbers blanked."""
    message = error.splitlines()[0].split("error: ")[-1]
    return re.sub(r"""[`'"][^`'"]*['"]|\b\d+\b""", "_", message)


def report(outcomes: list[Outcome]) -> None:
    failed = [outcome for outcome in outcomes if outcome.error]
    for outcome in failed:
        print(f"{outcome.name}: {outcome.error}\n")
    for cause, count in Counter(cause_of(outcome.error) for outcome in failed).most_common():
        print(f"{count:4} {cause}")
    ran = len(outcomes) - len(failed)
    print(
        f"{ran} of {len(outcomes)} run ({ran / len(outcomes):.1%}),",
        f"{sum(outcome.has_stand_in for outcome in outcomes)} of them with a stand-in;",
        f"{sum(outcome.is_flat for outcome in outcomes)} pictures are flat",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", type=Path, nargs="+", help="folders of shaders, or shaders")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the results")
    parser.add_argument("--size", default="640x360")
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--jobs", type=int, default=1, help="shaders that run at once")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each shader")
    options = parser.parse_args()
    paths = [
        path
        for given in options.shaders
        for path in (sorted(given.rglob("*")) if given.is_dir() else [given])
        if path.suffix.lower() in EXTENSIONS
    ]
    if not paths:
        parser.error("there are no shaders there")
    options.out.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(lambda path: run_shader(path, options), paths))
    write_sheets(results, options.out)
    outcomes = [outcome for outcome, _ in results]
    listing = json.dumps([asdict(outcome) for outcome in outcomes], indent=1)
    (options.out / "results.json").write_text(listing)
    report(outcomes)


if __name__ == "__main__":
    main()
