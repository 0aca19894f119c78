// The sums of spread.comp as complex numbers.
float sum_at(int word) {
    return float(double(int(words_at(word + 1))) + double(words_at(word)) / 4294967296.0lf) / 268435456.0;
}

vec2 element(int cell) { return total_at(0) * vec2(sum_at(4 * cell), sum_at(4 * cell + 2)); }
