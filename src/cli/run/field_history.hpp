#pragma once

#include <memory>

#include "cli/commands.hpp"
#include "runnel/sketch/run/sketch_run.hpp"

namespace runnel::cli {

/// A file that gains a frame of some fields every `--every` steps: an XYZ trajectory, or a VTKHDF
/// time series. In a split run, calls are collective unless they say otherwise.
class FieldHistory {
public:
    FieldHistory(SketchRun& simulation, std::vector<FieldFile> fields);
    virtual ~FieldHistory() = default;

    const std::filesystem::path& path() const { return path_; }
    /// As `StepLog::resume`, at the present step. `is_changed` says that the state is not the one
    /// that was saved.
    virtual void resume(bool is_changed) = 0;
    /// Adds a frame, unless the file has one of this step.
    virtual void record() = 0;
    /// Waits until the frames are on the disk. It is not collective.
    virtual void sync() const = 0;

protected:
    std::vector<ArrayOutput> outputs() const;
    /// Whether a `[[measure]]` pass writes one of the fields, which may then differ after resuming.
    bool has_measured_field() const;

    SketchRun& simulation_;

private:
    std::vector<FieldFile> fields_;
    std::filesystem::path path_;
};

/// The history of these fields, which all go to one file.
std::unique_ptr<FieldHistory> history_of(SketchRun& simulation,
                                         const std::vector<FieldFile>& fields);

/// Without `--every`, a resumed run would replace a whole history with a single frame.
void require_no_history(SketchRun& simulation, const FieldFile& output);

}  // namespace runnel::cli
