#pragma once

#include "viewer/editor/shader_changes.hpp"

namespace runnel::viewer {

/// Puts a dropped picture, volume, video or sound into a channel of the shader that `files` are.
/// That is the slot it was dropped on, if any. Returns false, having done nothing, if the file is
/// not media or the sketch is not a shader.
bool drop_on_shader(ShaderChanges& changes, const SketchFiles& files, const std::string& file,
                    std::optional<ChannelSlot> slot);

}  // namespace runnel::viewer
