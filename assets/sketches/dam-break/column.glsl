// Rows of particles against the left wall.
void update() {
    int across = max(1, int(column_width / spacing + 0.01));
    vec2 from_corner = (vec2(cell % across, cell / across) + 0.5) * spacing;
    next.position = vec2(from_corner.x, tank - from_corner.y);
}
