// Moves the cells that a thread holds side by side along x, in its slots, between memory and
// registers. Where rows are a multiple of the slots long, they move as whole vectors of words.
#include "outputs.glsl"

#define RN_ITEM_OF_ARRAY(cell, item) cell[item]
#define RN_WHOLE_CELL(cell, item) cell

#each VIEWED
// `at` is the first of the cells, which must all be inside the grid.
void rn_get_cells_$NAME(ivec3 at, int item, out $STORED cells[$SLOTS]) {
#if $VECTOR
    uint first = rn_in_$NAME_words_offset + uint(rn_index_$NAME(at, item)) / $SLOTSu * $PARTSu;
    $ELEMENT parts[$PARTS];
#each PART < $PARTS
    parts[$PART] = rn_in_$NAME_words[first + $PARTu];
#end
    $WORDLIST words = $NOWORDS;
#each SLOT < $SLOTS
#each WORD < $ITEMWORDS
    {
        const int number = $SLOT * $ITEMWORDS + $WORD;
        const int word = $HALF == 1 ? number / 2 : number;
        uint bits = uvec4(parts[word / $PARTWORDS]$PARTPADDING)[word % $PARTWORDS];
#if $HALF
        bits = rn_widened(bits, number % 2);
#endif
        words[$WORD] = bits;
    }
#end
    cells[$SLOT] = $HOLD(rn_to_$ITEM(words));
#end
#else
#each SLOT < $SLOTS
    cells[$SLOT] = $HOLD(rn_get_item_$NAME(at + ivec3($SLOT, 0, 0), item));
#end
#endif
}
#end

#each OUTPUT
// `index` and `x` are those of the first cell, which must be inside the grid.
void rn_put_cells_$NAME(int index, int x, int item, $STORED cells[$SLOTS]) {
#if $VECTOR
    uvec4 parts[$PARTS];
#each PART < $PARTS
    parts[$PART] = uvec4(0);
#end
#each SLOT < $SLOTS
#each WORD < $ITEMWORDS
    {
        const int number = $SLOT * $ITEMWORDS + $WORD;
        const int word = $HALF == 1 ? number / 2 : number;
        uint bits = rn_words($RELEASE(cells[$SLOT]))[$WORD];
#if $HALF
        // The word holds its first float until the second comes.
        uint earlier = parts[word / $PARTWORDS][word % $PARTWORDS];
        if (number % 2 == 1) bits = rn_to_halves(uintBitsToFloat(earlier), uintBitsToFloat(bits));
#endif
        parts[word / $PARTWORDS][word % $PARTWORDS] = bits;
    }
#end
#end
    if ($ARRAY == 1) index = rn_place_of_item(index, x, 0, $ITEMS);
    uint first = rn_out_$NAME_words_offset + uint(index) / $SLOTSu * $PARTSu +
                 uint(item * (rn_grid.x / $SLOTS * $PARTS));
#each PART < $PARTS
    rn_out_$NAME_words[first + $PARTu] = $ELEMENT(parts[$PART]);
#end
#else
#each SLOT < $SLOTS
    if ($SLOT == 0 || x + $SLOT < rn_grid.x) {
        rn_put_item_$NAME(index + $SLOT, x + $SLOT, item, $RELEASE(cells[$SLOT]));
    }
#end
#endif
}
#end
