// Still air, or four vortices that keep their shape as they decay by exp(-8 pi^2 viscosity t).
void update() {
    if (start == start_still) return;
    vec2 face = 2.0 * pi * vec2(cell) / float(size);
    vec2 middle = face + pi / float(size);
    next.velocity = vec2(sin(face.x) * cos(middle.y), -cos(middle.x) * sin(face.y));
    next.dye = float(cell.y < size / 4);
}
