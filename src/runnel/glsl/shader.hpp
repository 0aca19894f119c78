#pragma once

#include "runnel/core/format.hpp"
#include "runnel/glsl/pipeline.hpp"
#include "runnel/glsl/source_text.hpp"

namespace runnel {

/// A shader being put together. It remembers where each line came from, so that it needs no
/// `#line`, whose meaning differs between drivers.
class Shader {
public:
    explicit Shader(Stage stage);

    Shader& require_extension(std::string_view name);
    /// Enables the extensions for `subgroupShuffleUp` and `subgroupShuffleDown`.
    Shader& require_shuffles();
    /// Puts an `#extension` line before all declarations, the only place where Mesa takes one.
    Shader& add_extension(const SourceLine& line);
    /// Defines a macro ahead of all the code, even what has been added already.
    Shader& predefine(std::string_view name);
    Shader& add(const SourceText& text);
    /// Adds one of the engine's files, by its path under shaders/.
    Shader& add_file(const std::string& path);
    Shader& add_line(const std::string& code);

    /// The same shader with other lines.
    Shader with_lines(SourceText lines) const;

    Stage stage() const { return stage_; }
    const SourceText& lines() const { return lines_; }
    std::string text() const;
    /// The line that GLSL's `__LINE__` calls `number`, or null.
    const SourceLine* line(int64_t number) const;

    /// The first error of a Mesa, NVIDIA or AMD log as "file:line: error: ...", with the source
    /// line. An error in the engine's code, or with no line, is reported at the shader's last line.
    std::string explain(std::string_view compiler_log) const;

private:
    Stage stage_;
    SourceText lines_;
};

/// A shader that does not compile.
class ShaderError : public InputError {
public:
    ShaderError(const std::string& message, std::string source)
        : InputError(message), glsl(std::move(source)) {}

    /// The complete source that the driver was given.
    std::string glsl;
};

}  // namespace runnel
