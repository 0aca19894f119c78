#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <string>

#include "runnel/core/communicator.hpp"
#include "runnel/io/streams/growing_file.hpp"

namespace runnel::cli {

/// A text file that gains a record every `--every` steps: the table of metrics, or a trajectory.
/// With ranks, `resume` and `add` are collective, and only rank 0 has the file and calls `matches`.
class StepLog {
public:
    /// Reads past one whole record, and returns its step; nothing if there is no valid record.
    using SkipRecord = std::function<std::optional<int64_t>(std::istream&)>;
    using Matches = std::function<bool(const std::string& record)>;

    StepLog(std::filesystem::path path, std::string header, SkipRecord skip_record,
            Communicator* ranks);

    /// Keeps the file's records up to `step`, and appends after them. The file is moved aside if it
    /// is not such a log, or if `matches` rejects its record of that step. If that record cannot be
    /// compared, later ones may be another run's, so a copy of them is kept.
    void resume(int64_t step, const Matches& matches);
    /// False if the log already has a record of this step.
    bool wants(int64_t step) const { return step > last_step_; }
    /// Unless the log was resumed, the first record replaces the file.
    void add(int64_t step, const std::string& record);
    void sync() const;

private:
    void resume_file(int64_t step, const Matches& matches);

    std::filesystem::path path_;
    std::string header_;
    SkipRecord skip_record_;
    Communicator* ranks_;
    int64_t last_step_ = -1;
    std::optional<GrowingFile> file_;
};

/// Moves aside a history file that a resumed run cannot continue, with a note.
void move_other_run_aside(const std::filesystem::path& path);
/// Before a history file that goes on to `last_step` is cut after `kept_step` to resume at `step`,
/// tells the user. Unless that record `was_compared`, a whole copy is moved aside.
void prepare_to_cut(const std::filesystem::path& path, int64_t step, int64_t kept_step,
                    int64_t last_step, bool was_compared);

}  // namespace runnel::cli
