"""A live window on a simulation. It is a process of its own, so the script never holds it up."""

from __future__ import annotations

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

from runnel import _core

_PROGRAM = "runnel-viewer"
# How often a simulation that is not stepping answers its window.
_IDLE_SECONDS = 0.05


def _find_viewer() -> str:
    beside = Path(_core.__file__).with_name(_PROGRAM)
    if found := shutil.which(beside) or shutil.which(_PROGRAM):
        return str(found)
    raise _core.RunError(
        f"view() needs the program {_PROGRAM}, which is neither in this package nor on the PATH. "
        "Install the packages that scripts/setup lists, and then this package again; render() "
        "draws a picture without it"
    )


def _text_of(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read().decode(errors="replace").strip().removeprefix("error: ")


class Window:
    """What `Simulation.view` returns. It closes at the end of a `with` block, or of the script."""

    def __init__(self, running: _core.Running, field: str | None) -> None:
        self._owner = os.getpid()
        self._closing = threading.Event()
        viewer = _find_viewer()
        log = tempfile.TemporaryFile()  # noqa: SIM115 (the window's thread closes it)
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                # In its own session, the window outlasts a Ctrl-C that the script catches.
                self._process = subprocess.Popen(
                    [viewer, f"--follow={theirs.fileno()}"],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            atexit.register(self.close)
            try:
                # The viewer asks for its first frame once it has a window.
                if not ours.recv(1, socket.MSG_PEEK):
                    self._process.wait()
                    raise _core.RunError(_text_of(log) or f"{_PROGRAM} ended without a window")
                running.add_window(ours.fileno(), field or "")
            except BaseException:
                self.close()
                log.close()
                raise
        threading.Thread(target=self._serve, args=(running, log), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until the window is closed, for at most `timeout` seconds. True if it is."""
        try:
            self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            return False
        return True

    def close(self) -> None:
        """Closes the window, if it is open. The simulation goes on."""
        # A forked child has a copy of this object, but the window is its parent's.
        if os.getpid() != self._owner:
            return
        atexit.unregister(self.close)
        self._closing.set()
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Window:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _serve(self, running: _core.Running, log: IO[bytes]) -> None:
        """`step` sends frames as it goes. This sends those that are asked for in between."""
        with log:
            while not self._closing.wait(_IDLE_SECONDS) and self.is_open:
                running.serve_windows()
            if not self._closing.is_set() and self._process.returncode != 0:
                problem = _text_of(log) or f"status {self._process.returncode}"
                print(f"runnel: the window closed after an error: {problem}", file=sys.stderr)
