#include "runnel/sketch/codegen/checked_code.hpp"

#include "runnel/core/text.hpp"
#include "runnel/glsl/engine_code.hpp"
#include "runnel/glsl/preprocessor.hpp"

namespace runnel {

CheckedCode::CheckedCode(const Shader& shader, size_t first_line)
    : shader_(shader),
      first_line_(first_line),
      expanded_(preprocess(shader.lines(), {{"__VERSION__", 430}})),
      tokens_(tokenize(expanded_)),
      tree_(parse_tree(expanded_, tokens_)),
      is_users_line_(expanded_.size()) {
    for (size_t line = first_line; line < expanded_.size(); ++line)
        is_users_line_[line] = !is_engine_code(expanded_[line]);
}

std::string CheckedCode::text_of(size_t first, size_t last) const {
    std::string text;
    for (size_t at = first; at <= last; ++at) {
        if (!tokens_[at].in_directive)
            text.append(text.empty() ? "" : " ").append(tokens_[at].text);
    }
    return text;
}

int CheckedCode::site(size_t token, CheckSite::Kind kind, const std::string& name) {
    const size_t line = tokens_[token].line;
    const auto [entry, is_new] =
        site_numbers_.try_emplace({line, kind, name}, static_cast<int>(sites_.size()) + 1);
    if (is_new) sites_.push_back({kind, shader_.lines()[line], replace_all(name, "rn_own_", "")});
    return entry->second;
}

CheckedShader CheckedCode::finish(const SourceText& support) {
    apply_edits(expanded_, tokens_, edits.combined(tokens_));
    // The first part keeps its conditionals, which depend on macros that the driver is yet to get.
    const auto split = static_cast<std::ptrdiff_t>(first_line_);
    SourceText lines(shader_.lines().begin(), shader_.lines().begin() + split);
    lines.insert(lines.end(), support.begin(), support.end());
    lines.insert(lines.end(), expanded_.begin() + split, expanded_.end());
    CheckedShader checked{shader_.with_lines(std::move(lines)), std::move(sites_)};
    if (tree_.syntax_error) {
        const Token& unread = tokens_[std::min(*tree_.syntax_error, tokens_.size() - 1)];
        checked.unchecked_from = shader_.lines()[unread.line].origin;
    }
    return checked;
}

}  // namespace runnel
