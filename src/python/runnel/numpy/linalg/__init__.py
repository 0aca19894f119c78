"""NumPy's `linalg`, for arrays on the GPU."""

from runnel.numpy.linalg._factor import *
