"""NumPy's assertions. They copy their arguments to the host, and compare them there."""

from collections.abc import Callable
from typing import Any

import numpy.testing

from runnel.numpy._files import through_host


def __getattr__(name: str) -> Callable[..., Any]:
    if not name.startswith("assert_"):
        raise AttributeError(f"module 'runnel.numpy.testing' has no attribute '{name}'")
    return through_host(getattr(numpy.testing, name))
