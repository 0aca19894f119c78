// Sorts lines that fit in shared memory, by a bitonic network. Each line is padded to a power of 2,
// and a group takes as many lines as fit. Equal keys go by their places, so the sort is stable.
// The result lists the keys' flat indices, line by line.
#include "order.glsl"

uniform int lines;
uniform int length_of_line;
uniform int inner;
// A padded line has 2^line_bits slots.
uniform int line_bits;

shared $WORDS keys[$SLOTS];
shared int places[$SLOTS];

uvec4 full_key(uint words) { return uvec4(words, 0, 0, 0); }
uvec4 full_key(uvec2 words) { return uvec4(words, 0, 0); }
uvec4 full_key(uvec4 words) { return words; }

int index_of(int line, int place) {
    return (line / inner * length_of_line + place) * inner + line % inner;
}

void put_in_order(int low, int high) {
    $WORDS low_key = keys[low];
    $WORDS high_key = keys[high];
    ivec2 pair = ivec2(places[low], places[high]);
    bool is_less = key_less(full_key(low_key), full_key(high_key));
    if (low_key == high_key ? pair.x < pair.y : is_less) return;
    keys[low] = high_key;
    keys[high] = low_key;
    places[low] = pair.y;
    places[high] = pair.x;
}

void run_group(int group, int thread) {
    int padded = 1 << line_bits;
    int first_line = group * ($SLOTS >> line_bits);
    int slots = min(lines - first_line, $SLOTS >> line_bits) << line_bits;
    for (int slot = thread; slot < slots; slot += threads) {
        int place = slot & (padded - 1);
        int line = first_line + (slot >> line_bits);
        uvec4 key = uvec4(~0u);
        if (place < length_of_line) key = sort_key(x_at(index_of(line, place)));
        keys[slot] = $WORDS(key);
        places[slot] = place;
    }
    barrier();
    // Merging two sorted runs starts by comparing one with the other's mirror image.
    for (int run = 1; run < padded; run <<= 1) {
        for (int gap = run; gap > 0; gap >>= 1) {
            for (int pair = thread; pair < slots >> 1; pair += threads) {
                int low = 2 * pair - (pair & (gap - 1));
                put_in_order(low, low ^ (gap == run ? 2 * run - 1 : gap));
            }
            barrier();
        }
    }
    for (int slot = thread; slot < slots; slot += threads) {
        int line = first_line + (slot >> line_bits);
        int place = slot & (padded - 1);
        if (place >= length_of_line) continue;
        result_put(line * length_of_line + place, index_of(line, places[slot]));
    }
}
