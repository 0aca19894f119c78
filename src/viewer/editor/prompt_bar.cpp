#include "viewer/editor/prompt_bar.hpp"

#include "runnel/core/format.hpp"
#include "viewer/editor/code_style.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

bool arrow_button(const char* id, ImGuiDir direction, const std::string& help) {
    const bool pressed = ImGui::ArrowButton(id, direction);
    mark(id);
    tooltip(help);
    return pressed;
}

}  // namespace

void PromptBar::open_search(const CodeText& code, bool replaces) {
    const std::string_view selected = code.buffer.text(code.buffer.selection().range());
    const bool takes_selection =
        !has_caret() && !selected.empty() && selected.find('\n') == std::string_view::npos;
    sought_.offer(takes_selection ? selected : sought_.text());
    mode_ = replaces && !code.read_only ? Mode::replace : Mode::find;
    caret_ = &sought_;
}

void PromptBar::ask(std::string label, std::string hint, Answer answer) {
    label_ = std::move(label);
    hint_ = std::move(hint);
    answer_ = std::move(answer);
    problem_.clear();
    reply_.offer("");
    mode_ = Mode::question;
    caret_ = &reply_;
}

void PromptBar::close() {
    mode_ = Mode::closed;
    caret_ = nullptr;
}

const std::vector<TextRange>& PromptBar::matches(const CodeText& code) {
    query_.text = sought_.text();
    if (found_.code != &code || found_.revision != code.buffer.revision() ||
        found_.query != query_) {
        found_ = {&code, code.buffer.revision(), query_, find_all(code.buffer.text(), query_)};
        outcome_.clear();
    }
    return found_.matches;
}

const std::vector<TextRange>& PromptBar::shown_matches(const CodeText& code) {
    static const std::vector<TextRange> none;
    return mode_ == Mode::find || mode_ == Mode::replace ? matches(code) : none;
}

void PromptBar::search_again(CodeText& code) {
    const size_t from = code.buffer.selection().range().begin;
    code.buffer.move_to(from);
    select_match(code.buffer, matches(code), from, false);
    code.reveal = CodeText::Reveal::centered;
}

void PromptBar::find_next(CodeText& code, bool backward) {
    const TextRange range = code.buffer.selection().range();
    select_match(code.buffer, matches(code), backward ? range.begin : range.end, backward);
    code.reveal = CodeText::Reveal::centered;
}

void PromptBar::replace_one(CodeText& code) {
    const TextRange range = code.buffer.selection().range();
    if (!code.read_only && std::ranges::count(matches(code), range) > 0) {
        code.buffer.replace(range, replacement_.text());
    }
    find_next(code, false);
}

void PromptBar::replace_every(CodeText& code) {
    if (code.read_only) return;
    const size_t count = matches(code).size();
    replace_matches(code.buffer, matches(code), replacement_.text());
    matches(code);
    outcome_ = format_text("{} replaced", count);
    // Ctrl+Z should now undo the replacing, and not the typing in the bar.
    give_up_caret();
}

void PromptBar::submit(CodeText& code) {
    problem_ = answer_(code, reply_.text());
    if (problem_.empty()) close();
}

void PromptBar::take_key(CodeText& code, const InputEvent& event) {
    if (event.key == "enter") {
        if (caret_ == &reply_) return submit(code);
        return caret_ == &replacement_ ? replace_one(code) : find_next(code, event.shift);
    }
    if (mode_ == Mode::replace && event.key == "ctrl+alt+enter") return replace_every(code);
    if (mode_ == Mode::replace && event.key == "tab") {
        caret_ = caret_ == &sought_ ? &replacement_ : &sought_;
        return caret_->offer(caret_->text());
    }
    const std::string before = sought_.text();
    caret_->take(event);
    if (sought_.text() != before) search_again(code);
}

bool PromptBar::take_press(const InputEvent& event) {
    const auto take = [&](LineField& field, bool is_shown) {
        if (!is_shown || !is_within(event.at, field.box())) return false;
        caret_ = &field;
        field.take(event);
        return true;
    };
    return take(sought_, mode_ == Mode::find || mode_ == Mode::replace) ||
           take(replacement_, mode_ == Mode::replace) || take(reply_, mode_ == Mode::question);
}

