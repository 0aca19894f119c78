"""The peers of the solvers: CUDA and PyTorch on the GPU, and parasail on every core of the CPU."""

import functools
import importlib
import math
import multiprocessing
import os
from typing import Any

import numpy as np
from peers import (
    Measurement,
    Peer,
    PeerError,
    checked_error,
    checked_rows,
    cuda_kernel,
    fastest,
    median_seconds,
    random_values,
)


def fourier_sum(side: int) -> Measurement:
    import cupy

    name, samples = "CUDA, tiled, __sincosf", 256 * side
    k, data = random_values((samples, 3), 1) * (side / 2), random_values((samples, 2), 2)
    rows = checked_rows(side**3)
    places = np.array(np.unravel_index(rows, (side,) * 3))[::-1] - side // 2
    exact = (data @ np.array([1, 1j])) @ np.exp(2j * np.pi / side * (k @ places))

    def measure(threads: int, voxels: int) -> Measurement:
        sums = cupy.zeros((side**3, 2), np.float32)
        run = functools.partial(
            cuda_kernel("fourier", THREADS=threads, VOXELS=voxels),
            (-(-(side**3) // (threads * voxels)),),
            (threads,),
            (cupy.asarray(k), cupy.asarray(data), sums, np.int32(samples), np.int32(side)),
        )
        run()
        error = checked_error(name, sums.get()[rows], np.c_[exact.real, exact.imag], 1e-3)
        seconds = median_seconds(run, cupy.cuda.Device().synchronize)
        return Measurement(name, samples * side**3 / seconds / 1e9, error)

    return fastest((measure(256, 2), measure(128, 4), measure(128, 8)))


def black_scholes(count: int, greeks: bool = False) -> Measurement:
    """Each term and result is an array of its own, which suits the compiler best."""
    import torch

    def price(spot: Any, strike: Any, years: Any, rate: Any, volatility: Any) -> tuple[Any, ...]:
        owed, root = strike * torch.exp(-rate * years), torch.sqrt(years)
        spread = volatility * root
        d1 = torch.log(spot / owed) / spread + spread / 2
        n1, n2 = (0.5 + 0.5 * torch.erf(d * math.sqrt(0.5)) for d in (d1, d1 - spread))
        call = spot * n1 - owed * n2
        if not greeks:
            return call, call - spot + owed
        density = torch.exp(-d1 * d1 / 2) / math.sqrt(2 * math.pi)
        theta, rho = -spot * density * volatility / (2 * root) - rate * owed * n2, years * owed * n2
        shared = density / (spot * spread), spot * density * root
        return (
            call,
            call - spot + owed,
            n1,
            n1 - 1,
            *shared,
            theta,
            theta + rate * owed,
            rho,
            rho - years * owed,
        )

    ranges = ((100, 50), (100, 50), (1.1, 0.9), (0.05, 0.05), (0.3, 0.2))
    terms = [
        torch.from_numpy(middle + reach * random_values((count,), seed)).cuda()
        for seed, (middle, reach) in enumerate(ranges)
    ]
    compiled = torch.compile(price)
    exact = price(*(term[:4096].double() for term in terms))[0].cpu().numpy()
    error = checked_error("torch.compile", compiled(*terms)[0][:4096].cpu().numpy(), exact, 1e-5)
    seconds = median_seconds(lambda: compiled(*terms), torch.cuda.synchronize)
    return Measurement("torch.compile", count / seconds / 1e9, error)


def kmeans(count: int) -> Measurement:
    """The faster of two ways to sum the clusters counts."""
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    points, centers = (
        torch.from_numpy(random_values((rows, 32), seed)).cuda()
        for seed, rows in enumerate((count, 64))
    )
    ones, clusters = torch.ones(count, device="cuda"), torch.arange(64, device="cuda")

    def assign() -> Any:
        return torch.addmm((centers * centers).sum(1), points, centers.T, alpha=-2).argmin(1)

    def by_atomics() -> Any:
        labels = assign()
        sizes = torch.zeros(64, device="cuda").index_add_(0, labels, ones)
        return torch.zeros_like(centers).index_add_(0, labels, points) / sizes.clamp(min=1)[:, None]

    def by_product() -> Any:
        members = (assign()[None] == clusters[:, None]).float()
        return members @ points / members.sum(1, keepdim=True).clamp(min=1)

    nearest = torch.cdist(points.double(), centers.double()).argmin(1)
    members = (nearest[None] == clusters[:, None]).double()
    exact = (members @ points.double() / members.sum(1, keepdim=True).clamp(min=1)).cpu().numpy()

    def measure(iterate: Any) -> Measurement:
        error = checked_error("PyTorch", iterate().cpu().numpy(), exact, 1e-2)
        return Measurement(
            "PyTorch", 64 * count / median_seconds(iterate, torch.cuda.synchronize) / 1e9, error
        )

    return max(measure(by_atomics), measure(by_product), key=lambda peer: peer.rate)


@functools.cache
def random_proteins(count: int, seed: int) -> list[bytes]:
    """With the lengths of `runnel bench align`."""
    random = np.random.default_rng(seed)
    lengths = 30 * 50 ** random.random(count) * np.where(np.arange(count) % 4096 == 4095, 20, 1)
    letters = np.frombuffer(b"ARNDCQEGHILKMFPSTWYV", np.uint8)
    return [random.choice(letters, int(length)).tobytes() for length in lengths]


def search(targets: int, part: int, parts: int) -> None:
    parasail = importlib.import_module("parasail")
    for query in random_proteins(64, 1):
        profile = parasail.profile_create_16(query, parasail.blosum62)
        for target in random_proteins(targets, 3)[part::parts]:
            parasail.sw_striped_profile_16(profile, target, 11, 1)


def alignment(count: int) -> Measurement:
    """At most 4096 targets, since the rate does not depend on their number."""
    try:
        parasail = importlib.import_module("parasail")
    except ImportError as error:
        raise PeerError("the peer of align needs parasail: pip install parasail") from error
    count, cores = min(count, 4096), len(os.sched_getaffinity(0))
    queries, targets = random_proteins(64, 1), random_proteins(count, 3)
    profile = parasail.profile_create_16(queries[0], parasail.blosum62)
    scores = [parasail.sw_striped_profile_16(profile, targets[0], 11, 1).score]
    plain = [parasail.sw(queries[0], targets[0], 11, 1, parasail.blosum62).score]
    wrong = checked_error("parasail", np.array(scores, float), np.array(plain, float), 0)
    with multiprocessing.get_context("fork").Pool(cores) as pool:
        parts = [(count, part, 4 * cores) for part in range(4 * cores)]
        seconds = median_seconds(lambda: pool.starmap(search, parts, 1))
    cells = sum(map(len, queries)) * sum(map(len, targets))
    return Measurement(f"parasail, {cores} cores", cells / seconds / 1e9, wrong)


CPU_PEERS: dict[str, Peer] = {"align": alignment}
CUDA_PEERS: dict[str, Peer] = CPU_PEERS | {
    "mri": fourier_sum,
    "black-scholes": black_scholes,
    "greeks": functools.partial(black_scholes, greeks=True),
    "kmeans": kmeans,
}
