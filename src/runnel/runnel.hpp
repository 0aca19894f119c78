#pragma once

// All of Runnel's C++ interface; docs/cpp.md is its guide. These headers and those that they
// include are the ones that are installed. Programs include this one alone.

#include "runnel/compute/interop.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/error.hpp"
#include "runnel/library/files.hpp"
#include "runnel/library/simulation.hpp"
#include "runnel/ops/convolve.hpp"
#include "runnel/ops/expression.hpp"
#include "runnel/ops/fft.hpp"
#include "runnel/ops/filters.hpp"
#include "runnel/ops/histogram.hpp"
#include "runnel/ops/matmul.hpp"
#include "runnel/ops/named_ops.hpp"
#include "runnel/ops/random.hpp"
#include "runnel/ops/reductions.hpp"
#include "runnel/ops/selection.hpp"
#include "runnel/ops/sorting.hpp"
#include "runnel/ops/sparse.hpp"
#include "runnel/ops/streams.hpp"
#include "runnel/ops/transpose.hpp"
