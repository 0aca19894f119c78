#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <string>

#include "runnel/io/streams/growing_file.hpp"

namespace runnel::cli {

/// A text file that gains a record at each look: the table of metrics, or a trajectory.
class StepLog {
public:
    /// Reads past one whole record of this log, and returns its step; or nothing.
    using SkipRecord = std::function<std::optional<int64_t>(std::istream&)>;
    using Fits = std::function<bool(const std::string& record)>;

    StepLog(std::filesystem::path path, std::string header, SkipRecord skip_record);

    /// Keeps the file's records up to `step`, to go on after them. A file that is not such a log
    /// is moved aside, as is one whose record of that step does not `fit` this run. Without that
    /// record or `fits`, later records may be another run's, so they are kept aside.
    void resume(int64_t step, const Fits& fits);
    /// False if it has a record of this step.
    bool wants(int64_t step) const { return step > last_step_; }
    /// Unless it has resumed, the first record replaces the file.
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
