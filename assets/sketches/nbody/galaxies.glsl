// Two discs of stars, each circling a heavy core, on a grazing course. Bodies 0 and 1 are the cores.
const float core_mass = 1.0;
const float disc_mass = 0.15;
const float inner = 0.15;
const float outer = 1.1;

void update() {
    if (position.given) return;
    float side = cell % 2 == 0 ? 1.0 : -1.0;
    next.position = vec4(side * vec3(1.7, 0.9, 0.0), core_mass);
    next.velocity = side * sqrt(abs(G)) * vec3(-0.42, 0.08, 0.0);
    if (cell < 2) return;

    float share_inside = random();
    float radius = mix(inner, outer, share_inside);
    float angle = 2.0 * pi * random();
    float softened = radius * radius + softening * softening;
    float mass_inside = core_mass + disc_mass * share_inside;
    float speed = radius * sqrt(abs(G) * mass_inside / (softened * sqrt(softened)));

    float tilt = side > 0.0 ? 0.2 : 0.9;
    mat3 disc = mat3(1.0, 0.0, 0.0, 0.0, cos(tilt), sin(tilt), 0.0, -sin(tilt), cos(tilt));
    next.position.xyz += disc * vec3(radius * cos(angle), radius * sin(angle), 0.01 * random_normal());
    next.position.w = 2.0 * disc_mass / float(max(n - 2, 1));
    next.velocity += disc * vec3(-speed * sin(angle), speed * cos(angle), 0.0);
}
