// A thread sums pair() for one particle. Threads take the particles in the cell list's order, so
// those of a group read the same few bins, whatever order the user has them in. Three bins along x
// are one run of the list, or two where the table wraps.
#include "../../compute/linear.glsl"
#include "bins.glsl"
#include "pair_totals.glsl"

layout(local_size_x = $THREADS) in;

layout(std430) restrict readonly buffer rn_list_block { uvec4 rn_list[]; };

int rn_start_of(int bin) {
    return int(rn_pick(rn_list[rn_grid.x + (bin >> 2)], bin));
}

// Sums over a run of the list. One launch takes only its part from rn_first_other up to rn_end_other.
$TOTAL rn_sum_run(rn_Own own, vec3 position, int first_bin, int end_bin) {
    int start = rn_start_of(first_bin);
    int end = start + min(rn_start_of(end_bin) - start, rn_end_other);
    $TOTAL sum = $TOTAL(0);
    for (int slot = start + rn_first_other; slot < end; ++slot) {
        uvec4 entry = rn_list[slot];
        vec3 offset = uintBitsToFloat(entry.xyz) - position;
        offset -= rn_periods * roundEven(offset * rn_inverse_periods);
        if (dot(offset, offset) < rn_cutoff_squared && int(entry.w) != own.index) {
            rn_other_offset = offset;
            sum += rn_pair_of(own, rn_get_other(int(entry.w)), int(entry.w));
        }
    }
    return sum;
}

void main() {
    int thread = int(rn_group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
    if (thread >= rn_rows) return;
    rn_start_clock();
    uvec4 entry = rn_list[rn_first_row + thread];
    vec3 position = uintBitsToFloat(entry.xyz);
    rn_Own own = rn_get_own(int(entry.w));
    rn_cell = ivec3(own.index, 0, 0);
    $TOTAL total = rn_total_so_far();

    ivec3 bin;
    ivec3 span = min(rn_bins, 3);
    int runs = rn_find_bin(position, bin) ? 2 * span.y * span.z : 0;
    ivec3 corner = (bin + rn_bins - 1) % rn_bins;
    for (int run = 0; run < runs; ++run) {
        ivec2 line = corner.yz + ivec2(run / 2 % span.y, run / 2 / span.y);
        line -= rn_bins.yz * ivec2(greaterThanEqual(line, rn_bins.yz));
        int line_start = rn_flatten(ivec3(0, line), rn_bins);
        ivec2 across = clamp(corner.x + ivec2(0, span.x) - (run & 1) * rn_bins.x, 0, rn_bins.x);
        if (across.x == across.y) continue;
        total += rn_sum_run(own, position, line_start + across.x, line_start + across.y);
    }
    rn_use_total(own, own.index, total);
    rn_report_faults();
}
