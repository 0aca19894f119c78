#include "runnel/glsl/source_text.hpp"

#include <algorithm>
#include <filesystem>

#include "runnel/core/embedded.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr size_t max_include_depth = 32;
constexpr size_t max_lines = 200'000;

/// Blanks the comments of one line. `in_block` carries a block comment over to the next.
std::string without_comments(std::string_view line, bool& in_block) {
    std::string code;
    for (size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (pair == (in_block ? "*/" : "/*")) {
            in_block = !in_block;
            code += ' ';
            ++at;
        } else if (!in_block) {
            if (pair == "//") break;
            const size_t length = std::max<size_t>(1, string_literal_length(line.substr(at)));
            code += line.substr(at, length);
            at += length - 1;
        }
    }
    return code;
}

/// The text after `#name`, or nothing if the line is not that directive.
std::optional<std::string_view> directive_argument(std::string_view code, std::string_view name) {
    code = trim(code);
    if (!code.starts_with('#')) return std::nullopt;
    code = trim(code.substr(1));
    if (!code.starts_with(name)) return std::nullopt;
    return trim(code.substr(name.size()));
}

class IncludeExpander {
public:
    explicit IncludeExpander(const FileReader& read) : read_(read) {}

    void add(std::string_view text, Origin origin) {
        open_files_.push_back(origin.file);
        bool in_block = false;
        bool in_directive = false;
        for (std::string_view line : split(without_byte_order_mark(text), '\n')) {
            if (line.ends_with('\r')) line.remove_suffix(1);
            std::string code = without_comments(line, in_block);
            in_directive |= trim(code).starts_with('#');
            if (directive_argument(code, "if")) ++open_conditions_;
            if (directive_argument(code, "endif")) --open_conditions_;
            if (const auto quoted = directive_argument(code, "include")) {
                include(*quoted, origin);
            } else if (!directive_argument(code, "version")) {
                // A directive goes on after a comment that spans lines.
                if (in_directive && in_block) code += '\\';
                lines_.push_back({code, origin, std::string(line)});
            }
            in_directive &= code.ends_with('\\');
            if (lines_.size() > max_lines)
                throw_input_error(origin, "a shader and its includes have at most {} lines",
                                  max_lines);
            ++origin.line;
        }
        --origin.line;
        if (in_block) throw_input_error(origin, "the file ends inside a /* comment");
        open_files_.pop_back();
    }

    SourceText take() { return std::move(lines_); }

private:
    /// An include under an #if may be meant for another program, so it fails only if it is reached.
    void fail_include(const Origin& origin, const std::string& problem) {
        if (open_conditions_ <= 0) throw_input_error(origin, problem);
        lines_.push_back({"#error " + problem + " ", origin});
    }

    void include(std::string_view quoted, const Origin& origin) {
        if (quoted.size() < 3 || quoted.front() != '"' || quoted.back() != '"') {
            return fail_include(origin, "write an include as #include \"file.glsl\"");
        }
        const std::string path =
            (std::filesystem::path(origin.file).parent_path() / quoted.substr(1, quoted.size() - 2))
                .lexically_normal();
        if (std::ranges::count(open_files_, path) > 0) {
            throw_input_error(origin, "include cycle: {} -> {}", fmt::join(open_files_, " -> "),
                              path);
        }
        if (open_files_.size() > max_include_depth) {
            throw_input_error(origin, "includes nest at most {} deep", max_include_depth);
        }
        std::optional<std::string> text;
        try {
            text = read_(path);
        } catch (const InputError& error) {
            throw_input_error(origin, error.what());
        }
        if (!text) return fail_include(origin, "cannot find the included file " + path);
        if (text->find('\0') != std::string::npos) {
            throw_input_error(origin, "the included file {} is not text; save it as UTF-8", path);
        }

        // An include guard, unlike skipping the file here, also works if the first use is in an
        // #if.
        const std::string guard = format_text("RN_INCLUDED_{:x}", std::hash<std::string>{}(path));
        lines_.push_back({"#ifndef " + guard, origin});
        lines_.push_back({"#define " + guard, origin});
        add(*text, {path, 1});
        lines_.push_back({"#endif", origin});
    }

    const FileReader& read_;
    std::vector<std::string> open_files_;
    /// How many of the user's #if, #ifdef and #ifndef are open.
    int open_conditions_ = 0;
    SourceText lines_;
};

}  // namespace

size_t string_literal_length(std::string_view code) {
    if (!code.starts_with('"')) return 0;
    for (size_t at = 1; at < code.size(); at += code[at] == '\\' ? 2 : 1) {
        if (code[at] == '"') return at + 1;
    }
    return 0;
}

std::optional<std::string> read_embedded(const std::string& path) {
    const auto found = embedded_files().find(path);
    if (found == embedded_files().end()) return std::nullopt;
    return std::string(found->second);
}

SourceText expand_includes(std::string_view text, const Origin& start, const FileReader& read) {
    IncludeExpander expander(read);
    expander.add(text, start);
    return expander.take();
}

SourceText engine_text(const std::string& path) {
    const std::string full_path = "shaders/" + path;
    const std::optional<std::string> text = read_embedded(full_path);
    if (!text) throw_run_error("there is no built-in shader {}", full_path);
    return expand_includes(*text, {full_path, 1}, read_embedded);
}

std::string error_at(const SourceLine& line, std::string_view message) {
    const std::string_view written = trim(line.written);
    return format_text("{}:{}: error: {}{}{}", line.origin.file, line.origin.line, message,
                       written.empty() ? "" : "\n    ", written);
}

void throw_input_error(const SourceLine& line, std::string_view message) {
    throw InputError(error_at(line, message));
}

}  // namespace runnel
