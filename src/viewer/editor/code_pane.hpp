#pragma once

#include "viewer/editor/code_view.hpp"
#include "viewer/editor/completion_list.hpp"
#include "viewer/editor/prompt_bar.hpp"

namespace runnel::viewer {

/// Edits whichever text it is given: it joins the view, the prompt bar and completion, and decides
/// which of them gets each key.
class CodePane {
public:
    NameSources names;
    PromptBar prompt;

    /// Whether keys come here. Only a click elsewhere ends that, so that no key which was meant
    /// for the code can act as one of the viewer's shortcuts.
    bool is_active() const { return is_active_; }
    void activate() { is_active_ = true; }
    void deactivate();
    /// Puts the cursor at the code on this line, counted from 0, and gives it the keys.
    void go_to_line(CodeText& code, int line);

    void take(CodeText& code, const InputEvent& event);
    /// For a frame whose input goes to a menu or a dialog.
    void skip_input() { view_.end_drag(); }
    /// Draws from the cursor down to `bottom`. The errors' lines are those of the text as it is.
    void draw(CodeText& code, float bottom, const std::vector<ErrorMark>& errors);

private:
    /// Drops what belonged to another text, or to this one before another program changed it.
    void follow(const CodeText& code);
    void take_mouse(CodeText& code, const InputEvent& event);
    void take_key(CodeText& code, const InputEvent& event);
    /// The keys that work both in the code and in the bar. Returns false for any other.
    bool take_prompt_key(CodeText& code, const InputEvent& event);
    /// The keys that only make sense in code. Returns false for any other.
    bool take_code_key(CodeText& code, const InputEvent& event);
    void draw_context_menu(CodeText& code);

    CodeView view_;
    CompletionList completion_;
    bool is_active_ = false;
    const CodeText* last_code_ = nullptr;
    size_t last_revision_ = 0;
};

}  // namespace runnel::viewer
