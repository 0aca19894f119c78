#!/usr/bin/env python3
"""Times the viewer's frames while it compiles edits of a shader, under Xvfb.

Each edit adds a function with a number that no cache has seen. Keys are pressed meanwhile.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from desktop import Desktop

from viewer import Viewer


def edited(code):
    """The same shader, whose red is changed by an amount too small to see."""
    change = f"{time.time_ns() % 10**6}e-12"
    return code.replace("mainImage", "drawImage") + (
        f"\nvoid mainImage(out vec4 c, in vec2 p) {{ drawImage(c, p); c.r += {change}; }}\n"
    )


def frames_until(viewer, condition, each_look=lambda: None):
    """The milliseconds of each frame from now until a status meets the condition."""
    status = viewer.status
    times = []
    while not condition(status):
        each_look()
        time.sleep(0.05)
        before, status = status["frame"], viewer.status
        times += status["frame_seconds"][::-1][: status["frame"] - before]
    return [1000 * seconds for seconds in times]


def frames_for(viewer, seconds):
    end = time.monotonic() + seconds
    return frames_until(viewer, lambda _: time.monotonic() > end)


def time_an_edit(viewer, file, code):
    usual = frames_for(viewer, 2)
    events = viewer.status["events"]
    file.write_text(edited(code))
    began = time.monotonic()
    during = frames_until(viewer, lambda status: status["compiling"])
    during += frames_until(
        viewer, lambda status: not status["compiling"], lambda: viewer.desktop.chord("f")
    )
    seconds = time.monotonic() - began
    during += frames_for(viewer, 1)
    return {
        "compile_seconds": round(seconds, 2),
        "frames": len(during),
        "key_events": viewer.status["events"] - events,
        "usual_ms": round(statistics.median(usual), 1),
        "longest_ms": round(max(during), 1),
        "errors": viewer.status["errors"],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path, help="a file with a mainImage")
    parser.add_argument("--edits", type=int, default=5)
    arguments = parser.parse_args()
    code = arguments.shader.read_text()
    desktop = Desktop()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "shader.glsl"
        file.write_text(code)
        viewer = Viewer(desktop, Path(folder), ["view", file.name])
        try:
            viewer.connect()
            print(viewer.until(lambda status: status.get("step", 0) > 0)["device"])
            for _ in range(arguments.edits):
                print(json.dumps(time_an_edit(viewer, file, code)))
        finally:
            viewer.process.kill()
            desktop.close()


if __name__ == "__main__":
    main()
