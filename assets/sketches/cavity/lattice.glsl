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

// xx - yy, and xy.
vec2 shear_of(int i) {
    vec2 c = vec2(directions[i]);
    return vec2(c.x * c.x - c.y * c.y, c.x * c.y);
}

// Relaxes the shear stress, and drops the other moments that are out of equilibrium. That damps
// sound, and bears less viscosity than BGK does.
float[9] collided(float[9] populations, float local_viscosity) {
    vec3 state = moments(populations);
    vec2 shear = vec2(0.0);
    for (int i = 0; i < 9; ++i) shear += (populations[i] - equilibrium(i, state)) * shear_of(i);
    shear *= 1.0 - 1.0 / (3.0 * local_viscosity + 0.5);
    for (int i = 0; i < 9; ++i) populations[i] = equilibrium(i, state) + 0.25 * dot(shear, shear_of(i));
    return populations;
}
