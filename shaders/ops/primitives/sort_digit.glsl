// One pass of the radix sort moves tiles of 4096 items by a digit of 8 bits. The items are the keys
// themselves, or else indices, whose digits sort_gather.glsl has packed four to a word.
const int per_thread = 16;
const int tile_size = threads * per_thread;

uniform int item_count;
uniform int tiles;
uniform int shift;

#if $INDEXED
uint load_item(int index) {
    return bitfieldExtract(digits_at(index >> 2), 8 * (index & 3), 8) << 16 |
           uint(index % tile_size);
}
uint digit_of(uint item) { return item >> 16; }
#else
uint load_item(int index) { return rn_words(x_at(index)).x; }
uint digit_of(uint item) {
    return bitfieldExtract(key_of(rn_to_$KEY(uvec4(item))).x, shift, 8);
}
#endif
