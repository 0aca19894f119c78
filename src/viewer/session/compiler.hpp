#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "viewer/session/compiling_process.hpp"

namespace runnel::viewer {

/// Holds back the changes that need new kernels until another process has compiled those, so that
/// the window goes on meanwhile. Changes take their turns in order.
class Compiler {
public:
    /// What to compile, and the change that needs it.
    struct Build {
        Launch launch;
        /// That of the sketch which `apply` will run.
        uint64_t digest = 0;
        std::function<void()> apply;
    };

    struct Job {
        /// A later job with the same subject overtakes this one, even in the middle of its compile.
        std::string subject;
        /// Called when the job's turn has come, so it sees the changes before it.
        std::function<Build()> plan;
        /// `plan` loads the sketch's files, so it is called again if they change meanwhile.
        bool loads_files = false;
        /// Called before the error is thrown, if the job fails at any stage. May be empty.
        std::function<void()> on_failure;
    };

    void add(Job job);
    /// Drops every job.
    void clear();
    bool busy() const { return !jobs_.empty(); }
    bool has(const std::string& subject) const;
    /// Starts a process now, so that the next job need not wait for one.
    void stand_by();
    /// True if `advance` has something to do.
    bool is_due();
    /// Applies a job that is compiled, or starts the next. It throws a job's error, and drops that
    /// job. Returns true if it applied one.
    bool advance();

private:
    void start_first();
    bool finish_first();

    std::deque<Job> jobs_;
    /// The first job's, once its turn has come.
    std::optional<Build> build_;
    std::unique_ptr<CompilingProcess> process_;
};

}  // namespace runnel::viewer
