void update() {
    vec3 dx = h - h(-1, 0, 0);
    vec3 dy = h - h(0, -1, 0);
    vec3 dz = h - h(0, 0, -1);
    next.e = e + courant * vec3(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x);
}
