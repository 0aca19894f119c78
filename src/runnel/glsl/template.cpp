#include "runnel/glsl/template.hpp"

#include <span>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

using Lines = std::span<const SourceLine>;
constexpr std::string_view each = "#each ";

/// An underscore is part of a slot's name only if a capital follows, so `$NAME_at` ends after NAME.
size_t end_of_slot(const std::string& code, size_t at) {
    const auto is_capital = [&](size_t index) { return code[index] >= 'A' && code[index] <= 'Z'; };
    ++at;
    while (is_capital(at) || (code[at] == '_' && is_capital(at + 1))) ++at;
    return at;
}

std::string substitute(const SourceLine& line, const Slots& slots) {
    std::string code = line.code;
    for (size_t at = 0; (at = code.find('$', at)) != std::string::npos;) {
        const size_t end = end_of_slot(code, at);
        const auto slot = slots.find(code.substr(at + 1, end - at - 1));
        if (slot == slots.end())
            throw_run_error("{}:{}: unfilled slot", line.origin.file, line.origin.line);
        code.replace(at, end - at, slot->second);
        at += slot->second.size();
    }
    return code;
}

/// The body of an `#each` block: the start of `lines`, up to the matching `#end`.
Lines block_body(Lines lines) {
    int depth = 1;
    for (size_t index = 0; index < lines.size(); ++index) {
        const std::string_view code = trim(lines[index].code);
        if (code.starts_with(each)) ++depth;
        if (code == "#end" && --depth == 0) return lines.first(index);
    }
    throw_run_error("a template's #each has no #end");
}

/// `header` is the name of a list, or "SLOT < COUNT".
std::vector<Slots> entries_of(std::string_view header, const Lists& lists) {
    const std::vector<std::string_view> parts = split(header, '<');
    if (parts.size() == 1) return lists.at(std::string(header));
    std::vector<Slots> entries(std::stoi(std::string(parts[1])));
    for (size_t index = 0; index < entries.size(); ++index) {
        entries[index].emplace(trim(parts[0]), std::to_string(index));
    }
    return entries;
}

void expand(Lines lines, const Slots& slots, const Lists& lists, SourceText& out) {
    for (size_t index = 0; index < lines.size(); ++index) {
        const std::string_view code = trim(lines[index].code);
        if (code.starts_with(each)) {
            const Lines body = block_body(lines.subspan(index + 1));
            const std::string header = substitute(lines[index], slots);
            for (Slots entry : entries_of(trim(header).substr(each.size()), lists)) {
                entry.insert(slots.begin(), slots.end());
                expand(body, entry, lists, out);
            }
            index += body.size() + 1;
        } else if (!code.empty()) {
            const std::string filled = substitute(lines[index], slots);
            out.push_back({filled, lines[index].origin, filled});
        }
    }
}

}  // namespace

SourceText fill_template(const std::string& path, const Slots& slots, const Lists& lists) {
    SourceText filled;
    expand(engine_text(path), slots, lists, filled);
    return filled;
}

}  // namespace runnel
