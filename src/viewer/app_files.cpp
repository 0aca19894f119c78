// Opening sketches, and following their files.
#include <filesystem>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {

void App::open(const Launch& launch, std::optional<int64_t> pause_at) {
    const auto action = [this, launch, pause_at] {
        SketchFiles files = SketchFiles::find(launch.sketch);
        if (broken_) context_.dismiss_errors();
        broken_.reset();
        try {
            const Sketch sketch = files.load();
            context_.printed.clear();
            context_.notify("");
            sketch_ = std::make_unique<OpenSketch>(context_, launch, files, sketch);
        } catch (const Error& error) {
            if (files.on_disk()) broken_ = Broken{launch, pause_at, std::move(files)};
            // Rethrow as a plain error, since a CheckFailure would pause the sketch still running.
            throw InputError(error.what());
        }
        if (pause_at) sketch_->player.pause_at = sketch_->player.first_step() + *pause_at;
        announce_sketch();
        context_.dismiss_errors();
        // Any other pending actions were meant for the previous sketch.
        context_.drop_pending();
    };
    context_.later(action, "Compiling");
}

void App::announce_sketch() {
    const std::string& source = sketch_->player.launch().sketch;
    gallery_.add(source, sketch_->player.sketch());
    context_.window.set_title(short_name_of(source) + " - Runnel");
}

void App::open_path(const std::string& path) {
    const std::filesystem::path file(path);
    const std::string extension = lower_case(file.extension().string());
    const Launch before = sketch_ ? sketch_->player.launch() : Launch{};
    if (is_checkpoint(file)) {
        return context_.later([this, path, before] { open_checkpoint(path, before); }, "Loading");
    }
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored) || extension.empty() || extension == ".toml" ||
        has_shadertoy_extension(path)) {
        return open({.sketch = path, .backend = before.backend, .debug = before.debug});
    }
    context_.later(
        [this, path] {
            if (!sketch_) throw_input_error("open a sketch before loading {} into it", path);
            sketch_->player.load_data(path, sketch_->canvas.view.field.name);
            sketch_->canvas.fit();
            context_.dismiss_errors();
        },
        "Loading");
}

void App::open_checkpoint(const std::string& path, const Launch& before) {
    const Checkpoint saved = load_checkpoint_header(path);
    const bool is_open = sketch_ && sketch_->player.sketch().digest == saved.digest;
    open({.sketch = is_open ? before.sketch : sketch_of_checkpoint(path),
          .backend = before.backend,
          .debug = before.debug,
          .resume = path},
         0);
}

bool App::watch_files() {
    if (now() - watched_at_ < watch_seconds) return false;
    watched_at_ = now();
    if (broken_ && broken_->files.changed()) {
        open(broken_->launch, broken_->pause_at);
    } else if (sketch_ && sketch_->files.changed()) {
        const auto reload = [this] {
            context_.dismiss_errors();
            broken_.reset();
            sketch_->reload();
            announce_sketch();
            context_.notify(
                format_text("Reloaded at step {}", sketch_->player.simulation().step_index()));
        };
        context_.later(reload, "Compiling");
    }
    return editor_.follow_disk() || context_.has_pending();
}

const SketchFiles* App::editable_files() const {
    if (broken_) return &broken_->files;
    return sketch_ && sketch_->files.on_disk() ? &sketch_->files : nullptr;
}

void App::toggle_editor() {
    page_ = Page::simulation;
    if (editable_files() != nullptr) {
        editor_.shown = !editor_.shown;
    } else if (sketch_) {
        context_.later([this] {
            sketch_->switch_to_copy();
            announce_sketch();
            editor_.shown = true;
        });
    }
}

void App::jump_to_error() {
    for (const std::string& error : context_.errors()) {
        const std::optional<Origin> origin = origin_of(error);
        if (origin && editable_files() != nullptr && editor_.jump_to(*origin, *editable_files())) {
            page_ = Page::simulation;
            return;
        }
    }
}

}  // namespace runnel::viewer
