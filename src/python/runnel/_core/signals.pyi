from collections.abc import Sequence

from runnel._core import Value

# A kind, norm or mode is its place in FftKind, FftNorm or ConvolveMode.
def transform(
    kind: int, array: Value, lengths: Sequence[tuple[int, int | None]], norm: int, /
) -> Value: ...
def convolve(array: Value, kernel: Value, mode: int, /) -> Value: ...
