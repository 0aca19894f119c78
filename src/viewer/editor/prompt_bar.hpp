#pragma once

#include "viewer/editor/line_field.hpp"
#include "viewer/text/code_text.hpp"
#include "viewer/text/search.hpp"

namespace runnel::viewer {

/// The bar under the code, which finds and replaces, or asks one question.
class PromptBar {
public:
    /// Acts on an answer. Returns what is wrong with it, or nothing to close the bar.
    using Answer = std::function<std::string(CodeText& code, const std::string& answer)>;

    /// Starts with the selected text, if that lies on one line.
    void open_search(const CodeText& code, bool replaces);
    void ask(std::string label, std::string hint, Answer answer);
    void close();
    bool is_open() const { return mode_ != Mode::closed; }
    /// Whether keys go to the bar, and not to the code.
    bool has_caret() const { return caret_ != nullptr; }
    void give_up_caret() { caret_ = nullptr; }

    void take_key(CodeText& code, const InputEvent& event);
    /// Returns false if the press is in none of its fields.
    bool take_press(const InputEvent& event);
    /// Selects the next or the previous match. It works while the bar is closed too.
    void find_next(CodeText& code, bool backward);
    /// The matches to show, which are none unless the bar is searching.
    const std::vector<TextRange>& shown_matches(const CodeText& code);

    float height() const;
    void draw(CodeText& code, bool is_active);

private:
    enum class Mode : uint8_t { closed, find, replace, question };

    const std::vector<TextRange>& matches(const CodeText& code);
    /// Selects the first match from the selection's start, so that it grows as the query is typed.
    void search_again(CodeText& code);
    void replace_one(CodeText& code);
    void replace_every(CodeText& code);
    void submit(CodeText& code);
    void draw_question(CodeText& code, bool is_active);
    void draw_search(CodeText& code, bool is_active);

    Mode mode_ = Mode::closed;
    LineField sought_;
    LineField replacement_;
    LineField reply_;
    LineField* caret_ = nullptr;
    SearchQuery query_;
    /// What the last Replace all did.
    std::string outcome_;

    std::string label_;
    std::string hint_;
    Answer answer_;
    std::string problem_;

    /// The last search, kept until the query or the text changes.
    struct Found {
        const CodeText* code = nullptr;
        size_t revision = 0;
        SearchQuery query;
        std::vector<TextRange> matches;
    } found_;
};

}  // namespace runnel::viewer
