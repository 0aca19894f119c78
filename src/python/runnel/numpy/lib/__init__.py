"""The part of `numpy.lib` that programs use directly."""

from runnel.numpy.lib import stride_tricks

__all__ = ["stride_tricks"]
