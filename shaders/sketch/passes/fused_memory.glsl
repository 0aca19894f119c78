// Where a lane of the fused kernel is, and how it loads its cells.
#include "../codegen/vectors.glsl"

const int rn_row_cells = rn_grid.x * ($RANK == 3 ? rn_grid.y : 1);

// The thread's place in its strip: its lane, and the first of its lines.
int rn_lane;
int rn_line;
// The columns of the thread's slots and, in 3-D, the y of its first line, wrapped into the grid. No
// edge lies between its lines.
int rn_columns[$SLOTS];
int rn_y;

ivec3 rn_cell_at(int slot, int own, int row) {
    return $RANK == 3 ? ivec3(rn_columns[slot], rn_y + own, row) : ivec3(rn_columns[slot], row, 0);
}

#if $HALVES
// A result is rounded as if it had been stored, or bits would depend on how a run is cut.
float rn_rounded(float value) { return uintBitsToFloat(rn_widened(rn_to_half(value), 0)); }
vec2 rn_rounded(vec2 value) { return vec2(rn_rounded(value.x), rn_rounded(value.y)); }
vec3 rn_rounded(vec3 value) { return vec3(rn_rounded(value.xy), rn_rounded(value.z)); }
vec4 rn_rounded(vec4 value) { return vec4(rn_rounded(value.xy), rn_rounded(value.zw)); }
#endif

// The lane's cells of the row that was last loaded or computed.
#each HELD
precise $STORED rn_newest_$NAME[$ITEMS][$OWNLINES][$SLOTS];
#if $DOUBLE
#each OWN < $OWNLINES
#each SLOT < $SLOTS
precise $TYPE rn_made$OWN$SLOT_$NAME;
#end
#end
#endif
#end

struct rn_Row {
#each ENTRY
    $STORED $NAME_cells[$ITEMS][$OWNLINES][$SLOTS];
#end
    // A struct must have a member, and the passes may read no field.
    int rn_row;
};

rn_Row rn_get_row(int row) {
    rn_Row loaded;
    loaded.rn_row = row;
#each ENTRY
#each PLACE < $ITEMS
#each OWN < $OWNLINES
#if $WHOLEVECTORS
    rn_get_cells_$NAME(rn_cell_at(0, $OWN, row), $PLACE, loaded.$NAME_cells[$PLACE][$OWN]);
#else
#each SLOT < $SLOTS
    loaded.$NAME_cells[$PLACE][$OWN][$SLOT] = $HOLD(rn_get_item_$NAME(rn_cell_at($SLOT, $OWN, row), $PLACE));
#end
#endif
#end
#end
#end
    return loaded;
}

void rn_take_row(rn_Row loaded) {
#each ENTRY
    rn_newest_$NAME = loaded.$NAME_cells;
#end
}
