// Yee's leapfrog in vacuum; electric.glsl ends the step. It is stable while courant <= 1 / sqrt(3).
void update() {
    vec3 dx = e(1, 0, 0) - e;
    vec3 dy = e(0, 1, 0) - e;
    vec3 dz = e(0, 0, 1) - e;
    next.h = h - courant * vec3(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x);
}
