"""Runs clang-tidy on C++ files: scripts/tidy.py BUILD_DIR FILE...

Nearly all of its time goes to the headers, so files with the same flags are checked joined into
one. A group that does not pass is checked again file by file.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONFIG = ROOT / ".clang-tidy"
MAX_LINES = 2500
UNITY_INCLUDE = re.compile(r'^#include "(.*)"', re.M)
# What a line that starts in the first column declares.
DECLARED = re.compile(r"^(?!using namespace|namespace|template)\w[^(={\n]*[ &*](\w+) ?[(={]", re.M)


@dataclass
class Group:
    flags: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    lines: int = 0


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    found: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        file = Path(entry["file"])
        # A unity file stands for the sources that it includes.
        sources = UNITY_INCLUDE.findall(file.read_text()) if "Unity" in file.parts else [file]
        found |= {Path(source).resolve(): words[1 : words.index("-o")] for source in sources}
    return found


def grouped(files: list[Path], flags: dict[Path, list[str]]) -> list[Group]:
    """Files that declare the same name stay apart."""
    groups: list[Group] = []
    for file in files:
        text = file.read_text()
        names = set(DECLARED.findall(text))
        # A test includes its program's headers by their bare names. Sub-folders join that program.
        folder = next((up for up in file.parents if up.parent == ROOT / "tests"), file.parent)
        own = [*flags[file], f"-iquote{folder}"]
        fitting = (
            group
            for group in groups
            if group.flags == own and group.lines < MAX_LINES and not group.names & names
        )
        if (group := next(fitting, None)) is None:
            groups.append(group := Group(own))
        group.files.append(file)
        group.names |= names
        group.lines += text.count("\n")
    return sorted(groups, key=lambda group: -group.lines)


def findings(source: str, flags: list[str]) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", source, "--", *flags]
    done = subprocess.run([*command, "-fno-caret-diagnostics"], capture_output=True, text=True)
    return f"{source}:\n{done.stdout}{done.stderr}" if done.returncode else ""


def findings_in(group: Group) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(file.read_text() for file in group.files))
        joined.flush()
        # One file's local may have the name of another's constant.
        if len(group.files) > 1 and not findings(joined.name, [*group.flags, "-Wno-error"]):
            return ""
    return "".join(findings(str(file), group.flags) for file in group.files)


def main() -> int:
    files = [Path(name).resolve() for name in sys.argv[2:]]
    groups = grouped(files, flags_by_file(Path(sys.argv[1])))
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for found in pool.map(findings_in, groups):
            print(found, end="", flush=True)
            failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
