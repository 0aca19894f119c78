// One pass of the radix sort moves tiles of 4096 items by a digit of 8 bits. The items are the keys
// themselves, or one word of each key from sort_words.glsl.
const int per_thread = 16;
const int tile_size = threads * per_thread;

uniform int tiles;
uniform int shift;

uint load_item(int index) { return rn_words(x_at(index)).x; }
uint digit_of(uint item) {
    return bitfieldExtract(key_of(rn_to_$KEY(uvec4(item))).x, shift, 8);
}
