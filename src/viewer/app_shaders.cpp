// What the window does for shader folders: going on from a copy, and dropped media.
#include "viewer/app.hpp"
#include "viewer/canvas/saving.hpp"
#include "viewer/editor/channel_drops.hpp"

namespace runnel::viewer {

const SketchFiles* App::shader_files() const {
    if (broken_ && (editing() || !sketch_)) return &broken_->files;
    return sketch_ ? &sketch_->files : nullptr;
}

void App::connect_shader_changes() {
    editor_.changes.player = [this] {
        return sketch_ && shader_files() == &sketch_->files ? &sketch_->player : nullptr;
    };
    editor_.changes.switch_to = [this](const std::string& folder) {
        if (editor_.changes.player() == nullptr) return open_path(folder);
        sketch_->use_files_of(folder);
        reload();
    };
}

void App::edit_copy_of_broken_export() {
    if (!broken_) return;
    const SketchFiles& files = broken_->files;
    open_path(files.copy_to(unused_file_name("my-" + short_name_of(files.main_path()), "")));
    editor_.shown = true;
}

void App::take_drop(std::vector<std::string> paths, std::optional<ChannelSlot> slot) {
    if (const SketchFiles* files = shader_files())
        paths = drop_on_shader(editor_.changes, *files, std::move(paths), slot);
    for (const std::string& path : paths) open_path(gallery_.name_for(path));
}

}  // namespace runnel::viewer
