#include "../../compute/philox.glsl"

uniform uvec2 key;

uint element(int index) {
    int first = index & ~3;
    uvec4 counter = uvec4(x_at(first), x_at(first + 1), x_at(first + 2), x_at(first + 3));
    return rn_pick(rn_philox(counter, key), index);
}
