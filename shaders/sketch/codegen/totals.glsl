// A compound total: whatever pair() returns, as a struct of scalars. The hidden field rn_total
// holds its words. Where there are too few elements to fill the device, their partners are dealt
// out among slices, and an element has a total for each.

struct rn_Total {
#each MEMBER
    $TYPE $NAME;
#end
};

int rn_slice = 0;

rn_Total rn_zero_total() {
    rn_Total zero;
#each MEMBER
    zero.$NAME = $TYPE(0);
#end
    return zero;
}

rn_Total rn_sum_of(rn_Total a, rn_Total b) {
#each MEMBER
    a.$NAME += b.$NAME;
#end
    return a;
}

uint rn_total_word(int element, int word) {
#if $SLICES > 1
    return rn_load_rn_total(ivec3(word, element - $OWNFIRST, 0));
#else
    return floatBitsToUint(rn_get_item_rn_total(ivec3(element, 0, 0), word));
#endif
}

rn_Total rn_total_in_slice(int element, int slice) {
    rn_Total total;
    uvec4 words = uvec4(0);
#each MEMBER
#each WORD < $WORDS
    words[$WORD] = rn_total_word(element, slice * $TOTALWORDS + $FIRST + $WORD);
#end
    total.$NAME = rn_to_$TYPE(words);
#end
    return total;
}

rn_Total rn_sum_of_slices(int element) {
    rn_Total total = rn_total_in_slice(element, 0);
#if $SLICES > 1
    for (int slice = 1; slice < $SLICES; ++slice) {
        total = rn_sum_of(total, rn_total_in_slice(element, slice));
    }
#endif
    return total;
}

float rn_next_rn_total[$TOTALWORDS];

void rn_keep_total(rn_Total total) {
#each MEMBER
#each WORD < $WORDS
    rn_next_rn_total[$FIRST + $WORD] = uintBitsToFloat(rn_words(total.$NAME)[$WORD]);
#end
#end
}
