#pragma once

#include <set>

#include "runnel/io/pictures/video.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// The video of `--video`. A comment in the file records which steps of which run it shows, so that
/// a resumed run can continue it.
class RunVideo {
public:
    RunVideo(std::filesystem::path path, int width, int height, double frames_per_second);

    /// Keeps the file's frames up to the checkpoint's step, to go on after them. A video of another
    /// run, size or rate is moved aside.
    void resume(const Checkpoint& resumed);
    /// False if the video already has a frame of this step.
    bool wants(int64_t step) const { return spans_.empty() || step > spans_.back().last(); }
    void add(int64_t step, const HostArray& pixels);
    /// Finishes the file and moves it to its path, unless the video has no frames.
    void save(const SketchRun& simulation);

private:
    /// Frames at evenly spaced steps.
    struct Span {
        int64_t first;
        int64_t stride;
        int64_t count;

        int64_t last() const { return first + stride * (count - 1); }
    };

    bool keep_frames(const Checkpoint& resumed);

    std::filesystem::path path_;
    /// The video's size and frame rate, as in "640x360@30".
    std::string form_;
    Video video_;
    std::vector<Span> spans_;
    /// Hashes of the title, seed and params of each command that has added frames.
    std::set<std::string> settings_;
};

}  // namespace runnel::cli
