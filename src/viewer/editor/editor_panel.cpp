// What the editor draws around the code: its buttons, tabs and questions.
#include "viewer/editor/editor.hpp"

#include <imgui_internal.h>

#include "runnel/core/format.hpp"
#include "viewer/editor/shader_passes.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

/// Opens a menu under the last widget, if that was `pressed`, and fills it while it is open.
void editor_menu(const char* name, bool pressed, const std::function<void()>& contents) {
    if (pressed) {
        ImGui::OpenPopup(name);
        ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y});
    }
    if (!ImGui::BeginPopup(name)) return;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(16), scaled(8)});
    contents();
    ImGui::PopStyleVar();
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace

std::vector<FileTab> Editor::tabs_of(const SketchFiles& files,
                                     const std::vector<ErrorMark>& errors) {
    const std::filesystem::path folder =
        std::filesystem::path(files.files().front().path).parent_path();
    std::vector<FileTab> tabs;
    for (const std::string& path : workspace().paths) {
        const std::string name = std::filesystem::path(path).lexically_proximate(folder);
        tabs.push_back({path, pass_title(files, path).value_or(name),
                        documents_.contains(path) && documents_.at(path).edited(),
                        std::ranges::count(errors, path, &ErrorMark::file) > 0});
    }
    return tabs;
}

void Editor::ask_for_new_file() {
    pane_.prompt.ask("New file", "name.glsl",
                     [this](CodeText&, const std::string& name) { return create_file(name); });
}

void Editor::draw_revert_menu(Document& document) {
    if (menu_item("To the saved file", "", false, document.edited())) {
        context_.attempt([&] { document.load(); });
    }
    if (menu_item("To the file as first opened", "", false, !document.is_as_opened())) {
        document.revert_to_opened();
    }
}

void Editor::draw_file_list(const std::vector<FileTab>& tabs, bool has_shaders) {
    for (const FileTab& tab : tabs) {
        if (list_item("file:" + tab.title, tab.title + (tab.edited ? " *" : ""),
                      !generated_ && tab.path == workspace().current)) {
            show_file(tab.path);
        }
    }
    if (!has_shaders) return;
    ImGui::Separator();
    if (list_item("file:Generated GLSL", "Generated GLSL", generated_.has_value())) {
        generated_ = generated_.value_or(0);
    }
}

void Editor::draw_toolbar(const std::vector<FileTab>& tabs, bool has_shaders) {
    const Box row = remaining_box();
    const float gap = scaled(4);
    Document* const document = generated_ ? nullptr : current_document();
    if (button("Save", "Save every edited file, which reloads the sketch (Ctrl+S, Alt+Enter)", 0,
               std::ranges::any_of(tabs, &FileTab::edited))) {
        context_.later([this] { save(); });
    }
    ImGui::SameLine(0, gap);
    if (button("Find", "Ctrl+F; Ctrl+H replaces too") && current_code() != nullptr) {
        pane_.prompt.open_search(*current_code(), true);
    }
    ImGui::BeginDisabled(document == nullptr);
    ImGui::SameLine(0, gap);
    const bool reverts = button("Revert", "Go back to an earlier text. Ctrl+Z undoes that");
    if (document != nullptr) editor_menu("revert", reverts, [&] { draw_revert_menu(*document); });
    ImGui::SameLine(0, gap);
    if (button("My editor", "Save this file, and open it with $VISUAL or xdg-open") &&
        document != nullptr) {
        context_.later([this, document] {
            document->save(false);
            outside_editor_.open(document->path());
            context_.notify("Opening " + document->path() + " in your editor");
        });
    }
    ImGui::EndDisabled();
    const float left = ImGui::GetItemRectMax().x + gap;

    const float width = scaled(48);
    const float right = std::max(left, row.high.x - 2 * width - gap);
    if (const CodeText* const code = current_code()) {
        const size_t cursor = code->buffer.cursor();
        const std::string place = format_text("{}:{}", code->buffer.line_of(cursor) + 1,
                                              code->buffer.column_of(cursor) + 1);
        if (ImGui::CalcTextSize(place.c_str()).x + 3 * gap < right - left) {
            draw_text({right - 2 * gap, row.low.y + ImGui::GetFrameHeight() / 2}, {1, 0.5}, place);
        }
    }
    ImGui::SameLine(0, gap + right - left);
    const bool lists = button("Files", "All the files, and the generated GLSL", width);
    mark("file");
    editor_menu("files", lists, [&] { draw_file_list(tabs, has_shaders); });
    ImGui::SameLine(0, gap);
    if (button("Hide", "Back to the gallery; edits are kept", width)) {
        shown = false;
        pane_.deactivate();
    }
}