float PromptBar::height() const {
    if (mode_ == Mode::closed) return 0;
    const bool has_two_rows =
        mode_ == Mode::replace || (mode_ == Mode::question && !problem_.empty());
    return (has_two_rows ? 2.0F : 1.0F) * ImGui::GetFrameHeightWithSpacing();
}

void PromptBar::draw_question(CodeText& code, bool is_active) {
    ImGui::AlignTextToFramePadding();
    text(label_, color::faint);
    ImGui::SameLine(0, scaled(8));
    const float width = scaled(60);
    const float room = shared_width(1) - 2 * (width + ImGui::GetStyle().ItemSpacing.x);
    reply_.draw("answer", hint_, room, is_active && has_caret());
    ImGui::SameLine();
    ImGui::PushID("question");
    const bool accepts = button("OK", "Enter", width);
    ImGui::SameLine();
    if (button("Cancel", "Esc", width)) close();
    ImGui::PopID();
    note_status("editor/problem", problem_);
    if (!problem_.empty()) {
        ImGui::AlignTextToFramePadding();
        text(problem_, color::error);
        tooltip(problem_);
    }
    if (accepts) submit(code);
}

void PromptBar::draw_search(CodeText& code, bool is_active) {
    const bool replaces = mode_ == Mode::replace;
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float square = ImGui::GetFrameHeight();
    const float count_width = scaled(84);
    const float case_width = scaled(32);
    const float word_width = scaled(48);
    const float width =
        shared_width(1) - (count_width + case_width + word_width + 3 * square + 6 * gap);
    sought_.draw("find", "Find", width, is_active && caret_ == &sought_);
    ImGui::SameLine();
    if (button("Aa", "Match case", case_width, query_.matches_case)) {
        query_.matches_case ^= true;
        search_again(code);
    }
    ImGui::SameLine();
    if (button("Word", "Match whole words only", word_width, query_.whole_words)) {
        query_.whole_words ^= true;
        search_again(code);
    }
    ImGui::SameLine();
    if (arrow_button("find:previous", ImGuiDir_Up, "Previous (Shift+F3)")) find_next(code, true);
    ImGui::SameLine();
    if (arrow_button("find:next", ImGuiDir_Down, "Next (F3, or Enter)")) find_next(code, false);
    ImGui::SameLine();

    const std::vector<TextRange>& all = matches(code);
    const TextRange selected = code.buffer.selection().range();
    const auto at = std::ranges::lower_bound(all, selected.begin, {}, &TextRange::begin);
    std::string count = query_.text.empty() ? "" : format_text("{} found", all.size());
    if (at != all.end() && *at == selected) {
        count = format_text("{} of {}", at - all.begin() + 1, all.size());
    }
    if (!outcome_.empty()) count = outcome_;
    note_status("editor/found", count);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    draw_text({corner.x + count_width / 2, corner.y + square / 2}, {0.5, 0.5}, count,
              all.empty() && outcome_.empty() ? color::error : color::faint);
    ImGui::Dummy({count_width, square});
    ImGui::SameLine();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    if (button("×", "Close (Esc)", square)) close();
    ImGui::PopStyleVar();
    if (!replaces) return;

    replacement_.draw("replacement", "Replace with", width, is_active && caret_ == &replacement_);
    ImGui::SameLine();
    if (button("Replace", "Replace this match, and go to the next (Enter)",
               case_width + word_width + gap)) {
        replace_one(code);
        give_up_caret();
    }
    ImGui::SameLine();
    if (button("Replace all", "Ctrl+Alt+Enter")) replace_every(code);
}

void PromptBar::draw(CodeText& code, bool is_active) {
    if (mode_ == Mode::closed) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(4), ImGui::GetStyle().ItemSpacing.y});
    mode_ == Mode::question ? draw_question(code, is_active) : draw_search(code, is_active);
    ImGui::PopStyleVar();
}

}  // namespace runnel::viewer
