// Reading the fields, from packed textures or from buffers. An item is one number of a cell that is
// an array, and otherwise the whole cell.
#include "long_cells.glsl"
#if $ASKS
#include "remote.glsl"
#endif
#if $HALVES
#include "../state/half.glsl"

// Always 0. NVIDIA's compiler loses the unpacking of a half if it sees the result become a double.
uniform uint rn_opaque_zero;

// The bits of the float that half `which` of this word stands for.
uint rn_widened(uint word, int which) {
    return floatBitsToUint(rn_from_half(word >> (16 * which))) | rn_opaque_zero;
}
#endif

#each EDGED
const ivec3 rn_extent_$NAME = ivec3($EXTENT);
const ivec3 rn_low_$NAME = ivec3($LOW);
const ivec3 rn_high_$NAME = ivec3($HIGH);
// The values beyond constant edges.
#if $VARYINGEDGES
$TRIPLE rn_below_$NAME = $BELOW;
$TRIPLE rn_above_$NAME = $ABOVE;
#elif $CONSTANTEDGE
uniform $TRIPLE rn_below_$NAME;
uniform $TRIPLE rn_above_$NAME;
#else
const $TRIPLE rn_below_$NAME = $TRIPLE(0);
const $TRIPLE rn_above_$NAME = $TRIPLE(0);
#endif

// The cell that stands for this one, however far outside the grid it is.
ivec3 rn_folded_$NAME(ivec3 at, ivec3 size) {
#each EDGES_$NAME
#if $ONERULE
    at.$AXIS = rn_far_$LOWRULE(at.$AXIS, size.$AXIS);
#else
    at.$AXIS = at.$AXIS < 0 ? rn_far_$LOWRULE(at.$AXIS, size.$AXIS) : rn_far_$HIGHRULE(at.$AXIS, size.$AXIS);
#endif
#end
    return at;
}

// The cell within the radius of one inside the grid. The offset's sign is tested, so that for a
// literal one the compiler drops the other edge's rule.
ivec3 rn_moved_$NAME(ivec3 from, ivec3 offset, ivec3 size) {
#if $FAR
    return rn_folded_$NAME(from + offset, size);
#else
#each EDGES_$NAME
    if (offset.$AXIS < 0) from.$AXIS = rn_before_$LOWRULE(from.$AXIS + offset.$AXIS, size.$AXIS);
    if (offset.$AXIS > 0) from.$AXIS = rn_past_$HIGHRULE(from.$AXIS + offset.$AXIS, size.$AXIS);
#end
    return from;
#endif
}

// The constant of an edge that the move crosses, or else `value`. At a corner, x wins.
$ITEM rn_edged_$NAME(ivec3 from, ivec3 offset, $ITEM value) {
    ivec3 to = from + offset;
#each CONSTANT_$NAME
    if ($HIGHSIDE ? offset.$AXIS > 0 && to.$AXIS >= rn_extent_$NAME.$AXIS
                  : offset.$AXIS < 0 && to.$AXIS < 0) {
        value = $ITEM($HIGHSIDE ? rn_above_$NAME.$AXIS : rn_below_$NAME.$AXIS$NOIMAGINARY);
    }
#end
    return value;
}
#end

#each READ
#if $TEXTURE
uniform usampler2DArray rn_in_$NAME_words;
#else
layout(std430) $READONLY buffer rn_in_$NAME_block { $ELEMENT rn_in_$NAME_words[]; };
uniform uint rn_in_$NAME_words_offset;
#if $MEMBERS
// From here on, the offset leads to this member's part of the binding.
uint rn_in_$NAME_start = rn_in_$NAME_words_offset + gl_WorkGroupID.z * ($MEMBERWORDSu / $PARTWORDSu);
#define rn_in_$NAME_words_offset rn_in_$NAME_start
#endif
// The first row of the window, for a field that is not bound whole. A window may run off the last
// row and go on with row 0.
uniform int rn_window_$NAME;
// A window starts on a word, which may be half a word before its first row. This is then 1.
uniform int rn_skew_$NAME;
#endif

