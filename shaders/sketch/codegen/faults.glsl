// Notes what would make a result wrong. The note stays in registers until rn_report_faults, so
// the compiler drops all of this for code that cannot go wrong.

// The layout is FaultRecord's, in faults.cpp.
layout(std430) buffer rn_faults_block { int rn_faults[]; };
uniform int rn_kernel;
// Always 2; the compiler must not know.
uniform int rn_two;

// In place of a line. Those below it count down to the line of a stray array index.
const int RN_LOOP_CUT_SHORT = -1;
// The bits above a line say which of the scattered fields was missed, counted from 1.
const int RN_LINE_BITS = 20;

int rn_fault_line = 0;
int rn_fault_step = 0;
ivec3 rn_fault_cell = ivec3(0);
ivec3 rn_fault_offset = ivec3(0);

void rn_note_fault(int line, ivec3 offset) {
    rn_fault_line = line;
    rn_fault_step = rn_step;
    rn_fault_cell = rn_cell;
    rn_fault_offset = offset;
}

ivec3 rn_within_radius(ivec3 offset, int line) {
    if (all(lessThanEqual(uvec3(offset + rn_radius), uvec3(2 * rn_radius)))) return offset;
    rn_note_fault(line, offset);
    return ivec3(0);
}

int rn_within_array(int item, int items, int line) {
    if (uint(item) < uint(items)) return item;
    rn_note_fault(RN_LOOP_CUT_SHORT - line, ivec3(item, items, 0));
    return 0;
}

void rn_report_faults() {
#if $WATCHLOOPS
    // Once a driver's budget of loop passes is spent, every later loop runs just once.
    int passes = 0;
    for (int pass = 0; pass < rn_two; ++pass) passes = 2 * passes + 1;
    if (passes != 3) {
        rn_fault_line = RN_LOOP_CUT_SHORT;
        rn_fault_step = rn_clock.x;
    }
#endif
    if (rn_fault_line == 0) return;
    if (atomicCompSwap(rn_faults[0], 0, rn_kernel) != 0) return;
    rn_faults[1] = rn_fault_line;
    rn_faults[2] = rn_fault_step;
#each AXIS < 3
    rn_faults[3 + $AXIS] = rn_fault_cell[$AXIS];
    rn_faults[6 + $AXIS] = rn_fault_offset[$AXIS];
#end
}
