#pragma once

#include "runnel/registry/registry.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// The op that an op pass runs.
inline Op op_of(const PassSpec& pass) {
    return find_op(std::get<OpPassSpec>(pass.body).op);
}

}  // namespace runnel
