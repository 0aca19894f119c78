// The D3Q19 lattice. A cell holds each population less its weight, so zeros are fluid at rest and
// floats keep more digits.

const ivec3 directions[19] = ivec3[](
    ivec3(0, 0, 0),
    ivec3(1, 0, 0), ivec3(-1, 0, 0), ivec3(0, 1, 0), ivec3(0, -1, 0), ivec3(0, 0, 1), ivec3(0, 0, -1),
    ivec3(1, 1, 0), ivec3(-1, -1, 0), ivec3(1, -1, 0), ivec3(-1, 1, 0),
    ivec3(1, 0, 1), ivec3(-1, 0, -1), ivec3(1, 0, -1), ivec3(-1, 0, 1),
    ivec3(0, 1, 1), ivec3(0, -1, -1), ivec3(0, 1, -1), ivec3(0, -1, 1));

// The velocity, and then the density less 1.
vec4 moments(float[19] populations) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 19; ++i) sum += populations[i] * vec4(directions[i], 1.0);
    return sum;
}

// He and Luo's form for incompressible flow.
float equilibrium(int i, vec4 state) {
    float weight = i == 0 ? 1.0 / 3.0 : i < 7 ? 1.0 / 18.0 : 1.0 / 36.0;
    float along = dot(vec3(directions[i]), state.xyz);
    return weight * (state.w + 3.0 * along + 4.5 * along * along - 1.5 * dot(state.xyz, state.xyz));
}
