#pragma once

#include <string>

namespace runnel {

/// Why a param or field cannot have this name in GLSL; empty if it can.
std::string name_problem(const std::string& name);

}  // namespace runnel