// Counts the lines along x from the start of the binding.
int rn_line_of_$NAME(ivec3 at) {
#if $WINDOWED
    at[rn_row_axis] = rn_before_wrap(at[rn_row_axis] - rn_window_$NAME, rn_grid[rn_row_axis]);
#endif
    return at.z * rn_extent_$NAME.y + at.y;
}

// Counts items from there. The item comes last, so that reads of one cell share the rest.
int rn_index_$NAME(ivec3 at, int item) {
#if $AXES == 1
#if $WINDOWED
    at.x = rn_before_wrap(at.x - rn_window_$NAME, rn_grid.x);
#endif
    return at.x * $ITEMS + item;
#else
    return rn_line_of_$NAME(at) * (rn_extent_$NAME.x * $ITEMS) + at.x + item * rn_extent_$NAME.x;
#endif
}

#if !$VECTOR
$ITEM rn_get_item_$NAME(ivec3 at, int item) {
    $WORDLIST words = $NOWORDS;
#if $REMOTE
    if (uint(at[$AXES - 1] - $FIRSTROW) >= $BOUNDROWSu) {
        int fetched = rn_find_remote($NUMBER, at);
#each WORD < $ITEMWORDS
        words[$WORD] = rn_remote[fetched + $WORD];
#end
        return rn_to_$ITEM(words);
    }
    at[$AXES - 1] -= $FIRSTROW;
#endif
    int index = rn_index_$NAME(at, item);
#if $TEXTURE
#each WORD < $ITEMWORDS
    words[$WORD] = rn_fetch_word(rn_in_$NAME_words, $SHIFT, index, $WORD);
#end
#elif $HALF && $ARRAY && $EVENLINES
    // Lines start on words, so x alone tells which half a cell has.
    int word = rn_line_of_$NAME(at) * (rn_extent_$NAME.x / 2 * $ITEMS) + int(rn_in_$NAME_words_offset) +
               (at.x >> 1) + item * (rn_extent_$NAME.x / 2);
    words.x = rn_widened(rn_in_$NAME_words[word], at.x & 1);
#elif $HALF
    int first = $ITEMWORDS * index;
#if $WINDOWED && $ODDROWS
    first += rn_skew_$NAME;
#endif
#each WORD < $ITEMWORDS
    words[$WORD] = rn_widened(rn_in_$NAME_words[rn_in_$NAME_words_offset + uint((first + $WORD) >> 1)],
                              (first + $WORD) & 1);
#end
#elif $LONG
#each PART < $PARTS
    $ELEMENT part$PART = rn_in_$NAME_words[rn_in_$NAME_words_offset + $PARTSu * uint(index) + $PARTu];
#each WORD < $PARTWORDS
    words[$PART * $PARTWORDS + $WORD] = part$PART[$WORD];
#end
#end
#elif $ITEMWORDS == 3
#each WORD < 3
    words[$WORD] = rn_in_$NAME_words[rn_in_$NAME_words_offset + uint(3 * index + $WORD)];
#end
#else
    words.$SWIZZLE = rn_in_$NAME_words[rn_in_$NAME_words_offset + uint(index)];
#endif
    return rn_to_$ITEM(words);
}

$ITEM rn_reach_item_$NAME(ivec3 from, ivec3 offset, int item) {
    return rn_edged_$NAME(from, offset, rn_get_item_$NAME(rn_moved_$NAME(from, offset, rn_extent_$NAME), item));
}

$ITEM rn_seek_item_$NAME(ivec3 at, int item) {
    return rn_edged_$NAME(ivec3(0), at, rn_get_item_$NAME(rn_folded_$NAME(at, rn_extent_$NAME), item));
}

#if !$ARRAY
$TYPE rn_load_$NAME(ivec3 at) { return rn_get_item_$NAME(at, 0); }
$TYPE rn_read_$NAME(ivec3 from, ivec3 offset) { return rn_reach_item_$NAME(from, offset, 0); }
#endif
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
