#include "search.glsl"

uniform bool right;

int element(int index) {
    return search(x_at(index), right);
}
