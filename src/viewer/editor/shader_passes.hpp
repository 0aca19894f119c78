#pragma once

#include "viewer/editor/shader_changes.hpp"

// The editor's tabs for a shader folder. Each function takes any sketch's files, and does nothing
// for those that are not a shader's.

namespace runnel::viewer {

/// The pass whose code is in this file. A lone shader is an Image pass.
std::optional<ProjectPass::Kind> pass_of_file(const SketchFiles& files, const std::string& path);
/// A tab's title, such as "Buffer A". Nothing for a file that is not a pass of a shader folder.
std::optional<std::string> pass_title(const SketchFiles& files, const std::string& path);
/// Puts Image first, then the other passes, then the remaining files in their present order.
void sort_by_pass(const SketchFiles& files, std::vector<std::string>& paths);

/// Whether `draw_pass_choices` has anything to offer.
bool can_add_pass(const SketchFiles& files);
/// Fills the open "+" menu with the passes that the shader lacks. The file of the one that is
/// picked comes from `ShaderChanges::take_added_file` some frames later.
void draw_pass_choices(ShaderChanges& changes, const SketchFiles& files);

}  // namespace runnel::viewer
