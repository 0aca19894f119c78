"""Starts `runnel`, or any program, on several ranks through a real launcher."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RUNNEL_PROGRAM", HERE.parents[1] / "build" / "runnel")).resolve()
PROBE = PROGRAM.with_name("cluster_probe")
TIMEOUT = 300

OPEN_MPI = [shutil.which("mpirun.openmpi") or "mpirun", "--allow-run-as-root", "--oversubscribe"]
MPICH = ["mpirun.mpich"]
SETTINGS = {"OMPI_MCA_mpi_yield_when_idle": "1"}

needs_mpich = unittest.skipUnless(
    shutil.which(MPICH[0]) and PROGRAM.with_name("runnel-mpich.so").exists(), "there is no MPICH"
)

Environment = Mapping[str, object] | None
Process = subprocess.Popen[str]
Done = subprocess.CompletedProcess[str]


def descendants(process: int) -> list[int]:
    children: list[int] = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children += map(int, listing.read_text().split())
    return [each for child in children for each in (child, *descendants(child))]


def kill_all(process: Process) -> None:
    if process.poll() is None:
        for each in (*descendants(process.pid), process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(each, signal.SIGKILL)
        process.communicate()


class RanksTest(unittest.TestCase):
    """Gives each test an empty folder, and random numbers that its name seeds."""

    launcher: Sequence[str] = OPEN_MPI

    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.random = np.random.default_rng(zlib.crc32(self._testMethodName.encode()))

    def start(
        self, ranks: int | None, *command: object, env: Environment = None, cwd: Path | None = None
    ) -> Process:
        """With `ranks` None, there is no launcher."""
        launch = [] if ranks is None else [*self.launcher, "-n", str(ranks)]
        given = {name: str(value) for name, value in (env or {}).items()}
        # Open MPI's launchers race to make their folder in TMPDIR, if tests run side by side.
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(scratch.cleanup)
        # The input stays open: MPICH's launcher dies of SIGPIPE if it passes the input's end on to
        # a rank that has already finished.
        idle_input = os.pipe()
        for end in idle_input:
            self.addCleanup(os.close, end)
        process = subprocess.Popen(
            [*launch, *map(str, command)],
            cwd=cwd or self.folder,
            env={**os.environ, **SETTINGS, "OMPI_MCA_orte_tmpdir_base": scratch.name, **given},
            stdin=idle_input[0],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(kill_all, process)
        return process

    def ended(self, process: Process, status: int | None = 0, timeout: float = TIMEOUT) -> Done:
        """With `status` None, any status but 0 will do."""
        output, messages = process.communicate(timeout=timeout)
        details = f"{process.args!r}\n{output}{messages}"
        if status is None:
            self.assertNotEqual(process.returncode, 0, details)
        else:
            self.assertEqual(process.returncode, status, details)
        return subprocess.CompletedProcess(process.args, process.returncode, output, messages)

    def mpirun(
        self, ranks: int | None, *command: object, status: int | None = 0, **where: Any
    ) -> Done:
        return self.ended(self.start(ranks, *command, **where), status)

    def runnel(self, *arguments: object, ranks: int | None = None, **settings: Any) -> Done:
        return self.mpirun(ranks, PROGRAM, *arguments, **settings)

    def report(self, *arguments: object, **settings: Any) -> Any:
        return json.loads(self.runnel(*arguments, "--json", **settings).stdout)

    def rank_processes(self, launcher: Process) -> dict[int, int]:
        """The process of each rank that has started."""
        found = {}
        for process in descendants(launcher.pid):
            with contextlib.suppress(OSError):
                for entry in Path(f"/proc/{process}/environ").read_bytes().split(b"\0"):
                    name, _, value = entry.partition(b"=")
                    if name in (b"OMPI_COMM_WORLD_RANK", b"PMI_RANK"):
                        found.setdefault(int(value), process)
        return found

    def wait_for(self, process: Process, condition: Callable[[], object]) -> None:
        give_up = time.monotonic() + TIMEOUT
        while not condition():
            if process.poll() is not None:
                self.fail(f"it ended early: {process.communicate()}")
            self.assertLess(time.monotonic(), give_up)
            time.sleep(0.02)

    def write_sketch(self, name: str, manifest: str, **files: str) -> Path:
        """Returns the sketch's folder. The manifest gains its first line."""
        folder = self.folder / name
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in {"sketch.toml": "format = 1\n" + manifest, **files}.items():
            (folder / file).write_text(text)
        return folder

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())

    def assert_as_one_process(
        self, *arguments: object, ranks: Iterable[int] = (2, 3), env: Environment = None
    ) -> dict[int | None, Any]:
        """Runs `runnel ARGUMENTS` alone and on each count of ranks, each time in a new folder, and
        compares the metrics and the bytes of every file. Returns the reports by count."""
        reports, written = {}, {}
        for count in (None, *ranks):
            folder = Path(tempfile.mkdtemp(prefix=f"ranks-{count}-", dir=self.folder))
            reports[count] = self.report(
                *arguments, ranks=count, cwd=folder, env=env if count else None
            )
            written[count] = {
                str(path.relative_to(folder)): path.read_bytes()
                for path in folder.rglob("*")
                if path.is_file()
            }
            self.assertEqual(sorted(written[count]), sorted(written[None]), f"on {count} ranks")
            for name, data in written[None].items():
                self.assertTrue(written[count][name] == data, f"{name} differs on {count} ranks")
            for key in ("step", "metrics"):
                self.assertEqual(reports[count][key], reports[None][key], f"on {count} ranks")
        return reports
