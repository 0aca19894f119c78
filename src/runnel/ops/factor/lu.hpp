#pragma once

#include "runnel/ops/factor/matrices.hpp"

namespace runnel::factor {

/// Eliminates below the diagonal of the first `steps` columns, in place, and returns the pivots as
/// one column. Later columns are carried along, so right sides placed there come out solved for L.
/// Without `keeps_l`, only U and those columns are meaningful.
Matrices eliminate(Device& device, const Matrices& a, int64_t steps, bool keeps_l);

}  // namespace runnel::factor
