#pragma once

#include "runnel/sketch/binding/bound_pass.hpp"
#include "runnel/sketch/codegen/checked_shader.hpp"
#include "runnel/sketch/state/state.hpp"

// The host's side of sketch/codegen/debug.glsl.

namespace runnel {

/// The size of the record that holds the notes. Its last `group_record_words`, which start at
/// `first_group_word()`, are for sketch/codegen/group_checks.glsl.
int64_t debug_record_words();
int64_t first_group_word();
constexpr int64_t group_record_words = int64_t{1} << 20;

/// Adds the slots and lists that the template needs.
void add_debug_lists(Slots& slots, Lists& lists);

struct FailedCheck {
    enum class Kind { other, stray_access, not_finite };

    Kind kind = Kind::other;
    SourceLine line;
    /// "at step 3, cell (1, 2), 'step' fails ..."
    std::string problem;
    /// These are a CheckFailure's.
    std::string field;
    std::array<int32_t, 3> cell{};
    /// After a run with Checks::origins, the site that made a value that is not finite; or 0.
    int origin = 0;
};

/// What one run of a kernel found.
struct DebugFindings {
    /// The failed check at the lowest cell.
    std::optional<FailedCheck> failure;
    /// A Shadertoy buffer was given a NaN or an infinity, which may be meant.
    bool has_suspect_values = false;
    /// The site that made a share of the traced element's total not finite; or 0.
    int pair_origin = 0;
};

/// Waits for one run of a kernel, and moves its lines into the state's log. Throws its fault, if it
/// has one. The record is then clear for the next run.
DebugFindings read_debug_notes(State& state, const BoundPass& pass, const CheckedShader& checked,
                               int64_t step);

}  // namespace runnel
