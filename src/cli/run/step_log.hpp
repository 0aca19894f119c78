#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <string>

#include "runnel/io/streams/growing_file.hpp"

namespace runnel::cli {

/// A text file that gains a record every `--every` steps: the table of metrics, or a trajectory.
class StepLog {
public:
    /// Reads past one whole record, and returns its step; nothing if there is no valid record.
    using SkipRecord = std::function<std::optional<int64_t>(std::istream&)>;
    using Matches = std::function<bool(const std::string& record)>;

    StepLog(std::filesystem::path path, std::string header, SkipRecord skip_record);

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
    std::filesystem::path path_;
    std::string header_;
    SkipRecord skip_record_;
    int64_t last_step_ = -1;
    std::optional<GrowingFile> file_;
};

}  // namespace runnel::cli