void Editor::draw_conflict(Document& document) {
    wrapped_text("This file has changed on disk since you began to edit it.", color::error);
    if (button("Load theirs", "Ctrl+Z then brings back the edits made here")) {
        context_.later([&document] { document.load(); });
    }
    ImGui::SameLine();
    if (button("Overwrite", "Save over the file on disk")) {
        context_.later([&document] { document.save(true); });
    }
}

void Editor::draw_shader_choice(const SketchRun& simulation) {
    const std::vector<GeneratedShader> shaders = simulation.shaders();
    std::vector<std::string> labels;
    labels.reserve(shaders.size());
    for (const GeneratedShader& shader : shaders) {
        labels.push_back(format_text("{}. {}", labels.size() + 1, shader.name));
    }
    std::string_view glsl;
    if (!shaders.empty()) {
        size_t index = std::min(generated_.value_or(0), shaders.size() - 1);
        begin_row("Generated GLSL");
        index = combo("shader", labels, labels[index]).value_or(index);
        if (std::exchange(generated_, index) != index) generated_code_.top_line = 0;
        glsl = shaders[index].glsl;
    }
    generated_code_.buffer.assign(glsl);
}

void Editor::note_state(const std::vector<FileTab>& tabs, const std::vector<ErrorMark>& errors) {
    if (status_path() == nullptr) return;
    const CodeText* const code = current_code();
    if (code == nullptr) return;
    const TextBuffer& buffer = code->buffer;
    std::vector<std::string> titles;
    titles.reserve(tabs.size());
    for (const FileTab& tab : tabs) {
        titles.push_back(tab.title + (tab.edited ? "*" : "") + (tab.has_error ? "!" : ""));
    }
    std::vector<double> lines;
    lines.reserve(errors.size());
    for (const ErrorMark& error : errors) lines.push_back(error.line + 1);
    note_status("editor/path", generated_ ? std::string() : workspace().current);
    note_status("editor/text", buffer.text());
    note_status("editor/edited", !generated_ && documents_.at(workspace().current).edited());
    note_status("editor/line", buffer.line_of(buffer.cursor()) + 1.0);
    note_status("editor/column", buffer.column_of(buffer.cursor()) + 1.0);
    note_status("editor/selection", std::string(buffer.text(buffer.selection().range())));
    note_status("editor/top_line", code->top_line + 1);
    note_status("editor/active", pane_.is_active());
    note_status("editor/tabs", std::move(titles));
    note_status("editor/error_lines", std::move(lines));
}

void Editor::draw(const SketchFiles& files, const SketchRun* simulation) {
    follow_sketch(files, simulation);
    follow_names(files, simulation);
    take_input();
    box_ = remaining_box();

    std::vector<ErrorMark> errors = error_marks(context_.errors());
    const std::vector<FileTab> tabs = tabs_of(files, errors);
    draw_toolbar(tabs, simulation != nullptr);
    const bool adds = tabs_.draw(tabs, generated_ ? "" : workspace().current);
    editor_menu("add", adds, [&] {
        draw_pass_choices(changes, files);
        if (can_add_pass(files)) ImGui::Separator();
        if (menu_item("New file...")) ask_for_new_file();
    });

    Document* const document = generated_ ? nullptr : current_document();
    std::erase_if(errors, [&](const ErrorMark& error) {
        return document == nullptr || error.file != document->path();
    });
    if (document != nullptr) {
        for (ErrorMark& error : errors) error.line = document->line_of_saved(error.line);
        if (document->in_conflict()) draw_conflict(*document);
    } else if (generated_ && simulation != nullptr) {
        draw_shader_choice(*simulation);
    }
    if (CodeText* const code = current_code()) {
        const std::string path = document != nullptr ? document->path() : "";
        pane_.draw(*code, box_.high.y - ChannelSlots::height(files, path), errors);
        slots.draw(files, path);
    } else {
        wrapped_text("This file cannot be read.");
    }
    // A dialog, such as the help, needs the viewer's keys.
    if (pane_.is_active() && ImGui::GetTopMostPopupModal() == nullptr) {
        ImGui::GetIO().WantTextInput = true;
    }
    note_state(tabs, errors);
}

void Editor::draw_quit_question() {
    dialog("quit", asks_to_quit_, [&] {
        heading("These files have edits that are not saved");
        for (const std::string& path : unsaved()) text(path);
        ImGui::Dummy({0, scaled(8)});
        if (button("Save and quit", "")) {
            asks_to_quit_ = false;
            context_.later([this] {
                shown = true;
                save();
                if (unsaved().empty()) context_.window.close();
            });
        }
        ImGui::SameLine();
        if (button("Discard", "")) context_.window.close();
        ImGui::SameLine();
        if (button("Cancel", "")) asks_to_quit_ = false;
    });
}

}  // namespace runnel::viewer
