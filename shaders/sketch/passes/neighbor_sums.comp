// A thread sums pair() for one particle. Threads take the particles in the cell list's order, so
// those of a group read the same few bins, whatever order the user has them in. Three bins along x
// are one run of the list, or two where the table wraps. If the list is of a second set, threads
// keep the particles' own order, and with slices several share a particle and take its partners in turn.
#include "../../compute/linear.glsl"
#include "bins.glsl"

// With records, the list has one rank's particles and ghosts; see region_list.glsl.
#if $RECORDS
uniform int rn_listed;
uniform ivec3 rn_first_bin;
uniform ivec3 rn_listed_bins;
#else
const int rn_listed = $PARTNERS;
layout(std430) restrict readonly buffer rn_list_block { uvec4 rn_list[]; };
#endif

// The index of the thread's particle, if it is in the list.
int rn_own_index = 0;
#if $IDS && !$TWOSETS
int rn_load_rn_ids(ivec3 at) { return rn_own_index; }
#endif
#include "pair_totals.glsl"

layout(local_size_x = $THREADS) in;

struct rn_Entry {
    $POINT3 position;
    int index;
};

rn_Entry rn_entry_at(int slot) {
#if $DOUBLEPOINTS
    uvec4 rest = rn_list[2 * slot + 1];
    return rn_Entry(dvec3(rn_to_dvec2(rn_list[2 * slot]), rn_to_double(rest)), int(rest.z));
#else
    uvec4 words = rn_list[slot];
    return rn_Entry(uintBitsToFloat(words.xyz), int(words.w));
#endif
}

int rn_start_of(int bin) {
    return int(rn_pick(rn_list[rn_listed * (1 + $DOUBLEPOINTS) + (bin >> 2)], bin));
}

// Sums over a run of the list. One launch takes only its part from rn_first_other up to rn_end_other.
$TOTAL rn_sum_run(rn_Own own, $POINT3 position, int first_bin, int end_bin) {
    int start = rn_start_of(first_bin);
    int end = start + min(rn_start_of(end_bin) - start, rn_end_other);
#if $SLICES > 1
    start += rn_slice;
#endif
    $TOTAL sum = RN_ZERO_TOTAL;
    for (int slot = start + rn_first_other; slot < end; slot += $SLICES) {
        rn_Entry entry = rn_entry_at(slot);
        $POINT3 offset = entry.position - position;
        offset -= rn_periods * roundEven(offset * rn_inverse_periods);
        if (dot(offset, offset) < rn_cutoff_squared && RN_MEETS(rn_own_index, entry.index)) {
            rn_other_offset = offset;
            RN_ADD(sum, rn_pair_of(own, rn_get_other($RECORDS == 1 ? slot : entry.index), entry.index));
        }
    }
    return sum;
}

void main() {
    int thread = int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
#if $SLICES > 1
    rn_slice = thread % $SLICES;
    thread /= $SLICES;
#endif
    if (thread >= rn_rows) return;
    rn_start_clock();
#if $TWOSETS
    rn_Own own = rn_get_own(rn_first_row + thread);
    $POINT3 position = $POINT3(0);
#each AXIS < $DIMENSIONS
    position[$AXIS] = own.$POSITION_value[$AXIS];
#end
#else
    rn_Entry entry = rn_entry_at(rn_first_row + thread);
    $POINT3 position = entry.position;
    rn_own_index = entry.index;
#if $RECORDS
    int row = int(rn_list[rn_record_of(rn_first_row + thread)].x);
    if (row >= $OWNCOUNT) return;
    rn_Own own = rn_get_own($OWNFIRST + row);
#else
    rn_Own own = rn_get_own(entry.index);
#endif
#endif
    rn_cell = ivec3(own.index, 0, 0);
    $TOTAL total = rn_total_so_far();

    ivec3 bin;
    ivec3 span = min(rn_bins, 3);
    int runs = rn_find_bin(position, bin) ? 2 * span.y * span.z : 0;
#if $LIVE
    if (!rn_is_alive()) runs = 0;
#endif
    ivec3 corner = (bin + rn_bins - 1) % rn_bins;
    for (int run = 0; run < runs; ++run) {
        ivec2 line = corner.yz + ivec2(run / 2 % span.y, run / 2 / span.y);
        line -= rn_bins.yz * ivec2(greaterThanEqual(line, rn_bins.yz));
        int line_start = rn_flatten(ivec3(0, line), rn_bins);
        ivec2 across = clamp(corner.x + ivec2(0, span.x) - (run & 1) * rn_bins.x, 0, rn_bins.x);
        if (across.x == across.y) continue;
#if $RECORDS
        ivec3 listed = ivec3(across.x, line) - rn_first_bin;
        listed += rn_bins * ivec3(lessThan(listed, ivec3(0)));
        line_start = rn_flatten(listed, rn_listed_bins) - across.x;
#endif
        RN_ADD(total, rn_sum_run(own, position, line_start + across.x, line_start + across.y));
    }
    rn_use_total(own, own.index - $OWNFIRST, total);
    rn_report_faults();
}
