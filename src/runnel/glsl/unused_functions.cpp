#include "runnel/glsl/unused_functions.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// The lines of each function's definitions, by its name.
using FunctionLines = std::unordered_map<std::string_view, std::vector<std::span<SourceLine>>>;

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Takes the name or number off the front of `code`. It is empty if there is none.
std::string_view take_word(std::string_view& code) {
    size_t length = 0;
    while (length < code.size() && is_word_character(code[length])) ++length;
    const std::string_view word = code.substr(0, length);
    code.remove_prefix(length);
    return word;
}

/// The name, if the line starts with `type name(`.
std::string_view declared_function(std::string_view code) {
    code = trim(code);
    const std::string_view type = take_word(code);
    code = trim(code);
    const std::string_view name = take_word(code);
    return code.starts_with('(') && type != "else" && type != "return" ? name : "";
}

/// How many of these lines the definition at their start takes. It is 0 for a prototype, and for a
/// definition that shares a line with other code or has a directive in it.
size_t definition_length(std::span<const SourceLine> lines) {
    int depth = 0;
    for (size_t index = 0; index < lines.size(); ++index) {
        const std::string_view code = lines[index].code;
        for (size_t at = 0; at < code.size(); ++at) {
            if (code[at] == '#' || (code[at] == ';' && depth == 0)) return 0;
            if (code[at] == '{') ++depth;
            if (code[at] == '}' && --depth == 0)
                return code.find_first_not_of(" \\", at + 1) == code.npos ? index + 1 : 0;
        }
    }
    return 0;
}

/// Removes from `unused` the functions that this line calls, directly or through others.
void keep_called_functions(const SourceLine& line, FunctionLines& unused) {
    for (std::string_view code = line.code; !code.empty();) {
        const std::string_view word = take_word(code);
        if (word.empty()) {
            code.remove_prefix(1);
        } else if (const auto called = unused.extract(word)) {
            for (const std::span<SourceLine> definition : called.mapped()) {
                for (const SourceLine& inner : definition) keep_called_functions(inner, unused);
            }
        }
    }
}

}  // namespace

SourceText without_unused_functions(SourceText library, const SourceText& user_code) {
    FunctionLines unused;
    std::vector<const SourceLine*> roots;
    for (std::span rest(library); !rest.empty();) {
        const std::string_view name = declared_function(rest.front().code);
        const size_t length = name.empty() || name == "main" ? 0 : definition_length(rest);
        if (length > 0) unused[name].push_back(rest.first(length));
        if (length == 0) roots.push_back(&rest.front());
        rest = rest.subspan(std::max<size_t>(length, 1));
    }
    for (const SourceLine* line : roots) keep_called_functions(*line, unused);
    for (const SourceLine& line : user_code) keep_called_functions(line, unused);
    for (const auto& [name, definitions] : unused) {
        for (const std::span<SourceLine> definition : definitions) {
            for (SourceLine& line : definition) line.code = line.code.ends_with('\\') ? "\\" : "";
        }
    }
    return library;
}

}  // namespace runnel
