"""The peers of the array library: CuPy and PyTorch, or with `xp` as NumPy, NumPy and SciPy."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np
from peers import Measurement, Peer, checked_error, checked_rows, median_seconds, random_values

TOLERANCE = 1e-4


def on_host(array: Any) -> Any:
    return array.get() if hasattr(array, "get") else np.asarray(array)


def timed(
    xp: Any,
    names: tuple[str, str],
    items: int,
    run: Callable[[], Any],
    error: Callable[[Any], float],
) -> Measurement:
    """`names` are for CUDA and for the CPU."""
    wait = (lambda: None) if xp is np else xp.cuda.Device().synchronize
    return Measurement(
        names[xp is np], items / median_seconds(run, wait) / 1e9, error(on_host(run()))
    )


def against(name: str, reference: Any, part: Any = ...) -> Callable[[Any], float]:
    return lambda result: checked_error(name, result[part], np.asarray(reference), TOLERANCE)


def total(xp: Any, size: int) -> Measurement:
    values = random_values((size,), 1) + 1
    resident = xp.asarray(values)
    return timed(
        xp,
        ("CUB, through CuPy", "NumPy"),
        size,
        resident.sum,
        against("sum", values.sum(dtype=np.float64)),
    )


def running_sums(xp: Any, size: int) -> Measurement:
    values = random_values((size,), 1)
    error = against("cumsum", values.cumsum(dtype=np.float64))
    if xp is np:
        return timed(xp, ("", "NumPy"), size, values.cumsum, error)
    import torch

    resident = torch.from_numpy(values).cuda()
    rate = size / median_seconds(lambda: torch.cumsum(resident, 0), torch.cuda.synchronize) / 1e9
    return Measurement("PyTorch", rate, error(torch.cumsum(resident, 0).cpu().numpy()))


def sorted_keys(xp: Any, size: int) -> Measurement:
    keys = np.random.default_rng(1).integers(0, 2**32, size, np.uint32)
    resident = xp.asarray(keys)
    error = against("sort", np.sort(keys).astype(np.float64))
    return timed(xp, ("CuPy", "NumPy"), size, lambda: xp.sort(resident), error)


def spectrum(xp: Any, size: int) -> Measurement:
    values = random_values((size, 2 * size), 1).view(np.complex64)
    resident = xp.asarray(values)
    error = against("fft2", np.fft.fft2(values.astype(np.complex128)))
    return timed(
        xp, ("cuFFT, through CuPy", "NumPy"), size**2, lambda: xp.fft.fft2(resident), error
    )


def sparse_product(xp: Any, size: int) -> Measurement:
    sparse = importlib.import_module("scipy.sparse")
    line = sparse.diags([-1.0, 2.5, -1.0], [-1, 0, 1], (size, size))
    matrix = sparse.kronsum(line, line, format="csr").astype(np.float32)
    x = random_values((size * size,), 1)
    resident = (
        matrix if xp is np else importlib.import_module("cupyx.scipy.sparse").csr_matrix(matrix)
    )
    vector = xp.asarray(x)
    error = against("spmv", matrix @ x.astype(np.float64))
    return timed(
        xp, ("cuSPARSE, through CuPy", "SciPy"), matrix.nnz, lambda: resident @ vector, error
    )


def eight_operations(xp: Any, size: int) -> Measurement:
    def expression(module: Any, a: Any, b: Any, c: Any) -> Any:
        return (a * b + c) * a - abs(b) * 2 + module.sin(c)

    inputs = [random_values((size,), seed) for seed in (1, 2, 3)]
    resident = [xp.asarray(values) for values in inputs]
    rows = checked_rows(size)
    error = against(
        "eval", expression(np, *(values[rows].astype(np.float64) for values in inputs)), rows
    )
    return timed(xp, ("CuPy, unfused", "NumPy"), size, lambda: expression(xp, *resident), error)


_PEERS: dict[str, Callable[[Any, int], Measurement]] = {
    "sum": total,
    "cumsum": running_sums,
    "sort": sorted_keys,
    "fft2": spectrum,
    "spmv": sparse_product,
    "eval": eight_operations,
}


def on_module(module: str, name: str, size: int) -> Measurement:
    return _PEERS[name](importlib.import_module(module), size)


CUDA_PEERS: dict[str, Peer] = {name: functools.partial(on_module, "cupy", name) for name in _PEERS}
CPU_PEERS: dict[str, Peer] = {name: functools.partial(on_module, "numpy", name) for name in _PEERS}
