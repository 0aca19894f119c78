// Moves a lane's four cells between memory and registers: as whole uvec4s where rows are a multiple
// of four cells long, and otherwise one by one.
#include "outputs.glsl"

// The lane's columns, wrapped into the grid.
ivec4 rn_columns;

// A double is held as its two words, because of the quirk double-arrays-round.
#each NEARBY
#if $DOUBLE
uvec2 rn_hold_$NAME(double value) { return unpackDouble2x32(value); }
double rn_held_$NAME(uvec2 words) { return packDouble2x32(words); }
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

rn_Quad rn_load_quad(int y) {
    rn_Quad quad;
#each NEARBY
#if $QUADS
    {
        uint first = uint(rn_index_$NAME(ivec3(rn_columns.x, y, 0)) >> 2) * $WORDSu;
        uvec4 loaded[$WORDS];
        uvec4 words = uvec4(0);
#each WORD < $WORDS
        loaded[$WORD] = rn_in_$NAME_words[rn_in_$NAME_words_skew + first + $WORDu];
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
    quad.$NAME_cells[$SLOT] = rn_hold_$NAME(rn_load_$NAME(ivec3(rn_columns[$SLOT], y, 0)));
#end
#endif
#end
    return quad;
}

// `x` is the lane's first column, which must be inside the grid.
void rn_store_quad(int x, int y, rn_Quad quad) {
    int index = (y - rn_first_row) * rn_grid.x + x;
#each OUTPUT
#if $QUADS
#each PART < $WORDS
    {
        uvec4 words;
#each WORD < 4
        words[$WORD] = rn_words(rn_held_$NAME(quad.$NAME_cells[(4 * $PART + $WORD) / $WORDS]))
                           [(4 * $PART + $WORD) % $WORDS];
#end
        rn_out_$NAME_words[rn_out_$NAME_words_skew + uint((index >> 2) * $WORDS + $PART)] = words;
    }
#end
#else
#each SLOT < 4
    if (x + $SLOT < rn_grid.x) rn_store_$NAME(index + $SLOT, rn_held_$NAME(quad.$NAME_cells[$SLOT]));
#end
#endif
#end
}
