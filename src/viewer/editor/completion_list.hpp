#pragma once

#include "viewer/editor/code_view.hpp"
#include "viewer/text/completion.hpp"

namespace runnel::viewer {

/// The names that are offered under the cursor as a word is typed, and the signature above a call.
class CompletionList {
public:
    /// Looks again after an edit. The search waits until its result is needed, so a burst of keys
    /// costs only one.
    void follow_typing(bool typed_character);
    /// Offers names even where typing would not.
    void ask();
    void close();

    /// Returns false for a key that is not the list's. Enter is the list's only after an arrow key
    /// or Ctrl+Space, so that it goes on ending lines.
    bool take_key(CodeText& code, const NameSources& names, const InputEvent& event);
    bool take_press(CodeText& code, ImVec2 point);
    void draw(CodeText& code, const NameSources& names, const CodeView& view);

private:
    void search(CodeText& code, const NameSources& names);
    void accept(CodeText& code, size_t index);
    void draw_names(const CodeText& code, const CodeView& view);
    void draw_hint(const CallHint& hint, const CodeText& code, const CodeView& view) const;

    bool follows_typing_ = false;
    bool is_asked_ = false;
    bool is_stale_ = false;
    bool takes_enter_ = false;
    std::vector<Suggestion> suggestions_;
    std::optional<CallHint> hint_;
    size_t chosen_ = 0;
    size_t first_shown_ = 0;
    Box box_;
};

}  // namespace runnel::viewer
