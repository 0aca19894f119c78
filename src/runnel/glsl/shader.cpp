#include "runnel/glsl/shader.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <set>

#include "runnel/core/text.hpp"
#include "runnel/glsl/engine_code.hpp"
#include "runnel/glsl/error_list.hpp"

namespace runnel {
namespace {

/// More than an ErrorList shows. Placing an error takes a search of the shader.
constexpr size_t max_read_errors = 200;

struct LoggedError {
    int line = 0;
    std::string message;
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
            return LoggedError{
                line, std::string(trim(message.substr(0, message.find("; candidates are"))))};
        }
    }
    return std::nullopt;
}

std::vector<LoggedError> errors_in(std::string_view log, const SourceText& lines) {
    std::vector<LoggedError> errors;
    for (const std::string_view entry : split(log, '\n')) {
        std::optional<LoggedError> error = parse_log_line(std::string(entry));
        if (!error || error->line < 1) continue;
        // AMD's and Intel's compilers end with this, at the line where they gave up.
        if (!errors.empty() && error->message.ends_with("compilation terminated")) continue;
        // An unexpected end of file is logged one line past the last.
        error->line = std::min(error->line, static_cast<int>(lines.size()));
        errors.push_back(std::move(*error));
    }
    return errors;
}

bool has_any_of(std::string_view message, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) {
        return message.find(phrase) != std::string_view::npos;
    });
}

/// The first line that has this line's origin. Later ones are generated from it.
int original_line(int number, const SourceText& lines) {
    const Origin& origin = lines[number - 1].origin;
    const auto first = std::ranges::find_if(lines, [&](const SourceLine& line) {
        return line.origin.line == origin.line && line.origin.file == origin.file &&
               !trim(line.code).empty() && !trim(line.code).starts_with('#');
    });
    return std::min(number, static_cast<int>(first - lines.begin()) + 1);
}

int first_line_of_statement(int number, const SourceText& lines) {
    for (; number > 1; --number) {
        const std::string_view code = trim(lines[number - 2].code);
        if (code.starts_with('#') || code.ends_with(';') || code.ends_with('{') ||
            code.ends_with('}')) {
            break;
        }
    }
    return number;
}

/// Keeps the first error of each statement, and each name that is unknown, in the source's order.
/// A compiler goes on to complain of every operator and call around a mistake.
std::vector<LoggedError> without_consequences(const std::vector<LoggedError>& errors,
                                              const SourceText& lines) {
    std::vector<LoggedError> kept;
    std::set<int> statements;
    for (const LoggedError& error : errors) {
        if (kept.size() == max_read_errors) break;
        const int original = original_line(error.line, lines);
        const bool is_first = statements.insert(first_line_of_statement(original, lines)).second;
        const bool is_unknown_name =
            original == error.line && has_any_of(error.message, {"undeclared", "undefined variable",
                                                                 "no function with name"});
        // Mesa gives the type `error` to whatever it could not read.
        const bool has_failed_type =
            has_any_of(error.message, {"type error", "(error", ", error", "`error'"});
        if (kept.empty() || is_unknown_name || (is_first && !has_failed_type))
            kept.push_back({original, error.message});
    }
    std::ranges::stable_sort(kept, {}, &LoggedError::line);
    return kept;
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
    std::vector<LoggedError> errors = errors_in(compiler_log, lines_);
    if (errors.empty()) {
        std::string_view log = trim(compiler_log);
        if (log.starts_with("error: ")) log.remove_prefix(7);
        return error_at(lines_.back(), log);
    }
    const LoggedError first = errors.front();
    // Beside an error of the user's, one in the engine's code is only a consequence.
    std::erase_if(errors, [&](const LoggedError& error) {
        return is_engine_code(*line(error.line)) && !is_engine_code(lines_.back());
    });
    if (errors.empty()) {
        return error_at(lines_.back(), format_text("{} (in line {} of the generated GLSL)",
                                                   first.message, first.line));
    }
    ErrorList list;
    for (const LoggedError& error : without_consequences(errors, lines_))
        list.add(error_at(*line(error.line), error.message));
    return list.text();
}

}  // namespace runnel
