"""A script that a launcher such as `mpirun` has started on several ranks."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable
from types import TracebackType

from runnel import _core

_INTERRUPTED = 130


def rank() -> int:
    """This process's index among the ranks that a launcher started; 0 without one."""
    return _core.place_among_ranks()[0]


def ranks() -> int:
    """How many ranks a launcher started; 1 without one."""
    return _core.place_among_ranks()[1]


def _end_all_ranks(
    previous: Callable[..., object],
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType | None,
) -> None:
    # A fork inherits the hook, and is no rank.
    if not _core.has_joined_ranks():
        previous(kind, error, trace)
    elif isinstance(error, _core.PeerFailure):
        _core.end_ranks_at_exit(1, "")
    else:
        text = "".join(traceback.format_exception(kind, error, trace)).rstrip()
        status = _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
        _core.end_ranks_at_exit(status, text.encode(errors="backslashreplace").decode())
        if previous is not sys.__excepthook__:
            previous(kind, error, trace)


@functools.cache
def _install_hook() -> None:
    sys.excepthook = functools.partial(_end_all_ranks, sys.excepthook)


def end_ranks_together() -> None:
    """Once the ranks have joined, an uncaught exception ends them all, with one traceback."""
    if _core.has_joined_ranks():
        _install_hook()
