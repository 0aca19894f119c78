// A face-centred cubic crystal with thermal velocities. Unless n is 4 times a cube, it has evenly
// spread vacancies.
void update() {
    int side = int(pow(float(n) / 4.0, 1.0 / 3.0));
    if (4 * side * side * side < n) ++side;
    int site = int(double(cell) * double(4 * side * side * side) / double(n));
    int cube = site / 4;
    vec3 corner = vec3(cube % side, cube / side % side, cube / side / side);
    vec3 face = 0.5 * vec3(site & 1, site >> 1 & 1, (site ^ site >> 1) & 1);
    next.position = (corner + face + 0.25) * vec3(box, box_y, box_z) / float(side);
    next.velocity = vec3(random_normal(), random_normal(), random_normal());
}
