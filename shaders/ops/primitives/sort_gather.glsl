// Packs the next digit of four keys, in the order so far. After the key's own digits come those of
// its line's number, which gather each line's keys together again.
uniform int shift;
uniform bool by_line;
uniform int length_of_line;
uniform int inner;

uint digit_at(int place) {
#if $ORDERED
    int index = order_at(place);
#else
    int index = place;
#endif
    if (by_line) return bitfieldExtract(uint(index / inner / length_of_line * inner + index % inner), shift, 8);
    // A 32-bit key has only the high word.
    uvec2 key = key_of(x_at(index));
    return bitfieldExtract(shift < 32 ? key.y : key.x, shift & 31, 8);
}

uint element(int word) {
    uint digits = 0u;
#each BYTE < 4
    digits |= digit_at(min(4 * word + $BYTE, x_size - 1)) << (8 * $BYTE);
#end
    return digits;
}
