#pragma once

#include "viewer/editor/shader_changes.hpp"

namespace runnel::viewer {

/// Puts each dropped picture, volume, video or sound into a channel of its own, in the shader that
/// `files` are. The first goes into `slot`, if it was dropped on one. Returns the paths that are
/// not media, or all of them if the sketch is not a shader.
std::vector<std::string> drop_on_shader(ShaderChanges& changes, const SketchFiles& files,
                                        std::vector<std::string> dropped,
                                        std::optional<ChannelSlot> slot);

}  // namespace runnel::viewer
