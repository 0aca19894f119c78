"""Each op and solver, in each floating dtype that it takes, on shapes that reach its forms."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import runnel
from drivers.workloads.workload import (
    INEXACT,
    LONG,
    REAL,
    MissingWorkload,
    Workload,
    is_double,
    numbers,
)

# Makes an input of the workload's dtype.
_Input = Callable[[str], Any]
_Call = tuple[tuple[_Input, ...], dict[str, Any]]


@dataclass(frozen=True)
class _Recipe:
    dtypes: tuple[str, ...]
    calls: list[_Call]
    reads_results: bool = False
    always_in_doubles: bool = False


def _call(*inputs: _Input, **options: Any) -> _Call:
    return inputs, options


def _array(*shape: int) -> _Input:
    return lambda dtype: numbers(dtype, *shape)


def _fixed(dtype: str, *shape: int) -> _Input:
    return lambda _: numbers(dtype, *shape)


def _definite(*shape: int) -> _Input:
    def make(dtype: str) -> Any:
        a = numbers(dtype, *shape)
        return a + a.conj().swapaxes(-1, -2) + 8 * shape[-1] * np.eye(shape[-1], dtype=dtype)

    return make


def _laplacian(dtype: str) -> Any:
    return sum(k * np.eye(1024, k=at, dtype=dtype) for at, k in ((-1, -1), (0, 3), (1, -1)))


def _terms(dtype: str) -> Any:
    return np.tile(np.array([100, 100, 1, 0.05, 0.2], dtype), (8, 1))


def _proteins(_: str) -> list[str]:
    return ["ACDEFGHIKLMNPQRSTVWY" * repeats for repeats in (2, 10, 50)]


def _mri(axes: int, **options: Any) -> _Call:
    return _call(
        _array(2048, axes), _fixed("complex64", 2048), shape=(32,) * axes, fov=7, **options
    )


_VECTOR, _IMAGE, _CUBE = _array(LONG), _array(2048, 2048), _array(128, 128, 128)
_ALONG_AXES = [_call(_VECTOR), _call(_IMAGE, axis=0), _call(_IMAGE, axis=1)]
_SORTS = [_call(_VECTOR), _call(_array(4096, 100))]
_MATRICES = [_call(_definite(512, 512)), _call(_definite(1024, 8, 8))]
_TALL = _call(_array(16384, 16))
_SPECTRA = [_call(_definite(160, 160)), _call(_definite(64, 8, 8))]
_FILTERS = [_call(_IMAGE), _call(_CUBE)]
_TRANSFORMS = {
    "": [_call(_IMAGE), _call(_VECTOR), _call(_array(64, 1000)), _call(_array(64, 1009))],
    "2": [_call(_IMAGE)],
    "n": [_call(_CUBE)],
}

_RECIPES = {
    "matmul": _Recipe(
        INEXACT,
        [
            _call(_IMAGE, _IMAGE),
            _call(_IMAGE, _IMAGE, _IMAGE, transpose_a=True, transpose_b=True),
            _call(_array(1001, 1001), _array(1001, 1001)),
            _call(_array(256, 256), _array(256, 256)),
            _call(_array(64, 65536), _array(65536, 64)),
            _call(_IMAGE, _array(2048)),
            _call(_array(256, 256), _array(256, 256), backend="fragment"),
            _call(_array(4096, 4, 4), _array(4096, 4, 4)),
        ],
    ),
    "transpose": _Recipe(INEXACT, _FILTERS),
    "spmv": _Recipe(REAL, [_call(_laplacian, _array(1024))]),
    "cg": _Recipe(REAL, [_call(_laplacian, _array(1024))], reads_results=True),
    **dict.fromkeys(["cholesky", "inv"], _Recipe(INEXACT, _MATRICES)),
    **dict.fromkeys(["lu", "qr"], _Recipe(INEXACT, [*_MATRICES, _TALL])),
    "poisson": _Recipe(
        REAL,
        [
            *(_call(f) for f in (_array(65536), _array(256, 256), _array(32, 32, 32))),
            _call(_array(256, 256), spacing=(1, 4)),
            _call(_array(256, 256), method="fft"),
        ],
        reads_results=True,
    ),
    "distance_transform": _Recipe(
        REAL, [_call(lambda dtype: numbers("bool", 256, 256).astype(dtype))]
    ),
    "label": _Recipe(("float32",), [_call(_fixed("bool", 256, 256))], reads_results=True),
    "denoise_tv": _Recipe(REAL, [_call(_array(512, 512), iterations=16)], reads_results=True),
    "solve": _Recipe(INEXACT, [_call(_definite(512, 512), _array(512))]),
    "eigh": _Recipe(INEXACT, _SPECTRA),
    "svd": _Recipe(INEXACT, _SPECTRA),
    "eig": _Recipe(INEXACT, [_call(_array(4, 24, 24))], reads_results=True, always_in_doubles=True),
    **dict.fromkeys(
        ["sum", "mean", "min", "max", "argmin", "argmax", "norm", "cumsum"],
        _Recipe(INEXACT, _ALONG_AXES),
    ),
    "dot": _Recipe(INEXACT, [_call(_VECTOR, _VECTOR), _call(_IMAGE, _IMAGE, axis=0)]),
    "histogram": _Recipe(
        REAL, [_call(_VECTOR, bins=256), _call(_VECTOR, lambda dtype: np.arange(9, dtype=dtype))]
    ),
    "sort": _Recipe(INEXACT, [*_SORTS, _call(_VECTOR, _VECTOR)]),
    "argsort": _Recipe(INEXACT, _SORTS),
    "searchsorted": _Recipe(INEXACT, [_call(lambda dtype: np.arange(9999, dtype=dtype), _VECTOR)]),
    "take": _Recipe(INEXACT, [_call(_VECTOR, _fixed("int32", LONG))]),
    "compress": _Recipe(INEXACT, [_call(_fixed("bool", LONG), _VECTOR)]),
    "unique": _Recipe(INEXACT, [_call(_VECTOR)]),
    "reduce_by_key": _Recipe(
        REAL, [_call(_fixed("int32", LONG), _VECTOR, reduce=how) for how in ("sum", "mean", "max")]
    ),
    **dict.fromkeys(["uniform", "normal"], _Recipe(("float32",), [_call(shape=LONG)])),
    "philox": _Recipe(("uint32",), [_call(_array(65536, 4))]),
    **{
        f"{kind}fft{axes}": _Recipe(dtypes, calls)
        for kind, dtypes in {"": INEXACT, "i": INEXACT[2:], "r": REAL, "ir": INEXACT[2:]}.items()
        for axes, calls in _TRANSFORMS.items()
    },
    "convolve": _Recipe(
        INEXACT,
        [
            _call(_array(512, 512), _array(7, 7)),
            _call(_array(512, 512), _array(33, 33)),
            _call(_array(65536), _array(31)),
        ],
        reads_results=True,
    ),
    "gaussian": _Recipe(REAL, _FILTERS),
    "sobel": _Recipe(REAL, _FILTERS),
    "median": _Recipe(REAL, [*_FILTERS, *(_call(_IMAGE, size=size) for size in (5, 7, 13))]),
    "mri": _Recipe(
        ("float32",),
        [_mri(2, iterations=2), _mri(2, method="gridding"), _mri(3, method="direct")],
        reads_results=True,
    ),
    "radon": _Recipe(
        ("float32",),
        [_call(_array(512, 512), detectors=512, interpolation=how) for how in ("auto", "exact")],
    ),
    "iradon": _Recipe(
        ("float32",),
        [_call(_array(512, 180)), _call(_array(512, 180), method="sirt", iterations=2)],
    ),
    "black_scholes": _Recipe(REAL, [_call(_terms), _call(_terms, no_greeks=True)]),
    "monte_carlo": _Recipe(
        REAL,
        [
            _call(_terms),
            _call(_terms, payoff="asian"),
            _call(_terms, payoff="up-and-out", barrier=120),
        ],
    ),
    "align": _Recipe(
        ("int32",), [_call(_proteins, _proteins, mode=mode) for mode in ("local", "global")]
    ),
    "kmeans": _Recipe(
        REAL, [_call(_array(16384, 32), k=64, restarts=1, iterations=2)], reads_results=True
    ),
}


def _run(name: str, call: _Call, dtype: str) -> object:
    inputs, options = call
    return runnel.ops[name](*(make(dtype) for make in inputs), **options)


def workloads() -> Iterator[Workload]:
    for name, op in runnel.ops.items():
        if name not in _RECIPES:
            raise MissingWorkload(f"{__file__} has no recipe for the op {op.name}")
        recipe = _RECIPES[name]
        for dtype in recipe.dtypes:
            yield Workload(
                f"op/{op.name}/{dtype}",
                [functools.partial(_run, name, call, dtype) for call in recipe.calls],
                recipe.always_in_doubles or is_double(dtype),
                recipe.reads_results,
            )
