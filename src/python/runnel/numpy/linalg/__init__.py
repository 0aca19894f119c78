"""NumPy's `linalg`, for arrays on the GPU."""

from numpy.linalg import LinAlgError

from runnel.numpy.linalg._factor import *
from runnel.numpy.linalg._inverses import *
from runnel.numpy.linalg._norms import *
from runnel.numpy.linalg._products import *
from runnel.numpy.linalg._spectral import *
