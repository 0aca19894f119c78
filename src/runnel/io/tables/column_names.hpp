#pragma once

#include <string>
#include <vector>

namespace runnel {

/// Whether a table's columns, named `present`, may be taken in their order for a field that names
/// its own `wanted`. "px,py,pz,m" may for "x,y,z,mass", and "m,px,py,pz" may not.
bool may_take_in_order(const std::vector<std::string>& present,
                       const std::vector<std::string>& wanted);

}  // namespace runnel
