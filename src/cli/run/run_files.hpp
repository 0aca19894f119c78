#pragma once

#include "cli/commands.hpp"
#include "cli/output_claims.hpp"
#include "cli/run/field_history.hpp"
#include "cli/run/metrics_table.hpp"
#include "cli/run/run_video.hpp"
#include "runnel/render/view_settings.hpp"

namespace runnel::cli {

/// The fields, pictures, metrics and video that a run saves. Its "history" is the files that grow
/// every `--every` steps: the metrics, the video, trajectories and time series. In a split run,
/// rank 0 has the files, and all calls are collective but `records`, `history_paths` and
/// `save_video`.
class RunFiles {
public:
    /// Refuses a format that cannot hold its field. It changes no file.
    RunFiles(const RunRequest& request, Device& device, SketchRun& simulation, OutputClaims claims);

    /// Whether anything is saved during the run, and not only at its end.
    bool records() const { return metrics_ || has_frames_; }
    std::vector<std::filesystem::path> history_paths() const;
    /// Continues the history files that the checkpoint's run left.
    void resume_history(const Checkpoint& resumed);

    /// Saves the present step's frames and metrics, unless the run has blown up.
    void record(StabilityWatch& watch);
    /// Waits until the metrics, trajectories and time series are on the disk.
    void sync() const;
    /// Finishes the video, if there is one. A second call does nothing.
    void save_video();
    /// Saves the fields and the picture that are not frames: all of them or none.
    void save_results();

private:
    bool has_video_frame(int64_t step) const;
    void save_files(bool frames);
    /// Draws the present step, unless that is done. Only rank 0 gets the picture.
    void draw();

    const RunRequest& request_;
    Device& device_;
    SketchRun& simulation_;
    Communicator* ranks_;
    OutputClaims claims_;
    bool has_frames_ = false;
    ViewSettings view_;
    /// The picture of `drawn_step_`, which `--image` and the video share.
    std::optional<HostArray> picture_;
    int64_t drawn_step_ = -1;
    std::optional<MetricsTable> metrics_;
    /// Only on rank 0.
    std::unique_ptr<RunVideo> video_;
    /// Above 1, the video leaves out the samples whose step is no multiple of this.
    int64_t video_stride_ = 1;
    std::vector<std::unique_ptr<FieldHistory>> histories_;
};

}  // namespace runnel::cli
