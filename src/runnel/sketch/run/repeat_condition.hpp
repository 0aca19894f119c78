#pragma once

#include "runnel/sketch/state/member_copies.hpp"

namespace runnel {

/// A group ran out of repeats, or its condition can never hold.
class UnmetCondition : public RunError {
public:
    using RunError::RunError;
};

/// The `until` of one run of a group. Each member of an ensemble ends with the values of the turn
/// in which its own condition first held, as it would on its own.
class RepeatCondition {
public:
    /// The state and the spec must outlive the object. `changed` has the fields that the group
    /// changes.
    RepeatCondition(State& state, const PassSpec& spec, FieldLayouts changed);
    RepeatCondition(const RepeatCondition&) = delete;
    RepeatCondition& operator=(const RepeatCondition&) = delete;
    ~RepeatCondition() { state_.active_members = std::move(were_active_); }

    /// Tests the condition after a turn, which waits for the device.
    bool is_met();
    [[noreturn]] void throw_unmet(int64_t turns) const;

private:
    /// `problem` goes between the condition and the values that a member has for its names.
    [[noreturn]] void fail(int64_t member, std::string_view problem, std::string_view advice) const;

    State& state_;
    const Origin& origin_;
    const Formula& condition_;
    FieldLayouts changed_;
    /// The members whose condition has not held yet.
    std::vector<int64_t> waiting_;
    std::vector<IndexRange> were_active_;
    std::optional<MemberResults> finished_;
};

}  // namespace runnel
