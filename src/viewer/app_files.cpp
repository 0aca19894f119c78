// Opening sketches, and following their files.
#include <filesystem>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "viewer/app.hpp"

namespace runnel::viewer {

void App::open(const Launch& launch, std::optional<int64_t> pause_at) {
    const auto opening = std::make_shared<Opening>(Opening{launch, pause_at});
    const auto plan = [this, opening] {
        SketchFiles& files = opening->files.emplace(SketchFiles::find(opening->launch.sketch));
        if (broken_) context_.dismiss_errors();
        const auto sketch = std::make_shared<const Sketch>(files.load());
        return Compiler::Build{opening->launch, sketch->digest,
                               [this, opening, sketch] { start(*opening, *sketch); }};
    };
    const auto on_failure = [this, opening] {
        broken_.reset();
        if (opening->files && opening->files->on_disk())
            broken_ = Broken{opening->launch, opening->pause_at, *opening->files};
    };
    context_.compiler.clear();
    context_.compiler.add({"open", plan, true, on_failure});
    opening_ = opening;
}

void App::start(const Opening& opening, const Sketch& sketch) {
    const auto& [launch, pause_at, files] = opening;
    context_.printed.clear();
    context_.notify("");
    std::unique_ptr<OpenSketch> opened;
    try {
        opened = std::make_unique<OpenSketch>(context_, launch, files.value(), sketch);
    } catch (const CheckFailure& failure) {
        // Rethrow as a plain error, since a CheckFailure would pause the sketch still running.
        throw InputError(failure.what());
    }
    if (pause_at) opened->player.pause_at = opened->player.first_step() + *pause_at;
    opened->player.real_time = !pause_at && has_shader_clock(sketch);
    switch_to(std::move(opened));
}

void App::switch_to(std::unique_ptr<OpenSketch> next) {
    left_ = std::exchange(sketch_, std::move(next));
    if (left_ && !left_->set_aside()) left_.reset();
    broken_.reset();
    announce_sketch();
    context_.dismiss_errors();
    // Any other pending actions were meant for the previous sketch.
    context_.drop_pending();
    context_.compiler.clear();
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
        // A sketch that is open, or was the last to be, keeps its state.
        const bool is_open = sketch_ && before.sketch == path;
        if (!is_open && !(left_ && left_->player.launch().sketch == path))
            return open({.sketch = path, .backend = before.backend, .debug = before.debug});
        return context_.later([this, is_open] {
            if (!is_open && left_) return switch_to(std::move(left_));
            if (context_.compiler.has("open")) context_.compiler.clear();
            if (std::exchange(broken_, std::nullopt)) context_.dismiss_errors();
        });
    }
    const SketchFiles* const files = shader_files();
    if (files != nullptr && files->kind() != SketchFiles::Kind::sketch &&
        media_kind_of(path) != ChannelKind::none) {
        return take_drop({path}, std::nullopt);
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
    if (context_.compiler.has("open")) {
        // A save overtakes the first compile too.
        const std::shared_ptr<Opening> first = opening_;
        if (first->files && first->files->changed()) open(first->launch, first->pause_at);
    } else if (broken_ && broken_->files.changed()) {
        open(broken_->launch, broken_->pause_at);
    } else if (sketch_ && (sketch_->files.changed() || sketch_->misses_reload())) {
        reload();
    }
    if (editable_files() != nullptr) context_.attempt([&] { context_.compiler.stand_by(); });
    return editor_.follow_disk() || context_.has_pending() || context_.compiler.is_due();
}

void App::reload() {
    sketch_->reload([this, change = editor_.changes.take_notice()] {
        broken_.reset();
        announce_sketch();
        const int64_t step = sketch_->player.simulation().step_index();
        context_.notify(change.empty() ? format_text("Reloaded at step {}", step) : change);
    });
}

const SketchFiles* App::editable_files() const {
    const SketchFiles* const files = broken_   ? &broken_->files
                                     : sketch_ ? &sketch_->files
                                               : nullptr;
    return files != nullptr && files->is_editable() ? files : nullptr;
}

void App::toggle_editor() {
    page_ = Page::simulation;
    if (editable_files() != nullptr) {
        editor_.shown = !editor_.shown;
    } else if (broken_) {
        context_.later([this] { edit_copy_of_broken_export(); });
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
