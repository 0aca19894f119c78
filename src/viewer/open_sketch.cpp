#include "viewer/open_sketch.hpp"

#include <utility>

#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::viewer {

void OpenSketch::advance(bool held) {
    const bool was_playing = player.playing;
    const bool succeeded = context_.attempt([&] {
        if (held) player.rest();
        monitor.update(player);
        recorder_.add_frame(player, canvas);
        if (held) return;
        // A video's frames are evenly spaced, however long each takes to make.
        if (recording()) player.real_time = false;
        player.advance();
        if (!player.is_moving()) monitor.update(player);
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

void OpenSketch::reload(const std::function<void()>& reloaded) {
    const auto plan = [this, reloaded] {
        context_.dismiss_errors();
        const auto edited = std::make_shared<const Sketch>(files.load());
        const auto apply = [this, edited, reloaded] {
            go_on_with(*edited, source_);
            awaits_reload_ = false;
            reloaded();
        };
        return Compiler::Build{player.launch_for(*edited, source_), edited->digest, apply};
    };
    awaits_reload_ = true;
    context_.compiler.add({"reload", plan, true, [this] { awaits_reload_ = false; }});
}

void OpenSketch::use_files_of(const std::string& copy) {
    files = SketchFiles::find(copy);
    source_ = copy;
    // The editor needs the list of files at once. `reload` reports what is wrong with them.
    context_.attempt([&] { files.load(); });
}

bool OpenSketch::misses_reload() const {
    return awaits_reload_ && !context_.compiler.busy();
}

bool OpenSketch::set_aside() {
    inspector_.reset();
    player.forget_history();
    context_.attempt([&] {
        recorder_.stop();
        player.rest();
    });
    return player.history().has_room_for(player.simulation());
}

void OpenSketch::switch_to_copy() {
    const std::string name =
        files.copy_to(unused_file_name("my-" + short_name_of(player.launch().sketch), ""));
    SketchFiles copy = SketchFiles::find(name);
    go_on_with(copy.load(), name);
    files = std::move(copy);
    source_ = name;
    context_.notify("Copied to " + std::filesystem::absolute(name).string());
}

}  // namespace runnel::viewer
