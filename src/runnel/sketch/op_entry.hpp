#pragma once

#include "runnel/sketch/setting.hpp"
#include "runnel/sketch/sketch.hpp"

namespace runnel {

/// Reads an op pass's op, inputs and options, and checks them against the op's declaration.
void read_op_entry(const Setting& entry, const Sketch& sketch, PassSpec& pass);

}  // namespace runnel
