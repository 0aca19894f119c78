// Moves a lane's four cells between memory and registers: as whole uvec4s where rows are a multiple
// of four cells long, and otherwise one by one.
#include "../codegen/outputs.glsl"

// The thread's place in its strip.
int rn_lane;
int rn_line;
// The thread's four columns and, in 3-D, its y, wrapped into the grid.
ivec4 rn_columns;
int rn_y;

ivec3 rn_cell_at(int slot, int row) {
    return $RANK == 3 ? ivec3(rn_columns[slot], rn_y, row) : ivec3(rn_columns[slot], row, 0);
}

// A double is held as its two words, because of the quirk double-arrays-round.
#each NEARBY
#if $DOUBLE
$STORED rn_hold_$NAME($TYPE value) { return rn_words(value).$SWIZZLE; }
$TYPE rn_held_$NAME($STORED words) {
    uvec4 padded = uvec4(0);
    padded.$SWIZZLE = words;
    return rn_to_$TYPE(padded);
}
#else
#define rn_hold_$NAME(value) (value)
#define rn_held_$NAME(value) (value)
#endif
#end

struct rn_Quad {
#each NEARBY
    $STORED $NAME_cells[4];
#end
};

// The row that is moving through the levels.
rn_Quad rn_current_row;

rn_Quad rn_load_quad(int row) {
    rn_Quad quad;
#each NEARBY
#if $QUADS
    {
        uint first = uint(rn_index_$NAME(rn_cell_at(0, row)) >> 2) * $WORDSu;
        uvec4 loaded[$WORDS];
        uvec4 words = uvec4(0);
#each WORD < $WORDS
        loaded[$WORD] = rn_in_$NAME_words[rn_in_$NAME_words_offset + first + $WORDu];
#end
#each SLOT < 4
#each WORD < $WORDS
        words[$WORD] = loaded[($SLOT * $WORDS + $WORD) / 4][($SLOT * $WORDS + $WORD) % 4];
#end
        quad.$NAME_cells[$SLOT] = rn_hold_$NAME(rn_to_$TYPE(words));
#end
    }
#else
#each SLOT < 4
    quad.$NAME_cells[$SLOT] = rn_hold_$NAME(rn_load_$NAME(rn_cell_at($SLOT, row)));
#end
#endif
#end
    return quad;
}

// `x` is the lane's first column, which must be inside the grid.
void rn_store_quad(int x, int row, rn_Quad quad) {
    int line = $RANK == 3 ? (row - rn_first_row) * rn_grid.y + rn_y : row - rn_first_row;
    int index = line * rn_grid.x + x;
#each OUTPUT
#if $QUADS
#each PART < $WORDS
    {
        uvec4 words;
#each WORD < 4
        words[$WORD] = rn_words(rn_held_$NAME(quad.$NAME_cells[(4 * $PART + $WORD) / $WORDS]))
                           [(4 * $PART + $WORD) % $WORDS];
#end
        rn_out_$NAME_words[rn_out_$NAME_words_offset + uint((index >> 2) * $WORDS + $PART)] = words;
    }
#end
#else
#each SLOT < 4
    if (x + $SLOT < rn_grid.x) rn_store_$NAME(index + $SLOT, rn_held_$NAME(quad.$NAME_cells[$SLOT]));
#end
#endif
#end
}
