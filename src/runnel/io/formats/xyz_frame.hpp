#pragma once

#include "runnel/io/arrays/array_output.hpp"

// Writing extended XYZ. A trajectory is a sequence of such frames.

namespace runnel {

/// Refuses arrays that are not properties of one set of atoms.
void check_xyz(const std::vector<ArrayOutput>& outputs);

/// One frame, with a property for each array. Only rank 0 gets the text.
std::string xyz_frame(const std::vector<ArrayOutput>& outputs, Communicator* ranks);

/// The property that holds a field which is no position, velocity or the like.
std::string xyz_property_name(const std::string& field);

}  // namespace runnel
