// Writing fields in buffers. The index counts from the launch's first cell.
#each OUTPUT
layout(std430) restrict writeonly buffer rn_out_$NAME_block { $ELEMENT rn_out_$NAME_words[]; };
uniform uint rn_out_$NAME_words_offset;

#if $ARRAY
void rn_store_$NAME(int index, $TYPE items) {
#each WORD < $WORDS
    rn_out_$NAME_words[rn_out_$NAME_words_offset + uint(rn_word_of_item(index, rn_cell.x, $WORD, $WORDS))] =
        floatBitsToUint(items[$WORD]);
#end
}
#elif !$QUADS
void rn_store_$NAME(int index, $TYPE value) {
    uvec4 words = rn_words(value);
#if $WORDS == 3
#each WORD < 3
    rn_out_$NAME_words[rn_out_$NAME_words_offset + uint(3 * index + $WORD)] = words[$WORD];
#end
#else
    rn_out_$NAME_words[rn_out_$NAME_words_offset + uint(index)] = words.$SWIZZLE;
#endif
}
#endif
#end
