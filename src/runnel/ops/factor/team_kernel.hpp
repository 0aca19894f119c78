#pragma once

#include "runnel/ops/factor/matrices.hpp"

namespace runnel::factor {

/// Runs a template of shaders/ops/factor, in which a team of threads takes one matrix of a stack or
/// a few columns of one. teams.comp gives it `NAME_at(i, j)` and `NAME_put(i, j, value)`.
class TeamKernel {
public:
    TeamKernel(Device& device, std::string file, DType dtype, int64_t team);

    TeamKernel& slot(const std::string& name, int64_t value);
    TeamKernel& set(std::string name, const UniformValue& value);
    TeamKernel& reads(std::string name, const Matrices& matrices);
    /// The kernel may also read these, but not what another thread has written.
    TeamKernel& writes(std::string name, const Matrices& matrices);
    /// Sets the message of the LinAlgError that the kernel reports by calling `fail()`.
    TeamKernel& may_fail(std::string_view message);
    /// Repeats every team this many times, each with its own `part`.
    TeamKernel& in_parts(int64_t parts);

    /// Runs a team for each matrix. `work` estimates one team's loads and multiplications.
    void run(int64_t work);
    /// Runs a team for each `per_team` columns of `target`, which it reads and writes by that name.
    /// With `shares_writes`, its threads may read each other's writes after a barrier.
    void run_on_columns(const Matrices& target, int64_t per_team, int64_t work,
                        bool shares_writes = false);

private:
    struct Bound {
        std::string name;
        Matrices matrices;
        std::string_view access;
    };

    int64_t threads() const;
    Kernel compile();
    Matrices part_of(const Bound& operand, IndexRange matrices, IndexRange columns) const;
    void launch(const Kernel& kernel, IndexRange matrices, IndexRange columns, const Cost& cost);

    Device& device_;
    std::string file_;
    DType dtype_;
    int64_t team_;
    int64_t per_team_ = 1;
    int64_t parts_ = 1;
    Slots slots_;
    std::vector<Bound> operands_;
    Arguments arguments_;
};

}  // namespace runnel::factor
