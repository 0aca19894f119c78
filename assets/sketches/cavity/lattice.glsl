// The D2Q9 lattice. A cell holds each population less its weight, so zeros are fluid at rest and
// floats keep more digits.
const ivec2 directions[9] = ivec2[](
    ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1),
    ivec2(-1, 0), ivec2(0, -1), ivec2(-1, -1), ivec2(-1, 1));

float weight(int i) { return i == 0 ? 4.0 / 9.0 : (i + 3) % 4 < 2 ? 1.0 / 9.0 : 1.0 / 36.0; }
int opposite(int i) { return i == 0 ? 0 : (i + 3) % 8 + 1; }

// The velocity, and then the density less 1.
vec3 moments(float[9] populations) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; ++i) sum += populations[i] * vec3(directions[i], 1.0);
    return sum;
}

// He and Luo's form for incompressible flow.
float equilibrium(int i, vec3 state) {
    float along = dot(vec2(directions[i]), state.xy);
    return weight(i) * (state.z + 3.0 * along + 4.5 * along * along - 1.5 * dot(state.xy, state.xy));
}
