#include "viewer/open_sketch.hpp"

#include <utility>

#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::viewer {

void OpenSketch::advance(bool held) {
    const bool was_playing = player.playing;
    const bool succeeded = context_.attempt([&] {
        monitor.update(player);
        recorder_.add_frame(player, canvas);
        if (held) return;
        player.advance();
        if (!player.playing) monitor.update(player);
    });
    if (!succeeded) player.playing = false;
    interrupted_ = !player.playing && (interrupted_ || (was_playing && !succeeded));
    if (const auto failure = std::exchange(context_.failure, std::nullopt)) {
        player.playing = false;
        context_.attempt([&] { canvas.show_failure(*failure); });
    }
}

void OpenSketch::go_on_with(const Sketch& edited, const std::string& source) {
    const ViewSpec before = player.sketch().view;
    try {
        player.reload(edited, source);
    } catch (const CheckFailure& failure) {
        // Rethrow as a plain error, since the new code's CheckFailure must not pause the old code.
        throw InputError(failure.what());
    }
    canvas.leave_failure();
    canvas.view.follow_edit(player.simulation(), before);
    player.playing |= std::exchange(interrupted_, false);
    race = {};
}

void OpenSketch::reload() {
    go_on_with(files.load(), player.launch().sketch);
}

void OpenSketch::switch_to_copy() {
    const std::string name =
        files.copy_to(unused_file_name("my-" + short_name_of(player.launch().sketch), ""));
    SketchFiles copy = SketchFiles::find(name);
    go_on_with(copy.load(), name);
    files = std::move(copy);
    context_.notify("Copied to " + std::filesystem::absolute(name).string());
}

}  // namespace runnel::viewer
