#pragma once

#include <filesystem>
#include <unordered_map>

#include "runnel/gl/program.hpp"
#include "runnel/glsl/shader.hpp"

namespace runnel {

/// Compiles each shader once per device, and keeps the driver's binaries on disk for later runs.
/// Processes can share the folder; a damaged or unwritable entry only costs a compile.
class ProgramCache {
public:
    /// An empty `folder` keeps nothing on disk.
    ProgramCache(std::shared_ptr<gl::Context> context, std::filesystem::path folder);

    /// A shader that does not compile is a ShaderError at its author's file and line.
    std::shared_ptr<const gl::Program> get(const Shader& shader);
    const std::filesystem::path& folder() const { return folder_; }
    /// How many programs had to be compiled from source.
    int compiled_count() const { return compiled_count_; }

private:
    gl::Program load_or_compile(const Shader& shader, const std::string& text);

    std::shared_ptr<gl::Context> context_;
    std::filesystem::path folder_;
    std::unordered_map<std::string, std::shared_ptr<const gl::Program>> programs_;
    int compiled_count_ = 0;
};

}  // namespace runnel
