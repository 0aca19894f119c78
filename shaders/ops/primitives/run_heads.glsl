// Whether each element differs from the one before it. All NaNs count as equal.
#include "order.glsl"

uint element(int index) {
    x_type value = x_at(index);
    x_type before = x_at(max(index - 1, 0));
    bool is_same = sort_key(value) == sort_key(before) || (is_nan(value) && is_nan(before));
    return uint(index == 0 || !is_same);
}
