// Detects faults that would make a result wrong. A fault stays in registers until rn_report_faults,
// so the compiler drops all of this from code that cannot have one.
#if $FAULTS
#include "../../compute/errors.glsl"
#endif
#if $NUMBERS
#include "numbers.glsl"
#endif

// Always 2. It is a uniform so that the compiler cannot unroll the loop that tests for a cap.
uniform int rn_two;

// A special value of rn_fault_line. An array index out of range at line n is this value minus n.
const int RN_LOOP_CUT_SHORT = -1;
// For a scatter outside a field, the bits above the line number give the field, counted from 1. In
// a fused kernel, which never scatters, they give the pass that read beyond its radius.
const int RN_LINE_BITS = 20;

int rn_fault_line = 0;
int rn_fault_step = 0;
ivec3 rn_fault_cell = ivec3(0);
ivec3 rn_fault_offset = ivec3(0);
// The thread has read a cell of another rank that is yet to be fetched, and will run again.
bool rn_has_missed = false;

void rn_note_fault(int line, ivec3 offset) {
    // A fused thread goes through several steps, and the earliest fault is the one to report.
    if ($FUSED == 0 || rn_fault_line == 0 || rn_step < rn_fault_step) {
        rn_fault_line = line;
        rn_fault_step = rn_step;
        rn_fault_cell = rn_user_cell;
        rn_fault_offset = offset;
    }
}

#if $HURRIES
// Set for a first try at a cell, in which reads only keep their greatest distance.
bool rn_hurries;
uint rn_farthest = 0u;
#endif

ivec3 rn_within(int radius, ivec3 offset, int line) {
    uvec3 apart = uvec3(abs(offset));
    uint reach = max(apart.x, max(apart.y, apart.z));
    bool is_within = reach <= uint(radius);
#if $HURRIES
    rn_farthest = max(rn_farthest, reach);
    is_within = rn_hurries || is_within;
#endif
    if (!is_within) rn_note_fault(line, offset);
    return is_within ? offset : ivec3(0);
}

// A read names rn_within_radius, which in a fused kernel is defined anew before each pass's code.
#each PART
ivec3 $RENAMEDrn_within_radius(ivec3 offset, int line) {
    return $STRAYS == 1 ? rn_within($RADIUS, offset, line + ($NUMBER << RN_LINE_BITS)) : offset;
}
#end

int rn_within_array(int item, int items, int line) {
    if (uint(item) >= uint(items)) rn_note_fault(RN_LOOP_CUT_SHORT - line, ivec3(item, items, 0));
    // NVIDIA's compiler folds a comparison under `precise`, but not a min.
    return uint(item) < uint(items) ? item : 0;
}

int rn_within_array(uint item, int items, int line) {
    return rn_within_array(int(item), items, line);
}

#if $CHECKS
void rn_report_checks();
#endif

void rn_report_faults() {
#if $CHECKS
    rn_report_checks();
#endif
#if $WATCHLOOPS
    // Once a driver's budget of loop passes is spent, every later loop runs just once.
    int passes = 0;
    for (int pass = 0; pass < rn_two; ++pass) passes = 2 * passes + 1;
    if (passes != 3) {
        rn_fault_line = RN_LOOP_CUT_SHORT;
        rn_fault_step = rn_clock.x;
    }
#endif
#if $FAULTS
    if (rn_fault_line == 0 || rn_has_missed) return;
    if (!rn_claim_error()) return;
    // The layout is that of FaultRecord in faults.cpp.
    rn_errors[1] = rn_fault_line;
    rn_errors[2] = rn_fault_step;
#each AXIS < 3
    rn_errors[3 + $AXIS] = rn_fault_cell[$AXIS];
    rn_errors[6 + $AXIS] = rn_fault_offset[$AXIS];
#end
#endif
}
