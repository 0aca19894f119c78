// One run of a wide 2-D stencil, a cell a thread. A group first copies its tile of the fields, with
// a halo, to shared memory. The code's many reads then need no edge rules and no wide addresses.
#include "../../compute/linear.glsl"
#include "results.glsl"

layout(local_size_x = $THREADS) in;

const ivec2 rn_tile_size = ivec2($LANES, $LINES) + 2 * rn_radius;
const int rn_tile_cells = rn_tile_size.x * rn_tile_size.y;
// Where the tiles have the thread's own cell.
int rn_middle;

#each NEARBY
#if $TILED
shared $STORED rn_tiled_$NAME[rn_tile_cells];

// An offset may be beyond the radius on the first try.
$TYPE rn_near_$NAME(ivec3 offset) {
    uint place = uint(rn_middle + offset.y * rn_tile_size.x + offset.x);
    return $RELEASE(rn_tiled_$NAME[min(place, uint(rn_tile_cells - 1))]);
}
#else
$TYPE rn_near_$NAME(ivec3 offset) { return rn_load_$NAME(rn_cell); }
#endif
#end

// `last` is the launch's last cell, counted from `first`. Memory may end a radius past it. The turns
// are spelled out so that their loads wait together.
void rn_fill_tiles(ivec3 first, ivec2 last) {
#each TURN < $TURNS
    {
        uint place = min(gl_LocalInvocationID.x + $TURNu * $THREADSu, uint(rn_tile_cells - 1));
        ivec2 from_corner = ivec2(place % uint(rn_tile_size.x), place / uint(rn_tile_size.x));
        ivec3 offset = ivec3(min(from_corner - rn_radius, last + rn_radius), 0);
#each NEARBY
#if $TILED
        rn_tiled_$NAME[place] = $HOLD(rn_read_$NAME(first, offset));
#endif
#end
    }
#end
    barrier();
}

void main() {
    const int across = (rn_grid.x + $LANES - 1) / $LANES;
    int group = int(rn_group_index());
    ivec2 corner = ivec2(group % across * $LANES, group / across * $LINES);
    ivec2 last = ivec2(rn_grid.x, rn_rows) - 1 - corner;
    if (last.y < 0) return;
    ivec3 first = ivec3(corner.x, rn_first_row + corner.y, 0);
    rn_fill_tiles(first, last);

    ivec2 own = ivec2(gl_LocalInvocationID.x % $LANESu, gl_LocalInvocationID.x / $LANESu);
    if (any(greaterThan(own, last))) return;
    rn_cell = first + ivec3(own, 0);
    rn_middle = (own.y + rn_radius) * rn_tile_size.x + own.x + rn_radius;
    rn_start_clock();
    // Noting where each read strays would take most of the time, so only a second try does that.
    rn_hurries = true;
    rn_update_cell();
    rn_hurries = false;
    if (rn_farthest > uint(rn_radius)) rn_update_cell();
    rn_keep_slot_0();
    rn_put_results((corner.y + own.y) * rn_grid.x + rn_cell.x, rn_cell.x);
    rn_report_faults();
}
