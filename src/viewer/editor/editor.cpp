// The editor's files, and the input that it takes. editor_panel.cpp draws it.
#include "viewer/editor/editor.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "viewer/editor/shader_passes.hpp"
#include "viewer/editor/sketch_names.hpp"

namespace runnel::viewer {
namespace {

bool is_text_file(const SketchFiles::File& file) {
    return file.bytes && file.bytes->find('\0') == std::string::npos;
}

std::vector<std::string> text_files(const SketchFiles& files) {
    std::vector<std::string> paths;
    for (const SketchFiles::File& file : files.files()) {
        if (is_text_file(file)) paths.push_back(file.path);
    }
    return paths;
}

bool is_shadertoy(const SketchFiles& files) {
    return files.kind() != SketchFiles::Kind::sketch;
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

bool is_press(const InputEvent& event) {
    return event.kind == InputEvent::Kind::press || event.kind == InputEvent::Kind::other_press;
}

/// Resizing a panel is no reason to take the keys from the editor.
bool is_on_splitter() {
    const ImGuiMouseCursor shape = ImGui::GetMouseCursor();
    return shape == ImGuiMouseCursor_ResizeEW || shape == ImGuiMouseCursor_ResizeNS;
}

}  // namespace

std::vector<std::string> Editor::unsaved() const {
    std::vector<std::string> paths;
    for (const auto& [path, document] : documents_) {
        if (document.edited()) paths.push_back(path);
    }
    return paths;
}

void Editor::move_to_copy(const std::string& original, const std::string& copy) {
    auto entry = documents_.extract(original);
    if (entry.empty()) return;
    entry.key() = copy;
    entry.mapped().set_path(copy);
    entry.mapped().load();
    documents_.erase(copy);
    documents_.insert(std::move(entry));
    if (original == workspace().current) copy_in_view_ = copy;
}

void Editor::adopt_documents(const std::vector<std::string>& paths) {
    const auto place_of = [](const std::string& path) {
        return std::filesystem::absolute(path).lexically_normal();
    };
    for (const std::string& path : paths) {
        if (documents_.contains(path)) continue;
        const auto same = std::ranges::find_if(
            documents_, [&](const auto& entry) { return place_of(entry.first) == place_of(path); });
        if (same == documents_.end()) continue;
        auto entry = documents_.extract(same);
        entry.key() = path;
        entry.mapped().set_path(path);
        documents_.insert(std::move(entry));
    }
}

void Editor::follow_sketch(const SketchFiles& files, const SketchRun* simulation) {
    const bool is_other_sketch = main_path_ != files.files().front().path;
    main_path_ = files.files().front().path;
    if (is_other_sketch) names_digest_.reset();
    if (simulation == nullptr) generated_.reset();
    Workspace& open = workspace();
    std::vector<std::string> paths = text_files(files);
    const auto keep = [&](const std::vector<std::string>& others) {
        for (const std::string& path : others) {
            if (std::ranges::count(paths, path) == 0) paths.push_back(path);
        }
    };
    keep(open.created);
    if (is_other_sketch) {
        adopt_documents(paths);
        const std::string wanted = std::exchange(copy_in_view_, {});
        for (const std::string& path : paths) {
            if (!wanted.empty() && same_file(path, wanted)) open.current = path;
        }
    }
    // A broken sketch may not have been read as far as some of its files.
    if (!context_.errors().empty()) keep(open.paths);
    keep(unsaved());
    // The file in view stays, even if a save has just taken it out of the sketch.
    const auto in_view = documents_.find(open.current);
    if (in_view != documents_.end() && in_view->second.exists()) keep({open.current});
    sort_by_pass(files, paths);
    if (std::ranges::count(paths, open.current) == 0) {
        open.current = first_to_show(paths, is_shadertoy(files) ? nullptr : simulation);
    }
    open.paths = std::move(paths);
    if (const std::optional<std::string> added = changes.take_added_file(files)) show_file(*added);
}

void Editor::follow_names(const SketchFiles& files, const SketchRun* simulation) {
    pane_.names.other_files.clear();
    for (const SketchFiles::File& file : files.files()) {
        if (is_text_file(file) && file.path != workspace().current &&
            language_of(file.path) == Language::glsl) {
            pane_.names.other_files.emplace_back(file.bytes.value());
        }
    }
    const Sketch* const sketch = simulation != nullptr ? &simulation->sketch() : nullptr;
    const uint64_t digest = sketch != nullptr ? sketch->digest : 0;
    if (std::exchange(names_digest_, digest) == digest) return;
    pane_.names.vocabulary = vocabulary_of(sketch, is_shadertoy(files));
}

void Editor::show_file(const std::string& path) {
    generated_.reset();
    Workspace& open = workspace();
    open.current = path;
    if (std::ranges::count(open.paths, path) == 0) open.paths.push_back(path);
}

Document* Editor::current_document() {
    const std::string& path = workspace().current;
    if (!context_.attempt([&] { documents_.try_emplace(path, path); })) return nullptr;
    return &documents_.at(path);
}

CodeText* Editor::current_code() {
    if (generated_) return &generated_code_;
    Document* const document = current_document();
    return document != nullptr ? &document->code() : nullptr;
}

std::string Editor::create_file(const std::string& name) {
    std::filesystem::path file(trim(name));
    if (file.empty() || file.has_parent_path() || file.string().starts_with('.')) {
        return "Type a plain file name, such as noise.glsl.";
    }
    if (!file.has_extension()) file += ".glsl";
    const std::string path = std::filesystem::path(main_path_).parent_path() / file;
    // With "x", this fails if anything has the name, even a link that leads nowhere.
    std::FILE* const created = std::fopen(path.c_str(), "wx");
    if (created == nullptr) {
        return errno == EEXIST
                   ? format_text("{} already exists.", file.string())
                   : format_text("Cannot create {}: {}.", file.string(), std::strerror(errno));
    }
    std::fclose(created);
    workspace().created.push_back(path);
    show_file(path);
    context_.notify(
        format_text("Created {}; to use it, write #include \"{}\"", path, file.string()));
    return {};
}

bool Editor::jump_to(const Origin& origin, const SketchFiles& files) {
    if (!files.on_disk() || std::ranges::count(text_files(files), origin.file) == 0) return false;
    shown = true;
    jump_ = origin;
    jump_frame_ = ImGui::GetFrameCount();
    return true;
}

void Editor::finish_jump() {
    const std::optional<Origin> origin = std::exchange(jump_, std::nullopt);
    if (!origin) return;
    show_file(origin->file);
    if (Document* const document = current_document()) {
        pane_.go_to_line(document->code(), document->line_of_saved(origin->line - 1));
        // This takes the keys from any of ImGui's own text boxes.
        ImGui::SetWindowFocus();
    }
}

bool Editor::is_about_to_take_keys() const {
    const auto is_inside = [&](const InputEvent& event) {
        return is_press(event) && is_within(event.at, box_);
    };
    return jump_frame_ == ImGui::GetFrameCount() ||
           (drawn_frame_ == ImGui::GetFrameCount() &&
            std::ranges::any_of(logged_input(), is_inside));
}

bool Editor::take_file_key(const InputEvent& event) {
    const std::string& key = event.key;
    if (key == "ctrl+enter" || key == "alt+enter") {
        context_.attempt([&] { save(); });
    } else if (key == "ctrl+tab" || key == "ctrl+pageup" || key == "ctrl+pagedown") {
        const Workspace& open = workspace();
        const size_t count = open.paths.size();
        if (count == 0) return true;
        const auto at =
            static_cast<size_t>(std::ranges::find(open.paths, open.current) - open.paths.begin());
        const bool backward = key == "ctrl+pageup" || event.shift;
        show_file(open.paths[(at + (backward ? count - 1 : 1)) % count]);
    } else {
        return false;
    }
    return true;
}

void Editor::take_input() {
    // What came while the pane was hidden, such as the key that shows it, was not meant for it.
    const int frame = ImGui::GetFrameCount();
    bool was_hidden = std::exchange(drawn_frame_, frame) != frame - 1;
    if (has_popup()) {
        pane_.skip_input();
        return finish_jump();
    }
    // A jump by F8 waits for the keys that were pressed before it.
    if (std::ranges::count(logged_input(), std::string("f8"), &InputEvent::key) == 0) finish_jump();
    for (const InputEvent& event : logged_input()) {
        if (event.key == "f8") {
            finish_jump();
            was_hidden = false;
        }
        if (was_hidden) continue;
        if (is_press(event)) {
            if (!is_within(event.at, box_)) {
                if (!is_on_splitter()) pane_.deactivate();
                continue;
            }
            pane_.activate();
            if (const std::optional<std::string> path = tabs_.path_at(event.at)) {
                show_file(*path);
                pane_.prompt.give_up_caret();
            }
        }
        if (pane_.is_active() && take_file_key(event)) continue;
        if (CodeText* const code = current_code()) pane_.take(*code, event);
    }
}

void Editor::finish_input() {
    if (drawn_frame_ != ImGui::GetFrameCount() - 1) return;
    // These are views of the files that the last frame was given.
    pane_.names.other_files.clear();
    take_input();
    drawn_frame_ = -1;
}

std::map<std::string, std::string> Editor::unsaved_bytes() const {
    std::map<std::string, std::string> edits;
    for (const std::string& path : unsaved()) edits[path] = documents_.at(path).bytes();
    return edits;
}

void Editor::save() {
    for (const std::string& path : unsaved()) {
        if (documents_.at(path).save(false)) continue;
        show_file(path);
        context_.notify(path + " is not saved: it has changed on disk too");
    }
}

bool Editor::follow_disk() {
    bool changed = !context_.attempt([&] { outside_editor_.check(); });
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

}  // namespace runnel::viewer
