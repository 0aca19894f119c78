#include "viewer/editor/code_pane.hpp"

#include <array>
#include <limits>

#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "viewer/text/editing.hpp"

namespace runnel::viewer {
namespace {

struct MenuCommand {
    const char* label;
    /// In lower case, it is also the key's name.
    const char* shortcut;
    bool edits;
};

constexpr std::array<MenuCommand, 11> context_commands{{{"Undo", "Ctrl+Z", true},
                                                        {"Redo", "Ctrl+Y", true},
                                                        {"Cut", "Ctrl+X", true},
                                                        {"Copy", "Ctrl+C", false},
                                                        {"Paste", "Ctrl+V", true},
                                                        {"Select all", "Ctrl+A", false},
                                                        {"Find", "Ctrl+F", false},
                                                        {"Replace", "Ctrl+H", true},
                                                        {"Go to line", "Ctrl+G", false},
                                                        {"Toggle comment", "Ctrl+/", true},
                                                        {"Complete", "Ctrl+Space", true}}};

void show_line(CodeText& code, int line) {
    code.buffer.move_to(
        code_start_of(code.buffer, std::clamp(line, 0, code.buffer.line_count() - 1)));
    code.reveal = CodeText::Reveal::centered;
}

std::string answer_with_line(CodeText& code, const std::string& answer) {
    const auto line = as_integer(parse_number(trim(answer)), 1, std::numeric_limits<int>::max());
    if (!line) return format_text("Type a number from 1 to {}.", code.buffer.line_count());
    show_line(code, static_cast<int>(*line) - 1);
    return {};
}

}  // namespace

void CodePane::deactivate() {
    is_active_ = false;
    completion_.close();
}

void CodePane::go_to_line(CodeText& code, int line) {
    activate();
    prompt.give_up_caret();
    completion_.close();
    show_line(code, line);
}

void CodePane::follow(const CodeText& code) {
    if (last_code_ == &code && last_revision_ == code.buffer.revision()) return;
    completion_.close();
    view_.forget_clicks();
    last_code_ = &code;
    last_revision_ = code.buffer.revision();
}

void CodePane::take_mouse(CodeText& code, const InputEvent& event) {
    if (event.kind == InputEvent::Kind::release) {
        view_.drag(code, event.at);
        return view_.end_drag();
    }
    const bool is_left = event.kind == InputEvent::Kind::press;
    if (is_left && completion_.take_press(code, event.at)) return;
    completion_.close();
    if ((is_left && prompt.take_press(event)) || !is_within(event.at, view_.box())) return;
    prompt.give_up_caret();
    if (is_left) return view_.press(code, event);
    if (code.buffer.selection().empty()) code.buffer.move_to(view_.place_under(code, event.at));
}

bool CodePane::take_prompt_key(CodeText& code, const InputEvent& event) {
    const std::string& key = event.key;
    if (key == "ctrl+f" || key == "ctrl+h") {
        prompt.open_search(code, key == "ctrl+h");
    } else if (key == "ctrl+g") {
        prompt.ask("Go to line", format_text("1 to {}", code.buffer.line_count()),
                   answer_with_line);
    } else if (key == "f3") {
        prompt.find_next(code, event.shift);
    } else if (key == "escape" && prompt.is_open()) {
        prompt.close();
    } else {
        return false;
    }
    return true;
}

bool CodePane::take_code_key(CodeText& code, const InputEvent& event) {
    const std::string& key = event.key;
    TextBuffer& buffer = code.buffer;
    if (key == "pageup" || key == "pagedown") {
        const int lines = key == "pageup" ? -view_.page_lines() : view_.page_lines();
        buffer.move_by_lines(lines, event.shift);
        code.top_line += lines;
        return true;
    }
    if (key == "escape") {
        buffer.move_to(buffer.cursor());
        return true;
    }
    if (code.read_only) return false;
    if (key == "enter") {
        break_line(buffer, code.syntax);
    } else if (key == "tab") {
        event.shift ? outdent(buffer) : indent(buffer);
    } else if (key == "ctrl+/" || (key == "ctrl+7" && event.shift)) {
        // Many European keyboards have the slash at Shift+7.
        toggle_comment(buffer, code.syntax.language());
    } else if (key == "ctrl+d") {
        duplicate_lines(buffer);
    } else if ((key == "ctrl+up" || key == "ctrl+down") && event.shift) {
        move_lines(buffer, key == "ctrl+down");
    } else if (key == "ctrl+space") {
        completion_.ask();
    } else {
        return false;
    }
    return true;
}

void CodePane::take_key(CodeText& code, const InputEvent& event) {
    view_.forget_clicks();
    if (completion_.take_key(code, names, event)) return;
    const bool is_character = event.kind == InputEvent::Kind::character;
    if (!is_character && event.key != "backspace") completion_.close();
    if (take_prompt_key(code, event)) return;
    if (prompt.has_caret()) return prompt.take_key(code, event);
    if (is_character) {
        if (code.read_only) return;
        type_character(code.buffer, code.syntax, event.character);
    } else if (!take_code_key(code, event) && !take_text_key(code.buffer, event, code.read_only)) {
        return;
    }
    if (is_character || event.key == "backspace") completion_.follow_typing(is_character);
    const bool may_leap = event.key == "ctrl+z" || event.key == "ctrl+y";
    if (event.key != "ctrl+a" && event.key != "ctrl+c") {
        code.reveal = may_leap ? CodeText::Reveal::centered : CodeText::Reveal::nearby;
    }
}

void CodePane::take(CodeText& code, const InputEvent& event) {
    follow(code);
    if (event.kind != InputEvent::Kind::key && event.kind != InputEvent::Kind::character) {
        take_mouse(code, event);
    } else if (is_active_) {
        take_key(code, event);
    }
    last_revision_ = code.buffer.revision();
}

void CodePane::draw_context_menu(CodeText& code) {
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Right) && ImGui::IsWindowHovered() &&
        is_within(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Right], view_.box())) {
        ImGui::OpenPopup("code menu");
    }
    if (!ImGui::BeginPopup("code menu")) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(16), scaled(8)});
    for (const MenuCommand& command : context_commands) {
        if (menu_item(command.label, command.shortcut, false, !command.edits || !code.read_only)) {
            take(code, {.key = lower_case(command.shortcut)});
        }
    }
    ImGui::PopStyleVar();
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void CodePane::draw(CodeText& code, float bottom, const std::vector<ErrorMark>& errors) {
    follow(code);
    Box box = remaining_box();
    box.high.y = std::max(box.low.y + 2 * code_cell().y, bottom - prompt.height());
    const bool has_caret = is_active_ && !prompt.has_caret();
    view_.draw(code, box,
               {names.vocabulary, errors, prompt.shown_matches(code), has_caret, is_active_});
    completion_.draw(code, names, view_);
    ImGui::SetCursorScreenPos(box.low);
    ImGui::Dummy({box.width(), box.height()});
    prompt.draw(code, is_active_);
    draw_context_menu(code);
}

}  // namespace runnel::viewer
