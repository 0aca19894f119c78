#pragma once

#include <functional>

#include "runnel/sketch/passes/group_watch.hpp"

namespace runnel {

/// An update() stored a value that is not finite because its total was not.
class TotalFailure : public CheckFailure {
public:
    TotalFailure(const std::string& message, FailedCheck check)
        : CheckFailure(message, check.field, check.cell), stored(std::move(check)) {}

    FailedCheck stored;
};

/// One kernel of a pass that is being debugged. Once it has stored a NaN or an infinity, a second
/// kernel runs on the same inputs to find the line that made it.
class KernelChecks {
public:
    using Compiler = std::function<Kernel(Shader)>;

    /// The first three arguments must outlive the object.
    KernelChecks(State& state, const BoundPass& pass, const KernelPlan& plan, Compiler compile);
    KernelChecks(const KernelChecks&) = delete;
    KernelChecks& operator=(const KernelChecks&) = delete;

    /// The kernel to launch now.
    const Kernel& kernel() const { return is_tracing() ? tracer_.value().kernel : checked_.kernel; }
    /// A run that traces prints nothing, and must not wait for other ranks.
    bool is_tracing() const { return traced_element_.has_value(); }
    /// What that kernel takes beside the pass's arguments.
    Arguments arguments() const;
    /// Null unless the kernel's dispatches must go through it.
    GroupWatch* groups() { return groups_ && !is_tracing() ? &*groups_ : nullptr; }

    /// Waits for a run, and throws the check that failed. `run_again` makes the same launches.
    void collect(int64_t step, const std::function<void()>& run_again);
    /// For the kernel that sums pair(), which `sum_again` runs. Throws the failure at the line that
    /// made the total not finite, if it finds one.
    void blame_pair(const TotalFailure& failure, const std::function<void()>& sum_again);

private:
    struct Version {
        CheckedShader code;
        Kernel kernel;
    };

    Version compiled(Checks checks) const;
    /// Runs the kernel that traces. Nothing is found if it cannot be compiled.
    DebugFindings trace(int element, const std::function<void()>& run);
    [[noreturn]] void throw_at_origin(const FailedCheck& failed, int origin) const;

    State& state_;
    const BoundPass& pass_;
    const KernelPlan& plan_;
    Compiler compile_;
    Version checked_;
    std::optional<GroupWatch> groups_;
    std::optional<Version> tracer_;
    bool can_trace_ = true;
    std::optional<int> traced_element_;
    /// What the runs of the present trace have found.
    DebugFindings traced_;
};

}  // namespace runnel
