// Writing fields in buffers. The index counts cells from the launch's first.
#each OUTPUT
#if $HALF && !$VECTOR
layout(std430) $RESTRICT buffer rn_out_$NAME_block { uint rn_out_$NAME_words[]; };
#else
layout(std430) $WRITEONLY buffer rn_out_$NAME_block { $ELEMENT rn_out_$NAME_words[]; };
#endif
uniform uint rn_out_$NAME_words_offset;
#if $MEMBERS
// From here on, the offset leads to this member's part of the binding.
uint rn_out_$NAME_start = rn_out_$NAME_words_offset + gl_WorkGroupID.z * ($MEMBERWORDSu / $PARTWORDSu);
#define rn_out_$NAME_words_offset rn_out_$NAME_start
#endif

#if !$VECTOR
void rn_put_item_$NAME(int index, int x, int item, $ITEM value) {
    if ($ARRAY == 1) index = rn_place_of_item(index, x, item, $ITEMS);
    $WORDLIST words = rn_words(value);
#if $HALF
    // A window starts on a word, which may be half a word before its first row.
    int first = $ITEMWORDS * index + ($SLABS == 1 && $ODDROWS == 1 ? rn_first_row - $FIRSTROW & 1 : 0);
    vec4 parts = uintBitsToFloat(words);
#each WORD < $ITEMWORDS
    {
        uint word = rn_out_$NAME_words_offset + uint((first + $WORD) >> 1);
#if $ITEMWORDS % 2 == 1
        // The word's other half may belong to another thread.
        int shift = 16 * ((first + $WORD) & 1);
        atomicAnd(rn_out_$NAME_words[word], ~(0xffffu << shift));
        atomicOr(rn_out_$NAME_words[word], rn_to_half(parts[$WORD]) << shift);
#elif $WORD % 2 == 0
        rn_out_$NAME_words[word] = rn_to_halves(parts[$WORD], parts[$WORD + 1]);
#endif
    }
#end
#elif $LONG
    $ELEMENT part;
#each PART < $PARTS
#each WORD < $PARTWORDS
    part[$WORD] = words[$PART * $PARTWORDS + $WORD];
#end
    rn_out_$NAME_words[rn_out_$NAME_words_offset + $PARTSu * uint(index) + $PARTu] = part;
#end
#elif $ITEMWORDS == 3
#each WORD < 3
    rn_out_$NAME_words[rn_out_$NAME_words_offset + uint(3 * index + $WORD)] = words[$WORD];
#end
#else
    rn_out_$NAME_words[rn_out_$NAME_words_offset + uint(index)] = words.$SWIZZLE;
#endif
}

void rn_store_$NAME(int index, $TYPE value) {
#if $ARRAY
#each PLACE < $ITEMS
    rn_put_item_$NAME(index, rn_cell.x, $PLACE, value[$PLACE]);
#end
#else
    rn_put_item_$NAME(index, 0, 0, value);
#endif
}
#endif
#end
