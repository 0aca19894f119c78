#pragma once

#include "runnel/sketch/shadertoy/project.hpp"

namespace runnel {

/// The text of a shader's manifest, with one channel set to what `pass` has for it. Comments, line
/// ends and all other entries stay as they are. The text must be a valid manifest.
std::string manifest_with_channel(std::string text, const ProjectPass& pass, size_t index);

}  // namespace runnel
