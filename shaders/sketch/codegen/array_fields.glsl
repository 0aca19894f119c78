// Reading fields whose cells are arrays. Field::values says how their items lie in memory.

// An array stays in registers only if every index is known. Other compilers ignore the pragma.
#pragma optionNV(inline all)

#each NEARBY
#if $ARRAY
float rn_load_item_$NAME(ivec3 at, int item) {
    int word = rn_word_of_item(rn_index_$NAME(at), at.x, item, $WORDS);
    return uintBitsToFloat(rn_in_$NAME_words[rn_in_$NAME_words_offset + uint(word)]);
}

float rn_read_item_$NAME(ivec3 from, ivec3 offset, bool far, int item) {
    ivec3 at = rn_move(from, offset, rn_extent_$NAME, rn_low_$NAME, rn_high_$NAME, far);
    return rn_edged_$NAME(from, offset, rn_load_item_$NAME(at, item));
}

$TYPE rn_read_$NAME(ivec3 from, ivec3 offset, bool far) {
    $TYPE items;
#each WORD < $WORDS
    items[$WORD] = rn_read_item_$NAME(from, offset, far, $WORD);
#end
    return items;
}

$TYPE rn_load_$NAME(ivec3 at) { return rn_read_$NAME(at, ivec3(0), false); }

// What `u(dx, dy)[item]` becomes, so that it loads one item alone.
float rn_item_$NAME(ivec3 offset, int item, int line) {
    item = rn_within_array(item, $WORDS, line);
#if $RAW
    return rn_read_item_$NAME(ivec3(0), rn_cell + offset, true, item);
#else
    return rn_read_item_$NAME(rn_cell, offset, $FAR, item);
#endif
}

float rn_item_$NAME(ivec3 offset, uint item, int line) {
    return rn_item_$NAME(offset, int(item), line);
}

bool rn_all_finite_$NAME($TYPE items) {
    bool finite = true;
#each WORD < $WORDS
    finite = finite && rn_is_finite(items[$WORD]);
#end
    return finite;
}
#endif
#end
