#pragma once

#include "cli/commands.hpp"
#include "runnel/io/video.hpp"
#include "runnel/render/view_settings.hpp"
#include "runnel/sketch/sketch_run.hpp"

namespace runnel::cli {

/// Refuses, before any work, the outputs of a run that could not be written.
void check_run_files(const RunRequest& request, const Sketch& sketch);

/// The fields, picture and video that a run saves. One whose name has a pattern such as `%05d` is a
/// series of frames, numbered by step.
class RunFiles {
public:
    /// Refuses a format that cannot hold its field.
    RunFiles(const RunRequest& request, Device& device, SketchRun& simulation);

    bool has_frames() const;
    /// Saves the present step's frames, unless the run has blown up.
    void save_frames();
    /// The video, and if the run is `complete` the files that are not frames.
    std::vector<PendingFile> stage_results(bool complete);

private:
    std::vector<PendingFile> stage(bool frames);
    HostArray draw();

    const RunRequest& request_;
    Device& device_;
    SketchRun& simulation_;
    ViewSettings view_;
    std::optional<Video> video_;
};

}  // namespace runnel::cli
