// Reading the fields, from packed textures or from buffers.

#each READ
const ivec3 rn_extent_$NAME = ivec3($EXTENT);
const ivec3 rn_low_$NAME = ivec3($LOW);
const ivec3 rn_high_$NAME = ivec3($HIGH);
// The values beyond constant edges.
uniform $TRIPLE rn_below_$NAME;
uniform $TRIPLE rn_above_$NAME;

#if $TEXTURE
uniform usampler2DArray rn_in_$NAME_words;
#else
layout(std430) restrict readonly buffer rn_in_$NAME_block { $ELEMENT rn_in_$NAME_words[]; };
uniform uint rn_in_$NAME_words_offset;
// The first row of the window, for a field too large to bind whole. A window may run off the last
// row and go on with row 0.
uniform int rn_window_$NAME;
#endif

int rn_index_$NAME(ivec3 at) {
#if $WINDOWED
    at[rn_row_axis] -= rn_window_$NAME;
    if (at[rn_row_axis] < 0) at[rn_row_axis] += rn_grid[rn_row_axis];
#endif
    return rn_flatten(at, rn_extent_$NAME);
}

// The constant of an edge that the move crosses, or else `value`. At a corner, x wins.
$ITEM rn_edged_$NAME(ivec3 from, ivec3 offset, $ITEM value) {
    ivec3 to = from + offset;
#each CONSTANT_$NAME
    if ($HIGHSIDE ? offset.$AXIS > 0 && to.$AXIS >= rn_extent_$NAME.$AXIS
                  : offset.$AXIS < 0 && to.$AXIS < 0) {
        value = $ITEM($HIGHSIDE ? rn_above_$NAME.$AXIS : rn_below_$NAME.$AXIS);
    }
#end
    return value;
}

#if !$QUADS && !$ARRAY
$TYPE rn_load_$NAME(ivec3 at) {
    int index = rn_index_$NAME(at);
    uvec4 words = uvec4(0);
#if $TEXTURE
#each WORD < $WORDS
    words[$WORD] = rn_fetch_word(rn_in_$NAME_words, $SHIFT, index, $WORD);
#end
#elif $WORDS == 3
#each WORD < 3
    words[$WORD] = rn_in_$NAME_words[rn_in_$NAME_words_offset + uint(3 * index + $WORD)];
#end
#else
    words.$SWIZZLE = rn_in_$NAME_words[rn_in_$NAME_words_offset + uint(index)];
#endif
    return rn_to_$TYPE(words);
}

$TYPE rn_read_$NAME(ivec3 from, ivec3 offset, bool far) {
    ivec3 at = rn_move(from, offset, rn_extent_$NAME, rn_low_$NAME, rn_high_$NAME, far);
    return rn_edged_$NAME(from, offset, rn_load_$NAME(at));
}
#endif
#end

#each NEARBY
// Defined by each kind of kernel.
$TYPE rn_near_$NAME(ivec3 offset);
#end

#each WRITTEN
// Without `precise`, bits would depend on how many steps a kernel fuses.
precise $TYPE rn_next_$NAME;
#end
