// Opening sketches, and following their files.
#include <filesystem>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/load/shadertoy.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {

void App::open(const Launch& launch, std::optional<int64_t> pause_at) {
    const auto action = [this, launch, pause_at] {
        SketchFiles files = SketchFiles::find(launch.sketch);
        if (broken_) desk_.dismiss_errors();
        broken_.reset();
        try {
            const Sketch sketch = files.load();
            desk_.printed.clear();
            desk_.notify("");
            bench_ = std::make_unique<OpenSketch>(desk_, launch, files, sketch);
        } catch (const Error& error) {
            if (files.on_disk()) broken_ = Broken{launch, pause_at, std::move(files)};
            // A failed check is not the running sketch's, and must not pause it.
            throw InputError(error.what());
        }
        if (pause_at) bench_->player.pause_at = bench_->player.first_step() + *pause_at;
        announce_sketch();
        desk_.dismiss_errors();
        // Whatever else waits was meant for the sketch that has gone.
        desk_.drop_pending();
    };
    desk_.later(action, "Compiling");
}

void App::announce_sketch() {
    const std::string& source = bench_->player.launch().sketch;
    gallery_.add(source, bench_->player.sketch());
    desk_.window.set_title(short_name_of(source) + " - Runnel");
}

void App::open_path(const std::string& path) {
    const std::filesystem::path file(path);
    const std::string extension = lower_case(file.extension().string());
    const Launch before = bench_ ? bench_->player.launch() : Launch{};
    if (is_checkpoint(file)) {
        return desk_.later([this, path, before] { open_checkpoint(path, before); }, "Loading");
    }
    std::error_code ignored;
    if (std::filesystem::is_directory(file, ignored) || extension.empty() || extension == ".toml" ||
        has_shadertoy_extension(path)) {
        return open({.sketch = path, .backend = before.backend, .debug = before.debug});
    }
    desk_.later(
        [this, path] {
            if (!bench_) throw_input_error("open a sketch before loading {} into it", path);
            bench_->player.load_data(path, bench_->canvas.look.field.name);
            bench_->canvas.fit();
            desk_.dismiss_errors();
        },
        "Loading");
}

void App::open_checkpoint(const std::string& path, const Launch& before) {
    const Checkpoint saved = load_checkpoint(path);
    const bool is_open = bench_ && bench_->player.sketch().digest == saved.digest;
    open({.sketch = is_open ? before.sketch : source_of(saved),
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
    } else if (bench_ && bench_->files.changed()) {
        const auto reload = [this] {
            desk_.dismiss_errors();
            broken_.reset();
            bench_->reload();
            announce_sketch();
            desk_.notify(
                format_text("Reloaded at step {}", bench_->player.simulation().step_index()));
        };
        desk_.later(reload, "Compiling");
    }
    return editor_.follow_disk() || desk_.has_pending();
}

const SketchFiles* App::editable_files() const {
    if (broken_) return &broken_->files;
    return bench_ && bench_->files.on_disk() ? &bench_->files : nullptr;
}

void App::toggle_editor() {
    page_ = Page::simulation;
    if (editable_files() != nullptr) {
        editor_.shown = !editor_.shown;
    } else if (bench_) {
        desk_.later([this] {
            bench_->switch_to_copy();
            announce_sketch();
            editor_.shown = true;
        });
    }
}

void App::jump_to_error() {
    for (const std::string& error : desk_.errors()) {
        const std::optional<Origin> origin = origin_of(error);
        if (origin && editable_files() != nullptr && editor_.jump_to(*origin, *editable_files())) {
            page_ = Page::simulation;
            return;
        }
    }
}

}  // namespace runnel::viewer
