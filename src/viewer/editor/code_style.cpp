#include "viewer/editor/code_style.hpp"

#include <cmath>

#include "viewer/text/characters.hpp"

namespace runnel::viewer {
namespace {

constexpr ImU32 keyword_color = IM_COL32(208, 150, 240, 255);
constexpr ImU32 type_color = IM_COL32(92, 208, 190, 255);
constexpr ImU32 builtin_color = IM_COL32(110, 184, 250, 255);
constexpr ImU32 call_color = IM_COL32(232, 220, 160, 255);
constexpr ImU32 input_color = IM_COL32(255, 176, 96, 255);
constexpr ImU32 number_color = IM_COL32(176, 220, 140, 255);
constexpr ImU32 string_color = IM_COL32(224, 170, 140, 255);
constexpr ImU32 comment_color = IM_COL32(126, 137, 156, 255);

/// The height of a line, as a multiple of the font's.
constexpr float line_spacing = 1.2F;

float code_font_size() {
    return code_font()->FontSize * ImGui::GetIO().FontGlobalScale;
}

}  // namespace

ImU32 color_of_name(KnownName::Kind kind) {
    switch (kind) {
        case KnownName::Kind::sketch:
        case KnownName::Kind::given: return input_color;
        case KnownName::Kind::type: return type_color;
        case KnownName::Kind::function: return builtin_color;
        case KnownName::Kind::keyword: return keyword_color;
        case KnownName::Kind::own: break;
    }
    return color::text;
}

ImU32 color_of_token(const SyntaxToken& token, std::string_view line, Language language,
                     const Vocabulary& vocabulary) {
    switch (token.kind) {
        case SyntaxToken::Kind::number: return number_color;
        case SyntaxToken::Kind::string: return string_color;
        case SyntaxToken::Kind::comment: return comment_color;
        case SyntaxToken::Kind::directive: return keyword_color;
        case SyntaxToken::Kind::key: return builtin_color;
        case SyntaxToken::Kind::table: return type_color;
        case SyntaxToken::Kind::word: break;
    }
    // The only bare words of TOML are constants, such as true.
    if (language != Language::glsl) return keyword_color;
    const std::string_view before = line.substr(0, token.range.begin);
    const bool is_member =
        before.ends_with('.') && !before.ends_with("next.") && !before.ends_with("other.");
    const auto known = vocabulary.find(line.substr(token.range.begin, token.range.size()));
    if (known != vocabulary.end() && !is_member) return color_of_name(known->second.kind);
    return line.substr(token.range.end).starts_with('(') ? call_color : color::text;
}

ImVec2 code_cell() {
    const float advance = code_font()->GetCharAdvance('m') * ImGui::GetIO().FontGlobalScale;
    return {std::round(advance), std::round(line_spacing * code_font_size())};
}

void draw_character(ImVec2 corner, char32_t code, ImU32 color) {
    if (code == ' ' || code == '\t') return;
    ImDrawList* const list = ImGui::GetWindowDrawList();
    ImFont* const font = code_font();
    const float size = code_font_size();
    const float top = corner.y + std::floor((line_spacing - 1) * size / 2);
    if (code <= IM_UNICODE_CODEPOINT_MAX && font->FindGlyphNoFallback(static_cast<ImWchar>(code))) {
        font->RenderChar(list, size, {corner.x, top}, color, static_cast<ImWchar>(code));
    } else {
        list->AddRect({corner.x + 1, std::round(top + size / 5)},
                      {corner.x + code_cell().x - 1, std::round(top + size * 5 / 6)}, color);
    }
}

float draw_code(ImVec2 corner, std::string_view text, ImU32 color, float right) {
    const float width = code_cell().x;
    for (size_t at = 0; at < text.size() && corner.x + width <= right; corner.x += width) {
        const Character character = character_at(text, at);
        draw_character(corner, character.code, color);
        at += character.bytes;
    }
    return corner.x;
}

void draw_caret(ImVec2 corner) {
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x - scaled(1), corner.y},
                                              {corner.x + scaled(1), corner.y + code_cell().y},
                                              color::accent);
}

bool is_within(ImVec2 point, const Box& box) {
    return point.x >= box.low.x && point.x < box.high.x && point.y >= box.low.y &&
           point.y < box.high.y;
}

}  // namespace runnel::viewer
