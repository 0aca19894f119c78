"""A program that compiles one kernel's file, and prints as JSON what the driver said of it."""

import json
import os
import sys
import time
from pathlib import Path

from drivers.folders import ROOT
from drivers.opengl import CompileError, Context


def _sources(file: Path) -> dict[str, str]:
    if file.suffix == ".comp":
        return {"comp": file.read_text()}
    cover = (ROOT / "shaders/compute/cover.vert").read_text()
    return {"vert": "#version 430 core\n" + cover, "frag": file.read_text()}


def main(argument: str) -> None:
    context = Context()
    if argument == "--identify":
        print(json.dumps({"vendor": context.vendor, "renderer": context.renderer}))
        return
    sources = _sources(Path(argument))
    if "AMD_DEBUG" in os.environ:
        # The listing that this asks for would go to standard error.
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    start = time.process_time()
    try:
        messages = context.compile(sources)
    except CompileError as error:
        sys.exit(" ".join(str(error).split())[:300])
    print(json.dumps({"seconds": time.process_time() - start, "messages": messages}))


if __name__ == "__main__":
    main(sys.argv[1])
