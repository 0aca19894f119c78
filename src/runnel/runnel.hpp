#pragma once

// All of Runnel's C++ interface; docs/cpp.md is its guide. These headers and those that they
// include are the ones that are installed.

#include "runnel/compute/device_choice.hpp"
#include "runnel/compute/interop.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/ops/convolve.hpp"
#include "runnel/ops/expression.hpp"
#include "runnel/ops/fft.hpp"
#include "runnel/ops/filters.hpp"
#include "runnel/ops/histogram.hpp"
#include "runnel/ops/matmul.hpp"
#include "runnel/ops/random.hpp"
#include "runnel/ops/reductions.hpp"
#include "runnel/ops/registry.hpp"
#include "runnel/ops/segments.hpp"
#include "runnel/ops/selection.hpp"
#include "runnel/ops/sorting.hpp"
#include "runnel/ops/sparse.hpp"
#include "runnel/ops/streams.hpp"
#include "runnel/ops/transpose.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/simulation.hpp"
