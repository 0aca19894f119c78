#pragma once

#include "runnel/registry/op_declarations.hpp"

// The members of `data_ops`.

namespace runnel {

Op black_scholes_op();
Op monte_carlo_op();
Op align_op();

}  // namespace runnel
