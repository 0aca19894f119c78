#pragma once

#include "runnel/sketch/shadertoy/project.hpp"

namespace runnel {

struct ShaderFolder {
    ShaderProject project;
    /// The defaults that the manifest gives for the params `width` and `height`.
    std::map<std::string, double> size;
};

/// Reads the shader.toml at `path`, and the passes' files beside it. Returns nothing if the file is
/// an ordinary sketch's manifest, which may have any name.
std::optional<ShaderFolder> read_shader_folder(const std::string& path, const FileReader& read);

/// `path` is that of the manifest.
Sketch sketch_of_folder(const ShaderFolder& folder, const std::string& path,
                        const FileReader& read);

}  // namespace runnel
