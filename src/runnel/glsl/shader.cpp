#include "runnel/glsl/shader.hpp"

#include <array>
#include <cstdio>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

struct LoggedError {
    int line = 0;
    std::string_view message;
};

std::optional<LoggedError> parse_log_line(const std::string& entry) {
    constexpr std::array formats{
        "%*d:%d(%*d): error:%n",               // Mesa
        "%*d:%d(%*d): preprocessor error:%n",  // Mesa
        "%*d(%d) : error C%*d:%n",             // NVIDIA
        "%*d(%d) : fatal error C%*d:%n",       // NVIDIA
        "ERROR: %*d:%d:%n",                    // AMD and Intel
    };
    for (const char* format : formats) {
        int line = 0;
        int consumed = 0;
        if (std::sscanf(entry.c_str(), format, &line, &consumed) == 1 && consumed > 0) {
            // Mesa's list of candidates follows on later lines, and names generated functions.
            const std::string_view message = std::string_view(entry).substr(consumed);
            return LoggedError{line, trim(message.substr(0, message.find("; candidates are")))};
        }
    }
    return std::nullopt;
}

bool is_engine_code(const SourceLine& line) {
    return line.origin.file.starts_with("shaders/") && read_embedded(line.origin.file);
}

}  // namespace

Shader::Shader(Stage stage) : stage_(stage) {
    add_line("#version 430 core");
}

Shader& Shader::require_extension(std::string_view name) {
    return add_extension({format_text("#extension {} : require", name), {"generated"}});
}

Shader& Shader::require_shuffles() {
    return require_extension("GL_KHR_shader_subgroup_basic")
        .require_extension("GL_KHR_shader_subgroup_shuffle_relative");
}

Shader& Shader::add_extension(const SourceLine& line) {
    lines_.insert(lines_.begin() + 1, line);
    return *this;
}

Shader& Shader::predefine(std::string_view name) {
    lines_.insert(lines_.begin() + 1, {format_text("#define {} 1", name), {"generated"}});
    return *this;
}

Shader& Shader::add(const SourceText& text) {
    lines_.insert(lines_.end(), text.begin(), text.end());
    return *this;
}

Shader& Shader::add_file(const std::string& path) {
    return add(engine_text(path));
}

Shader& Shader::add_line(const std::string& code) {
    lines_.push_back({code, {"generated", static_cast<int>(lines_.size()) + 1}, code});
    return *this;
}

Shader Shader::with_lines(SourceText lines) const {
    Shader changed(stage_);
    changed.lines_ = std::move(lines);
    return changed;
}

std::string Shader::text() const {
    std::string text;
    for (const SourceLine& line : lines_) text.append(line.code).append("\n");
    return text;
}

const SourceLine* Shader::line(int64_t number) const {
    return number >= 1 && number <= std::ssize(lines_) ? &lines_[number - 1] : nullptr;
}

std::string Shader::explain(std::string_view compiler_log) const {
    for (const std::string_view view : split(compiler_log, '\n')) {
        const std::string entry(view);
        if (const auto error = parse_log_line(entry)) {
            // An unexpected end of file is logged one line past the last.
            const SourceLine* source = line(std::min<int64_t>(error->line, std::ssize(lines_)));
            if (source == nullptr) continue;
            if (!is_engine_code(*source) || is_engine_code(lines_.back())) {
                return error_at(*source, error->message);
            }
            return error_at(lines_.back(), format_text("{} (in line {} of the generated GLSL)",
                                                       error->message, error->line));
        }
    }
    std::string_view log = trim(compiler_log);
    if (log.starts_with("error: ")) log.remove_prefix(7);
    return error_at(lines_.back(), log);
}

}  // namespace runnel
