// The File menu, and its dialogs.
#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"
#include "viewer/app.hpp"
#include "viewer/session/save_as.hpp"

namespace runnel::viewer {
namespace {

bool is_sketch_folder(const std::filesystem::path& folder) {
    std::error_code ignored;
    return std::filesystem::exists(folder / manifest_name, ignored) ||
           std::filesystem::exists(folder / shader_manifest_name, ignored);
}

/// A name that is not taken in the folder: the stem, or the stem with a number.
std::string unused_name_in(const std::filesystem::path& folder, const std::string& stem,
                           const std::string& extension = {}) {
    return std::filesystem::path(unused_file_name(folder / stem, extension)).filename();
}

}  // namespace

void App::draw_file_menu() {
    if (menu_item("New sketch...", "Ctrl+N")) ask_for_new(false);
    if (menu_item("New shader...", "Ctrl+Shift+N")) ask_for_new(true);
    if (menu_item("Open...", "Ctrl+O")) ask_to_open();
    if (menu_item("Save", "Ctrl+S", false, editing())) context_.later([this] { editor_.save(); });
    if (menu_item("Save as...", "", false, sketch_ || broken_)) ask_to_save_as();
    ImGui::Separator();
    draw_recent_files();
    ImGui::Separator();
    if (menu_item("Quit", "Ctrl+Q")) context_.window.close();
}

void App::draw_recent_files() {
    const std::vector<std::string> recent = settings_.values().recent;
    text(recent.empty() ? "No recent files" : "Recent", color::faint);
    for (const std::string& path : recent) {
        if (list_item("recent:" + path, elided(abbreviate_home(path), scaled(380), true), false))
            open_path(gallery_.name_for(path));
    }
    if (!recent.empty() && menu_item("Clear recent files"))
        settings_.change([](SettingsValues& values) { values.recent.clear(); });
}

void App::ask_to_open() {
    file_dialog_.show(
        {.title = "Open",
         .help = "A sketch's folder, a shader, a Shadertoy export or a checkpoint",
         .extensions = {".toml", ".glsl", ".frag", ".fs", ".fsh", ".glslf", ".json", ".ckpt"},
         .opens_folder = is_sketch_folder,
         .on_chosen = [this](const std::string& path) { open_path(gallery_.name_for(path)); }});
}

void App::start_new(SketchFiles starter, const std::string& folder) {
    starter.load();
    open_path(starter.copy_to(folder));
    page_ = Page::simulation;
    canvas_only_ = false;
    editor_.shown = true;
}

void App::new_sketch() {
    context_.later(
        [this] { start_new(SketchFiles::embedded("starter"), unused_file_name("my-sketch", "")); });
}

void App::new_shader() {
    context_.later(
        [this] { start_new(SketchFiles::starter_shader(), unused_file_name("my-shader", "")); });
}

void App::ask_for_new(bool shader) {
    const auto create = [this, shader](const std::string& path) {
        start_new(shader ? SketchFiles::starter_shader() : SketchFiles::embedded("starter"), path);
    };
    file_dialog_.show({.title = shader ? "New shader" : "New sketch",
                       .mode = FileDialog::Mode::save,
                       .action = "Create",
                       .help = shader ? "A new folder, with an Image pass as on Shadertoy"
                                      : "A new folder, with a commented example of a simulation",
                       .folder = ".",
                       .name = unused_name_in(".", shader ? "my-shader" : "my-sketch"),
                       .opens_folder = is_sketch_folder,
                       .on_chosen = create});
}

void App::ask_to_save_as() {
    const SketchFiles& files = broken_ ? broken_->files : sketch_->files;
    const std::filesystem::path main = std::filesystem::absolute(files.main_path());
    const bool is_file = is_single_file(files);
    const std::filesystem::path folder = !files.on_disk() ? "."
                                         : is_file        ? main.parent_path()
                                                          : main.parent_path().parent_path();
    const std::string name =
        short_name_of((broken_ ? broken_->launch : sketch_->player.launch()).sketch);
    file_dialog_.show(
        {.title = "Save as",
         .mode = FileDialog::Mode::save,
         .help =
             format_text("A copy of {} with your edits, which goes on from the same state", name),
         .folder = folder,
         .name = unused_name_in(folder, files.on_disk() ? name + "-copy" : "my-" + name,
                                is_file ? main.extension() : ""),
         .extensions = {is_file ? lower_case(main.extension().native()) : ".toml"},
         .opens_folder = is_sketch_folder,
         .on_chosen = [this](const std::string& path) { save_as(path); }});
}

void App::save_as(const std::string& path) {
    const SavedCopy copy =
        save_sketch_as(broken_ ? broken_->files : sketch_->files, path, editor_.unsaved_bytes());
    context_.later([this, copy] {
        for (const auto& [original, place] : copy.places) editor_.move_to_copy(original, place);
        if (broken_) {
            Launch launch = broken_->launch;
            launch.sketch = copy.name;
            return open(launch, broken_->pause_at);
        }
        // The running code stays until the copy's has compiled, which the edits may prevent.
        const std::string notice = "Saved as " + copy.name;
        context_.notify(notice);
        sketch_->use_files_of(copy.name);
        sketch_->reload([this, notice] {
            announce_sketch();
            context_.notify(notice);
        });
    });
}

}  // namespace runnel::viewer
