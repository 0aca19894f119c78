#pragma once

#include "runnel/ops/registry.hpp"

namespace runnel {

Op matmul_op();
Op transpose_op();

}  // namespace runnel
