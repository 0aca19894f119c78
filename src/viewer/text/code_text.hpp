#pragma once

#include "viewer/text/syntax.hpp"
#include "viewer/text/text_buffer.hpp"

namespace runnel::viewer {

/// All that the editor keeps of one text: its history, its syntax, and the part that is in view.
struct CodeText {
    /// How the view is to follow the cursor when it is next drawn.
    enum class Reveal : uint8_t { none, nearby, centered };

    CodeText(std::string text, Language language, bool is_read_only = false)
        : buffer(std::move(text)), syntax(buffer, language), read_only(is_read_only) {}
    CodeText(const CodeText&) = delete;
    CodeText& operator=(const CodeText&) = delete;

    TextBuffer buffer;
    Highlighter syntax;
    bool read_only;
    double top_line = 0;
    double left_column = 0;
    Reveal reveal = Reveal::none;
};

}  // namespace runnel::viewer
