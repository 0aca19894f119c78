#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the tables of docs/performance.md that name a peer."""

import itertools
import math
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
WIDTH, TOP, ROW_HEIGHT = 760, 58, 20
LEVEL_X, DOUBLING_WIDTH = 410, 62
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
WIN, LOSS, INK, GRID = "#2a78b5", "#d9772b", "#222", "#ddd"


def ratios_in(page: str) -> list[tuple[str, float]]:
    ratios: list[tuple[str, float]] = []
    for is_table, lines in itertools.groupby(page.splitlines(), lambda line: line.startswith("|")):
        heading, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        if is_table and "peer" in heading:
            place = heading.index("ratio")
            ratios += [(row[0].replace("`", ""), float(row[place])) for row in rows[1:]]
    return ratios


def x_of(ratio: float) -> float:
    return LEVEL_X + DOUBLING_WIDTH * math.log2(ratio)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def chart(ratios: list[tuple[str, float]]) -> str:
    bottom = TOP + ROW_HEIGHT * len(ratios)
    parts = [
        box(0, 0, WIDTH, bottom + 10, "white"),
        text(WIDTH / 2, 22, "Runnel's speed over its peer's, on a logarithmic scale", "middle"),
    ]
    for tick in TICKS:
        parts.append(box(x_of(tick), TOP - 4, 1, bottom - TOP + 4, INK if tick == 1 else GRID))
        parts.append(text(x_of(tick), TOP - 10, f"{tick:g}", "middle"))
    for row, (work, ratio) in enumerate(ratios):
        y = TOP + ROW_HEIGHT * row
        left, right = sorted((LEVEL_X, x_of(ratio)))
        parts.append(text(x_of(TICKS[0]) - 8, y + 14, work, "end"))
        parts.append(box(left, y + 3, right - left, 14, WIN if ratio >= 1 else LOSS))
        parts.append(text(right + 6, y + 14, f"{ratio:g}", "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 10}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}">\n' + "\n".join(parts) + "\n</svg>\n"
    )


if __name__ == "__main__":
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    (DOCS / "images" / "speed.svg").write_text(chart(ratios_in(page)), encoding="utf-8")
