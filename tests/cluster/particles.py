"""Runs particle sketches on ranks, and works out their sums in float64."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from ranks import RanksTest

Values = NDArray[Any]


class Result(NamedTuple):
    fields: dict[str, Values]
    report: Any

    def sent(self, kind: str) -> int:
        """How many "ghosts" or "migrants" the passes of the steps have sent."""
        return sum(each.get(kind, 0) for each in self.report["passes"])


def offsets_within(
    own: Values, others: Values, cutoff: float, periods: Sequence[float] = ()
) -> tuple[Values, Values]:
    """The way from each particle to each other's nearest image, and whether that is in reach."""
    with np.errstate(invalid="ignore"):
        offsets = others[None].astype(float) - own[:, None]
        for axis, period in enumerate(periods):
            if period:
                offsets[..., axis] -= period * np.round(offsets[..., axis] / period)
        near = (offsets**2).sum(-1) < cutoff**2
    if own is others:
        np.fill_diagonal(near, False)
    return np.where(near[..., None], offsets, 0), near


class ParticlesTest(RanksTest):
    def run_on(
        self,
        ranks: int | str | None,
        sketch: object,
        fields: Sequence[str],
        *arguments: object,
        inputs: Mapping[str, Values] | None = None,
    ) -> Result:
        """`ranks` is a count of equal shares, or the shares themselves, or None for no launcher."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        options = [f"--out={name}={name}.npy" for name in fields]
        for name, values in (inputs or {}).items():
            np.save(folder / f"given-{name}.npy", values)
            options.append(f"--in={name}=given-{name}.npy")
        shares = ",".join("1" * ranks) if isinstance(ranks, int) else ranks
        report = self.report(
            *("run", sketch, *options, *arguments),
            ranks=shares and shares.count(",") + 1,
            env=shares and {"RUNNEL_SHARES": shares, "RUNNEL_SELF_EXCHANGE": 1},
            cwd=folder,
        )
        return Result({name: np.load(folder / f"{name}.npy") for name in fields}, report)

    def assert_same_bits(self, result: Result, alone: Result) -> None:
        """Metrics add the particles in another order, in doubles."""
        for name, values in alone.fields.items():
            np.testing.assert_array_equal(result.fields[name], values, name)
        self.assert_close_metrics(result, alone, 1e-11)

    def assert_close_metrics(self, result: Result, alone: Result, tolerance: float) -> None:
        for name, value in alone.report["metrics"].items():
            np.testing.assert_allclose(result.report["metrics"][name], value, tolerance, 0, name)

    def assert_close(self, found: Values, expected: Values, tolerance: float = 2e-6) -> None:
        """The tolerance is a part of the largest value."""
        self.assertEqual(found.shape, expected.shape)
        self.assertGreater(np.abs(expected).max(), 0)
        np.testing.assert_allclose(found, expected, 0, tolerance * np.abs(expected).max())
