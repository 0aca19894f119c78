#pragma once

#include "runnel/sketch/model/sketch.hpp"
#include "runnel/sketch/shadertoy/interface.hpp"

// The params behind the uniforms that a shader declares itself.

namespace runnel {

/// What comes before a param's name in that of the uniform that carries its value. The shader's
/// own variable is a copy of that, since its name and type may differ from the param's.
constexpr const char* param_uniform_prefix = "rn_param_";

/// A param as a declaration describes it.
struct UniformParam {
    /// Its name, type, range and origin.
    ParamSpec spec;
    /// One for each component.
    std::vector<double> defaults;
};

/// Reads the uniform's type, initializer and comment. Nothing if no param has such a type, or the
/// initializer is more than arithmetic on numbers.
std::optional<UniformParam> read_uniform_param(const ShaderInterface& interface,
                                               const InterfaceVariable& uniform);

/// Adds the param, unless another pass has. If something else has its name, it gets another, and a
/// note says so. Returns the param, which is valid until the next is added.
const ParamSpec& add_uniform_param(Sketch& sketch, UniformParam param);

/// `name`, or if Runnel's own params and fields have that, the name that takes its place.
std::string unclaimed_name(const std::string& name);

/// Adds a note about a line, once, though several passes may share the line.
void note_at(Sketch& sketch, const Origin& origin, std::string_view text);

}  // namespace runnel
