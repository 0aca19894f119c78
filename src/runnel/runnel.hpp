#pragma once

// All of Runnel's C++ interface; docs/cpp.md is its guide. These headers and those that they
// include are the ones that are installed. Programs include this one alone.

#include "runnel/compute/interop.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/error.hpp"
#include "runnel/library/files.hpp"
#include "runnel/library/named_ops.hpp"
#include "runnel/library/simulation.hpp"
#include "runnel/ops/array/manipulation.hpp"
#include "runnel/ops/array/ndarray.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/factor/factorizations.hpp"
#include "runnel/ops/linalg/matmul.hpp"
#include "runnel/ops/linalg/sparse.hpp"
#include "runnel/ops/linalg/transpose.hpp"
#include "runnel/ops/primitives/distributions.hpp"
#include "runnel/ops/primitives/histogram.hpp"
#include "runnel/ops/primitives/random.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/ops/primitives/selection.hpp"
#include "runnel/ops/primitives/sorting.hpp"
#include "runnel/ops/primitives/streams.hpp"
#include "runnel/ops/signal/convolve.hpp"
#include "runnel/ops/signal/fft.hpp"
#include "runnel/ops/signal/filters.hpp"
#include "runnel/ops/spectral/decompositions.hpp"
