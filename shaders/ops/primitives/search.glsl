#include "order.glsl"

// How many of the sorted values come before `value`; with `after_equals`, also those equal to it.
int search(sorted_type value, bool after_equals) {
    uvec4 key = sort_key(value);
    int low = 0;
    int high = sorted_size;
    while (low < high) {
        int middle = low + (high - low) / 2;
        uvec4 other = sort_key(sorted_at(middle));
        if (after_equals ? !key_less(key, other) : key_less(other, key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
