#include "viewer/editor/editor.hpp"

#include <algorithm>

#include "runnel/core/fail.hpp"
#include "viewer/ui/widgets.hpp"

#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

std::vector<std::string> text_files(const SketchFiles& files) {
    std::vector<std::string> paths;
    for (const auto& [path, bytes] : files.files()) {
        if (bytes && bytes->find('\0') == std::string::npos) paths.push_back(path);
    }
    return paths;
}

/// The file to open first: the code of the first step, which most edits are about.
std::string first_to_show(const std::vector<std::string>& paths, const SketchRun* simulation) {
    if (simulation != nullptr && !simulation->sketch().step.empty()) {
        const auto* pass = simulation->sketch().step.front().as<CodePassSpec>();
        const SourceText code = pass != nullptr ? pass->code : SourceText{};
        if (!code.empty() && std::ranges::count(paths, code.back().origin.file) > 0) {
            return code.back().origin.file;
        }
    }
    return paths.empty() ? "" : paths.front();
}

}  // namespace

const Document* Editor::current() const {
    return generated_ || !documents_.contains(path_) ? nullptr : &documents_.at(path_);
}

std::vector<std::string> Editor::unsaved() const {
    std::vector<std::string> paths;
    for (const auto& [path, document] : documents_) {
        if (document.edited()) paths.push_back(path);
    }
    return paths;
}

bool Editor::jump_to(const Origin& origin, const SketchFiles& files) {
    if (!files.on_disk() || std::ranges::count(text_files(files), origin.file) == 0) return false;
    shown = true;
    generated_.reset();
    path_ = origin.file;
    box_.jump_to(origin.line);
    return true;
}

void Editor::save() {
    for (const std::string& path : unsaved()) {
        if (documents_.at(path).save(false)) continue;
        generated_.reset();
        path_ = path;
        context_.notify(path + " is not saved: it has changed on disk too");
    }
}

bool Editor::follow_disk() {
    bool changed = false;
    for (auto& [path, document] : documents_) {
        try {
            changed |= document.follow_disk();
        } catch (const InputError&) {
            // Ignored here; saving the file reports why it cannot be read.
        }
    }
    return changed;
}

bool Editor::may_quit() {
    // Closing the window again, while the question is shown, quits without saving.
    if (asks_to_quit_ || unsaved().empty()) return true;
    asks_to_quit_ = true;
    return false;
}

std::optional<int> Editor::error_line() const {
    for (const std::string& error : context_.errors()) {
        const std::optional<Origin> origin = origin_of(error);
        if (origin && origin->file == path_) return origin->line;
    }
    return std::nullopt;
}

void Editor::draw_file_bar(const SketchFiles& files, const SketchRun* simulation) {
    std::vector<std::string> paths = text_files(files);
    const std::filesystem::path folder =
        std::filesystem::path(files.files().front().path).parent_path();
    // A broken sketch may not have been read as far as the file that is open.
    const bool belongs =
        documents_.contains(path_) && (!context_.errors().empty() || documents_.at(path_).edited());
    if (std::ranges::count(paths, path_) == 0 && !belongs) path_ = first_to_show(paths, simulation);
    std::vector<std::string> others = unsaved();
    others.push_back(path_);
    for (const std::string& path : others) {
        if (std::ranges::count(paths, path) == 0) paths.push_back(path);
    }
    const auto label_of = [&](const std::string& path) {
        const bool edited = documents_.contains(path) && documents_.at(path).edited();
        return std::filesystem::path(path).lexically_proximate(folder).string() +
               (edited ? " *" : "");
    };
    std::vector<std::string> labels;
    std::ranges::transform(paths, std::back_inserter(labels), label_of);
    const std::string generated_label = "Generated GLSL";
    if (simulation != nullptr) labels.push_back(generated_label);

    const float width = scaled(56);
    ImGui::SetNextItemWidth(shared_width(1) - 2 * (width + ImGui::GetStyle().ItemSpacing.x));
    if (const auto picked = combo("file", labels, generated_ ? generated_label : label_of(path_))) {
        generated_.reset();
        if (*picked < paths.size()) {
            path_ = paths[*picked];
        } else {
            generated_.emplace();
        }
    }
    ImGui::SameLine();
    if (button("Save", "Save every edited file, which reloads the sketch (Ctrl+S)", width)) {
        context_.later([this] { save(); });
    }
    ImGui::SameLine();
    if (button("Hide", "Back to the gallery; edits are kept", width)) shown = false;
}

void Editor::draw_conflict(Document& document) {
    wrapped_text("This file has changed on disk since you began to edit it.", color::error);
    if (button("Load theirs", "Drop the edits made here")) {
        context_.later([&document] { document.load(); });
    }
    ImGui::SameLine();
    if (button("Overwrite", "Save over the file on disk")) {
        context_.later([&document] { document.save(true); });
    }
}

void Editor::draw_generated(const SketchRun& simulation) {
    std::vector<GeneratedShader> shaders = simulation.shaders();
    std::vector<std::string> labels;
    labels.reserve(shaders.size());
    for (const GeneratedShader& shader : shaders) {
        labels.push_back(format_text("{}. {}", labels.size() + 1, shader.name));
    }
    if (shaders.empty()) return;
    size_t& index = generated_.value();
    index = std::min(index, shaders.size() - 1);
    ImGui::SetNextItemWidth(shared_width(1));
    index = combo("shader", labels, labels[index]).value_or(index);
    box_.draw(labels[index], 0, shaders[index].glsl, true, std::nullopt);
}

void Editor::draw(const SketchFiles& files, const SketchRun* simulation) {
    if (const Document* shown_document = current()) {
        note_status("editor/path", shown_document->path());
        note_status("editor/text", shown_document->text);
        note_status("editor/edited", shown_document->edited());
        note_status("editor/line", 1.0 * cursor_line());
    }
    if (simulation == nullptr) generated_.reset();
    draw_file_bar(files, simulation);
    if (generated_ && simulation != nullptr) return draw_generated(*simulation);
    if (!context_.attempt([&] { documents_.try_emplace(path_, path_); })) return;
    Document& document = documents_.at(path_);
    if (document.in_conflict()) draw_conflict(document);
    const bool editable = CodeBox::can_edit(document.text);
    if (!editable)
        wrapped_text("This pane cannot keep all the file's characters, so it only shows it.");
    box_.draw(path_, document.loads(), document.text, !editable, error_line());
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
