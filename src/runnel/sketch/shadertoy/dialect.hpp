#pragma once

#include "runnel/glsl/source_text.hpp"

// Fragment shaders that were written for other versions of GLSL, and with their own `main`.

namespace runnel {

/// `expand_includes` drops a `#version`, so `shadertoy_lines` keeps it as this directive.
constexpr std::string_view version_mark = "#pragma rn_version";
/// What the shader's own `main` is called once it is a pass.
constexpr const char* own_main = "rn_main";

/// The `#version` of a shader. One that has none is for WebGL 1.
struct GlslVersion {
    int number = 100;
    bool is_es = true;
};

/// Removes the `version_mark`s, and returns what the first one says.
GlslVersion take_version(SourceText& lines);
/// Runs the preprocessor with the macros that a driver of that version defines.
SourceText preprocess_as(const SourceText& lines, GlslVersion version);
bool defines_main(const SourceText& code);

/// Makes preprocessed code mean in GLSL 4.30 what it meant in its version: its own names are moved
/// out of the way of newer keywords and functions, and `texture2D` and its kin get their new names.
void modernize(SourceText& code, GlslVersion version);
/// Turns preprocessed code that defines `main` into a pass, which ends in its call of that.
void call_main(SourceText& code);
/// In code that `call_main` has made, has a discarded pixel of `field` come out cleared.
void clear_discarded_pixels(SourceText& code, const std::string& field, bool is_image);

}  // namespace runnel
