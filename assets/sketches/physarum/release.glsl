// Agents start anywhere, facing any way.
void update() {
    next.agent = vec3(random(), random(), random()) * vec3(trail.size, 2.0 * pi);
}
