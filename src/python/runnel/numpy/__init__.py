"""NumPy's names and meanings, for arrays on the GPU: `import runnel.numpy as np`.

This is also the Array API namespace of `runnel.Array`. What is missing raises an AttributeError,
and nothing falls back to the host.
"""

from numpy import False_, True_, e, euler_gamma, inf, iterable, nan, newaxis, pi, typing

from runnel._array import API_VERSIONS
from runnel._array import Array as ndarray
from runnel._device import Device
from runnel.numpy import fft, lib, linalg, random, testing
from runnel.numpy._calculus import *
from runnel.numpy._creation import *
from runnel.numpy._dtypes import *
from runnel.numpy._einsum import *
from runnel.numpy._elementwise import *
from runnel.numpy._files import *
from runnel.numpy._histograms import *
from runnel.numpy._indexing import *
from runnel.numpy._joining import *
from runnel.numpy._products import *
from runnel.numpy._reductions import *
from runnel.numpy._scans import *
from runnel.numpy._scattering import *
from runnel.numpy._sets import *
from runnel.numpy._shapes import *
from runnel.numpy._signals import *
from runnel.numpy._sorting import *
from runnel.numpy._statistics import *
from runnel.numpy._ufunc import *
from runnel.numpy._ufuncs import *

__array_api_version__ = API_VERSIONS[-1]
