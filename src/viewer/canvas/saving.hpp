#pragma once

#include "runnel/core/interrupts.hpp"
#include "runnel/io/pictures/video.hpp"
#include "viewer/canvas/canvas.hpp"

namespace runnel::viewer {

// Files go into the current folder, named after the sketch and step. None is overwritten.

/// `stem` and `extension`, with a number between them if that name is taken.
std::string unused_file_name(const std::string& stem, const std::string& extension);

void save_pixels(ViewerContext& context, const std::string& stem, const HostArray& pixels);
void save_picture(ViewerContext& context, Player& player, Canvas& canvas);
void save_field(ViewerContext& context, Player& player, const std::string& field,
                const std::string& extension);
void save_checkpoint(ViewerContext& context, Player& player);
void copy_command(ViewerContext& context, Player& player);

/// Records the whole field as a video, a frame for each change. `stop` or the destructor saves it.
class Recorder {
public:
    explicit Recorder(ViewerContext& context) : context_(context) {}
    ~Recorder();

    bool recording() const { return video_ != nullptr; }
    void start(Player& player, Canvas& canvas);
    /// Adds a frame if the simulation has changed. A change of size stops the recording.
    void add_frame(Player& player, Canvas& canvas);
    void stop();

private:
    ViewerContext& context_;
    /// During a recording, a signal closes the window normally, so that the video is saved.
    std::unique_ptr<InterruptCatcher> catcher_;
    std::unique_ptr<Video> video_;
    std::string file_;
    Shape shape_;
    int64_t version_ = 0;
};

}  // namespace runnel::viewer
