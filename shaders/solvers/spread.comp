// Adds each sample to its cells. The sums are 64-bit fixed-point numbers in two words, so their
// order does not matter. The samples' magnitudes add up to 1, which is stored as 2^60.
#include "footprint.glsl"

vec2 value;

void add(int word, float amount) {
    float size_in_high_words = abs(amount) * 268435456.0;
    uint high = uint(size_in_high_words);
    uint low = uint((size_in_high_words - float(high)) * 4294967296.0);
    if (amount < 0.0) {
        high = ~high + uint(low == 0u);
        low = -low;
    }
    if (low != 0u && words_add(word, low) > ~low) ++high;
    if (high != 0u) words_add(word + 1, high);
}

void visit(int cell, float weight) {
    add(4 * cell, weight * value.x);
    add(4 * cell + 2, weight * value.y);
}

void run_group(int group, int thread) {
    int at = group * threads + thread;
    if (at >= data_size) return;
    value = data_at(at);
    visit_footprint(at);
}
