#pragma once

#include "runnel/sketch/model/sketch.hpp"

// A Shadertoy shader as a sketch. Its buffers and picture are vec4 fields of `height` by `width`,
// with row 0 at the top like any other, and each frame is a step.

namespace runnel {

constexpr const char* shadertoy_image = "image";
/// A float field of 3 by 256, there only if a pass reads it. By JavaScript key code, its rows say
/// whether a key is held, was pressed in this frame, and is toggled on.
constexpr const char* shadertoy_keyboard = "keyboard";
/// The params behind `iMouse`.
inline constexpr std::array shadertoy_mouse{"mouse_x", "mouse_y", "mouse_z", "mouse_w"};

bool has_shadertoy_extension(const std::string& path);
/// Reads a file with a `mainImage` or a `main`, or a JSON export, and the media beside that.
Sketch read_shadertoy(const std::string& path, const FileReader& read);

/// A sketch with Shadertoy's params and view, but no passes yet.
Sketch empty_shadertoy(const std::string& path);
/// Adds a pass, the field that it draws, and params for the uniforms that it declares.
ShadertoyPassSpec& add_shadertoy_pass(Sketch& sketch, const std::string& field, SourceText code,
                                      Origin origin);
FieldSpec& add_shadertoy_field(Sketch& sketch, const std::string& name, std::vector<Formula> shape,
                               std::string_view type = "vec4");
/// Splits a file, or one tab of an export, into lines.
SourceText shadertoy_lines(std::string_view text, const Origin& origin, const FileReader& read);
/// A whole pass after WebGL's preprocessor, ending in its call of `mainImage` or `main`.
SourceText shadertoy_program(const SourceText& lines, const Origin& origin);
bool mentions_name(const SourceText& code, std::string_view name);
/// Adds a param that is a number of pixels. It is hidden if its default is 0.
Formula add_size_param(Sketch& sketch, const std::string& name, double value);
Sketch read_lone_shader(const std::string& path, const FileReader& read);
Sketch read_shadertoy_export(const std::string& path, const FileReader& read);

}  // namespace runnel
