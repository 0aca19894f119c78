#include "viewer/canvas/saving.hpp"

#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/shadertoy/shader_clock.hpp"

namespace runnel::viewer {
namespace {

std::string stem_for(Player& player, const std::string& field) {
    return format_text("{}-{}-{}", short_name_of(player.launch().sketch), field,
                       player.simulation().step_index());
}

void notify_saved(ViewerContext& context, const std::string& file) {
    context.notify("Saved " + std::filesystem::absolute(file).string());
}

}  // namespace

std::string unused_file_name(const std::string& stem, const std::string& extension) {
    std::string name = stem + extension;
    for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(name)); ++copy) {
        name = format_text("{}-{}{}", stem, copy, extension);
    }
    return name;
}

void save_pixels(ViewerContext& context, const std::string& stem, const HostArray& pixels) {
    const std::string file = unused_file_name(stem, ".png");
    stage_picture(file, pixels).commit();
    notify_saved(context, file);
}

void save_picture(ViewerContext& context, Player& player, Canvas& canvas) {
    player.show_turns(0);
    player.simulation().finish();
    save_pixels(context, stem_for(player, canvas.view.field.name),
                download(context.device, canvas.snapshot().pixels));
}

void save_field(ViewerContext& context, Player& player, const std::string& field,
                const std::string& extension) {
    player.show_turns(0);
    SketchRun& simulation = player.simulation();
    const std::string file = unused_file_name(stem_for(player, field), extension);
    simulation.stage(field, file).commit();
    notify_saved(context, file);
}

void save_checkpoint(ViewerContext& context, Player& player) {
    player.show_turns(0);
    const std::string file = unused_file_name(stem_for(player, "state"), ".ckpt");
    stage_checkpoint(file, player.simulation().checkpoint()).commit();
    notify_saved(context, file);
}

Recorder::~Recorder() {
    context_.attempt([&] { stop(); });
}

void Recorder::start(Player& player, Canvas& canvas) {
    const HostArray pixels = download(context_.device, canvas.snapshot().pixels);
    file_ = unused_file_name(stem_for(player, canvas.view.field.name), ".mp4");
    shape_ = pixels.shape();
    const double rate =
        video_frame_rate(player.sketch(), player.simulation().params(), player.steps_per_frame);
    video_ = std::make_unique<Video>(file_, shape_[1], shape_[0], rate);
    if (!catcher_) catcher_ = std::make_unique<InterruptCatcher>();
    video_->add(pixels);
    version_ = player.version();
}

void Recorder::add_frame(Player& player, Canvas& canvas) {
    if (!video_ || !player.turns().empty()) return;
    if (std::exchange(version_, player.version()) == player.version()) return;
    const HostArray pixels = download(context_.device, canvas.snapshot().pixels);
    if (pixels.shape() != shape_) return stop();
    try {
        video_->add(pixels);
    } catch (const Error&) {
        video_.reset();
        catcher_.reset();
        throw;
    }
}

void Recorder::stop() {
    if (!video_) return;
    const std::unique_ptr<InterruptCatcher> until_saved = std::move(catcher_);
    std::exchange(video_, nullptr)->finish().commit();
    notify_saved(context_, file_);
}

void copy_command(ViewerContext& context, Player& player) {
    const std::string image =
        unused_file_name(stem_for(player, player.sketch().view.field), ".png");
    Launch launch = player.launch();
    // The mouse sets its params behind the launch's back.
    const ControlsSpec& controls = player.sketch().controls;
    std::vector<std::string> names = controls.mouse_params;
    for (const PointerControl& pointer : controls.pointers)
        names.insert(names.end(), pointer.components.begin(), pointer.components.end());
    launch.params = by_component(player.sketch(), launch.params);
    for (const std::string& name : names) {
        const ParamSpec& param = require_named(player.sketch().params, name, "param");
        const double value = player.simulation().params().at(name);
        launch.params.erase(name);
        if (value != param.default_number()) launch.params[name] = format_option(param, value);
    }
    const std::string command =
        command_for(launch, player.simulation().step_index() - player.first_step(), image);
    context.window.copy_text(command);
    context.notify((player.diverged()
                        ? "Copied, but it does not replay painting or changes since the start: "
                        : "Copied: ") +
                   command);
}

}  // namespace runnel::viewer
