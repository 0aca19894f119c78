// Corrects a grid of two axes, makes all its sweeps, and perhaps takes the residual, in one trip to
// memory. A group works on a square tile, which loses a ring of cells in each sweep. A thread keeps
// $ROWS cells of one column in registers, and gets their neighbors through shared memory.
#include "poisson_corrected.glsl"

const int side = $SIDE;
shared real tile[side * side];

uniform int halo;
uniform int tiles_across;
uniform int sweeps;
uniform real4 first_weights;
uniform real4 last_weights;

// The cell whose values a place in the tile takes. Those past a wall are never used.
ivec3 source_of(ivec2 place) {
    ivec2 turns = ivec2(lessThan(place, ivec2(0))) - ivec2(greaterThanEqual(place, size.xy));
    return ivec3(clamp(place + turns * wraps.xy * size.xy, ivec2(0), size.xy - 1), 0);
}

bvec2 walls_at(int at, int count, int is_wrapped) {
    return is_wrapped == 0 ? bvec2(at == 0, at == count - 1) : bvec2(false);
}

real residual_at(ivec2 place, real b, real own, real left, real right, real up, real down) {
    real along_x = second_difference(left, own, right, walls_at(place.x, size.x, wraps.x),
                                     real2(low_loss.x, high_loss.x));
    real along_y = second_difference(up, own, down, walls_at(place.y, size.y, wraps.y),
                                     real2(low_loss.y, high_loss.y));
    return b - coupling.w * own + coupling.x * along_x + coupling.y * along_y;
}

void run_group(int group, int thread) {
    ivec2 inside = ivec2(thread % side, thread / side * $ROWS);
    ivec2 corner = ivec2(group % tiles_across, group / tiles_across) * (side - 2 * halo) - halo;
    ivec2 top = corner + inside;
    int slot = inside.y * side + inside.x;
    int left = slot - (inside.x > 0 ? 1 : 0);
    int right = slot + (inside.x < side - 1 ? 1 : 0);
    // The thread stores the rows of its column that are neither halo nor past the grid.
    bool stores = inside.x >= halo && inside.x < side - halo && top.x < size.x;
    int first_row = halo - inside.y;
    int end_row = stores ? min(side - halo - inside.y, size.y - top.y) : 0;
    int first_index = top.y * size.x + top.x;

#each R < $ROWS
    real u$R = corrected(source_of(top + ivec2(0, $R)));
    real b$R = b_at(index_of(source_of(top + ivec2(0, $R)), size));
#end

    real4 weights = first_weights;
    real4 later_weights = last_weights;
    for (int sweep = 0; sweep < sweeps + $MEASURES; ++sweep) {
#each R < $ROWS
        tile[slot + $R * side] = u$R;
#end
        barrier();
        real above = tile[inside.y > 0 ? slot - side : slot];
        real below = tile[inside.y + $ROWS < side ? slot + $ROWS * side : slot];
#each ROW
        {
            real residual = residual_at(top + ivec2(0, $R), b$R, u$R, tile[left + $R * side],
                                        tile[right + $R * side], above, $NEXT);
            above = u$R;
            u$R += weights.x * residual;
#if $MEASURES
            // The last round has a weight of 0, and leaves the residual in place of b.
            b$R = sweep == sweeps ? residual : b$R;
#endif
        }
#end
        weights = real4(weights.yzw, later_weights.x);
        later_weights = later_weights.yzww;
        memoryBarrierShared();
        barrier();
    }

#each R < $ROWS
    if ($R >= first_row && $R < end_row) {
        smoothed_put(first_index + $R * size.x, u$R);
#if $MEASURES
        remainder_put(first_index + $R * size.x, b$R);
#endif
    }
#end
}
