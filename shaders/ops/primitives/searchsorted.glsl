#include "search.glsl"

uniform bool right;

int element(int index) {
    return search(double(x_at(index)), right);
}
