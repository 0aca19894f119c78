// One texel, so four cells, per fragment. Arrays and half fields are stored in buffers.
#include "../codegen/outputs.glsl"

#if $ALIGNED
// Rows hold whole texels, so a neighbour's texel follows from the offset and the cell's place in
// its own texel. The compiler then fetches each texel once for all four cells.
ivec3 rn_texel;
int rn_lane;

#each NEARBY
$TYPE rn_near_$NAME(ivec3 offset) {
#if !$TEXTURE
    return rn_read_$NAME(rn_cell, offset);
#else
    const ivec3 texels = rn_grid / ivec3(4, 1, 1);
    int lane = rn_lane + offset.x;
    ivec3 at = rn_moved_$NAME(rn_texel, ivec3(lane >> 2, offset.yz), texels);
    if (lane >> 2 != 0 && rn_low_$NAME.x != RN_WRAP) {
        lane = rn_moved_$NAME(rn_cell, ivec3(offset.x, 0, 0), rn_grid).x;
    }
    uvec4 words = uvec4(0);
#each WORD < $WORDS
    words[$WORD] =
        rn_pick(rn_fetch_texel(rn_in_$NAME_words, $SHIFT, rn_flatten(at, texels), $WORD), lane);
#end
    return rn_edged_$NAME(rn_cell, offset, rn_to_$TYPE(words));
#endif
}
#end
#else
#include "../codegen/neighbors.glsl"
#endif

#each TARGET
layout(location = $LOCATION) out uvec4 rn_out_$NAME_layers[$WORDS];
uvec4 rn_results_$NAME[$WORDS];
#end

// The padding repeats the last cells, so the user's code only ever sees real ones.
const int rn_last_cell = rn_grid.x * rn_grid.y * rn_grid.z - 1;

int rn_own_texel() {
    return (int(gl_FragCoord.y) << $TARGETSHIFT) + int(gl_FragCoord.x);
}

void rn_work_on(int texel, int lane) {
    rn_cell_counts = texel == rn_own_texel() && 4 * texel + lane <= rn_last_cell;
#if $ALIGNED
    rn_lane = lane;
    rn_cell = ivec3(4 * rn_texel.x + lane, rn_texel.yz);
#else
    rn_cell = rn_unflatten(min(4 * texel + lane, rn_last_cell), rn_grid);
#endif
    $WORK();
#each OUTPUT
    if (rn_cell_counts) rn_store_$NAME(rn_flatten(rn_cell, rn_grid), rn_next_$NAME);
#end
#each TARGET
#each WORD < $WORDS
    rn_results_$NAME[$WORD][lane] = rn_words(rn_next_$NAME)[$WORD];
#end
#end
}

void main() {
    int texel = min(rn_own_texel(), rn_last_cell >> 2);
    rn_start_clock();
#if $ALIGNED
    rn_texel = rn_unflatten(texel, rn_grid / ivec3(4, 1, 1));
#endif
#if $WATCHLOOPS || $DEBUG
    // Under a loop cap, compile time is exponential in the number of consecutive loops, so the four
    // cells must share one copy of the user's loops.
    for (int lane = 0; lane < 2 * rn_two; ++lane) rn_work_on(texel, lane);
#else
#each LANE < 4
    rn_work_on(texel, $LANE);
#end
#endif
#each TARGET
#each WORD < $WORDS
    rn_out_$NAME_layers[$WORD] = rn_results_$NAME[$WORD];
#end
#end
    rn_report_faults();
}
